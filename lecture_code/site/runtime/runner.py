"""Runs a reader's cell in the browser's Python. `worker.js` loads this file."""
# ruff: noqa: E402

import ast
import json
import linecache
import sys
import traceback
from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from zipimport import zipimporter

from needs import needed, statements

from lecture_code import _sketch
from lecture_code._sketch import pyplot

# Before the notebook's tools look for matplotlib.
_sketch.install(json.loads(Path(__file__).with_name("colours.json").read_bytes()))

from lecture_code.notebook import Exercise
from lecture_code.notebook._live import Session
from lecture_code.notebook._printing import limited_printing
from lecture_code.notebook._reports import trail

MAX_PRINTED, MAX_PLOTS = 20_000, 30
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


# The cells that were last run, in order, and the names that they left.
_left: tuple[list[str], dict[str, Any]] = ([], {})
# Each live figure that has started, with the cells that its functions came from.
_live: dict[str, tuple[Session, object]] = {}


def run(request: str, tell: Callable[[str, str], object]) -> str:
    """Do one job. It speaks JSON, and calls `tell` with its news on the way."""
    job, names = json.loads(request), {"__name__": "__main__"}
    plots = count(1)

    def output(kind: str, value: object) -> None:
        if (number := next(plots)) <= MAX_PLOTS:
            tell("shown", json.dumps({"kind": kind, "value": value}))
        elif number == MAX_PLOTS + 1:
            print(f"Only the first {MAX_PLOTS} plots are shown.")

    try:
        pyplot.output = lambda *_: None
        with limited_printing(0, lambda _: None):
            if "events" in job:
                return json.dumps(_session(job, names).handle(job["events"]))
            own = statements(job["source"], job["name"]) if "check" not in job else []
            if own and all(statement.defines for statement in own):
                # Nothing is called, so nothing need be trained first.
                _define(job, names)
                return json.dumps({"status": "ran", "message": ""})
            names = _left[1]
            _catch_up(job["before"], tell)
        pyplot.close("all")
        pyplot.output = output
        with limited_printing(MAX_PRINTED, lambda text: tell("printed", text)):
            status, message = (_check if "checker" in job else _run)(job, names)
            pyplot.show()
        _left[0][:] = [*(cell["source"] for cell in job["before"]), job["source"]]
    except ConnectionError as error:
        status, message = "failed", str(error)
    except BaseException as error:
        status, message = "error", _report(error, names)
    return json.dumps({"status": status, "message": message[:MAX_PRINTED]})


def _catch_up(cells: list[dict[str, str]], tell: Callable[[str, str], object]) -> None:
    """A reader who goes down the page need not wait for the same training twice."""
    (ran, names), sources = _left, [cell["source"] for cell in cells]
    start = len(ran) if sources[: len(ran)] == ran else 0
    # Until the job has ended well, the names are in no known state.
    ran.clear()
    if not start:
        names.clear()
        names["__name__"] = "__main__"
    for cell in cells[start:]:
        tell("stage", cell["name"])
        _execute(_parse(cell["source"], cell["name"]), cell["name"], names)
    tell("stage", "")


def _define(
    job: dict[str, Any], names: dict[str, Any], *, usable: bool = False
) -> None:
    """Run a cell of definitions. If they are to be usable, so is all that they read."""
    cells = [*job["before"], job]
    for cell in cells:
        _remember(cell["source"], cell["name"])
    *earlier, own = (statements(cell["source"], cell["name"]) for cell in cells)
    wanted = {name for s in own for name in (s.reads if usable else s.code.co_names)}
    before = [statement for cell in earlier for statement in cell]
    wanted -= set() if usable else {name for s in own for name in s.binds}
    for statement in [*needed(before, wanted), *own]:
        exec(statement.code, names)


def _session(job: dict[str, Any], names: dict[str, Any]) -> Session:
    """After an edit the model starts again, with the reader's points and settings."""
    session, before = _live.get(job["name"], (None, None))
    if session is None or before != job["before"]:
        _define(job, names, usable=True)
        kind = names[job["class"]]
        session = session or Session(kind, lambda ax, alt: ax.scene() | {"alt": alt})
        if session.figure is not None:
            session.figure.__class__ = kind
            job["events"].insert(0, {"name": "reset"})
        session.kind = kind
        _live[job["name"]] = session, job["before"]
    return session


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


def _remember(source: str, name: str) -> None:
    """Let a traceback quote this cell."""
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)


def _parse(source: str, name: str) -> ast.Module:
    _remember(source, name)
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
