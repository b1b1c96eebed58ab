import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.pages import CHAPTERS, HTML, built, name, read
from tests.site.visits import LOADED, violations

pytestmark = pytest.mark.site

# Each slide's title, if anything in it reaches outside it, with any one reply open.
OVERFLOWING = """() => Reveal.getSlides().flatMap((section, place) => {
    Reveal.slide(place);
    const slide = section.firstElementChild;
    // A formula is judged by its boxes, since it holds struts that are not drawn.
    const parts = [...slide.querySelectorAll(":not(.lc-unseen *, .katex-base *)")];
    const spills = [null, ...slide.querySelectorAll("details")].some((choice) => {
        if (choice) choice.open = true;
        return parts.some((part) => {
            const { left, top, right, bottom } = part.getBoundingClientRect();
            return left < 0 || top < 0 || right > 1280 || bottom > 720;
        }) || slide.scrollHeight > slide.clientHeight;
    });
    return spills ? [slide.firstElementChild.textContent] : [];
})"""
SIZES = "slides => slides.map(slide => parseFloat(getComputedStyle(slide).fontSize))"
FULL_SIZE = 38
# How many different pictures a clicker shows on each slide that has a control.
STAGES = """() => Reveal.getSlides().flatMap((section, place) => {
    if (!section.querySelector("input")) return [];
    const seen = new Set(), images = [...section.querySelector(".lc-panels").children];
    Reveal.slide(place);
    for (let click = 0; Reveal.getIndices().h === place && click < 50; click++) {
        seen.add(images.map((image) => image.src).join());
        Reveal.triggerKey(34);
    }
    return [seen.size];
})"""
# axe passes over what is hidden, so show every slide, one under another.
SHOW_ALL = """() => Reveal.getSlides().forEach((slide) => {
    ["hidden", "aria-hidden", "inert"].forEach((a) => slide.removeAttribute(a));
    slide.style.cssText = "display: block; position: static; opacity: 1";
})"""
PLACE = "Reveal.getIndices().h"


def open_deck(visit, chapter, title=None, site=None, **options):
    file = f"slides/{CHAPTERS[chapter - 1].stem}.html"
    page = visit(f"{site}/{file}" if site else HTML / file, height=720, **options)
    page.wait_for_function("window.Reveal?.isReady()")
    if title:
        slide = page.locator("section", has=page.locator("h2", has_text=title))
        slide.evaluate("slide => Reveal.slide(Reveal.getIndices(slide).h)")
    return page


def picture(page):
    return page.locator(":is(.present, dialog) .lc-stage > .lc-panels img").first


@pytest.mark.parametrize("path", CHAPTERS, ids=name)
def test_a_deck_fits_steps_prints_and_is_accessible(visit, path):
    page = open_deck(visit, int(path.name[:2]), color_scheme="dark")
    sizes = page.locator(".lc-slide").evaluate_all(SIZES)
    # The title, the summary and the questions come on top of these.
    assert 15 <= len(read(path).of("slide")) <= 25
    assert sum(size < FULL_SIZE for size in sizes) <= len(sizes) / 4, sizes
    assert min(sizes) >= 26 and max(sizes) == FULL_SIZE
    page.locator("img").evaluate_all(LOADED)
    assert page.evaluate(OVERFLOWING) == []
    stages = page.evaluate(STAGES)
    assert stages and min(stages) >= 2 and max(stages) <= 15
    assert page.locator("aside.notes:empty").count() <= 1
    assert "\\" not in "".join(
        page.locator(".lc-slide > :not(.highlight, figure)").all_text_contents()
    )

    # As Ctrl+P does, in the middle of a lecture.
    page.locator("img").evaluate_all(LOADED)
    sheets = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    drawn = page.locator("section").evaluate_all(
        "slides => slides.map(slide => Boolean(slide.querySelector('img')))"
    )
    assert [bool(sheet.images.keys()) for sheet in sheets] == drawn
    assert "Yes." in sheets[-1].extract_text()

    page.evaluate(SHOW_ALL)
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert violations(page) == []
    page.evaluate("document.documentElement.dataset.theme = 'light'")
    assert violations(page) == []

    assert f'{path.stem}.html"' in (HTML / "slides/index.html").read_text("utf-8")
    assert f'slides/{path.stem}.html"' in built(path).read_text("utf-8")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_violation_in_the_list_of_decks(visit, theme):
    page = visit(HTML / "slides/index.html", color_scheme=theme)
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    assert violations(page) == []


