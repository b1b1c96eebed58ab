"""What runs in the sandbox: a student's statements, and calls of their functions.

Requests arrive as pickles, and each gets a line of JSON. The student's code could forge
those lines, so no right answer is known here, and no mark is given.
"""

import copy
import dis
import inspect
import json
import os
import pickle
import traceback
from collections.abc import Callable
from types import CodeType
from typing import Any
from unittest import mock

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from lecture_code import notebook
from lecture_code._course import _borrowing, _plain
from lecture_code.notebook._exercises import _altered

Reply = dict[str, object]


class _Shell(InteractiveShell):
    """IPython, in which `%matplotlib`, `%pip` and `!command` do nothing."""

    def enable_matplotlib(self, gui: object = None) -> tuple[None, str]:
        return None, "agg"

    def system(self, cmd: str) -> None:
        pass

    def showtraceback(self, *_: object, **__: object) -> None:
        pass


def run(shell: InteractiveShell, source: str) -> Reply:
    result = shell.run_cell(source, silent=True)
    error = result.error_before_exec or result.error_in_exec
    quiet = error is None or isinstance(error, NotImplementedError)
    return {} if quiet else {"error": f"{type(error).__name__}: {error}"}


def describe(shell: InteractiveShell, name: str) -> Reply:
    """Whether there is such a function, and the names that it or its helpers read."""
    names, found = shell.user_ns, {name}

    def visit(code: object) -> None:
        if isinstance(code, CodeType):
            steps = dis.get_instructions(code)
            new = {s.argval for s in steps if s.opname == "LOAD_GLOBAL"} - found
            found.update(new)
            for inner in [*code.co_consts, *map(theirs, new)]:
                visit(inner)

    def theirs(key: str) -> CodeType | None:
        value = inspect.unwrap(names[key]) if callable(names.get(key)) else None
        own = inspect.isfunction(value) and value.__globals__ is names
        return getattr(value, "__code__", None) if own else None

    visit(theirs(name))
    return {"defined": callable(names.get(name)), "reads": " ".join(found)}


def call(
    shell: InteractiveShell,
    name: str,
    case: tuple[Any, ...],
    rules: tuple[list[str], list[str]],
    lent: dict[str, Callable[..., Any]],
) -> Reply:
    arguments = copy.deepcopy(case)
    shell.user_ns.update(lent)
    try:
        with _borrowing.watching(*rules) as borrowed:
            answer = shell.user_ns[name](*arguments)
        return {
            "answer": _plain.encode(answer),
            "borrowed": "".join(borrowed),
            "altered": _altered(arguments, case),
        }
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename.startswith("<ipython")]
        lines = [f"\nIn {frame.name}: {frame.line}" for frame in own[-1:]]
        return {"kind": type(error).__name__, "error": f"{error}{''.join(lines)}"}


def _serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    shell = _Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    actions: dict[str, Callable[..., Reply]] = {
        "start": lambda _: {},
        "run": run,
        "describe": describe,
        "call": call,
    }
    # The hidden test follows each public one, so a slow function is waited for once.
    with mock.patch.object(notebook, "check_example", lambda *_, **__: None):
        while True:
            action, *arguments = pickle.load(requests)
            print(json.dumps(actions[action](shell, *arguments)), file=replies)
            replies.flush()


if __name__ == "__main__":
    _serve()
