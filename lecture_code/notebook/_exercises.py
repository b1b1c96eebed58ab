"""Run a reader's function on seeded cases, and say what is wrong with it."""

import builtins
import copy
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, is_dataclass
from functools import cached_property
from types import FunctionType
from typing import Any, TypeAlias

import numpy as np

from lecture_code._types import Array
from lecture_code.notebook._detach import Function, detached
from lecture_code.notebook._printing import limited_printing
from lecture_code.notebook._reports import Verdict, brief, describe, raised, shown

Case: TypeAlias = tuple[Any, ...]

_CASES = 8
_MOST_PRINTED = 5_000


@dataclass(frozen=True)
class Exercise:
    """The check behind a coding exercise.

    An answer is a number, an array, or a tuple of those. The check keeps the names that
    it uses as they were when it was made. `sealed` frees it from earlier cells too.
    """

    cases: Callable[[np.random.Generator], Case]
    """Makes one tuple of arguments from a generator, for each seed from 0 to 7."""
    expected: Function
    """Gives the right answer for those arguments."""
    mistakes: Mapping[str, Function] = field(default_factory=dict)
    """From a hint to a function that makes the mistake which the hint explains."""
    tolerance: float = 1e-6
    """The error allowed, relative to the size of the right answer."""
    unchanged: bool = False
    """Whether the exercise says that the arguments must be left as they were."""

    def __post_init__(self) -> None:
        mistakes = {hint: detached(f) for hint, f in self.mistakes.items()}
        vars(self).update(
            cases=detached(self.cases),
            expected=detached(self.expected),
            mistakes=mistakes,
        )

    def check(self, function: Function) -> Verdict:
        """Try `function` on every case. What it raises is reported, not raised."""
        return shown(self._check(function))

    @cached_property
    def _key(self) -> tuple[list[Case], list[Any]]:
        """The cases, and the right answers."""
        cases = [self.cases(np.random.default_rng(seed)) for seed in range(_CASES)]
        return cases, [_call(self.expected, copy.deepcopy(case)) for case in cases]

    @limited_printing(_MOST_PRINTED)
    def _check(self, function: Function, count: int = _CASES) -> Verdict:
        answers, (cases, wanted) = [], (each[:count] for each in self._key)
        for case, want in zip(cases, wanted, strict=True):
            arguments = copy.deepcopy(case)
            try:
                answer = _call(function, arguments)
            except NotImplementedError:
                return Verdict("not attempted", "Fill in the function and run it.")
            except Exception as error:
                return Verdict("wrong", f"{raised(error)}\n{describe(case)}")
            if self.unchanged and (problem := _altered(arguments, case)):
                return Verdict("wrong", f"{problem}\n{describe(case)}")
            if problem := _malformed(answer, want):
                hint = self._hint([answer], [case])
                return Verdict("wrong", f"{hint or problem}\n{describe(case)}")
            # A copy, since the function may fill the same array for the next case.
            answers.append(copy.deepcopy(answer))
        for case, answer, want in zip(cases, answers, wanted, strict=True):
            if not self._agree(answer, want):
                hint = self._hint(answers, cases) or self._pattern(answers, wanted)
                found = f"Expected: {brief(want)}\nReturned: {brief(answer)}"
                return Verdict("wrong", f"{hint}\n{describe(case)}\n{found}")
        return Verdict("right", f"{brief(function)} passes all {count} cases.")

    def _agree(self, answer: object, want: object) -> bool:
        if _malformed(answer, want):
            return False
        with np.errstate(all="ignore"):
            return all(
                np.allclose(a, w, self.tolerance, self.tolerance * _size(w), True)
                for a, w in zip(_parts(answer, want), _parts(want, want), strict=True)
            )

    def _hint(self, answers: list[Any], cases: list[Case]) -> str:
        """The hint for the listed mistake that gives these same answers, if any."""
        for hint, mistake in self.mistakes.items():
            theirs = (_call(mistake, copy.deepcopy(case)) for case in cases)
            if all(map(self._agree, answers, theirs)):
                return hint
        return ""

    def _pattern(self, answers: list[Any], wanted: list[Any]) -> str:
        """What the wrong answers have in common."""
        got, want = (
            np.concatenate(
                [
                    part.ravel()
                    for value, like in zip(values, wanted, strict=True)
                    for part in _parts(value, like)
                ]
            )
            for values in (answers, wanted)
        )
        if not np.isfinite(got).all():
            return "Some values are NaN or infinite; look for overflow, or log(0)."
        with np.errstate(all="ignore"):
            factor, offset = got @ want / (want @ want), np.mean(got - want)
        if self._agree(-got, want):
            return "The size is right, but the sign is reversed."
        if got.size == 1:
            return "The value differs."
        if factor != 0 and self._agree(got, factor * want) and abs(factor - 1) > 1e-3:
            return f"Every value is {factor:.4g} times what it should be."
        if self._agree(got - offset, want) and not self._agree(got, want):
            return f"Every value is off by the same amount, {offset:.4g}."
        return "Here is the first case that differs."


def sealed(make: Callable[[], Exercise]) -> Exercise:
    """Decorate a function that returns an `Exercise`, to put the exercise in its place.

    The function sees `np`, `nb` and Python's built-in names, and imports the rest. So
    nothing that a reader defines can reach it, and it needs no other cell.
    """
    from lecture_code import notebook

    names = {"__builtins__": builtins, "__name__": __name__, "np": np, "nb": notebook}
    return FunctionType(make.__code__, names)()


def check_example(function: Function, *arguments: object, expected: object) -> Verdict:
    """Compare `function(*arguments)` with a value, to four significant figures.

    Unlike an `Exercise`, this holds no solution, so a problem set can show it.
    """
    example = Exercise(lambda _: arguments, lambda *_: expected, tolerance=1e-4)
    verdict = example._check(function, count=1)
    if verdict.status == "right":
        verdict = Verdict("right", f"{brief(function)} agrees with this one example.")
    return shown(verdict)


def _call(function: Function, case: Case) -> object:
    with warnings.catch_warnings(action="ignore"):
        return function(*case)


def _parts(value: Any, like: object) -> list[Array]:  # noqa: ANN401
    """The arrays in an answer, which has several if the right answer is a tuple."""
    parts = value if isinstance(like, tuple) else [value]
    return [np.asarray(part, dtype=np.float64) for part in parts]


def _size(values: Array) -> float:
    return float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0


def _malformed(answer: object, want: object) -> str:
    if answer is None:
        return "It returned None; is the return statement missing?"
    if isinstance(want, tuple) and not (
        isinstance(answer, tuple | list) and len(answer) == len(want)
    ):
        return f"It should return a tuple of {len(want)} things."
    try:
        got, shapes = ([p.shape for p in _parts(v, want)] for v in (answer, want))
    except (TypeError, ValueError):
        return f"It returned {brief(answer)}, and should return {brief(want)}."
    if got == shapes:
        return ""
    found, needed = (", ".join(map(str, sizes)) for sizes in (got, shapes))
    return f"The answer has shape {found}, and should have shape {needed}."


def _altered(after: Case, before: Case) -> str:
    for number, (new, old) in enumerate(zip(after, before, strict=True), start=1):
        try:
            np.testing.assert_equal(_contents(new), _contents(old))
        except AssertionError:
            return f"It changed argument {number} in place; work on a copy."
    return ""


def _contents(value: object) -> object:
    """The data in an argument, however deep they lie."""
    if is_dataclass(value):
        return _contents(vars(value))
    if isinstance(value, dict):
        return {key: _contents(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_contents(item) for item in value]
    return value if isinstance(value, np.ndarray) or np.isscalar(value) else None
