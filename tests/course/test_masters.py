"""What must hold for every problem set. A new master is found unasked."""

import ast
import re

import pytest

from lecture_code._course import _judging, _master
from lecture_code._course._handouts import handout
from lecture_code._course._master import tagged, tags
from tests.course import kit
from tests.notebooks.mutants import mutants, time_limit
from tests.notebooks.running import run
from tests.pages import MASTERS, name

pytestmark = [
    pytest.mark.parametrize("master", MASTERS, ids=name),
    pytest.mark.xdist_group("course"),
]
SEEDS = (1, 2027)
TAGS = {"setup", "answer", "check", "hidden", "scheme", "marker", "short"}
# Each gives the solution's own answers, on any input that the question allows for.
HARMLESS = {
    "for phi, label in zip(Phi, labels, strict=False):",
    "z = np.where(a1 >= 0, a1, alpha * a1)",
    "return moved * kept / np.where(lengths > 0, lengths, 2)",
    # These numbers are all 1 or -1.
    "violates = y[i] * (K[i] @ (alpha / y)) < 1",
    "evidence = np.log((1 - epsilon) / epsilon) / (2 * v - 1)",
    "records.append(votes[1:-1, 1:-1] >= 0)",
    "records.append(votes[1:-1, 1:-1] > -1)",
    # A random number never equals the probability.
    "on = numbers[r, c] <= sigmoid(evidence[r, c] + kappa * around)",
    # The factor cancels, and these questions do not ask for a guard against overflow.
    "e = np.exp(a2 + a2.max(axis=1, keepdims=True))",
    "e = np.exp(a2 - a2.min(axis=1, keepdims=True))",
    "shares = np.exp(logs + logs.max())",
    "shares = np.exp(logs - logs.min())",
    "pi, mu = (np.full(K, 1 * K), start)",
    "pi, mu = (np.full(K, 2 / K), start)",
}


def test_a_master_has_100_marks_and_a_scheme_that_adds_up(master):
    notebook = _master.read(master)
    parts = _master.parts(notebook)
    assert notebook.cells[0].source.startswith(f"# Problem set {master.name[0]}: ")
    assert sum(part.marks for part in parts) == 100
    for part in parts:
        assert re.search(r"\(chapters? \d", part.title)
        if part.written:
            (scheme,) = tagged(part.cells, "scheme")
            shares = re.findall(r"^- \*\*\[(\d+)\]\*\*", scheme.source, re.MULTILINE)
            assert sum(map(int, shares)) == part.marks, part.name
        else:
            assert tagged(part.cells, "check"), part.name
    for cell in notebook.cells:
        assert not cell.get("outputs") and not cell.get("execution_count")
        assert all(t in TAGS or t.startswith(("allow:", "forbid:")) for t in tags(cell))


def test_each_listed_mistake_gets_its_hint_and_no_other_slip_passes(master):
    for test in _judging.tests(_master.read(master)):
        exercise = test.exercise
        assert exercise.mistakes, f"{test.part.name} lists no mistake"
        for hint, mistake in exercise.mistakes.items():
            verdict = exercise.check(mistake)
            assert verdict.status == "wrong" and hint in verdict.message
        for line, source in mutants(tagged(test.part.cells, "answer")[0].source):
            exec(source, names := dict(exercise.expected.__globals__))
            with time_limit(2):
                verdict = exercise.check(names[test.part.function])
            assert verdict.status == "wrong" or line in HARMLESS, line


def test_a_test_forbids_changes_just_where_its_question_does(master):
    notebook = _master.read(master)
    for test in _judging.tests(notebook):
        text = notebook.cells[0].source + test.part.cells[0].source
        written = "unchanged=True" in tagged(test.part.cells, "hidden")[0].source
        assert written == ("Do not change" in text), test.part.name


