"""The one drawing of a network, for neurons, perceptrons and Boltzmann machines."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import FancyArrowPatch
from numpy.typing import ArrayLike

from lecture_code._types import Matrix
from lecture_code.notebook._palette import DATA, MUTED, NEGATIVE, POSITIVE, SIGNED


def plot_network(
    ax: Axes,
    layers: Sequence[int | Sequence[str]],
    weights: Sequence[ArrayLike] | None = None,
    *,
    names: Sequence[str] = (),
    activity: Sequence[ArrayLike | None] | None = None,
    lateral: ArrayLike | None = None,
    numbers: bool = False,
    arrows: bool = False,
    limit: float | None = None,
    span: tuple[float, float] = (0.12, 0.88),
) -> list[Matrix]:
    """Draw layers of units from left to right on a `diagram`; return their positions.

    A layer is a count of units, or the text to write in each. `weights[k]` has shape
    (units in layer k + 1, units in layer k): positive weights are solid and orange,
    negative ones dashed and blue, and a zero is not drawn. Lines are thickest at
    `limit`, by default the largest weight, and `numbers` writes the weights on them.
    Without weights, neighbouring layers are fully linked in grey.

    `names` go under the layers. `activity[k]`, from -1 to 1, shades the units of
    layer k. `lateral` is a symmetric matrix of weights within the last layer. `span`
    gives the x of the first and the last layer.
    """
    texts = [[""] * layer if isinstance(layer, int) else layer for layer in layers]
    bottom, most = 0.1 if names else 0.0, max(map(len, texts))
    gap = min((1 - bottom) / most, 0.4)
    positions = [
        np.column_stack(
            [
                np.full(len(layer), x),
                (1 + bottom) / 2 + gap * ((len(layer) - 1) / 2 - np.arange(len(layer))),
            ]
        )
        for x, layer in zip(np.linspace(*span, len(texts)), texts, strict=True)
    ]
    points_high = ax.bbox.height * 72 / ax.figure.dpi
    diameter = min(28.0, 0.82 * gap * points_high)
    given = [*(weights or ()), *(() if lateral is None else (lateral,))]
    limit = limit or max((float(np.abs(w).max()) for w in given), default=0) or 1.0

    for k, (start, end) in enumerate(zip(positions, positions[1:], strict=False)):
        shape = (len(end), len(start))
        matrix = np.ones(shape) if weights is None else np.atleast_2d(weights[k])
        if matrix.shape != shape:
            raise ValueError(
                f"weights[{k}] has shape {matrix.shape}; it needs {shape}."
            )
        links = [(start[j], end[i], matrix[i, j]) for i, j in np.argwhere(matrix)]
        styles = [_style(None if weights is None else w / limit) for *_, w in links]
        if arrows:
            for (a, b, _), style in zip(links, styles, strict=True):
                _curve(ax, a, b, style, diameter, head="-|>", bend=0)
        elif links:
            colours, widths, dashes = zip(*styles, strict=True)
            lines = LineCollection([np.array([a, b]) for a, b, _ in links], zorder=1)
            lines.set(color=colours, linewidth=widths, linestyle=list(dashes))
            ax.add_collection(lines, autolim=False)
        for a, b, weight in links if numbers else ():
            # Off centre, so that the numbers on two crossing links stay apart.
            x, y = a + (b - a) * (0.5 if 1 in shape else 0.3)
            _write(ax, x, y, f"{weight:.3g}".replace("-", "−"), boxed=True)
    if lateral is not None:
        last, matrix = positions[-1], np.triu(lateral, 1)
        for i, j in np.argwhere(matrix):
            style = _style(matrix[i, j] / limit)
            _curve(ax, last[i], last[j], style, diameter, head="-", bend=-0.6)

    for k, (layer, places) in enumerate(zip(texts, positions, strict=True)):
        level = None if activity is None else activity[k]
        shade = np.zeros(len(layer)) if level is None else np.clip(level, -1, 1)
        faces = SIGNED(0.5 + 0.22 * np.ravel(shade))
        ax.scatter(
            places[:, 0],
            places[:, 1],
            s=diameter**2,
            c=faces,
            edgecolors=DATA,
            lw=0.9,
            zorder=3,
        )
        for (x, y), text in zip(places, layer, strict=True):
            _write(ax, x, y, text)
    for name, places in zip(names, positions, strict=False):
        ax.text(places[0, 0], 0.01, name, ha="center", va="bottom", color=DATA)
    return positions


def _style(strength: float | None) -> tuple[str, float, str]:
    if strength is None:
        return MUTED, 0.9, "solid"
    width = 0.3 + 2.7 * min(abs(strength), 1)
    return (POSITIVE, width, "solid") if strength > 0 else (NEGATIVE, width, "dashed")


def _curve(
    ax: Axes,
    start: Matrix,
    end: Matrix,
    style: tuple[str, float, str],
    diameter: float,
    *,
    head: str,
    bend: float,
) -> None:
    patch = FancyArrowPatch(
        (start[0], start[1]),
        (end[0], end[1]),
        arrowstyle=head,
        connectionstyle=f"arc3,rad={bend}",
        mutation_scale=10,
        shrinkA=diameter / 2,
        shrinkB=diameter / 2 + 1,
    )
    ax.add_patch(patch).set(color=style[0], linewidth=style[1], linestyle=style[2])


def _write(ax: Axes, x: float, y: float, text: str, *, boxed: bool = False) -> None:
    box = {"facecolor": "white", "edgecolor": "none", "pad": 1} if boxed else None
    if text:
        ax.text(x, y, text, ha="center", va="center", fontsize=9, bbox=box, zorder=4)
