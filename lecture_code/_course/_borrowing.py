"""Notice when a student's function has a library do the work that it was asked to."""

import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FrameType

MASTER = "the master"
"""The module of the master's own functions, which may use anything."""
_IMPORT = "importlib._bootstrap"
# Code in these modules does a problem's work for the student...
_MODELS = (
    *("lecture_code.regression", "lecture_code.networks", "lecture_code.boltzmann"),
    *("lecture_code.descent", "lecture_code.autodiff", "sklearn", "statsmodels"),
    *("jax", "torch", "scipy.optimize", "scipy.stats"),
)
# ...but for these, which load, scale and split data, or serve those that do.
_HELPERS = (
    *("sklearn.datasets", "sklearn.preprocessing", "sklearn.model_selection._split"),
    *("sklearn.base", "sklearn.utils", "sklearn.externals", "sklearn._config"),
    "sklearn.callback",
)


@contextmanager
def watching(allow: Sequence[str], forbid: Sequence[str]) -> Iterator[list[str]]:
    """A list that gains the first barred function to be called, by whatever name."""
    borrowed: list[str] = []
    barred, models, helpers, excuses = (
        tuple(f"{name}." for name in names)
        for names in (forbid, _MODELS, _HELPERS, [*allow, MASTER, _IMPORT])
    )

    def watch(frame: FrameType, *_: object) -> None:
        name = _name(frame)
        suspect = name.startswith(barred) or (
            name.startswith(models) and not name.startswith(helpers)
        )
        if suspect and not borrowed:
            callers = (_name(caller) for caller, _ in traceback.walk_stack(frame))
            if not any(caller.startswith(excuses) for caller in callers):
                borrowed.append(name.removesuffix("."))

    before = sys.gettrace()
    threading.settrace(watch)
    sys.settrace(watch)
    try:
        yield borrowed
    finally:
        sys.settrace(before)
        threading.settrace(before)


def _name(frame: FrameType) -> str:
    return f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}."
