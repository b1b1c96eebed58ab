"""What a reader meets after changing a cell."""

import os
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from lecture_code._build import BUILD_VARIABLE
from tests.notebooks.running import displayed, run
from tests.pages import CHAPTERS, read, write_notebook

FALSE_CLAIM = """
from lecture_code import notebook as nb
rate = 9
with nb.claims():
    assert rate < 5
"""
FIGURE = """
from lecture_code import notebook as nb
y, results, runs = 1, {1: "one", 2: "two"}, []
def word(k):
    return results[k] * y
@nb.cached
def experiment(k):
    runs.append(k)
    return word(k)
def draw_words(k):
    return {nb.panel(): f"{experiment(k)} {word(k)}"}
nb.sliders(draw_words, k=nb.Slider("k", [1, 2, 3]))
"""


def test_a_false_claim_tells_a_reader_and_run_all_goes_on(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    write_notebook(tmp_path / "edited.ipynb", FALSE_CLAIM, "print('the end')")
    notebook = NotebookClient(nbformat.read(tmp_path / "edited.ipynb", 4)).execute()
    notice, end = ("".join(o.text for o in c.outputs) for c in notebook.cells[1:])
    assert "original settings" in notice and "assert rate < 5" in notice
    assert end == "the end\n"


def test_a_false_claim_fails_plain_nbval_outside_the_checkout(tmp_path):
    write_notebook(tmp_path / "edited.ipynb", FALSE_CLAIM)
    plain = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST")}
    command = [sys.executable, "-m", "pytest", "--nbval-lax"]
    result = subprocess.run(command, cwd=tmp_path, env=plain, capture_output=True)
    assert b"1 failed" in result.stdout and b"AssertionError" in result.stdout


def test_a_false_claim_fails_in_the_build(monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    monkeypatch.setenv(BUILD_VARIABLE, "1")
    with pytest.raises(AssertionError):
        run(FALSE_CLAIM, {})


def test_a_slider_keeps_its_data_and_says_what_to_do_about_a_missing_result():
    names = {}
    with displayed() as shown:
        run(FIGURE, names)
    row, picture = shown[1].children
    run("y = 2; word = results = None", names)
    row.children[0].index = 1
    assert 'alt="two two"' in picture.value
    row.children[0].index = 0
    assert names["runs"] == [1, 2]
    row.children[0].index = 2
    assert "draw_words cannot draw k=3" in picture.value
    assert "Add yours where they are computed" in picture.value


@pytest.mark.filterwarnings("ignore::lecture_code.ConditioningWarning")
@pytest.mark.parametrize(("figure", "values"), [("order", "11"), ("forecast", "1, 11")])
def test_a_slider_of_the_book_takes_values_that_it_did_not_have(figure, values):
    page, names = read(CHAPTERS[5]), {}
    (cell,) = (part.cell for part in page.of("figure") if part.name == figure)
    edited = page.code[cell].replace(f"range({values}), def", "range(15), def")
    with displayed() as shown:
        run(page.code[page.tagged("setup")[0]], names)
        run(edited, names)
    shown[1].children[0].children[0].index = 14
    assert "of order 14" in shown[1].children[-1].value


def test_exercises_and_bundled_data_need_numpy_alone():
    script = """
import sys
class NumpyAlone:
    def find_spec(self, name, *_):
        allowed = {"numpy", "lecture_code", *sys.stdlib_module_names}
        if name.split(".")[0] not in allowed:
            raise ModuleNotFoundError(f"No module named {name!r}")
import numpy
sys.meta_path.insert(0, NumpyAlone())
from lecture_code import datasets, notebook
check = notebook.Exercise(lambda rng: (datasets.engel()["income_francs"],), numpy.sum)
print(check.check(sum).status, len(datasets.photographs()))
notebook.panel
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert result.stdout.split() == [b"right", b"6"]
    assert b"not available here: No module named 'matplotlib'" in result.stderr
