"""The solver for a support vector machine's dual problem.

It works in beta = alpha y, which maximises y . beta - beta K beta / 2 subject to
sum(beta) = 0 and a box. The gradient, y - K beta, is each example's residual before
the offset, and the KKT conditions say that no beta that may rise has a larger residual
than one that may fall. A beta is free when it lies strictly inside the box.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lecture_code import descent
from lecture_code._types import Indices, Matrix, Vector

_PAIRS_IN_A_STEP = 50
_OFFENDERS = 48
_SMALLEST_LEAP = 64
_LARGEST_LEAP = 400
_LARGEST_NEWTON_STEP = 300
# Two equal examples give a direction with no curvature. It gets this share of K's size.
_FLAT = 1e-12


class Dual:
    """Beta and its residuals, with three ways to improve them."""

    def __init__(
        self, kernel: Callable[[Matrix, Matrix], Matrix], x: Matrix, y: Vector, c: float
    ) -> None:
        self.kernel, self.x, self.y, self.c = kernel, x, y, c
        self.beta: Vector = np.zeros(len(y))
        self.low, self.high = np.minimum(0, c * y), np.maximum(0, c * y)
        self.residual, self.leaping = y.copy(), True
        # A machine needs its support vectors' rows of K, and often few of the others.
        self.gram, self.missing = np.zeros((len(y), len(y))), np.ones(len(y), bool)

    def solve(self, tolerance: float, steps: int) -> tuple[descent.Run, float]:
        """The run, in alpha, and the offset."""

        def update(_: Vector, __: int) -> Vector | None:
            top, bottom = self.extremes()
            if top - bottom <= tolerance:
                return None
            # Leaps fail when K has low rank, so after one failure there are no more.
            self.leaping = self.leaping and self.leap(top - bottom)
            if not self.leaping:
                self.move_pairs(tolerance)
                # Pairs alone zigzag for a long time when c is large and K has low rank.
                self.move_the_free()
            return np.abs(self.beta)

        def share(_: Vector) -> float:
            return float(self.beta @ (self.y + self.residual)) / 2 / ceiling

        # The dual can rise to c N, which unscaled would look like a run that blew up.
        ceiling, name = self.c * len(self.y), "dual objective"
        run = descent.iterate(update, share, self.beta, steps=steps, measure=name)
        history = replace(run.history, objective=run.history.objective * ceiling)
        return replace(run, history=history), float(np.mean(self.extremes()))

    @cached_property
    def diagonal(self) -> Vector:
        """Each K(x, x), from small blocks, since a kernel compares whole matrices."""
        blocks = np.split(self.x, range(64, len(self.x), 64))
        return np.hstack([self.kernel(block, block).diagonal() for block in blocks])

    def compute(self, rows: Indices) -> None:
        """Fill in those of these rows of K that are missing."""
        if len(new := rows[self.missing[rows]]):
            self.gram[new], self.missing[new] = self.kernel(self.x[new], self.x), False

    def extremes(self) -> tuple[float, float]:
        """The largest residual that may rise, and the smallest that may fall."""
        rising, falling = self.beta < self.high, self.beta > self.low
        return self.residual[rising].max(), self.residual[falling].min()

    def free(self) -> Indices:
        return np.flatnonzero((self.low < self.beta) & (self.beta < self.high))

    def offenders(self, among: NDArray[np.bool_] | bool = True) -> Indices:
        """The betas that most want to leave the lower wall, and the upper one."""
        free = self.free()
        offset = np.mean(self.residual[free] if len(free) else self.extremes())
        up = np.flatnonzero((self.beta == self.low) & (self.residual > offset) & among)
        down = np.flatnonzero(
            (self.beta == self.high) & (self.residual < offset) & among
        )
        up, down = up[self.residual[up].argsort()], down[self.residual[down].argsort()]
        return np.append(up[-_OFFENDERS:], down[:_OFFENDERS])

    def row(self, i: int) -> Vector:
        if self.missing[i]:
            # Rows are cheaper in bulk, so take those that are likely to come next.
            self.compute(np.union1d(i, self.offenders(self.missing)))
        return self.gram[i]

    def move_pairs(self, tolerance: float) -> None:
        """Again and again, raise the worst offender and lower its best partner."""
        beta, residual, low, high = self.beta, self.residual, self.low, self.high
        diagonal, flat = self.diagonal, _FLAT * _size(self.diagonal)
        for _ in range(_PAIRS_IN_A_STEP):
            i = int(np.where(beta < high, residual, -np.inf).argmax())
            gap = np.maximum(residual[i] - residual, 0) * (beta > low)
            if gap.max() <= tolerance:
                return
            row = self.row(i)
            curvature = np.maximum(diagonal[i] + diagonal - 2 * row, flat)
            j = int((gap * gap / curvature).argmax())
            room_i, room_j = high[i] - beta[i], beta[j] - low[j]
            step = min(gap[j] / curvature[j], room_i, room_j)
            residual -= step * (row - self.row(j))
            # Adding the room could round to just short of the bound.
            beta[i] = high[i] if step == room_i else beta[i] + step
            beta[j] = low[j] if step == room_j else beta[j] - step

    def move_the_free(self) -> None:
        """Newton's steps for the free betas, for as long as a wall cuts each short."""
        while 2 < len(free := self.free()) <= _LARGEST_NEWTON_STEP:
            beta, slope = self.beta[free], self.residual[free]
            direction = _newton(self.system(free), slope)
            if not direction.all() or slope @ direction <= 0:
                return
            wall = np.where(direction > 0, self.high[free], self.low[free])
            reach = (wall - beta) / direction
            step = min(1, reach.min())
            self.move(free, np.where(reach <= step, wall, beta + step * direction))
            if step == 1:
                return

    def leap(self, gap: float) -> bool:
        """Try Newton's step for the free betas and the offenders together.

        Those that it takes out of the box are fixed at the wall, and the step is taken
        again for the rest. This is a guess, so it is kept only if it gains what one
        pair would with this `gap` between its residuals, and the greatest curvature.
        """
        free = self.free()
        rows = np.append(free, self.offenders())
        if len(rows) < _SMALLEST_LEAP or len(free) > _LARGEST_LEAP:
            return False
        system, residual = self.system(rows), self.residual[rows]
        start, low, high = self.beta[rows], self.low[rows], self.high[rows]
        gram, beta, free = system[:-1, :-1], start.copy(), np.arange(len(rows))
        while len(free) > 2:
            slope = residual - gram @ (beta - start)
            beta[free] += _newton(system, slope[free], (start - beta).sum())
            inside = ((low <= beta) & (beta <= high))[free]
            if inside.all():
                change = beta - start
                gain = change @ (residual - gram @ change / 2)
                if better := bool(gain > gap**2 / (8 * _size(gram.diagonal()))):
                    self.move(rows, beta)
                return better
            beta, free = beta.clip(low, high), free[inside]
            kept = np.append(inside, True)
            system = system[kept].compress(kept, axis=1)
        return False

    def system(self, rows: Indices) -> Matrix:
        """K among these examples, with a border that holds the sum of their betas."""
        self.compute(rows)
        gram = self.gram.take(rows[:, None] * len(self.y) + rows)
        system, size = np.empty((len(rows) + 1,) * 2), _size(gram.diagonal())
        # A border far smaller than K would be lost in rounding.
        system[:-1, :-1], system[-1], system[:, -1] = gram, size, size
        np.fill_diagonal(system, np.append(gram.diagonal() + _FLAT * size, 0))
        return system

    def move(self, rows: Indices, beta: Vector) -> None:
        self.residual -= (beta - self.beta[rows]) @ self.gram[rows]
        self.beta[rows] = beta


def _size(diagonal: Vector) -> float:
    """The largest entry of a kernel matrix, which lies on its diagonal; never zero."""
    return float(np.abs(diagonal).max()) or 1.0


def _newton(system: Matrix, slope: Vector, total: float = 0) -> Vector:
    """The best change in some betas that sums to `total`, if there were no box."""
    # The system is symmetric, and LAPACK reads its transpose without reordering.
    change = np.linalg.solve(system.T, np.append(slope, system[0, -1] * total))[:-1]
    return np.asarray(change + (total - change.sum()) / len(change))
