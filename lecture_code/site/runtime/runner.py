"""Runs a reader's cell in the browser's Python. `worker.js` loads this file."""

import ast
import json
import linecache
import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from zipimport import zipimporter

from lecture_code.notebook import Exercise
from lecture_code.notebook._printing import limited_printing
from lecture_code.notebook._reports import trail

MAX_PRINTED = 20_000
OWN = "your code"
# No reader can bind this name.
CHECK = "<check>"


def fetch_when_opened(files: list[str], fetch: Callable[[str], str]) -> None:
    """Leave each data set or wheel empty, until code first opens or imports it."""
    waiting = set(files)
    for file in files:
        Path(file).parent.mkdir(parents=True, exist_ok=True)
        Path(file).touch()

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (file := str(arguments[0])) in waiting:
            if problem := fetch(file):
                raise ConnectionError(problem)
            waiting.remove(file)

    def find_spec(name: str, *_: object) -> Any:  # noqa: ANN401
        for file in files:
            if Path(file).name.removeprefix("python_").startswith(f"{name}-"):
                hook("open", (file,))
                return zipimporter(file).find_spec(name)

    sys.addaudithook(hook)
    sys.meta_path.append(SimpleNamespace(find_spec=find_spec))


# The names that the last cell left, under the sources of it and of the cells before it.
_left: dict[tuple[str, ...], dict[str, Any]] = {}


def run(request: str, show: Callable[[str], object]) -> str:
    """Run a cell as if after a fresh run of those that it needs. It speaks JSON."""
    job = json.loads(request)
    sources = tuple(cell["source"] for cell in job["before"])
    # A reader who goes down the page need not wait for the same training twice.
    earlier = _left.get(sources)
    _left.clear()
    names = earlier or {"__name__": "__main__"}
    try:
        with limited_printing(0, lambda _: None):
            for cell in [] if earlier else job["before"]:
                _execute(_parse(cell["source"], cell["name"]), cell["name"], names)
        with limited_printing(MAX_PRINTED, show):
            status, message = (_check if "checker" in job else _run)(job, names)
        _left[*sources, job["source"]] = names
    except ConnectionError as error:
        status, message = "failed", str(error)
    except BaseException as error:
        status, message = "error", _report(error, names)
    return json.dumps({"status": status, "message": message[:MAX_PRINTED]})


def _run(job: dict[str, Any], names: dict[str, Any]) -> tuple[str, str]:
    value = _execute(_parse(job["source"], job["name"]), job["name"], names)
    if value is not None:
        print(repr(value))
    return "ran", ""


def _check(job: dict[str, Any], names: dict[str, Any]) -> tuple[str, str]:
    """The verdict is the page's own, whatever became of the stub's last line."""
    exercise, function = _exercise(job["check"], job["checker"]), job["function"]
    check = cache(exercise.check)
    names |= {job["checker"]: exercise, CHECK: check}
    tree = _parse(job["source"], OWN)
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(ast.Name(), "check"), [ast.Name(name)]):
                if name == function:
                    node.func = ast.copy_location(ast.Name(CHECK, ast.Load()), node)
    _execute(tree, OWN, names)
    if not callable(names.get(function)):
        return "wrong", f"The check needs a function called {function}."
    verdict = check(names[function])
    return verdict.status, verdict.message


@cache
def _exercise(source: str, name: str) -> Exercise:
    names: dict[str, Any] = {}
    exec(source, names)
    return names[name]


def _parse(source: str, name: str) -> ast.Module:
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    return ast.parse(source, name)


def _execute(tree: ast.Module, name: str, names: dict[str, Any]) -> object:
    """As in a notebook, the value of the last line is the cell's."""
    last: ast.expr = ast.parse("None", mode="eval").body
    if tree.body and isinstance(final := tree.body[-1], ast.Expr):
        last, tree.body = final.value, tree.body[:-1]
    exec(compile(tree, name, "exec"), names)
    return eval(compile(ast.Expression(last), name, "eval"), names)


def _report(error: BaseException, names: dict[str, Any]) -> str:
    """The error, and the lines of the page's own code that led to it."""
    if isinstance(error, SyntaxError):
        where = f"Line {error.lineno} of {error.filename}: {(error.text or '').strip()}"
        return f"{type(error).__name__}: {error.msg}\n{where}"
    what = traceback.format_exception_only(error)[0].strip()
    return "\n".join([what, *trail(error, names)])
