"""Every built page, in Chromium, from file:// with the network cut."""

import pytest

from tests.pages import HTML, PAGES, built, name, read
from tests.site.visits import DESKTOP, LOADED, PHONE, violations

pytestmark = pytest.mark.site

# Each control goes one step and back. Then what it showed before, between and after.
MOVE_EVERY_CONTROL = """async (figure) => {
    const images = [...figure.querySelector(".lc-panels").children], seen = [];
    for (const row of figure.querySelectorAll(".lc-control")) {
        const [first, ...others] = row.querySelectorAll("input");
        const chosen = row.querySelector(":checked"), start = first.valueAsNumber;
        const slide = (place) => {
            first.valueAsNumber = place;
            first.dispatchEvent(new Event("input", { bubbles: true }));
        };
        const look = async () => {
            await Promise.all(images.map((image) => image.decode()));
            return {
                frame: images.map((image) => image.src).join(),
                shown: row.querySelector(".lc-value, label:has(:checked)").textContent,
                spoken: first.ariaValueText,
                height: figure.offsetHeight,
            };
        };
        const before = await look();
        if (chosen) (chosen === first ? others[0] : first).click();
        else slide(start ? start - 1 : 1);
        const between = await look();
        if (chosen) chosen.click();
        else slide(start);
        seen.push([before, between, await look()]);
    }
    return seen;
}"""
# Formulas and coloured words are most of a page, and axe would judge every scrap.
# So keep one of each kind in each kind of surroundings, and all that a reader hears.
THIN = """() => {
    const kept = new Set();
    for (const part of document.querySelectorAll(".katex, .highlight pre > span")) {
        const style = getComputedStyle(part);
        const round = part.closest("pre, a, figcaption, summary, .admonition");
        const kind = [part.className, style.color, style.fontSize, round?.className];
        if (!kept.has(`${kind}`)) kept.add(`${kind}`);
        else if (part.matches(".katex")) part.replaceChildren();
        else part.replaceWith(part.textContent);
    }
    document.querySelectorAll("pre").forEach((code) => code.normalize());
}"""
RUNS_OFF = """() => document.documentElement.scrollWidth > innerWidth"""


@pytest.mark.parametrize("path", PAGES, ids=name)
def test_a_page_renders_works_and_is_accessible(visit, path):
    page = visit(built(path), color_scheme="light")
    assert page.locator("article .math:not(:has(math):has(.katex))").count() == 0
    page.locator("article img").evaluate_all(LOADED)
    every_control_changes_its_figure(page, path)
    unfold(page)
    # Either side of each width at which the layout changes, ending on a phone.
    for width in (1920, 1200, 1199, 896, 832, 768, 600, 320, PHONE):
        page.set_viewport_size({"width": width, "height": 844})
        page.wait_for_function(f"!({RUNS_OFF})()", timeout=20_000)
    is_accessible_on_a_dark_phone_and_a_light_laptop(page)


def test_search_is_accessible_with_results_and_with_the_contents_open(visit):
    page = visit(f"{(HTML / 'search.html').as_uri()}?q=lasso", width=PHONE)
    page.get_by_role("button", name="Contents", exact=True).click()
    assert violations(page) == []
    page.keyboard.press("Escape")
    is_accessible_on_a_dark_phone_and_a_light_laptop(page)


def every_control_changes_its_figure(page, path):
    figures = page.locator(".lc-figure:has(input)").all()
    assert len(figures) == sum(bool(part.options) for part in read(path).of("figure"))
    for figure in figures:
        for before, between, after in figure.evaluate(MOVE_EVERY_CONTROL):
            assert before == after
            assert between["frame"] != before["frame"]
            assert between["shown"] != before["shown"]
            assert between["spoken"] in (between["shown"], None)
            assert between["height"] == pytest.approx(before["height"], abs=1)


def unfold(page):
    """Open all that is folded, and go to each cell that runs, to get its editor."""
    page.evaluate(
        """async () => {
            layOutTo();
            document.querySelectorAll("article details").forEach(d => d.open = true);
            document.querySelector("#lc-code")?.click();
            for (const cell of document.querySelectorAll(".lc-runnable")) {
                cell.scrollIntoView();
                while (!cell.querySelector(".cm-content")?.textContent) {
                    await new Promise(requestAnimationFrame);
                }
            }
            scrollTo(0, 0);
        }"""
    )


def is_accessible_on_a_dark_phone_and_a_light_laptop(page):
    page.evaluate(THIN)
    for theme, width in [("dark", PHONE), ("light", DESKTOP)]:
        page.set_viewport_size({"width": width, "height": 844})
        page.emulate_media(color_scheme=theme)
        page.wait_for_selector(f"html[data-theme={theme}]")
        page.evaluate("markScrollers()")  # The page itself would do it in a moment.
        assert violations(page) == []
