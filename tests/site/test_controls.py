"""A figure's buttons, its download, its keyboard and its printing, on a page."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.pages import CHAPTERS, HTML, built
from tests.site.visits import PHONE, POLYNOMIALS, address

pytestmark = pytest.mark.site

GAUSSIAN, BINARY = built(CHAPTERS[3]), built(CHAPTERS[1])
PANELS = ".lc-stage > .lc-panels img"


def test_names_are_buttons_and_a_released_address_chooses_one(visit):
    page = visit(f"{GAUSSIAN.as_uri()}?residuals.data=simulated+curve")
    figure = page.locator("#figure-residuals")
    assert figure.get_by_role("slider").count() == 0
    names = figure.get_by_role("radiogroup", name="Data")
    expect(names.get_by_label("simulated curve")).to_be_checked()
    curve = figure.locator(PANELS).first.get_attribute("src")
    names.get_by_label("simulated curve").press("ArrowRight")
    page.wait_for_url("**residuals.data=Engel*")
    assert figure.locator(PANELS).first.get_attribute("src") != curve
    names.get_by_label("simulated curve").click()
    expect(figure.locator(PANELS).first).to_have_attribute("src", curve)


def test_one_download_gives_every_panel_as_a_png_named_after_the_setting(visit, served):
    page = visit(f"{served}/{POLYNOMIALS}", color_scheme="dark")
    figure = page.locator("#figure-order")
    page.locator("#slider-order-k").press("End")
    with page.expect_download() as download:
        figure.get_by_text("Download").click()
    assert download.value.suggested_filename == "figure-6.2-order_k-10_n-11.png"
    saved = Image.open(io.BytesIO(download.value.path().read_bytes()))
    panels = [
        Image.open(HTML / image.get_attribute("src").removeprefix("../../"))
        for image in figure.locator(PANELS).all()
    ]
    assert saved.format == "PNG" and len(panels) == 2
    difference = np.hstack(panels).astype(int) - np.asarray(saved.convert("RGB"))
    assert np.abs(difference).mean() < 0.5


def test_from_a_disk_download_says_why_it_cannot(visit):
    figure = visit(HTML / POLYNOMIALS).locator("#figure-order")
    figure.get_by_text("Download").click()
    expect(figure).to_contain_text("from a disk")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (PHONE, 844)])
def test_tab_to_a_slider_brings_its_picture_into_view(visit, width, height):
    page = visit(GAUSSIAN, width=width, height=height)
    for figure in page.locator(".lc-figure:has(input)").all():
        # The controls are just on the screen, so the browser sees no need to scroll.
        figure.locator(".lc-controls").evaluate(
            """(controls) => {
                controls.scrollIntoView({ block: "end" });
                controls.tabIndex = -1;
                controls.focus({ preventScroll: true });
            }"""
        )
        page.keyboard.press("Tab")
        expect(figure.locator("input:focus")).to_be_in_viewport()
        expect(figure.locator(PANELS).first).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(
    "move_on",
    [
        "location.hash = 'exercises'",
        "document.querySelector('#exercises').scrollIntoView()",
    ],
    ids=["by a link", "by scrolling"],
)
def test_play_stops_and_leaves_the_address_alone_once_the_reader_moves_on(
    visit, move_on
):
    page = visit(BINARY)
    page.clock.install()
    button = page.locator("#figure-matching .lc-play")
    button.click()
    page.wait_for_url("**matching.step=*")
    page.evaluate(move_on)
    expect(button).to_have_text("Play", timeout=2000)
    page.clock.run_for(200)
    left = page.url
    page.clock.run_for(20_000)
    assert page.url == left and "matching.step=300" not in left


def test_a_clicker_steps_a_full_screen_figure_forward(visit):
    page = visit(HTML / POLYNOMIALS)
    page.locator("#figure-order").get_by_role("button", name="Full screen").click()
    slider = page.locator("#slider-order-k")
    for key, order in [("PageDown", 2), ("ArrowDown", 3), ("PageUp", 2)]:
        page.keyboard.press(key)
        expect(slider).to_have_attribute("aria-valuetext", str(order))
    slider.press("PageDown")
    expect(slider).to_have_attribute("aria-valuetext", "3")


def test_paper_shows_a_figures_point_unless_the_reader_has_set_it(visit, served):
    page = visit(address(served, CHAPTERS[14]))
    bars, edges = (page.locator(f"#figure-{n} .lc-stage") for n in ("bars", "edges"))

    def words(stage):
        return " ".join(stage.inner_text().split())

    page.emulate_media(media="print")
    assert words(bars) == "Epoch 4000"
    assert words(edges) == "Trained on photographs Epoch 20 Trained on noise Epoch 20"
    panels = edges.locator("img:visible").count()
    page.emulate_media(media="screen")
    bars.get_by_role("slider").press("ArrowRight")
    edges.get_by_label("noise", exact=True).check()
    page.emulate_media(media="print")
    assert words(bars) == "Epoch 200"
    assert words(edges) == "Trained on noise Epoch 20"
    assert edges.locator("img:visible").count() == panels / 2 > 0
