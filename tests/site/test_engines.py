"""The mathematics in all three engines, and the main things that a reader does.

The other tests do those things in Chromium.
"""

import numpy as np
import pytest

from tests.pages import CHAPTERS, HTML, built, name
from tests.site.firefox import firefox
from tests.site.tabs import chromium_tab
from tests.site.visits import PHONE, POLYNOMIALS, address
from tests.site.webkit import webkit

pytestmark = pytest.mark.site

MOVE_EVERY_SLIDER = """$$(".lc-figure:has(input)").map((figure) => {
    const images = [...figure.querySelectorAll("img")];
    const before = images.map((image) => image.src).join();
    const input = figure.querySelector("input:not(:checked)");
    if (input.type === "radio") input.checked = true;
    else input.valueAsNumber += input.value === input.max ? -1 : 1;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    return images.map((image) => image.src).join() !== before;
})"""
SAVED = """$$(".lc-figure:has(input)")
    .every((figure) => location.search.includes(`${figure.dataset.name}.`))"""
WEBKIT, FIREFOX, CHROMIUM = (
    pytest.param(engine, marks=pytest.mark.xdist_group(engine))
    for engine in ("webkit", "firefox", "chromium")
)
all_three = pytest.mark.parametrize("tab", [WEBKIT, FIREFOX, CHROMIUM], indirect=True)
other_two = pytest.mark.parametrize("tab", [WEBKIT, FIREFOX], indirect=True)


@pytest.fixture(scope="module")
def webkit_window(tmp_path_factory):
    with webkit(tmp_path_factory.mktemp("webkit")) as tab:
        yield tab


