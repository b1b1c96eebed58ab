"""Exercises and from-scratch cells, run in the page."""

import re
import string

import pytest
from playwright.sync_api import expect

from tests.pages import CHAPTERS, HTML, answer, name, read
from tests.site.visits import PHONE, POLYNOMIALS, Cell, address

pytestmark = pytest.mark.site

RIGHT = "def slope(x, y):\n    return np.polyfit(x - x.mean(), y, 1)[0]"


NUMBER = re.compile(r"-?\d+(?:\.(\d*))?(?:e([-+]\d+))?")


def differences(printed, in_book):
    """The browser rounds differently, so a number's last printed digit may differ."""
    words, expected = (NUMBER.sub(" # ", text).split() for text in (printed, in_book))
    if words != expected:
        return [(printed, in_book)]
    pairs = zip(NUMBER.finditer(printed), NUMBER.finditer(in_book), strict=True)
    return [
        (ours[0], book[0])
        for ours, book in pairs
        for place in [10.0 ** (int(book[2] or 0) - len(book[1])) if book[1] else 0]
        if abs(float(ours[0]) - float(book[0])) > 1.5 * place + 1e-12
    ]


def test_the_comparison_sees_a_changed_number_or_word():
    assert not differences("error [0.057, 2e-16]", "error [0.056, 0.]")
    for other in ("order 3, 0.056", "order 4, 0.058", "order 4, -0.056", "or 4, 0.056"):
        assert differences(other, "order 4, 0.056")


@pytest.mark.parametrize("path", CHAPTERS, ids=name)
def test_a_chapter_checks_its_exercises_and_prints_as_the_book_does(
    visit, served, path
):
    page, chapter = visit(address(served, path)), read(path)
    # The exercises come first, and in reverse, so that none leans on an earlier cell.
    for task in reversed(chapter.tasks):
        cell = Cell.at(page, task.stub)
        assert cell.run().startswith("Not attempted.")
        assert cell.run(answer(chapter, task)).startswith("Right.")
        verdict = cell.run(f"""
for hint, {task.function} in {task.checker}.mistakes.items():
    assert hint in {task.checker}.check({task.function}).message, hint
print(hint)""")
        assert verdict.startswith("Wrong.") and cell.printed.strip() in verdict
    found = []
    for index in chapter.tagged("scratch"):
        cell = Cell.at(page, index)
        in_book = "".join(cell.box.locator(".cell_output pre").all_text_contents())
        assert cell.run().strip() == "Ran."
        found += differences(cell.printed, in_book)
        plots = (cell.box.locator(kind) for kind in (".lc-plot", ".cell_output > img"))
        assert len({each.count() for each in plots}) == 1
        expect(cell.box).not_to_contain_text("could not be drawn")
    assert found == []


def test_the_readers_names_and_printing_cannot_change_a_verdict(visit, served):
    page = visit(address(served, CHAPTERS[7]))
    (task, *_), chapter = read(CHAPTERS[7]).tasks, read(CHAPTERS[7])
    cell, right = Cell.at(page, task.stub), answer(chapter, task)
    wrong = right.replace("1 / (1 + np.exp(-(", "((sigmoid((")
    wrong = wrong.replace("w[8:12])))", "w[8:12]))))")
    backward = "def sigmoid(a): return 1 / (1 + np.exp(a))"
    assert cell.run(f"{backward}\n{wrong}").startswith("Wrong.")
    # The second edition's stub ended with this line, and so do the answers stored then.
    last = f"{task.checker} = None\nprint(training.check({task.function}))"
    chatty = right.replace("    def E(w):", "    def E(w):\n        print(len(w))")
    assert cell.run(f"{backward}\n{chatty}\n{last}").startswith("Right.")
    assert "Only the first 5,000 characters" in cell.printed


def test_python_is_fetched_on_first_use_and_data_only_if_used(visit, served):
    page, asked = visit(f"{served}/{POLYNOMIALS}", width=PHONE), []
    cell = Cell.of(page, "def slope")
    page.context.on("request", lambda request: asked.append(request.url))
    page.reload()
    cell.write(RIGHT)
    assert not any("/python/" in url for url in asked)
    assert cell.run().startswith("Right.")
    assert any(".wasm" in url for url in asked)
    assert not any("datasets/files" in url for url in asked)
    cell.run(f"print(datasets.mnist()[0].shape)\n{RIGHT}")
    assert cell.printed == "(5000, 784)\n"


