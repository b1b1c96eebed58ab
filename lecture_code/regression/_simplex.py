"""Least absolute deviations, by walking from vertex to vertex of the objective.

A vertex is a fit through p of the points. Letting go of one point, and keeping the
others, moves the fit along an edge. The lowest place on an edge is a weighted median,
where the fit meets another point. This is the simplex method with long steps.
"""

import numpy as np

from lecture_code import ConvergenceWarning, _checks
from lecture_code._types import Indices, Matrix, Vector

_STEPS_PER_COLUMN = 1000


def solve(z: Matrix, y: Vector) -> tuple[Indices, Vector]:
    """The rows that a best fit passes through, and residual signs that balance.

    `z` has orthonormal columns. The signs s lie in [-1, 1] and satisfy z^T s = 0,
    which proves that the vertex is optimal.
    """
    residuals, columns = _rough_residuals(z, y), z.shape[1]
    rng = np.random.default_rng(0)
    nudge = 1e-30 * np.abs(residuals).min(where=residuals != 0, initial=1) + 1e-290
    # Row j of `held` is kept still by every edge but the j-th. At first these rows
    # are the coordinates themselves, and the first p steps swap each for a point.
    held, through = np.eye(columns), np.zeros(columns, dtype=np.intp)
    for step in range(_STEPS_PER_COLUMN * columns):
        # Ties would allow steps of no length, and so a cycle. Break them at random,
        # by an amount far below the rounding of y.
        (ties,) = (residuals == 0).nonzero()
        residuals[ties] = nudge * rng.standard_normal(len(ties))
        residuals[through[:step]] = 0
        signs, edges = np.sign(residuals), np.linalg.inv(held)
        pull = signs.dot(z).dot(edges)
        if step < columns:
            j, descent = step, abs(pull[step])
        else:
            # Leaving a point costs 1 for each unit moved; the others repay `pull`.
            length = np.hypot.reduce(edges)
            excess = np.abs(pull) - (1 + 1e-11) - 1e-15 * len(y) ** 0.5 * length
            j = int((excess / length).argmax())
            if (descent := excess[j]) <= 0:
                signs[through] = np.clip(-pull, -1, 1)
                return through, signs
        change = z.dot(edges[:, j] if pull[j] >= 0 else -edges[:, j])
        row = _lowest_point(residuals, change, descent)
        residuals -= residuals[row] / change[row] * change
        held[j], through[j] = z[row], row
    _checks.warn(
        "The search for the best vertex has not converged; drop columns of phi that "
        "are nearly dependent.",
        ConvergenceWarning,
    )
    return through, np.sign(residuals)


def _rough_residuals(z: Matrix, y: Vector) -> Vector:
    """A start for the walk: Newton's steps on |residual|, with its corner rounded off.

    The rounded part holds every row at first, as in least squares, and then ever fewer.
    """
    residuals, inside, trace = y.copy(), len(y) - 1, 1e-12 * np.eye(z.shape[1])
    while inside > 3 * z.shape[1]:
        size = np.abs(residuals)
        width = np.partition(size, inside)[inside]
        near = z.T.take(np.flatnonzero(size <= width), axis=1)
        slope = residuals.clip(-width, width) @ z
        trial = residuals - z @ np.linalg.solve(near @ near.T + trace, slope)
        if np.sum(np.abs(trial) - size) < 0:
            residuals = trial
        inside //= 2
    return residuals


def _lowest_point(residuals: Vector, change: Vector, descent: float) -> int:
    """The row at which the objective, falling at the rate `descent`, stops falling."""
    # The rows that the fit meets first are those whose residuals shrink fastest.
    with np.errstate(all="ignore"):
        nearness = change / residuals
    # A row that moves only by rounding depends on those that are held.
    size = np.abs(change)
    nearness[(size < 1e-11 * size.max()) | (residuals == 0)] = 0
    # The fit seldom passes many rows, so sort only the nearest.
    top = min(nearness.max(), 1e300)
    for share in (1e-2, 1e-4, 0):
        (ahead,) = (nearness > share * top).nonzero()
        ahead = ahead[(-nearness[ahead]).argsort()]
        # Each point that the fit crosses turns from a gain into an equal cost.
        if (passed := size[ahead].cumsum().searchsorted(descent / 2)) < len(ahead):
            return int(ahead[passed])
    return int(ahead[-1])
