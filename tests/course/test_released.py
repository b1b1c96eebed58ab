"""Handouts and markers' notebooks that the release d1fd47c wrote are still marked."""

import pytest
from nbformat.v4 import new_markdown_cell

from lecture_code._course import _judging, _master, _record
from tests.course import kit
from tests.pages import MASTERS

pytestmark = [pytest.mark.site, pytest.mark.xdist_group("course")]
# From that release's manual, and the heading of each set's last function.
SETS = {
    "1_likelihood": (47, "design_matrices", 5),
    "2_fitting_curves": (36, "held_out_error", 7),
    "3_networks": (31, "gradient", 10),
    "4_penalties_and_margins": (40, "online_svm", 9),
    "5_hidden_units": (37, "convolution_backward", 8),
}


@pytest.mark.parametrize("name", SETS)
def test_an_old_handout_gets_its_marks_and_its_written_answers_are_found(
    name, tmp_path
):
    full, last, worth = SETS[name]
    paths = kit.released(MASTERS[0].with_stem(name))
    work = kit.solved(paths, **{last: f"def {last}(*_): return 0"})
    work = kit.answered(work, "1a", new_markdown_cell("My answer."))
    row = kit.mark(paths[1], tmp_path, {"a.ipynb": work})["a.ipynb"]
    assert row["code"] == str(full - worth)
    (entry,) = _record.load(tmp_path / "out").entries.values()
    assert (entry.answers["1a"], entry.answers["1b"]) == (["My answer."], [])

    tests = _judging.tests(_master.read(paths[1]))
    forbidding = {test.part.name: test.exercise.unchanged for test in tests}
    said = {"3": {"3c"}, "4": set(forbidding), "5": set(forbidding)}.get(name[0], set())
    assert {part for part, forbids in forbidding.items() if forbids} == said


def test_an_old_handout_can_be_marked_by_todays_tests(tmp_path):
    work = kit.solved(kit.released(MASTERS[2]))
    marker = kit.handouts(MASTERS[2], 2027, "--short")[1]
    row = kit.mark(marker, tmp_path, {"a.ipynb": work})["a.ipynb"]
    assert row["code"] == "31" and "found for 3a, 4b." in row["notes"]
