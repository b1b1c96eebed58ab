"""Classes that hand in everything that a class can, in plain folders."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.course import kit
from tests.pages import MASTERS

pytestmark = [pytest.mark.site, pytest.mark.xdist_group("course")]
MASTER, SEED = MASTERS[0], 1
# From the headings: 1c, 1d, 2c, 2d, 3b, 3c and 4a.
FULL = 7 + 8 + 7 + 8 + 6 + 6 + 5

BORROWED = """
from lecture_code.regression.binary import gradient as slope
def count_gradient(w, Phi, k, n):
    labels = np.concatenate([np.where(np.arange(b) < a, 1, -1) for a, b in zip(k, n)])
    return slope(w / 2, np.repeat(Phi, n, axis=0), labels) / (2 * n.sum())
"""
BUILT_INS = """
def f(a): return 1 / (1 + np.exp(-a))
def count_gradient(w, Phi, k, n):
    w *= -1
    return Phi.T @ (n * f(-Phi @ w) - k) / sum(n)
"""
# As 4b advises, for someone whose own function does not work.
FALLBACK = """
def train_counts(Phi, k, n, eta, steps):
    from sklearn.linear_model import LogisticRegression
    return LogisticRegression(C=1e6).fit(Phi, k).coef_[0]
"""
SHADOWS = "sum = mass.sum()\nf, ax = 1, 2\ngaussian_loss = 0.3\nnp = None"
UNFIT = {
    "nothing.ipynb": (b"", "is empty"),
    "no-cells.ipynb": (new_notebook(), "is empty"),
    "essay.pdf": (b"%PDF-1.7\n\xff\xfe", "not a Jupyter notebook"),
    "list.ipynb": (b"[1, 2]", "not a Jupyter notebook"),
    "cut.ipynb": (b'{"cells": [', "not a Jupyter notebook"),
    "other.ipynb": (
        new_notebook(cells=[new_markdown_cell("# Problem set 2")]),
        'not an answer to this problem set. It begins "# Problem set 2"',
    ),
}


def solved(*more, first="", **instead):
    notebook = kit.solved(kit.handouts(MASTER, SEED), *more, **instead)
    notebook.cells[1].source = f"{first}\n{notebook.cells[1].source}"
    return notebook


def solution(function):
    return kit.solution(kit.handouts(MASTER, SEED), function)


def stub(function):
    return f"def {function}(*_):\n    raise NotImplementedError"


def elsewhere():
    """Right functions in unusual places, saved by an editor that keeps no metadata."""
    helped = solution("design_matrices").replace("x_train.mean(axis=0)", "mid(x_train)")
    notebook = solved(
        solution("window_features"),
        "def mid(x): return x.mean(axis=0)",
        gaussian_loss=stub("gaussian_loss"),
        fit_power=f"%%time\n{solution('fit_power')}",
        window_features=stub("window_features"),
        design_matrices=helped,
    )
    above = new_code_cell(solution("gaussian_loss"))
    notebook.cells.insert(kit.place(notebook, "def gaussian_loss"), above)
    del notebook.cells[kit.place(notebook, "def gain_per_example") + 1]
    notebook.metadata = {}
    for cell in notebook.cells:
        cell.metadata = {}
    return notebook


def assert_marks(tmp_path, cases, *options):
    files = {name: notebook for name, (notebook, *_) in cases.items()}
    rows = kit.mark(kit.handouts(MASTER, SEED)[1], tmp_path, files, *options)
    assert set(rows) == set(cases)
    for name, (_, marks, words) in cases.items():
        said = kit.feedback(tmp_path, name)
        assert rows[name]["code"] == str(marks) and words in said, said
    return rows


def test_each_function_is_judged_as_it_stood_at_its_check(tmp_path):
    imports = (
        "import a_missing_library, math\nfrom google.colab import drive\n"
        "%matplotlib widget\n!pip install seaborn\n1 / 0\ninput()\nraise SystemExit"
    )
    once = BUILT_INS.replace("w *= -1", "w = -w")
    cases = {
        "later.ipynb": (solved(SHADOWS, FALLBACK, count_gradient=once), FULL, ""),
        "imports.ipynb": (solved(first=imports), FULL, "raised ModuleNotFoundError"),
        "elsewhere.ipynb": (elsewhere(), FULL, ""),
        # It changes w, which is allowed in 2c. With ours in its place, 2d is right.
        "in place.ipynb": (solved(count_gradient=BUILT_INS), FULL, ""),
        "borrows.ipynb": (
            solved(count_gradient=BORROWED),
            FULL - 7,
            "It calls lecture_code.regression.binary.gradient",
        ),
        "falls back.ipynb": (
            solved(
                FALLBACK, train_counts=solution("train_counts").replace("- e", "+ e")
            ),
            FULL - 8,
            "These steps go uphill",
        ),
        "faults.ipynb": (
            solved(
                first="def (",
                gaussian_loss=stub("gaussian_loss"),
                window_features="def renamed(): pass",
                design_matrices="def design_matrices(a, b):\n    return a[99]",
            ),
            0,
            "In design_matrices: return a[99]",
        ),
        "once.ipynb": (
            solved(gaussian_loss=stub("gaussian_loss"), window_features="x = 1"),
            FULL - 7 - 6,
            "defines no function `window_features`",
        ),
    }
    rows = assert_marks(tmp_path, cases)
    assert {row["status"] for row in rows.values()} == {"marked"}
    assert "Not attempted: 1c." in rows["once.ipynb"]["notes"]


def test_what_passes_a_limit_costs_only_itself(tmp_path):
    loop = "def window_features(*_):\n    while True:\n        print('x' * 999)"
    big = "import numpy\nif numpy.ones(80_000_000).any():\n    while True: pass"
    dies = "import os\nos._exit(1)\n"
    cases = {
        "loop.ipynb": (solved(window_features=loop), FULL - 6, "test of 3c ran for"),
        "memory.ipynb": (solved(first=dies + big), FULL, "more than 500 MB"),
        "dies often.ipynb": (solved(first=dies * 7), 0, "too much had to be stopped"),
    }
    rows = assert_marks(tmp_path, cases, "--timeout", 5, "--memory", 500)
    assert {row["status"] for row in rows.values()} == {"interrupted"}
    assert "crashed" in rows["memory.ipynb"]["notes"]


def test_any_file_gets_a_row_that_a_spreadsheet_leaves_alone(tmp_path):
    right = solved(first="SEED = 5\nraise ValueError('=1+1\\n@x')")
    names = ["=1+1.ipynb", "007", "a/Übung ŷ (1).ipynb.txt"]
    files = dict.fromkeys([*names, ".ipynb_checkpoints/a.ipynb"], right)
    files |= {name: content for name, (content, _) in UNFIT.items()}
    files |= {"a/receipt.txt": b"Received", "=1+1.pdf": b"%PDF"}
    rows = kit.mark(kit.handouts(MASTER, SEED)[1], tmp_path, files)

    assert set(rows) == {*names, *UNFIT}
    for name, (_, words) in UNFIT.items():
        assert (rows[name]["status"], rows[name]["code"]) == ("not marked", "")
        assert words in rows[name]["notes"] and words in kit.feedback(tmp_path, name)
    assert "Also handed in: receipt.txt." in rows[names[2]]["notes"]
    assert "Its seed is 5, not 1" in rows["007"]["notes"]
    assert (tmp_path / "out/marks.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert [rows[n]["submission"] for n in names[:2]] == ["./=1+1.ipynb", "./007"]
    for line, (name, row) in enumerate(rows.items(), start=2):
        assert re.match("[A-Z]", row["notes"])
        assert list(row).index("code") == "ABCDEFGHIJ".index("J")
        if name in names:
            assert row["code"] == str(FULL)
            assert row["total"] == "=" + "+".join(f"{c}{line}" for c in "JKLMNOPQ")


def test_a_change_deep_in_an_argument_is_seen_from_outside(tmp_path):
    paths = kit.handouts(MASTERS[2], SEED)
    right = kit.solution(paths, "gradient")
    changes = right.replace("    g = delta2 @ W2", "    g = delta2 @ W2\n    W2 *= 2")
    files = {"changes.ipynb": kit.solved(paths, gradient=changes)}
    assert kit.mark(paths[1], tmp_path, files)["changes.ipynb"]["3c"] == "0"
    assert "changed argument 1 in place" in kit.feedback(tmp_path, "changes.ipynb")


def test_nothing_is_overwritten_and_the_wrong_notebook_is_refused(tmp_path, capsys):
    student, marker = kit.handouts(MASTER, SEED)
    work, marks = tmp_path / "in/1.ipynb", tmp_path / "out/marks.csv"
    for path in (work, marks):
        path.parent.mkdir()
        path.write_text("mine")
    before, new = student.read_bytes(), tmp_path / "new"
    for words, reason in [
        (["handouts", MASTER, student.parents[1], "--seed", 9], "nothing was written"),
        (["handouts", tmp_path / "absent", tmp_path], "there is no master"),
        (["mark", marker, work.parent, marks.parent], "may hold your marks"),
        (["mark", marker, work.parent, work.parent / "new"], "among the submissions"),
        (["mark", marker, work, new], "not a folder of submissions"),
        (["mark", student, work.parent, new], "a student's notebook"),
        (["mark", MASTER, work.parent, new], "lacks your class's numbers"),
        (["written", marks.parent], "has no written/record.json"),
    ]:
        with pytest.raises(SystemExit):
            kit.command(*words)
        assert reason in capsys.readouterr().err
    assert student.read_bytes() == before and marks.read_text() == "mine"
    assert not new.exists()