def test_the_list_of_decks_prints_one_with_each_figure_at_its_point(visit):
    page = visit(HTML / "slides/index.html")
    page.add_init_script("window.print = () => { window.asked = true }")
    page.get_by_label("Print 9.").click()
    page.wait_for_function("window.asked")
    page.emulate_media(media="print")
    slide = page.locator("section", has=page.locator("h2", has_text="Learning to read"))
    assert slide.locator(".lc-stage").inner_text().split() == ["Epoch", "10"]
    (digits,) = slide.locator("img:visible").all()
    assert "After 10 epochs" in digits.get_attribute("alt")
    assert digits.bounding_box()["width"] > 500


@pytest.mark.parametrize(
    ("on", "back"), [("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft")]
)
def test_a_clicker_steps_through_a_figure_and_opens_an_answer(visit, on, back):
    page = open_deck(visit, 6, "Which order would you trust?")
    for key, order in [(on, 3), (on, 6), (back, 3), (on, 6), (on, 10)]:
        page.keyboard.press(key)
        assert f"of order {order} " in picture(page).get_attribute("alt")
    page.keyboard.press(on)
    expect(page.locator(".present").get_by_label("shown", exact=True)).to_be_checked()
    assert page.evaluate(PLACE) == 1
    page.keyboard.press("Shift+ArrowRight")
    assert page.evaluate(PLACE) == 2

    last = page.evaluate("Reveal.getTotalSlides()") - 1
    page.evaluate("place => Reveal.slide(place)", last - 1)
    reply = page.locator(".present").get_by_text("Yes.")
    for key, shown, place in [(on, 1, -1), (back, 0, -1), (on, 1, -1), (on, 0, 0)]:
        page.keyboard.press(key)
        expect(reply).to_be_visible(visible=bool(shown))
        assert page.evaluate(PLACE) == last + place


def test_a_touched_slider_keeps_its_arrows_and_a_clicker_still_goes_on(visit):
    page = open_deck(visit, 9, "Learning to read")
    slider, place = page.locator(".present input"), page.evaluate(PLACE)
    for key, epoch in [("ArrowRight", 1), ("PageDown", 2), ("End", 10)]:
        slider.press(key)
        expect(slider).to_have_attribute("aria-valuetext", str(epoch))
    slider.press("ArrowRight")
    assert page.evaluate(PLACE) == place
    slider.press("PageDown")
    assert page.evaluate(PLACE) == place + 1


def test_a_clicker_goes_through_a_full_screen_figure_and_out_of_it(visit):
    page = open_deck(visit, 9, "Learning to read")
    place = page.evaluate(PLACE)
    page.locator(".present").get_by_role("button", name="Full screen").click()
    for key, epoch in zip(
        ["PageDown", "ArrowRight"] * 2, ["1", "2", "5", "10"], strict=True
    ):
        page.keyboard.press(key)
        expect(page.locator("dialog input")).to_have_attribute("aria-valuetext", epoch)
    page.keyboard.press("PageDown")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert page.evaluate(PLACE) == place + 1


@pytest.mark.parametrize("from_disk", [False, True], ids=["served", "from a disk"])
def test_the_projector_and_the_speakers_view_show_the_same(visit, served, from_disk):
    site = None if from_disk else served
    projector = open_deck(visit, 6, "Which order would you trust?", site)
    projector.keyboard.press("PageDown")
    with projector.expect_popup() as opened:
        projector.keyboard.press("s")
    speaker = opened.value
    desk = speaker.frame_locator("#current-slide iframe")

    def both_show(words):
        for screen in (projector, desk):
            expect(
                screen.locator(f".present img[alt*='{words}']").first
            ).to_be_visible()

    both_show("of order 3 ")
    speaker.keyboard.press("PageDown")
    both_show("of order 6 ")
    desk.locator(".present [type=range]").press("Home")
    both_show("of order 0 ")
    projector.locator(".present").get_by_label("shown", exact=True).check()
    expect(desk.locator(".present").get_by_label("shown", exact=True)).to_be_checked()

    projector.evaluate("Reveal.slide(Reveal.getTotalSlides() - 1)")
    desk.locator(".present .lc-wrong summary").first.click()
    expect(projector.locator(".present .lc-wrong > div").first).to_be_visible()
