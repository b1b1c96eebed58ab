"""The functions of `matplotlib.pyplot`, which act on the latest figure."""

from collections.abc import Callable
from typing import Any

from lecture_code._sketch.axes import Axes
from lecture_code._sketch.figure import Figure

_SETTERS = "title xlabel ylabel xlim ylim xscale yscale xticks yticks".split()  # noqa: SIM905
_open: list[Figure] = []
# The page puts here the function that takes each kind of output.
output: Callable[[str, Any], object] = print


def figure(**settings: Any) -> Figure:
    _open.append(Figure(**settings))
    return _open[-1]


def gcf() -> Figure:
    return _open[-1] if _open else figure()


def gca() -> Axes:
    return gcf().current or gcf().add_subplot()


def subplot(*where: int) -> Axes:
    return gcf().add_subplot(*where)


def subplots(
    nrows: int = 1,
    ncols: int = 1,
    *,
    sharex: bool = False,
    sharey: bool = False,
    squeeze: bool = True,
    **settings: Any,
) -> tuple[Figure, Any]:
    grid = figure(**settings).subplots(nrows, ncols, squeeze)
    for ax in gcf().places.values():
        ax.shared = {
            axis: [*gcf().places.values()] for axis in "x" * sharex + "y" * sharey
        }
    return gcf(), grid


def show() -> None:
    while _open:
        if (oldest := _open.pop(0)).places:
            output("plot", oldest.scene())


def close(_which: object = None) -> None:
    del _open[0 if _which == "all" else -1 :]


def __getattr__(name: str) -> Any:
    """Any other function is a method of the current axes, or of the figure."""
    name = f"set_{name}" if name in _SETTERS else name
    whole = name in ("suptitle", "tight_layout")
    # This raises for a name that we lack, and opens no figure.
    getattr(Figure() if whole else Axes(None), name)
    return lambda *data, **given: getattr(gcf() if whole else gca(), name)(
        *data, **given
    )
