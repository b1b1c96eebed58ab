"""Live figures and a reader's own plots, in a browser."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.pages import CHAPTERS, built, name, read
from tests.site.hands import Live, acts_of
from tests.site.visits import PHONE, Cell, address, violations

pytestmark = pytest.mark.site

MACHINES = CHAPTERS[11]
PLOT = """
import matplotlib.pyplot as plt
_, (left, right) = plt.subplots(1, 2)
left.bar([0, 1], [1, 3], 1, color="#00ff00", label="<img src=x>")
left.set(xlim=(-0.5, 1.5), ylim=(0, 3), xlabel="$<b>day</b>$")
left.legend()
right.imshow([[0, 1], [1, 1]], cmap="bwr")
right.axis("off")
"""


@pytest.mark.parametrize(
    "path", [p for p in CHAPTERS if read(p).tagged("live")], ids=name
)
def test_a_live_figure_follows_the_readers_hand_and_code(visit, served, path):
    acts_of(path)(Live(visit(address(served, path))))


def test_it_waits_to_be_asked_and_serves_a_finger_a_keyboard_and_paper(visit, served):
    page = visit(address(served, MACHINES), width=PHONE)
    assert not page.workers
    live = Live(page)
    live.press("Clear")
    live.choose("adds ●")
    surface = live.box.locator(".lc-surface")
    surface.tap(position={"x": 20, "y": 20})
    live.choose("adds ▲")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        surface.press(key)
    live.settle()
    assert live.numbers == [2, 2, 0]
    live.choose("erases")
    for key in ("ArrowDown", "ArrowDown", "Space", "ArrowUp", "ArrowUp", "Space"):
        surface.press(key)
    live.settle()
    assert "both classes" in live.says

    # A swipe that begins beside the axes scrolls, and one within them does not.
    surface.evaluate("s => s.scrollIntoView({ block: 'center', behavior: 'instant' })")
    touch, box = page.context.new_cdp_session(page), surface.bounding_box()
    for x, scrolls in [(box["x"] + 50, False), (box["x"] - 25, True)]:
        top = page.evaluate("scrollY")
        for kind, rise in [
            ("Start", 0),
            *[("Move", 20 * k) for k in range(1, 6)],
            ("End", 0),
        ]:
            points = [{"x": x, "y": box["y"] + 150 - rise}] * (kind != "End")
            touch.send(
                "Input.dispatchTouchEvent",
                {"type": f"touch{kind}", "touchPoints": points},
            )
        assert (page.evaluate("scrollY") > top) == scrolls
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.emulate_media(media="print")
    expect(surface).to_be_hidden()
    expect(live.box.locator(".lc-paper img").first).to_be_visible()
    page.emulate_media(media="screen")
    assert violations(page, within=".lc-taken") == []


def test_faulty_code_is_explained_and_one_click_restores_the_books(visit, served):
    page = visit(address(served, MACHINES))
    page.clock.install()
    live = Live(page)
    live.set("gamma", 3)
    before = live.says
    live.edit("np.exp(-gamma", "np.epx(-gamma")
    assert "epx" in live.says and "from scratch, in gaussian" in live.says
    live.press("Restore the book's code")
    expect(live.box.locator(".lc-says")).to_have_text(before)
    cell = Cell.of(page, "def gaussian")
    expect(cell.editor).not_to_contain_text("epx")
    cell.restore("epx")

    source = cell.box.locator(".highlight pre").first.text_content()
    cell.write(source.replace("    differences =", "    while True: pass\n    _ ="))
    live.box.scroll_into_view_if_needed()
    live.box.locator(".lc-hands[aria-busy=true]").wait_for()
    while "never ends" not in live.says:
        page.clock.fast_forward(21_000)
    live.press("Restore the book's code")
    expect(live.box.locator(".lc-says")).to_contain_text("support vectors")


def test_it_works_on_a_slide_where_a_clicker_still_turns_the_page(visit, served):
    page = visit(f"{served}/slides/{MACHINES.stem}.html", height=720)
    page.wait_for_function("window.Reveal?.isReady()")
    slide = page.locator("section").evaluate_all(
        "all => all.findIndex(s => s.querySelector('.lc-hands-job'))"
    )
    page.evaluate(f"Reveal.slide({slide})")
    live = Live(page)
    live.choose("adds ▲")
    live.drag((0.95, 0.5))
    assert live.numbers[1] == 41
    assert live.box.locator(".lc-surface").bounding_box()["height"] > 200
    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.getIndices().h") == slide + 1


def test_from_a_disk_the_figure_stays_and_says_why(visit):
    stage = visit(built(MACHINES)).locator(".lc-stage:has(.lc-hands-job)")
    stage.get_by_role("button", name="Try it live").click()
    expect(stage).to_contain_text("from a disk")
    expect(stage.locator(".lc-panels img").first).to_be_visible()


def test_a_cell_plots_saves_and_trains_only_when_it_must(visit, served):
    page = visit(address(served, MACHINES))
    cells = page.locator(".lc-runnable.tag_scratch")
    first, second = Cell(cells.nth(0)), Cell(cells.nth(1))
    assert first.run(PLOT).startswith("Ran.")
    described = first.box.locator(".lc-plot [role=img]").first.get_attribute(
        "aria-label"
    )
    assert "(<img src=x>), with $<b>day</b>$ from −0.5 to 1.5" in described
    assert first.box.locator(".lc-plot :is(img, b)").count() == 0
    with page.expect_download() as saved:
        first.press("Save this plot")
    pixels = np.array(
        Image.open(io.BytesIO(saved.value.path().read_bytes())).convert("RGB")
    )
    green, blue, red = (
        np.argwhere((pixels == colour).all(axis=2))
        for colour in 255 * np.eye(3)[[1, 2, 0]]
    )
    # The bars fill two thirds of their axes, and the blue pixel is at the top left.
    bars = green[green[:, 0] > 0.2 * len(pixels)]
    assert len(bars) / np.prod(np.ptp(bars, axis=0)) == pytest.approx(0.7, abs=0.06)
    assert len(red) / len(blue) == pytest.approx(3, abs=0.1)
    assert np.all(blue.mean(axis=0) < red.mean(axis=0))
    assert "needs the notebook" in first.run(f"{PLOT}\nplt.colorbar()")

    first.write("raise ValueError('It trained.')")
    assert second.run("def f(x):\n    return w * x").startswith("Ran.")
    assert "It trained." in second.run("print(1)")
