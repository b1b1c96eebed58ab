"""Drawings that several chapters share, so that each always looks the same."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lecture_code._types import Matrix
from lecture_code.notebook._palette import (
    DATA,
    INK,
    MODEL,
    MUTED,
    NEGATIVE,
    POSITIVE,
    SIGNED,
)


def plot_statistics(
    ax: Axes, data: ArrayLike, model: ArrayLike, *, names: Sequence[str] = ()
) -> None:
    """The book's recurring picture: data statistics as bars, the model's as diamonds.

    Learning has finished when every diamond sits on the end of its bar. Leave a
    little room at the top of the axes for the legend.
    """
    data, model = np.ravel(data), np.ravel(model)
    places = np.arange(len(data))
    size = float(np.clip(110 / len(data), 3, 8))
    bars = ax.bar(
        places, data, 0.6, color="#dddddd", edgecolor=DATA, linewidth=size / 8
    )
    ax.vlines(places, data, model, color=MODEL, linewidth=1)
    (diamonds,) = ax.plot(places, model, "D", color=MODEL, markersize=size)
    ax.axhline(0, color=MUTED, linewidth=0.8)
    ax.set_xlim(-0.7, len(data) - 0.3)
    ax.set_xticks(places[: len(names)], names)
    ax.legend(
        [bars, diamonds], ["data", "model"], loc="upper right", ncols=2, borderaxespad=0
    )


def plot_classes(
    ax: Axes,
    x: ArrayLike,
    y: ArrayLike,
    *,
    names: tuple[str, str] = ("−1", "+1"),
    size: float = 4.5,
) -> None:
    """Points in the plane: triangles where y > 0, and circles elsewhere.

    `names` label the circles and the triangles, for a later `ax.legend()`.
    """
    x, positive = np.asarray(x), np.ravel(y) > 0
    for rows, marker, colour, name in (
        (~positive, "o", NEGATIVE, names[0]),
        (positive, "^", POSITIVE, names[1]),
    ):
        ax.plot(
            *x[rows].T, marker, color=colour, label=name, ms=size, mec=DATA, mew=0.3
        )


def plot_boundary(
    ax: Axes,
    score: Callable[[Matrix], ArrayLike],
    *,
    scale: float = 1.0,
    grid: int = 80,
) -> None:
    """Shade the axes by `score(points)`, and draw the curve where it is zero.

    `points` has shape (M, 2) and covers the present limits, `grid` to a side. The
    shading is full at plus or minus `scale`. For a probability p, the score is 2 p - 1.
    """
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    u, v = np.meshgrid(np.linspace(left, right, grid), np.linspace(bottom, top, grid))
    values = np.reshape(score(np.column_stack([u.ravel(), v.ravel()])), u.shape)
    ax.imshow(
        SIGNED(0.5 + 0.07 * np.clip(values / scale, -1, 1)),
        extent=(left, right, bottom, top),
        origin="lower",
        aspect=ax.get_aspect(),
        interpolation="bilinear",
    )
    if values.min() < 0 < values.max():
        ax.contour(u, v, values, [0], colors=MODEL, linewidths=1.8, zorder=3)


def plot_images(
    ax: Axes,
    images: ArrayLike,
    *,
    columns: int = 8,
    shape: tuple[int, int] = (8, 8),
    signed: bool = False,
    limit: float | None = None,
) -> None:
    """Tile images, one from each row of `images`, on a `diagram`.

    Ink runs from white at 0 to black at `limit`, by default the largest value. With
    `signed`, for weights, it runs from blue at -limit through white to orange. The
    tile in row r and column c is centred on (c, r), for adding labels.
    """
    tiles = np.reshape(images, (-1, *shape))
    limit = limit or float(np.abs(tiles).max()) or 1.0
    rows, (tall, wide) = -(-len(tiles) // columns), np.add(shape, 1)
    sheet = np.full((rows * tall + 1, columns * wide + 1), np.nan)
    for index, tile in enumerate(tiles):
        r, c = divmod(index, columns)
        sheet[r * tall + 1 : (r + 1) * tall, c * wide + 1 : (c + 1) * wide] = tile
    dx, dy = 0.5 + 0.5 / wide, 0.5 + 0.5 / tall
    extent = (-dx, columns - 1 + dx, rows - 1 + dy, -dy)
    ax.imshow(
        sheet,
        cmap=(SIGNED if signed else INK).with_extremes(bad="#c9d3dc"),
        vmin=-limit if signed else 0,
        vmax=limit,
        extent=extent,
        aspect=tall / wide,
        interpolation="nearest",
    )
    ax.set(xlim=extent[:2], ylim=extent[2:])
