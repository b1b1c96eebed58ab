"""The book's one plot style, and the panels that every figure is made of.

A figure is a row of separate images, each as wide as a phone, so that the page can
set them side by side or stack them without shrinking their text. Margins are fixed,
so nothing shifts while a slider moves.
"""

from pathlib import Path
from typing import Literal

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, NullLocator

# Hues of the Okabe-Ito palette, darkened so that they also serve for text on white.
DATA = "#333333"
"""Training data, and anything measured on them."""
MODEL = "#c84e00"
"""The fitted model."""
TRUTH = "#00805d"
"""The truth: the curve behind simulated data, or an exact answer."""
HELD_OUT = "#b04a8c"
"""Held-out data, and anything measured on them."""
RIVAL = "#0068a5"
"""A second model or method, set against the first."""
POSITIVE = "#d98c00"
"""The class +1, and positive weights."""
NEGATIVE = "#3c9bd6"
"""The class -1, and negative weights."""
MUTED = "#767676"
"""Guides, contours and remarks."""
SIGNED = LinearSegmentedColormap.from_list(
    "signed", ["#0a4f7d", NEGATIVE, "white", POSITIVE, "#7a4a00"]
)
"""A colour map from negative through white to positive."""

_WIDTH = 3.7
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

# The typeface of the site's captions, cut down to Latin, Greek and common symbols.
for _file in Path(__file__).with_name("fonts").glob("*.otf"):
    fontManager.addfont(_file)

mpl.rcParams.update(
    {
        "axes.edgecolor": MUTED,
        "axes.formatter.useoffset": False,
        "axes.labelcolor": DATA,
        "axes.linewidth": 0.6,
        "axes.prop_cycle": f"cycler(color={[MODEL, RIVAL, TRUTH, HELD_OUT, DATA]})",
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "font.family": ["Inter", "DejaVu Sans"],
        "font.size": 9.5,
        "image.cmap": "gray_r",
        "legend.fontsize": 9,
        "legend.frameon": False,
        "legend.handlelength": 1.6,
        "lines.linewidth": 1.8,
        "lines.markersize": 4,
        "text.color": "#222222",
        "xtick.color": MUTED,
        "xtick.labelcolor": "#555555",
        "xtick.labelsize": 9,
        "xtick.major.size": 2.5,
        "xtick.major.width": 0.6,
        "ytick.color": MUTED,
        "ytick.labelcolor": "#555555",
        "ytick.labelsize": 9,
        "ytick.major.size": 2.5,
        "ytick.major.width": 0.6,
    }
)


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
    ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
    for name in log:
        ax.set(**{f"{name}scale": "log"})
        # The stock labels go through the mathematics parser, which is slow.
        getattr(ax, f"{name}axis").set_major_formatter(FuncFormatter(_power_of_ten))
        getattr(ax, f"{name}axis").set_minor_locator(NullLocator())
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


def _power_of_ten(value: float, _position: int) -> str:
    exponent = np.log10(value)
    if -2 <= exponent <= 3 or abs(exponent - round(exponent)) > 1e-9:
        return f"{value:g}"
    return "10" + str(round(exponent)).translate(_SUPERSCRIPTS)
