"""The book's fonts, settings and ticks, for matplotlib itself."""

from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, NullLocator

from lecture_code.notebook._palette import DATA, HELD_OUT, MODEL, MUTED, RIVAL, TRUTH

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
        "figure.figsize": (5, 3.2),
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


def set_ticks(ax: Axes, log: str) -> None:
    """A few round ones, and powers of ten on the axes that `log` names."""
    for name in "xy":
        if name in log:
            # The stock labels go through the mathematics parser, which is slow.
            getattr(ax, f"{name}axis").set_major_formatter(FuncFormatter(_power_of_ten))
            getattr(ax, f"{name}axis").set_minor_locator(NullLocator())
        else:
            ax.locator_params(name, nbins=6, steps=[1, 2, 5, 10])  # type: ignore[arg-type]


def _power_of_ten(value: float, _position: int) -> str:
    exponent = np.log10(value)
    if -2 <= exponent <= 3 or abs(exponent - round(exponent)) > 1e-9:
        return f"{value:g}"
    return "10" + str(round(exponent)).translate(_SUPERSCRIPTS)