@pytest.fixture(scope="module")
def firefox_window(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def chromium_window(browser):
    with chromium_tab(browser) as tab:
        yield tab


@pytest.fixture
def tab(request):
    window = request.getfixturevalue(f"{request.param}_window")
    yield window
    assert window.errors == []


def ink(tab, selector, above=0):
    """Which pixels are dark in an element's box, taken this many points higher."""
    box, scale = tab.box(selector), tab.value("devicePixelRatio")
    edges = box["left"], box["top"] - above, box["right"], box["bottom"]
    picture = tab.screenshot().convert("L").crop([round(e * scale) for e in edges])
    return np.asarray(picture) < 190, scale


@all_three
def test_displays_stand_whole_in_the_middle_and_a_hat_sits_on_its_letter(tab, served):
    tab.open(address(served, CHAPTERS[3]))
    dark, scale = ink(tab, "#equation-line .katex-accent", above=8)
    rows = np.flatnonzero(dark.any(axis=1)) / scale
    size = tab.value(
        "parseFloat(getComputedStyle($('#equation-line .katex')).fontSize)"
    )
    # In Computer Modern a hat reaches 0.69 em above the line, and y 0.2 em below it.
    assert (rows[-1] - rows[0]) / size == pytest.approx(0.9, abs=0.12)
    tab.value("layOutAll()")
    displays = tab.value("""$$("section > div.math > .lc-formula").map((formula) => {
        const box = formula.getBoundingClientRect();
        const parts = [...formula.querySelectorAll(".katex-base")];
        const left = parts[0].getBoundingClientRect().left - box.left;
        return [left, box.right - parts.at(-1).getBoundingClientRect().right];
    })""")
    assert len(displays) > 15
    for left, right in displays:
        assert 0 < left == pytest.approx(right, abs=2)


@all_three
def test_an_underbrace_turns_up_at_both_ends_on_a_phone(tab, served):
    tab.open(address(served, CHAPTERS[1]), width=PHONE)
    tab.value("(layOutAll(), document.fonts.ready.then(markScrollers))")
    dark, _ = ink(tab, "section > div.math span:has(> .brace-left)")
    tops = [np.argmax(column) for column in dark.T if column.any()]
    assert len(tops) > 0.95 * dark.shape[1]
    assert max(min(tops[:4]), min(tops[-4:])) < tops[len(tops) // 4]


@all_three
def test_no_formula_is_parted_from_its_punctuation(tab, served):
    tab.open(address(served, CHAPTERS[3]), width=PHONE)
    tab.value("layOutAll()")
    lines = tab.value("""$$("section > p > span.math")
        .filter((formula) => formula.lastChild instanceof Text)
        .map((formula) => {
            const mark = new Range(), pieces = formula.querySelectorAll(".katex-base");
            mark.selectNode(formula.lastChild);
            const end = pieces[pieces.length - 1].getBoundingClientRect().right;
            const broken = pieces[0].getBoundingClientRect().right > end;
            return [mark.getBoundingClientRect().left - end, broken];
        })""")
    gaps, broken = zip(*lines, strict=True)
    assert len(gaps) > 50 and max(map(abs, gaps)) < 2
    assert any(broken), "A long formula should break after an operator."


@all_three
def test_reload_and_back_keep_the_place_and_what_was_open(tab, served):
    tab.open(address(served, CHAPTERS[13]), width=PHONE)
    tab.value("$$('details.solution').slice(0, 2).map((box) => (box.open = true))")
    last = "$$('.exercise:has(+ .lc-runnable)').at(-1)"
    tab.value(f"{last}.scrollIntoView()")
    tab.wait_for("$('.cm-editor')")
    tab.value(f"{last}.scrollIntoView()")
    top = tab.value(f"{last}.getBoundingClientRect().top")
    there = f"{last} && Math.abs({last}.getBoundingClientRect().top - {top}) < 30"
    tab.reload()
    tab.wait_for(there)
    tab.value("$('a[rel=next]').click()")
    tab.wait_for("location.href.includes('/15_') && document.readyState === 'complete'")
    tab.back()
    tab.wait_for(f"location.href.includes('/14_') && {there}")
    assert tab.value("$$('details.solution[open]').length") == 2


@other_two
@pytest.mark.parametrize("path", CHAPTERS, ids=name)
def test_a_chapter_fits_a_phone_and_its_sliders_work_from_a_disk(tab, path):
    tab.open(built(path).as_uri(), width=PHONE)
    assert set(tab.value(MOVE_EVERY_SLIDER)) == {True}
    # Each figure saves its setting in the address, without the page being loaded again.
    tab.value("window.moved = true")
    tab.wait_for(SAVED)
    assert tab.value("window.moved")
    tab.wait_for("$$('article img').every((i) => i.complete && i.naturalWidth)")
    tab.wait_for("document.documentElement.scrollWidth <= innerWidth")
    assert tab.value("$('.katex-display').getBoundingClientRect().height") > 10


@other_two
def test_the_keyboard_moves_a_slider_and_answers_a_question(tab, served):
    tab.open(f"{served}/{POLYNOMIALS}")
    tab.press("#slider-order-k", "End")
    tab.wait_for("location.search.includes('order.k=10')")
    tab.press(".lc-right summary", "Enter")
    assert tab.value("$('.lc-right').open")


@other_two
def test_the_bar_shows_the_code_and_opens_the_contents(tab, served):
    tab.open(f"{served}/{POLYNOMIALS}", width=PHONE)
    for shown in (True, False):
        tab.press("#lc-code", " ")
        assert tab.value("$('.lc-backstage').offsetHeight > 0") == shown
    tab.click("[popovertarget=lc-book]")
    tab.click("#lc-book a[href*='02_']")
    tab.wait_for("location.href.includes('02_binary')")


@other_two
def test_an_exercise_is_checked_and_kept(tab, served):
    stub = ".tag_exercise-stub"
    tab.open(f"{served}/{POLYNOMIALS}")
    tab.value(f"$('{stub}').scrollIntoView() ?? true")
    tab.wait_for(f"$('{stub} .cm-content')")
    tab.click(f"{stub} .cm-line")
    tab.press(f"{stub} .cm-content", "Home", *"1/0", "Enter")
    tab.open(f"{served}/{POLYNOMIALS}")
    tab.press(f"{stub} .lc-buttons button", "Enter")
    tab.wait_for(f"$('{stub} [data-status=error]')")
    assert "Line 1 of your code: 1/0" in tab.value(f"$('{stub} .lc-verdict').innerText")


@other_two
def test_a_live_figure_is_painted_and_takes_a_click(tab, served):
    tab.open(address(served, CHAPTERS[5]))
    tab.press(".lc-invite button", "Enter")
    tab.wait_for("$('.lc-hands[aria-busy=false] .lc-surface')")
    picture = "$('.lc-views canvas').toDataURL()"
    tab.value(f"Boolean(window.before = {picture})")
    said = tab.value("$('.lc-says').textContent")
    tab.click(".lc-surface")
    tab.wait_for(f"{picture} !== window.before && !$('.lc-fault')")
    assert tab.value("$('.lc-says').textContent") != said


@other_two
def test_a_deck_turns_and_search_finds(tab):
    tab.open((HTML / "slides/06_lines_and_polynomials.html").as_uri())
    tab.wait_for("window.Reveal?.isReady()")
    tab.press("body", "ArrowRight")
    tab.wait_for("$('.present .lc-figure')")
    tab.open(f"{(HTML / 'search.html').as_uri()}?q=Chebyshev")
    assert "Lines and polynomials" in tab.value("$('#search-results').innerText")