def test_an_edit_reaches_later_cells_and_reset_takes_it_back(visit, served):
    page = visit(f"{served}/{POLYNOMIALS}")
    first, last = Cell.of(page, "x_all"), Cell.of(page, "best = ")
    source = read(CHAPTERS[5]).code[read(CHAPTERS[5]).tagged("scratch")[0]]
    first.write(f"{source}\ny = y_test = None")
    assert "of cell 3 from scratch" in last.run()
    first.write(f"{source}\ny, y_test = x, x_test")
    last.run()
    assert "test error 0.000" in last.printed
    first.press("Reset")
    assert last.printed == last.verdict == ""
    last.run()
    assert "order 3, test error 0.070" in last.printed
    first.restore("y, y_test = x, x_test")
    expect(first.editor).to_contain_text("y, y_test = x, x_test")


def test_faulty_code_is_explained_and_nothing_typed_is_lost(visit, served):
    page = visit(f"{served}/{POLYNOMIALS}")
    cell = Cell.of(page, "def slope")
    for code, report in [
        ("x = 1\ndef slope(x, y)\n    pass", "Line 2 of your code: def slope(x, y)"),
        ("a = 1\n\nnp.zeros(3)[7]", "Line 3 of your code: np.zeros(3)[7]"),
        ("def slope(x, y):\n    return z", "Line 2 of your code, in slope: return z"),
        ("def slop(x, y):\n    pass", "needs a function called slope"),
        ("raise SystemExit", "SystemExit"),
        ("def f(): 1 / 0\ndef slope(x, y):\n    f()", "Line 1 of your code, in f"),
        ("def slope(x, y):\n    fit(x, 0, 1)", "of the book's code, in fit: "),
        (f"print('x' * 99_999)\n{RIGHT}", "Right."),
        ("print('<img src=x>')\nraise ValueError('<img src=x>')", "<img src=x>"),
    ]:
        assert report in cell.run(code)
        expect(cell.editor).to_contain_text(code.splitlines()[-1].strip())
    assert cell.printed == "<img src=x>\n" and cell.box.locator("img").count() == 0


def test_an_endless_loop_can_be_stopped_and_stops_by_itself(visit, served):
    page = visit(f"{served}/{POLYNOMIALS}")
    page.clock.install()
    cell = Cell.of(page, "def slope")
    cell.write("while True: pass")
    for stop, report in [
        (lambda: cell.press("Stop"), "as you left it"),
        (lambda: page.clock.fast_forward(61_000), "loop that never ends"),
    ]:
        cell.press("Check")
        cell.box.locator("[data-status=running]").wait_for()
        stop()
        expect(cell.box.locator(".lc-verdict")).to_contain_text(report)
        expect(cell.editor).to_have_text("while True: pass")
    assert cell.run(RIGHT).startswith("Right.")


def test_a_late_or_double_press_of_stop_lands_on_nothing_else(visit, served):
    page = visit(f"{served}/{POLYNOMIALS}")
    cell = Cell.of(page, "def slope")
    cell.write("while True: pass")
    cell.press("Check")
    cell.box.get_by_role("button", name="Stop").dblclick(delay=50)
    expect(cell.box.locator(".lc-verdict")).to_contain_text("Stopped")
    cell.editor.focus()
    for key in ("Tab", "Tab", "Space", "Space"):
        page.keyboard.press(key)
    expect(cell.editor).to_have_text("while True: pass")


@pytest.mark.parametrize("file", ["worker.js", "*.wasm", "numpy.zip", "engel.csv"])
def test_a_failed_download_says_so_and_can_be_tried_again(visit, served, file):
    page = visit(f"{served}/{POLYNOMIALS}", expect_errors=True)
    page.context.route(f"**/{file}", lambda route: route.abort())
    cell = Cell.of(page, "def slope")
    assert "could not be downloaded" in cell.run(f"datasets.engel()\n{RIGHT}")
    page.context.unroute_all()
    assert cell.run().startswith("Right.")


def test_the_editor_takes_every_key_indents_and_does_not_trap_tab(visit, served):
    page = visit(f"{served}/{POLYNOMIALS}")
    cell = Cell.of(page, "def slope")
    cell.write("def slope(x, y):")
    page.keyboard.type(f"\nreturn 1 # {string.punctuation}")
    assert (
        cell.box.locator(".cm-line").last.text_content()
        == f"    return 1 # {string.punctuation}"
    )
    expect(cell.box.locator(".tok-keyword")).to_have_text(["def", "return"])
    page.keyboard.press("Tab")
    expect(cell.box.get_by_role("button", name="Check")).to_be_focused()


def test_from_a_disk_the_editor_says_why_it_cannot_run(visit):
    assert "from a disk" in Cell.of(visit(HTML / POLYNOMIALS), "def slope").run()


def test_without_scripts_the_stub_is_code_and_says_where_to_run_it(visit):
    page = visit(HTML / POLYNOMIALS, java_script_enabled=False)
    stub = page.locator(".tag_exercise-stub").first
    expect(stub.locator("pre")).to_contain_text("raise NotImplementedError")
    expect(stub.get_by_role("link", name="Running the book")).to_be_visible()
