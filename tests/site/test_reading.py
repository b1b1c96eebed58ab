"""What a reader does with the built site, beyond moving one slider."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages import CHAPTERS, HTML, built
from tests.site.visits import LOADED, PHONE, POLYNOMIALS, SOURCES

pytestmark = pytest.mark.site

BINARY = HTML / "book/regression/02_binary_regression.html"
LINES = HTML / POLYNOMIALS
ORDER, IMAGES = "#slider-order-k", "#figure-order img"


def shows(page, order):
    expect(page.locator(ORDER)).to_have_attribute("aria-valuetext", str(order))
    assert f"of order {order}," in page.locator(IMAGES).first.get_attribute("alt")


def test_the_address_brings_back_a_setting_and_leaves_other_figures_alone(visit):
    page = visit(LINES)
    others = page.locator("#figure-forecast img").evaluate_all(SOURCES)
    page.locator(ORDER).press("End")
    page.wait_for_url("**order.k=10*")
    again = visit(page.url)
    shows(again, 10)
    assert again.locator("#figure-forecast img").evaluate_all(SOURCES) == others


@pytest.mark.parametrize(("value", "order"), [("%3Cb%3E", 1), ("", 1), ("3.8", 4)])
def test_an_unknown_value_gives_the_nearest_or_else_the_default(visit, value, order):
    shows(visit(f"{LINES.as_uri()}?order.k={value}"), order)


def test_back_and_forward_bring_back_the_figure_with_the_address(visit):
    page = visit(LINES)
    page.locator(ORDER).press("End")
    page.wait_for_url("**order.k=10*")
    page.locator("a[href='#from-scratch']").first.dispatch_event("click")
    page.locator(ORDER).press("Home")
    page.wait_for_url("**order.k=0*")
    page.go_back()
    shows(page, 10)
    page.go_forward()
    shows(page, 0)


def test_play_runs_to_the_last_step_and_stops(visit):
    page = visit(BINARY)
    page.clock.install()
    button = page.locator("#figure-learning-rate .lc-play")
    button.press("Enter")
    expect(button).to_have_text("Pause")
    for _ in range(200):
        if button.inner_text() == "Pause":
            page.clock.run_for(600)
    assert page.locator("#slider-learning-rate-step").evaluate("s => s.value === s.max")
    expect(button).to_have_text("Play")


def test_a_slider_follows_a_touch_and_has_buttons_for_one_step(visit):
    page = visit(LINES, width=PHONE)
    page.locator(ORDER).tap(position={"x": 2, "y": 15})
    shows(page, 0)
    for button, order in [("back", 0), ("on", 1), ("on", 2), ("back", 1)]:
        page.locator("#figure-order").get_by_label(f"One step {button}: Order").tap()
        shows(page, order)


def test_a_frame_that_is_late_or_lost_does_not_pass_for_the_last_one(visit, served):
    page, held = visit(f"{served}/{POLYNOMIALS}", expect_errors=True), []
    page.route("**/*.webp", lambda route: held.append(route))
    page.locator(ORDER).press("End")
    notice = page.locator("#figure-order .lc-loading")
    expect(notice).to_have_text("Loading…")
    page.route("**/*.webp", lambda route: route.abort())
    for route in held:
        route.abort()
    expect(notice).to_contain_text("could not be loaded")
    page.unroute_all()
    notice.get_by_role("button").click()
    expect(notice).to_be_empty()
    page.locator(IMAGES).evaluate_all(LOADED)


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_a_figure_fills_the_screen(visit, served, width, height):
    page = visit(f"{served}/{POLYNOMIALS}", width=width, height=height)
    page.locator("#figure-order").get_by_role("button", name="Full screen").click()
    page.locator(ORDER).press("End")
    image = page.locator(".lc-enlarged img").first
    image.evaluate("image => image.decode()")
    assert (
        0.45 * width
        < image.bounding_box()["width"]
        <= image.evaluate("i => i.naturalWidth")
    )
    expect(page.locator(ORDER)).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Close").click()
    page.locator(IMAGES).first.wait_for()
    shows(page, 10)


def test_without_scripts_a_figure_and_the_mathematics_can_be_read(visit):
    page = visit(LINES, java_script_enabled=False)
    shows(page, 1)
    expect(page.locator("#figure-order .lc-value").first).to_have_text("1")
    expect(page.locator(ORDER)).to_be_hidden()
    expect(page.locator("#equation-slope .mfrac")).to_be_visible()


def test_only_a_formula_that_scrolls_is_a_tab_stop_and_it_shows_that_it_does(visit):
    page = visit(LINES)
    assert page.locator(".math [tabindex], .math[tabindex]").count() == 0
    page.set_viewport_size({"width": 320, "height": 700})
    formula = page.locator("#equation-three-points .lc-formula")
    formula.scroll_into_view_if_needed()
    expect(formula).to_have_attribute("tabindex", "0")
    assert "gradient" in formula.evaluate("f => getComputedStyle(f).backgroundImage")


def test_the_dark_theme_prints_dark_text(visit):
    page = visit(LINES, color_scheme="dark")
    page.evaluate(
        """() => addEventListener("beforeprint", () => {
            window.ink = getComputedStyle(document.querySelector("article p")).color;
        })"""
    )
    page.pdf(page_ranges="1")
    assert max(map(int, page.evaluate("ink")[4:-1].split(","))) < 100
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_choosing_a_section_closes_the_contents_on_a_phone(visit):
    page = visit(LINES, width=PHONE)
    page.get_by_role("button", name="On this page").tap()
    page.locator("#lc-sections").get_by_text("From scratch").tap()
    expect(page.locator("#lc-sections")).to_be_hidden()
    expect(page.locator("#from-scratch h3")).to_be_in_viewport()


def test_a_solution_is_folded_until_the_keyboard_opens_it(visit):
    solution = visit(LINES).locator(".solution", has_text="far_solution")
    words = solution.locator("pre")
    expect(words).to_be_hidden()
    solution.locator("summary").first.press("Enter")
    expect(words).to_be_visible()


def test_finding_words_in_the_page_opens_no_solution_and_no_reply(visit):
    """A link to some words opens what holds them, just as Ctrl+F does."""
    words = "text=do%20the%20work%20of%20our&text=just%20fixed%20numbers"
    page = visit(f"{LINES.as_uri()}#:~:{words}&text=Better%20features%20for")
    expect(page.locator("#polynomial-seasons")).to_be_in_viewport()
    assert page.locator(":is(.solution, .lc-choice)[open]").count() == 0


def test_a_click_on_its_title_opens_a_solution(visit):
    solution = visit(LINES).locator(".solution", has_text="far_solution")
    solution.locator(".admonition-title").first.click(position={"x": 200, "y": 15})
    expect(solution.locator("pre")).to_be_visible()


@pytest.mark.parametrize("kind", ["equation", "figure", "exercise"])
def test_a_number_in_the_prose_leads_to_what_it_names(visit, kind):
    start = {"equation": r"^\(", "figure": "^Figure", "exercise": "^Exercise"}[kind]
    page = visit(HTML / "book/appendix/from_the_notes.html")
    link = page.locator("a.lc-number", has_text=re.compile(start)).first
    mention = link.inner_text()
    link.click()
    page.wait_for_url(re.compile(r"/\d\d_"))
    expect(page.locator(":target")).to_be_in_viewport()
    expect(page.locator(":target")).to_contain_text(mention)


def test_the_menu_opens_on_a_phone(visit):
    page = visit(BINARY, width=PHONE)
    link = page.locator(".bd-docs-nav").get_by_text("6. Lines and polynomials")
    expect(link).not_to_be_in_viewport()
    page.get_by_role("button", name="Contents", exact=True).tap()
    link.tap()
    page.wait_for_url("**/06_lines_and_polynomials.html")


def test_a_chapter_downloads_as_its_notebook(visit, served):
    page = visit(f"{served}/{built(CHAPTERS[0]).relative_to(HTML).as_posix()}")
    with page.expect_download() as download:
        page.get_by_role("link", name="Notebook", exact=True).click()
    assert download.value.path().read_bytes() == CHAPTERS[0].read_bytes()


def test_the_site_works_under_a_sub_path(visit, served):
    page = visit(f"{served}/search.html")
    page.goto(f"{served}/index.html", wait_until="commit")
    page.wait_for_url("**/book/index.html")
    page.locator("article").get_by_text("6. Lines and polynomials").first.click()
    page.wait_for_url(f"**/{POLYNOMIALS}")
    page.locator(ORDER).press("End")
    page.locator(IMAGES).evaluate_all(LOADED)
    shows(page, 10)
    expect(page.locator(".katex").first).to_be_visible()
