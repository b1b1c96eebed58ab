import shutil

import pytest
from playwright.sync_api import expect

from tests.pages import ROOT, read
from tests.site.visits import lab_showing

pytestmark = pytest.mark.site

CHAPTER = "book/regression/06_lines_and_polynomials.ipynb"
REOPEN = """async (path) => {
    const notebook = jupyterapp.shell.currentWidget;
    await notebook.context.save();
    await notebook.sessionContext.shutdown();
    notebook.dispose();
    await jupyterapp.commands.execute("docmanager:open", { path });
}"""


def test_jupyterlab_shows_a_chapter_as_a_student_would_use_it(browser, tmp_path):
    """One server for the whole evening, since it is slow to start."""
    shutil.copytree(ROOT / "book", tmp_path / "book")
    with lab_showing(browser, CHAPTER, tmp_path) as page:
        before_run_all(page)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        after_run_all(page)
        page.evaluate(REOPEN, CHAPTER)
        after_reopening(page)
        in_the_appendices(page)


def before_run_all(page):
    equation = page.locator(".myst .katex-display", has_text="(6.3)")
    mention = page.locator(".myst").get_by_role("link", name="(6.3)").last
    mention.wait_for()
    expect(equation).not_to_be_in_viewport()
    mention.click()
    expect(equation).to_be_in_viewport(ratio=1)
    assert page.get_by_title("Link to this Equation").count() == 0

    # MyST is rendered, with the book's numbers and without the slides.
    last = read(ROOT / CHAPTER).tasks[-1].exercise.number
    page.locator(".myst", has_text=f"Exercise {last}").last.wait_for()
    words = "".join(page.locator(".jp-MarkdownCell .myst").all_inner_texts())
    assert "Keeling and Whorf" in words
    for markup in (":::", "show: figure", "numbering:", "cell-id"):
        assert markup not in words


def after_run_all(page):
    tasks = read(ROOT / CHAPTER).tasks
    # One verdict for each stub, and none for a solution.
    verdicts = page.locator(".lc-verdict b")
    expect(verdicts).to_have_text(["Not attempted."] * len(tasks), timeout=180_000)
    assert page.locator("[data-mime-type$='jupyter.stderr']").count() == 0
    assert page.get_by_text("original settings").count() == 0

    figure = page.locator(".widget-vbox", has_text="True curve")
    assert "of order 1 " in figure.locator("img").get_attribute("alt")
    figure.locator(".noUi-handle").press("ArrowRight")
    figure.locator("img[alt*='of order 2 ']").wait_for()
    figure.get_by_role("button", name="shown").click()
    figure.locator("img[alt*='of order 2 ']:not([alt*=hidden])").wait_for()
    expect(page.get_by_text("This is a saved picture").first).to_be_hidden()

    page.get_by_role("button", name="Try it live").click()
    says = page.locator(".lc-says")
    expect(page.locator(".lc-views img").first).to_be_visible()
    before = says.text_content()
    page.locator(".lc-surface").click(position={"x": 100, "y": 15})
    expect(says).not_to_have_text(before)
    assert page.locator(".lc-fault").count() == 0

    note = page.locator(".myst aside", has_text="You can stop here").last
    assert note.bounding_box()["height"] > 20
    question = page.locator(".myst .question").first
    reply = question.locator("details p").first
    expect(reply).to_be_hidden()
    question.locator("summary").first.press("Enter")
    expect(reply).to_be_visible()

    # A click leaves a check folded, and opens a solution.
    for index, opens in [(tasks[0].check, False), (tasks[0].solution, True)]:
        cell = page.locator(".jp-Cell").nth(index)
        cell.scroll_into_view_if_needed()
        box = cell.locator(".jp-PlaceholderText").bounding_box()
        page.mouse.click(box["x"] + 20, box["y"] + 5)
        expect(cell.locator(".cm-content")).to_be_visible(visible=opens)


def after_reopening(page):
    complaint = page.get_by_text("model not found").first
    complaint.wait_for(state="attached")
    expect(complaint).to_be_hidden()
    expect(page.get_by_text("To bring back its sliders").first).to_be_visible()
    expect(page.locator("img[alt*='of order 1 ']").first).to_be_visible()


def in_the_appendices(page):
    page.get_by_role("link", name="Keeling and Whorf").first.click()
    work = page.locator(".myst p", has_text="Atmospheric CO2 concentrations")
    expect(work).to_be_in_viewport(timeout=120_000)
    page.get_by_role("link", name="Data sources").click()
    expect(page.get_by_role("heading", name="Breast biopsies")).to_be_visible()
    page.evaluate(
        """() => void jupyterapp.commands.execute("markdownviewer:open",
            { path: "book/appendix/glossary.md" })"""
    )
    expect(page.locator(".myst dt:visible").first).to_have_text("accuracy")