def test_the_short_selection_takes_three_hours_and_needs_no_other_part(master):
    notebook = _master.read(master)
    every = _master.parts(notebook)
    notebook.metadata["lecture_code"] = {"short": True}
    kept = _master.parts(notebook)
    assert _master.hours(kept) == 3
    text = "\n".join(cell.source for cell in handout(notebook).cells)
    code = "\n".join(c.source for p in kept for c in tagged(p.cells, "answer"))
    for part in every:
        assert bool(re.search(rf"\b{part.name}\b", text)) == (part in kept), part.name
        if not part.written and part not in kept:
            assert f"{part.function}(" not in text + code
    for problem in re.findall(r"[Pp]roblem (\d)", text):
        assert f"## Problem {problem}." in text


@pytest.mark.site
def test_solutions_earn_every_mark_and_stubs_earn_none(master, tmp_path):
    student, marker = paths = kit.handouts(master, SEEDS[0])
    files = {"right.ipynb": kit.solved(paths), "stubs.ipynb": _master.read(student)}
    rows = kit.mark(marker, tmp_path, files)
    assert {row["status"] for row in rows.values()} == {"marked"}
    assert "raised" not in rows["right.ipynb"]["notes"] + rows["stubs.ipynb"]["notes"]
    coding = [p for p in _master.parts(_master.read(marker)) if not p.written]
    assert [rows["right.ipynb"][p.name] for p in coding] == [
        str(part.marks) for part in coding
    ]
    missed = f"Not attempted: {', '.join(part.name for part in coding)}."
    assert rows["stubs.ipynb"]["code"] == "0" and missed in rows["stubs.ipynb"]["notes"]


@pytest.mark.site
def test_a_short_set_with_another_seed_has_other_numbers(master):
    first = _master.read(kit.handouts(master, SEEDS[0])[1])
    student, second = map(_master.read, kit.handouts(master, SEEDS[1], "--short"))
    for tag in ("setup", "scheme"):
        one, other = ([c.source for c in tagged(n.cells, tag)] for n in (first, second))
        assert one != other
    text = "\n".join(cell.source for cell in student.cells)
    marks = sum(map(int, re.findall(r"(?m)^### .* (\d+) marks\)$", text)))
    assert marks < 100 and f"carries {marks} marks. We estimate 3 hours" in text


@pytest.mark.site
@pytest.mark.parametrize("how", [SEEDS[:1], (SEEDS[1], "--short")])
def test_the_public_checks_pass_solutions_and_await_stubs(master, how):
    paths = kit.handouts(master, *how)
    for notebook, status in [
        (kit.solved(paths), "right"),
        (_master.read(paths[0]), "not attempted"),
    ]:
        names = {}
        for cell in notebook.cells:
            if "check" in tags(cell):
                assert run(cell.source, names).status == status, cell.source
            elif {"setup", "answer"} & set(tags(cell)):
                exec(cell.source, names)


@pytest.mark.site
def test_a_handout_holds_no_answer_scheme_or_hidden_test(master):
    student, marker = kit.handouts(master, SEEDS[0])
    text, cells = student.read_text("utf-8"), _master.read(student).cells
    for word in (
        "SOLUTION",
        "Model answer",
        "Exercise(",
        "<<",
        "_course",
    ):
        assert word not in text
    assert not tagged(cells, "hidden", "scheme", "marker")
    shown = "\n".join(cell.source for cell in cells)
    given = "\n".join(c.source for c in cells if "answer" not in tags(c))
    for cell in tagged(_master.read(marker).cells, "hidden", "scheme", "marker"):
        assert cell.source not in shown
    for cell in tagged(_master.read(marker).cells, "answer"):
        for secret in re.findall(r"(?s)# BEGIN SOLUTION(.*?)# END", cell.source):
            lines = [
                line.strip() for line in secret.splitlines() if len(line.strip()) > 12
            ]
            assert not [line for line in lines if line in shown and line not in given]
            assert secret.strip() not in shown
    for cell in tagged(cells, "check"):
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.keyword) and node.arg == "expected":
                ast.literal_eval(node.value)
