"""The main things that a reader does, in a second browser."""

import pytest

from tests.pages import CHAPTERS, HTML, built, name
from tests.site.firefox import firefox
from tests.site.visits import PHONE, POLYNOMIALS

pytestmark = pytest.mark.site

MOVE_EVERY_SLIDER = """$$(".lc-figure:has(input)").map((figure) => {
    const images = [...figure.querySelectorAll("img")];
    const before = images.map((image) => image.src).join();
    const slider = figure.querySelector("input");
    slider.valueAsNumber += slider.value === slider.max ? -1 : 1;
    slider.dispatchEvent(new Event("input"));
    return images.map((image) => image.src).join() !== before;
})"""
SAVED = """$$(".lc-figure:has(input)")
    .every((figure) => location.search.includes(`${figure.dataset.name}.`))"""


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def tab(window):
    window.errors.clear()
    yield window
    assert window.errors == []


@pytest.mark.parametrize("path", CHAPTERS, ids=name)
def test_a_chapter_fits_a_phone_and_its_sliders_work_from_a_disk(tab, path):
    tab.open(built(path).as_uri(), width=PHONE)
    assert set(tab.value(MOVE_EVERY_SLIDER)) == {True}
    # Each figure saves its setting in the address, without the page being loaded again.
    tab.value("window.moved = true")
    tab.wait_for(SAVED)
    assert tab.value("window.moved")
    tab.wait_for("$$('article img').every((i) => i.complete && i.naturalWidth)")
    tab.wait_for(f"document.documentElement.scrollWidth <= {PHONE}")
    assert tab.value("$('.katex-display').getBoundingClientRect().height") > 10


def test_the_keyboard_moves_a_slider_and_answers_a_question(tab, served):
    tab.open(f"{served}/{POLYNOMIALS}")
    tab.press("#slider-order-k", "End")
    tab.wait_for("location.search.includes('order.k=10')")
    tab.press(".lc-right summary", "Enter")
    assert tab.value("$('.lc-right').open")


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


def test_a_deck_turns_and_search_finds(tab):
    tab.open((HTML / "slides/06_lines_and_polynomials.html").as_uri())
    tab.wait_for("window.Reveal?.isReady()")
    tab.press("body", "ArrowRight")
    tab.wait_for("$('.present .lc-figure')")
    tab.open(f"{(HTML / 'search.html').as_uri()}?q=Chebyshev")
    assert "Lines and polynomials" in tab.value("$('#search-results').innerText")
