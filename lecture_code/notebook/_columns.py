"""A plot of two columns of a reader's table, whose headings and cells stay text."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from numpy.typing import ArrayLike, NDArray

from lecture_code.notebook._palette import DATA
from lecture_code.notebook._style import panel

_MAX_POINTS = 2000


def column_panel(
    xlabel: str,
    x: ArrayLike,
    ylabel: str,
    y: ArrayLike,
    *,
    title: str = "",
    colour: str = DATA,
) -> Axes:
    """A `panel` with a scatter plot of two columns of numbers, dates or words.

    Each of the commonest words gets a strip of points, and the rest share one. Long
    labels are shortened, and a long table is thinned to 2,000 random rows.
    """
    rng, ax = np.random.default_rng(0), panel(title=title, left=1.1)
    ax.locator_params(axis="x", nbins=4)
    ax.set_xlabel(_short(xlabel, 30), parse_math=False)
    ax.set_ylabel(_short(ylabel, 26), parse_math=False)
    across = _positions(ax.xaxis, np.asarray(x), 4, rng)
    up = _positions(ax.yaxis, np.asarray(y), 8, rng)
    shown = rng.permutation(len(up))[:_MAX_POINTS]
    ax.plot(across[shown], up[shown], "o", color=colour, markersize=3, alpha=0.5)
    return ax


def _positions(
    axis: Axis, column: NDArray[Any], strips: int, rng: np.random.Generator
) -> NDArray[Any]:
    """Where each value lies along an axis, whose ticks are set to suit."""
    if column.dtype.kind == "M":
        locator = dates.AutoDateLocator(minticks=2, maxticks=5)
        axis.set_major_locator(locator)
        axis.set_major_formatter(dates.ConciseDateFormatter(locator))
    if column.dtype.kind not in "OU":
        return column
    counts = Counter(map(str, column))
    room = strips - (len(counts) > strips)
    words = sorted(word for word, _ in counts.most_common(room))
    places = {word: k for k, word in enumerate(words)}
    labels = [_short(word, 9) for word in words] + ["(others)"] * (len(counts) > room)
    # Otherwise matplotlib reads the text between two dollar signs as a formula.
    axis.set_ticks(range(len(labels)), labels, parse_math=False)
    centres = np.array([places.get(str(word), len(words)) for word in column])
    return centres + rng.uniform(-0.25, 0.25, len(column))


def _short(text: str, most: int) -> str:
    text, end = " ".join(text.split()), (most - 1) // 3
    return text if len(text) <= most else f"{text[: most - 1 - end]}…{text[-end:]}"
