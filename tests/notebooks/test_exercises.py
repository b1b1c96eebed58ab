"""Each coding exercise: its check is right, stands alone, and gives nothing away."""

import ast
import builtins
import functools
import re

import pytest

from tests.notebooks.mutants import mutants, time_limit
from tests.notebooks.running import run
from tests.pages import CHAPTERS, answer, read

TASKS = [(read(path), task) for path in CHAPTERS for task in read(path).tasks]
each_task = pytest.mark.parametrize(
    ("page", "task"), TASKS, ids=[task.exercise.name for _, task in TASKS]
)

# Changes to a solution that leave it right: words in the changed line, and the reason.
HARMLESS = {
    "why-train-a-wave": {"errors = [np.sum(": "Sums and means rank alike."},
    "gaussian-train": {"range(0, 101, 20)": "Its last batch is empty, and adds 0."}
    | {"range(0, 99, 20)": "The batches are the same."},
    "polynomial-choose": {".append(np.sum(": "Sums and means rank alike."},
    "polynomial-far": {"dx, dy = (x - x.mean(), y": "dx adds up to 0, so y may shift."},
    "polynomial-seasons": {"t = year": "The features span the same curves."},
    "perceptron-epoch": {"strict=False": "The lengths agree."},
    "perceptron-train": {"strict=False": "The lengths agree."},
    "mlp-train": {"- w[16]": "The bias is learnt with the other sign."},
    "backprop-train": {"np.ones((2, 1))": "A softmax ignores a common shift."}
    | {"np.zeros((1, 1))": "This zero is broadcast."},
    "svm-train": {"/ y": "y is ±1.", "<= 1": "No margin is exactly 1."},
    "svm-offset": {"alpha / y": "y is ±1."},
    "inference-pairs": {"p = np.exp(score": "The shift cancels."},
    "em-three-gaussians": {"pi, mu, sigma = (np.full(3, ": "Equal shares cancel."},
    "em-mean-dream": {"p = np.exp(log_score": "The shift cancels."},
    "rbm-train": {"[t] <= ": "No random number equals its probability."},
    "autodiff-convolve": {"np.ones(g.shape)": "Every entry is overwritten."},
}


@functools.cache
def alone(source, checker):
    """The check, as after a kernel's restart."""
    names = {}
    run(source, names)
    return names[checker]


def function_in(source, page, task):
    exec(source, names := vars(page.scratch()))
    return names[task.function]


@each_task
def test_the_solution_passes_while_the_stub_and_listed_mistakes_do_not(page, task):
    exercise = alone(page.code[task.check], task.checker)
    names = vars(page.scratch()) | {task.checker: exercise}
    assert run(page.code[task.stub], names).status == "not attempted"

    # A solution shows no verdict, which a reader would take for their own.
    assert run(page.code[task.solution], names) is None
    verdict = exercise.check(function_in(answer(page, task), page, task))
    assert verdict.status == "right", verdict

    assert exercise.mistakes
    for hint, mistake in exercise.mistakes.items():
        verdict = exercise.check(mistake)
        assert verdict.status == "wrong" and hint in verdict.message, verdict


@each_task
def test_no_name_that_a_reader_binds_before_or_after_reaches_a_check(page, task):
    source = page.code[task.check]
    used = {n.id for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Name)}
    spoilt = dict.fromkeys({*used, *vars(builtins), *vars(page.scratch())}, "spoilt")
    del spoilt["__builtins__"]
    run(source, names := dict(spoilt))
    exercise = names[task.checker]
    assert {key for key in spoilt if names[key] != "spoilt"} == {"nb"}
    names.update(spoilt)
    assert exercise.check(function_in(answer(page, task), page, task)).status == "right"
    hint, mistake = list(exercise.mistakes.items())[-1]
    assert hint in exercise.check(mistake).message


@each_task
def test_arguments_are_guarded_just_where_the_exercise_says_so(page, task):
    forbids = re.search(r"(?i)do not (alter|change)|unchanged", task.exercise.text)
    assert alone(page.code[task.check], task.checker).unchanged == bool(forbids)


@each_task
def test_a_search_for_the_function_unfolds_nothing(page, task):
    for index in (task.check, task.solution):
        assert task.function.lower() not in page.code[index].lower()
    assert task.checker.endswith("_exercise"), "A reader might bind a plainer name."


@each_task
def test_every_slip_in_a_solution_is_caught_or_harmless(page, task):
    exercise, survivors = alone(page.code[task.check], task.checker), []
    for line, source in mutants(answer(page, task)):
        function = function_in(source, page, task)
        with time_limit(20):
            # The first case alone catches most slips, in an eighth of the time.
            if all(exercise._check(function, n).status == "right" for n in (1, 8)):
                survivors.append(line)
    excuses = HARMLESS.get(task.exercise.name, {})
    assert [s for s in survivors if not any(words in s for words in excuses)] == []
    assert [words for words in excuses if words not in "\n".join(survivors)] == []


@pytest.mark.parametrize(
    ("name", "choices"),
    [
        ("polynomial-choose", {0, 1, 2, 3, 4}),
        ("regularisation-train", {0.001, 0.03, 0.3}),
    ],
)
def test_where_an_answer_chooses_every_candidate_wins_some_case(name, choices):
    ((page, task),) = [pair for pair in TASKS if pair[1].exercise.name == name]
    _, answers = alone(page.code[task.check], task.checker)._key
    assert {choice for choice, _ in answers} == choices


def test_every_stub_in_every_chapter_was_found():
    stubs = [len(read(path).tagged("exercise-stub")) for path in CHAPTERS]
    assert min(stubs) >= 1 and sum(stubs) == len(TASKS)
