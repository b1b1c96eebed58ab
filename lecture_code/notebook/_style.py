"""The panels that every figure is made of.

A figure is a row of separate images, each as wide as a phone, so that the page can
set them side by side or stack them without shrinking their text. Margins are fixed,
so nothing shifts while a slider moves.
"""

from typing import Literal

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# There a stand-in answers to matplotlib's name, and the page has its own ticks.
IN_PAGE = matplotlib.__name__ != "matplotlib"
if not IN_PAGE:
    from lecture_code.notebook._look import set_ticks

_WIDTH = 3.7


def panel(
    *,
    xlabel: str = "",
    ylabel: str = "",
    xlim: tuple[float, float] | None = None,
    ylim: tuple[float, float] | None = None,
    title: str = "",
    log: Literal["", "x", "y", "xy"] = "",
    height: float = 3.0,
    left: float = 0.72,
) -> Axes:
    """Axes on a figure of their own, 3.7 inches wide.

    `log` names the axes that are logarithmic. `height` is in inches, and so is
    `left`, the room for the y axis's labels.
    """
    ax = _axes(height, left, right=0.17, bottom=0.5, top=0.32, title=title)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.set(**{f"{name}scale": "log" for name in log})
    if not IN_PAGE:
        set_ticks(ax, log)
    if xlim is not None:
        ax.set_xlim(xlim)
    if ylim is not None:
        ax.set_ylim(ylim)
    return ax


def diagram(*, title: str = "", height: float = 3.0) -> Axes:
    """A panel with no axes, for drawings and images; x and y run from 0 to 1."""
    top = 0.32 if title else 0.08
    ax = _axes(height, 0.08, right=0.08, bottom=0.08, top=top, title=title)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set_axis_off()
    return ax


def _axes(
    height: float, left: float, *, right: float, bottom: float, top: float, title: str
) -> Axes:
    figure = Figure(figsize=(_WIDTH, height), dpi=180, facecolor="white")
    width, tall = 1 - (left + right) / _WIDTH, 1 - (bottom + top) / height
    ax = figure.add_axes((left / _WIDTH, bottom / height, width, tall))
    # A stated y spares matplotlib from measuring every label to place the title.
    ax.set_title(title, y=1.0)
    return ax
