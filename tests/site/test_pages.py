"""Every built page, in Chromium, from file:// with the network cut."""

import pytest

from tests.pages import HTML, PAGES, built, name, read
from tests.site.visits import violations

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
# Judging colours is most of axe's work, and the theme colours by tag and class. So for
# that, a copy of the text keeps one element of each kind in each kind of surroundings.
SAMPLE = r"""() => {
    const seen = new Set(), copy = document.querySelector("article").cloneNode(true);
    const prune = (element, path) => {
        const classes = `${element.classList}`.replace(/lc-cell-\d+|row-\w+/, "");
        const worded = [...element.childNodes].some((node) => node.data?.trim());
        const kind = `${path} ${element.localName}.${classes}`;
        const fresh = !seen.has(kind + worded);
        seen.add(kind + worded);
        if (!element.matches(".lc-formula")) {
            for (const child of [...element.children]) prune(child, kind);
            if (element.children.length) return;
        }
        if (!fresh) element.remove();
    };
    prune(copy, "");
    return copy;
}"""
SHOW = "copy => document.querySelector('article').replaceWith(copy)"
# Screen readers skip a formula's drawing, and hear nothing of the colours in code.
AS_HEARD = """() => {
    document.querySelectorAll(".katex-html").forEach((part) => part.replaceChildren());
    for (const code of document.querySelectorAll(".highlight pre")) {
        code.replaceChildren(code.textContent);
    }
}"""
# A caption may wrap anew when its fonts arrive, and they are fetched only for a layout.
SETTLE = """async () => {
    layOutAll();
    do {
        document.body.offsetHeight;
        await document.fonts.ready;
        await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
    } while (document.fonts.status !== "loaded");
}"""
FITS = "() => document.documentElement.scrollWidth <= innerWidth"
COLOURS = ["color-contrast", "link-in-text-block"]
NARROWEST = 320


@pytest.mark.parametrize("path", PAGES, ids=name)
def test_a_page_renders_works_and_is_accessible(visit, path):
    page = visit(built(path), width=NARROWEST, color_scheme="dark")
    assert each(page, "article .math:not(:has(math):has(.katex))", "() => 1") == []
    each(page, "article img", "(image) => image.decode()")
    every_control_changes_its_figure(page, path)
    unfold(page)
    fits_and_is_accessible(page)


def test_search_is_accessible_with_results_and_with_the_contents_open(visit):
    search = f"{(HTML / 'search.html').as_uri()}?q=lasso"
    page = visit(search, width=NARROWEST, color_scheme="dark")
    page.get_by_role("button", name="Contents", exact=True).click()
    assert violations(page) == []
    page.keyboard.press("Escape")
    fits_and_is_accessible(page)


def each(page, selector, function):
    """Playwright's own search of a chapter takes longer than all that is done there."""
    found = f"[...document.querySelectorAll({selector!r})]"
    return page.evaluate(f"Promise.all({found}.map({function}))")


def every_control_changes_its_figure(page, path):
    page.evaluate(SETTLE)
    figures = each(page, ".lc-figure:has(input)", MOVE_EVERY_CONTROL)
    assert len(figures) == sum(bool(part.options) for part in read(path).of("figure"))
    for figure in figures:
        for before, between, after in figure:
            assert before == after
            assert between["frame"] != before["frame"]
            assert between["shown"] != before["shown"]
            assert between["spoken"] in (between["shown"], None)
            assert between["height"] == pytest.approx(before["height"], abs=1)


def unfold(page):
    """Open all that is folded, and go to each cell that runs, to get its editor."""
    page.evaluate(
        """async () => {
            layOutAll();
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


def fits_and_is_accessible(page):
    """From a narrow phone in the dark theme, to a laptop in the light one."""
    page.evaluate("document.fonts.ready.then(markScrollers)")
    assert page.evaluate(FITS)
    sample = page.evaluate_handle(SAMPLE)
    page.evaluate(AS_HEARD)
    assert violations(page, but=COLOURS) == []
    sample.evaluate(SHOW)
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"
    assert violations(page, only=COLOURS) == []
    # The narrowest screen that gets each wider layout.
    for width in (600, 768, 832, 896, 1200):
        page.set_viewport_size({"width": width, "height": 844})
        assert page.evaluate(FITS), width
    page.emulate_media(color_scheme="light")
    page.wait_for_function("document.documentElement.dataset.theme === 'light'")
    assert violations(page, only=COLOURS) == []


def test_a_laptops_bar_and_list_of_sections_are_accessible(visit):
    assert violations(visit(HTML / "book/appendix/running_the_book.html")) == []


def test_the_sample_of_a_page_still_shows_a_faint_word(visit):
    page = visit(built(PAGES[3]))
    unfold(page)
    page.add_style_tag(content=".solution .highlight .k { color: #ccc }")
    page.evaluate_handle(SAMPLE).evaluate(SHOW)
    assert "color-contrast" in violations(page, only=COLOURS)[0]
