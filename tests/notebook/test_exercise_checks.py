import json
from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbclient import execute
from nbformat.v4 import new_code_cell, new_notebook

from lecture_code.notebook import Exercise, check_example

SQUARES = Exercise(
    cases=lambda rng: (rng.normal(size=4),),
    expected=np.square,
    mistakes={"That is the absolute value.": np.abs},
)


def stub(x):
    raise NotImplementedError


def in_place(x):
    x *= x
    return x


def test_a_stub_is_not_attempted_and_a_solution_is_right():
    assert SQUARES.check(stub).status == "not attempted"
    assert SQUARES.check(lambda x: [v * v for v in x]).status == "right"


@pytest.mark.parametrize(
    ("attempt", "explanation"),
    [
        (lambda x: -(x**2), "sign is reversed"),
        (lambda x: x**2 / 2, "0.5 times"),
        (lambda x: x**2 + 3, "off by the same amount, 3"),
        (lambda x: (x**2)[:, None], "shape (4, 1), and should have shape (4,)"),
        (lambda x: np.sum(x**2), "shape (), and should"),
        (lambda x: None, "returned None"),
        (lambda x: "squares", "It returned 'squares'"),
        (lambda x: np.log(-np.abs(x)), "NaN"),
        (lambda x: x[9], "It raised IndexError"),
        (lambda x: np.reshape(x, 5), "(lambda x: np.reshape(x, 5)"),
        (lambda x: x**3, "first case that differs"),
        (lambda x: np.sqrt(x**2), "That is the absolute value."),
    ],
)
def test_a_wrong_answer_is_explained(attempt, explanation):
    verdict = SQUARES.check(attempt)
    assert verdict.status == "wrong"
    assert explanation in verdict.message and "Argument 1: [" in verdict.message


@given(st.floats(-12, 12), st.floats(1.01, 100))
def test_a_wrong_factor_is_caught_at_any_scale(exponent, factor):
    exercise = Exercise(lambda rng: (rng.normal(size=3) * 10**exponent,), np.negative)
    assert exercise.check(lambda x: -x * (1 + 1e-9)).status == "right"
    assert f"{factor:.4g}"[:3] in exercise.check(lambda x: -x * factor).message


def test_each_part_of_a_tuple_is_checked():
    exercise = Exercise(lambda rng: (rng.normal(size=3),), lambda x: (x, x.sum()))
    assert exercise.check(lambda x: [x, sum(x)]).status == "right"
    assert exercise.check(lambda x: (x, x.mean())).status == "wrong"
    assert exercise.check(lambda x: x.sum()).status == "wrong"
    assert "a tuple of 2" in exercise.check(lambda x: x).message


def test_a_readers_text_stays_text():
    assert "<img" not in SQUARES.check(lambda x: "<img src=x>")._repr_html_()


def test_an_argument_may_be_changed_unless_the_exercise_forbids_it():
    assert SQUARES.check(in_place).status == "right"
    assert SQUARES.check(np.square).status == "right"
    verdict = replace(SQUARES, unchanged=True).check(in_place)
    assert verdict.status == "wrong" and "changed argument 1" in verdict.message


@dataclass
class Layers:
    weights: dict


@pytest.mark.parametrize(
    "change",
    [
        lambda net: net.weights["W"][0].fill(0),
        lambda net: net.weights["W"].append(1),
        lambda net: net.weights.clear(),
    ],
)
def test_a_forbidden_change_is_found_however_deep_it_lies(change):
    def case(rng):
        return rng, Layers({"W": [rng.normal(size=2), np.nan]})

    exercise = Exercise(case, lambda *_: 1, unchanged=True)
    assert exercise.check(lambda rng, net: rng.integers(1, 2)).status == "right"
    assert "argument 2" in exercise.check(lambda _, net: change(net) or 1).message


def test_an_answer_may_reuse_its_array():
    out = np.empty(4)
    assert SQUARES.check(lambda x: np.square(x, out=out)).status == "right"


def test_a_check_keeps_the_helpers_that_it_was_made_with():
    names = {"Exercise": Exercise}
    exec("twice = lambda x: 2 * x", names)
    exercise = eval("Exercise(lambda rng: (rng.random(),), lambda x: twice(x))", names)
    exec("twice = lambda x: 3 * x", names)
    assert exercise.check(names["twice"]).status == "wrong"
    assert exercise.check(lambda x: x + x).status == "right"


def helper(x):
    return np.reshape(x, 5)


def test_an_error_is_blamed_on_the_line_that_raised_it():
    def answer(x):
        return helper(x) ** 2

    lines = SQUARES.check(answer).message.splitlines()
    number = helper.__code__.co_firstlineno + 1
    assert lines[1] == f"Line {number}, in helper: return np.reshape(x, 5)"
    assert lines[2].endswith(", in answer: return helper(x) ** 2")
    assert lines[3].startswith("Argument 1")


def test_a_flood_of_printing_is_cut_short_and_costs_nothing(capsys):
    def chatty(x):
        for step in range(9999):
            print("step", step)
        return x**2

    for check in (SQUARES.check, lambda f: check_example(f, 3, expected=9)):
        assert check(chatty).status == "right"
        printed = capsys.readouterr().out
        assert printed.startswith("step 0\nstep 1\n") and len(printed) < 5100
        assert printed.endswith("Only the first 5,000 characters are shown.\n")


def test_jupyter_shows_a_verdict_once_whether_or_not_it_ends_the_cell():
    start = "from lecture_code.notebook import check_example as check"
    cells = [start, "check(abs, -1, expected=1)", "check(abs, -1, expected=1)\nprint()"]
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in [*cells, "pass"]])
    shown = [json.dumps(cell.outputs) for cell in execute(notebook).cells]
    assert [outputs.count("lc-verdict") for outputs in shown] == [0, 1, 1, 0]
