"""Judge each function as it stood when the student checked it, outside the sandbox."""

import ast
import builtins
import dataclasses
import io
import time
from collections.abc import Callable
from contextlib import closing, redirect_stdout
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

from lecture_code._course import _borrowing, _master, _plain
from lecture_code._course._master import Part, tagged, tags
from lecture_code._course._running import Run, Stopped
from lecture_code._course._statements import Statement
from lecture_code.notebook import Exercise, Verdict

STOPPED = "Your function "
"""How a verdict begins when a limit was passed."""
_LONGEST_MESSAGE = 500


@dataclass(frozen=True)
class Test:
    part: Part
    exercise: Exercise
    earlier: dict[str, Callable[..., Any]]
    """The master's functions for the parts above this one."""

    @property
    def rules(self) -> tuple[list[str], ...]:
        """What the tags of the hidden cell allow, and what they forbid."""
        words = tags(tagged(self.part.cells, "hidden")[0])
        return tuple(
            [word.removeprefix(key) for word in words if word.startswith(key)]
            for key in ("allow:", "forbid:")
        )


def tests(marker: NotebookNode) -> list[Test]:
    """Each is made by the setup and the solutions above it, and by no other cell."""
    found, above = [], []
    functions: list[str] = []
    for section in _master.sections(marker):
        if not isinstance(section, Part) or section.written:
            cells = section.cells if isinstance(section, Part) else section
            above += tagged(cells, "setup")
            continue
        above += tagged(section.cells, "setup", "answer")
        cells = [*above, *tagged(section.cells, "hidden")]
        *body, last = ast.parse("\n".join(cell.source for cell in cells)).body
        names: dict[str, Any] = {"__name__": _borrowing.MASTER}
        with redirect_stdout(io.StringIO()):
            exec(compile(ast.Module(body, []), "master", "exec"), names)
            exercise = eval(ast.unparse(last), names)
        if _master.forbids_changes_in_words(marker, section):
            exercise = dataclasses.replace(exercise, unchanged=True)
        found.append(Test(section, exercise, {key: names[key] for key in functions}))
        functions.append(section.function)
    asked = {part.name for part in _master.parts(marker)}
    return [test for test in found if test.part.name in asked]


def judge(
    tests: list[Test], begin: Callable[[], Run]
) -> tuple[dict[str, Verdict], Run]:
    """The verdict on each part, and the run, which has notes on what went wrong."""
    with closing(begin()) as run:
        verdicts, reads = _follow(run, tests, lend=False)
    right = {t.part.function for t in tests if verdicts[t.part.name].status == "right"}
    for test in tests:
        # A mistake is not paid for twice. Each second try has a sandbox to itself, so
        # that a solution which we lend can earn nothing for its own part.
        used = reads[test.part.name] & test.earlier.keys()
        if used and test.part.function not in right:
            with closing(begin()) as again:
                second = _follow(again, [test], lend=True)[0][test.part.name]
            if second.status == "right" or used - right:
                verdicts[test.part.name] = second
    return verdicts, run


def _follow(
    run: Run, tests: list[Test], *, lend: bool
) -> tuple[dict[str, Verdict], dict[str, set[str]]]:
    """Run only as much of the notebook as could change a verdict.

    A function is tried at its check or, with no check, where it is defined. One that
    fails is tried again after each cell that binds it, or a name that it reads.
    """
    code, verdicts = run.code, {t.part.name: _absent(t) for t in tests}
    reads = {test.part.name: {test.part.function} for test in tests}
    due: dict[int, int | None] = {}
    for number, test in enumerate(tests):
        checks = (i for i, s in enumerate(code) if s.checks(test.part.function))
        due[number] = next(checks, _after_binding(code, reads[test.part.name], -1))
    while waiting := [(at, number) for number, at in due.items() if at is not None]:
        at, number = min(waiting)
        test, name = tests[number], tests[number].part.name
        try:
            run.reach(at)
            found = run.ask("describe", test.part.function)
            reads[name] |= set(str(found.get("reads")).split())
            verdict = _try(run, test, lend) if found.get("defined") else _absent(test)
        except Stopped as why:
            verdict = Verdict("wrong", f"{STOPPED}{why}.")
        tried = verdicts[name].status == "wrong" and verdicts[name] != _absent(test)
        if verdict.status == "right" or not tried:
            verdicts[name] = verdict
        done = verdict.status == "right"
        due[number] = None if done else _after_binding(code, reads[name], at)
    return verdicts, reads


def _after_binding(code: list[Statement], names: set[str], start: int) -> int | None:
    """The end of the next cell that binds one of the names."""
    cell = next((s.cell for s in code[start + 1 :] if s.binds(*names)), None)
    return max((i for i, s in enumerate(code) if s.cell == cell), default=None)


def _absent(test: Test) -> Verdict:
    return Verdict(
        "wrong",
        f"The notebook defines no function `{test.part.function}`. Was it renamed, or "
        "did its cell fail?",
    )


def _try(run: Run, test: Test, lend: bool) -> Verdict:
    deadline = time.monotonic() + run.limits.seconds
    faults: list[str] = []

    def words(reply: dict[str, Any], key: str, instead: str) -> str:
        """Text from a sandbox that holds our solutions could quote them."""
        text = str(reply.get(key, ""))[:_LONGEST_MESSAGE]
        return instead if lend and text else text

    def theirs(*case: object) -> object:
        lent = test.earlier if lend else {}
        request = "call", test.part.function, case, test.rules, lent
        try:
            reply = run.ask(*request, deadline=deadline)
        except Stopped as why:
            faults.append(f"{STOPPED}{why}.")
            raise
        if kind := str(reply.get("kind", "")):
            if kind == "NotImplementedError":
                raise NotImplementedError
            kind = kind if hasattr(builtins, kind) else words(reply, "kind", "Error")
            error = words(reply, "error", "even with our earlier functions")
            raise type(kind, (Exception,), {})(error)
        if borrowed := words(reply, "borrowed", "a library"):
            faults.append(
                f"It calls {borrowed}, which does the work that this part asks you to "
                "do. Write that step yourself, with NumPy."
            )
        if test.exercise.unchanged and reply.get("altered"):
            faults.append(words(reply, "altered", "It changed an argument in place."))
        return _plain.decode(reply.get("answer"))

    theirs.__name__ = test.part.function
    verdict = test.exercise.check(theirs)
    return Verdict("wrong", faults[0]) if faults else verdict
