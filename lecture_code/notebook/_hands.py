"""What a reader's hand does in a live figure: it moves points, or it draws."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lecture_code._types import Matrix, Vector


@dataclass(frozen=True)
class Hand:
    """A mouse, a finger or the keyboard's cursor, on the first panel."""

    phase: str
    """"down", "move" or "up". It moves only while it is down."""
    at: Vector
    """Where it is, in the units of the axes."""
    span: Vector
    """The width and the height of the axes, in those units."""

    def nearest(self, points: ArrayLike, reach: float = 0.04) -> int | None:
        """The row of the nearest point, if it is within this share of the axes."""
        away = np.hypot(*((np.reshape(points, (-1, 2)) - self.at) / self.span).T)
        return int(away.argmin()) if np.any(away <= reach) else None


class Points:
    """Points in the plane, the rows of `x`, with their `labels`: at most `most`."""

    def __init__(
        self, x: ArrayLike = (), labels: ArrayLike = 0, most: int = 300
    ) -> None:
        self.x: Matrix = np.array(x, float).reshape(-1, 2)
        self.labels = np.broadcast_to(labels, len(self.x)).astype(int)
        self.most = most
        self._held: int | None = None

    def drag(self, hand: Hand, add: int | None = None) -> None:
        """Move the point that was pressed, or else add one, labelled `add`."""
        if hand.phase == "down":
            self._held = hand.nearest(self.x)
            if self._held is None and add is not None and self._add(hand, add):
                self._held = len(self.x) - 1
        elif self._held is not None:
            self.x[self._held] = hand.at

    def paint(self, hand: Hand, label: int) -> None:
        """Leave a trail of points with this label."""
        if hand.nearest(self.x[self.labels == label], 0.03) is None:
            self._add(hand, label)

    def erase(self, hand: Hand) -> None:
        """Remove the points under the hand."""
        while hand.phase != "up" and (row := hand.nearest(self.x)) is not None:
            self.x, self.labels = np.delete(self.x, row, 0), np.delete(self.labels, row)
        self._held = None

    def _add(self, hand: Hand, label: int) -> bool:
        if room := len(self.x) < self.most:
            self.x = np.vstack([self.x, hand.at])
            self.labels = np.append(self.labels, label)
        return room


class Pad:
    """Pen strokes. `line` has a row for each point of them, and NaN between strokes."""

    def __init__(self, line: ArrayLike = ()) -> None:
        self.line: Matrix = np.array(line, float).reshape(-1, 2)

    def write(self, hand: Hand) -> None:
        gap = [[np.nan, np.nan]] if hand.phase == "down" else np.empty((0, 2))
        self.line = np.vstack([self.line, gap, hand.at])

    def digit(self) -> Vector:
        """The strokes as 784 pixels from 0 to 1, prepared as MNIST's were.

        They are scaled to fill a box of 20 pixels, keeping their shape, and moved so
        that the ink's centre of mass is at the pixel (14, 14). The y axis points up.
        """
        known = self.line[~np.isnan(self.line[:, 0])]
        if not len(known):
            return np.zeros(784)
        low, size = known.min(axis=0), np.ptp(known, axis=0)
        # The pen's own width makes up the rest of the 20.
        line = 14 + (self.line - low - size / 2) * [1, -1] * 17.4 / (size.max() or 1)
        ink = _ink(line)
        return _ink(line + 14 - ink @ _PIXELS / ink.sum())


_PIXELS = np.indices((28, 28))[::-1].reshape(2, -1).T


def _ink(line: Matrix) -> Vector:
    """How much of each pixel a pen 2.6 pixels wide covers, as it follows the line."""
    # Dots along each piece, no two in the same quarter of a pixel.
    shares = np.linspace(0, 1, 40)[:, None, None]
    dots = np.vstack([line, *(line[:-1] + shares * np.diff(line, axis=0))]) @ [1, 1j]
    dots = np.unique(np.round(2 * dots[~np.isnan(dots)])) / 2
    across, down = (
        (np.arange(28)[:, None] - part) ** 2 for part in (dots.real, dots.imag)
    )
    return np.clip(1.8 - np.sqrt((down[:, None] + across).min(axis=2)), 0, 1).ravel()
