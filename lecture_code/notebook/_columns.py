"""A plot of two columns of a reader's table, whose headings and cells stay text."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from lecture_code.notebook._palette import DATA
from lecture_code.notebook._style import IN_PAGE, panel

if not IN_PAGE:
    from matplotlib import dates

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
    if not IN_PAGE:
        ax.locator_params(axis="x", nbins=4)
    ax.set_xlabel(_short(xlabel, 30), parse_math=False)
    ax.set_ylabel(_short(ylabel, 26), parse_math=False)
    across = _positions(ax, "x", np.asarray(x), 4, rng)
    up = _positions(ax, "y", np.asarray(y), 8, rng)
    shown = rng.permutation(len(up))[:_MAX_POINTS]
    ax.plot(across[shown], up[shown], "o", color=colour, markersize=3, alpha=0.5)
    return ax


def _positions(
    ax: Axes, name: str, column: NDArray[Any], strips: int, rng: np.random.Generator
) -> NDArray[Any]:
    """Where each value lies along an axis, whose ticks are set to suit."""
    set_ticks = getattr(ax, f"set_{name}ticks")
    if column.dtype.kind == "M" and IN_PAGE:  # There an axis knows only numbers.
        first, span, day = column.min(), np.ptp(column), np.timedelta64(1, "D")
        ticks = first + span * np.array([0.2, 0.8])
        ticks = ticks.astype(f"datetime64[{'D' if span > 5 * day else 'm'}]")
        set_ticks((ticks - first) / day, ticks)
        return np.asarray((column - first) / day)
    if column.dtype.kind == "M":
        axis = getattr(ax, f"{name}axis")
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
    set_ticks(range(len(labels)), labels, parse_math=False)
    centres = np.array([places.get(str(word), len(words)) for word in column])
    return centres + rng.uniform(-0.25, 0.25, len(column))


def _short(text: str, most: int) -> str:
    text, end = " ".join(text.split()), (most - 1) // 3
    return text if len(text) <= most else f"{text[: most - 1 - end]}…{text[-end:]}"
