import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecture_code._manuscript._jupyter import plain
from lecture_code._manuscript.renumber import changes

TWO = "book/regression/02_binary_regression.ipynb"


def write_book(root, order, mention="", figure="2.7"):
    """Chapter 2, whose equations have the numbers in `order`; and what cites them."""
    equations = [f"$$\nx \\tag{{2.{n}}} % e{n}\n$$" for n in order]
    exercise = ":::{exercise} Go\n:label: go\n:enumerator: 2.5\n\nSee Figure 2.7.\n:::"
    cells = [
        nbformat.v4.new_markdown_cell("\n\n".join(["# 2. Two", *equations, exercise])),
        nbformat.v4.new_code_cell(f'nb.show(draw_a, caption="**Figure {figure}.** é")'),
    ]
    (root / TWO).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), root / TWO)
    (root / "_toc.yml").write_text(
        f"format: jb-book\nroot: book/index\nchapters:\n- file: {TWO}"
    )
    cited = " ".join(f"e{n} ({2}.{n})" for n in order)
    (root / "book/index.md").write_text(f"{cited}, Exercise 2.5. {mention}")
    (root / "lecture_code").mkdir(exist_ok=True)
    (root / "lecture_code/m.py").write_text(f'"""{cited}"""\nx = (2.{order[0]})\n')


def renumber(root):
    command = [sys.executable, "-m", "lecture_code._manuscript.renumber", root]
    return subprocess.run(command, capture_output=True, text=True)


@given(st.lists(st.integers(1, 120), min_size=1, max_size=12, unique=True))
def test_every_mention_follows_its_equation_and_a_second_run_changes_nothing(order):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        write_book(root, order)
        for path, text in changes(root).items():
            path.write_text(text, "utf-8")
        cited = " ".join(f"e{n} (2.{i})" for i, n in enumerate(order, start=1))
        assert plain((root / "book/index.md").read_text()) == f"{cited}, Exercise 2.1. "
        code = (root / "lecture_code/m.py").read_text()
        assert code == f'"""{cited}"""\nx = (2.{order[0]})\n'
        assert changes(root) == {}


def test_a_number_in_a_module_that_is_no_model_is_left_alone(tmp_path):
    write_book(tmp_path, [9])
    (tmp_path / "lecture_code/datasets").mkdir()
    (reader := tmp_path / "lecture_code/datasets/m.py").write_text("# (2.9) is -2.9")
    assert reader.parents[1] / "m.py" in changes(tmp_path)
    assert reader not in changes(tmp_path)


def test_the_command_rewrites_tags_captions_and_exercises(tmp_path):
    write_book(tmp_path, [9, 1])
    assert renumber(tmp_path).returncode == 0
    prose, code = (plain(c.source) for c in nbformat.read(tmp_path / TWO, 4).cells)
    for expected in ("{2.1} % e9", "{2.2} % e1", "enumerator: 2.1", "See Figure 2.1."):
        assert expected in prose
    assert "**Figure 2.1.** é" in code


@pytest.mark.parametrize(
    ("order", "mention", "report"),
    [
        ([3, 3], "", "second equation 2.3"),
        ([3], "(2.4)", "index.md mentions equation 2.4"),
        ([3], "a mean of 71% (2.3)", "may be a quantity"),
    ],
)
def test_a_doubtful_number_is_named_and_nothing_changes(
    tmp_path, order, mention, report
):
    write_book(tmp_path, order, mention)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    result = renumber(tmp_path)
    assert result.returncode == 1 and report in result.stderr
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
