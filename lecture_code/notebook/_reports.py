"""How a check words what it found, and how that reaches the reader."""

import builtins
import os
import traceback
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

import numpy as np

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_MOST_LINES = 4


@dataclass(frozen=True)
class Verdict:
    """What a check found. It displays itself in a notebook."""

    status: Literal["not attempted", "right", "wrong"]
    """The outcome."""
    message: str
    """The explanation."""

    def __repr__(self) -> str:
        return f"{self.status.capitalize()}. {self.message}"

    def _repr_html_(self) -> str:
        colour = {"right": "#00a074", "wrong": "#d55e00"}.get(self.status, "#888")
        return (
            f'<p class="lc-verdict" style="border-left: 4px solid {colour}; '
            'padding: 0.2em 0.6em; margin: 0.3em 0; white-space: pre-wrap">'
            f"<b>{self.status.capitalize()}.</b> {escape(self.message)}</p>"
        )


def shown(verdict: Verdict) -> Verdict:
    """Jupyter shows only a cell's last value, so a later `print` would hide this."""
    if shell := getattr(builtins, "get_ipython", lambda: None)():
        from IPython.display import display

        def show(cell: Any) -> None:  # noqa: ANN401
            shell.events.unregister("post_run_cell", show)
            if cell.result is not verdict:
                display(verdict)

        shell.events.register("post_run_cell", show)
    return verdict


def raised(error: BaseException) -> str:
    """The error, and the lines of the reader's function and helpers that led to it."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    theirs = (f.f_globals for f in frames if _PACKAGE not in f.f_code.co_filename)
    lines = [f"It raised {type(error).__name__}: {error}"]
    lines += trail(error, next(theirs, {}))
    if isinstance(error, NameError):
        lines.append("Check its spelling. In a notebook, run the cells above first.")
    return "\n".join(lines)


def trail(error: BaseException, names: dict[str, Any]) -> list[str]:
    """Of the code that uses these names: the line that raised, then its callers."""
    frames = traceback.walk_tb(error.__traceback__)
    theirs = [(frame, number) for frame, number in frames if frame.f_globals is names]
    lines: list[str] = []
    for line in traceback.StackSummary.extract(reversed(theirs), limit=_MOST_LINES):
        opening = "Called from line" if lines else "Line"
        # A page names its cells in words, and Jupyter by a temporary file.
        cell = "" if os.path.isabs(line.filename) else f" of {line.filename}"
        within = f", in {line.name}" if line.name.isidentifier() else ""
        lines.append(f"{opening} {line.lineno}{cell}{within}: {line.line}")
    return lines


def describe(case: tuple[object, ...]) -> str:
    return "\n".join(f"Argument {i}: {brief(a)}" for i, a in enumerate(case, start=1))


def brief(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(brief, value))})"
    if isinstance(value, np.ndarray) and value.ndim:
        text = np.array2string(value, precision=4, threshold=12, edgeitems=2)
        return " ".join(text.split())
    if isinstance(value, np.ndarray | np.generic):
        return brief(value.item())
    if isinstance(value, float):
        return f"{value:.7g}"
    return getattr(value, "__name__", None) or repr(value)[:200]
