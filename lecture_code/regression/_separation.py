"""Whether some weights put no example on the wrong side, and one on the right."""

import numpy as np

from lecture_code import SeparationWarning, _checks
from lecture_code._types import Matrix, Vector
from lecture_code.regression import _simplex
from lecture_code.regression._basis import orthonormalise


def reach(phi: Matrix) -> Vector:
    """How many times further from the median each row is than is usual; at least 1."""
    times = np.ones(len(phi))
    for column in phi.T:
        distance = np.abs(column - np.quantile(column, 0.5, method="lower"))
        # Values that differ only by rounding must not set the scale.
        if len(apart := distance[distance > 2e-15 * np.abs(column)]):
            usual = np.quantile(apart, 0.5, method="lower")
            times = np.maximum(times, distance / max(usual, 1e-100 * apart.max()))
    return times


def exists(phi: Matrix, y: Vector, guesses: list[Vector]) -> bool:
    """Try some likely weights, and then settle the matter by an L1 regression."""
    if not phi.any():
        return False
    # Shortening a row leaves it on the same side, and lets the near ones be seen.
    signed = phi * (y / reach(phi))[:, None]
    if any(_harms_none(signed @ weights) for weights in guesses):
        return True
    # Hold the sum of the margins fixed, above zero. The sum of their sizes is then
    # least when none is negative, if any weights can do that.
    z = orthonormalise(signed)[1]
    total = z.sum(axis=0)
    margins, others = z @ total, z @ np.linalg.svd(total[None])[2][1:].T
    if others.size:
        through, _ = _simplex.solve(others, margins)
        margins -= others @ np.linalg.solve(others[through], margins[through])
    return _harms_none(margins)


def _harms_none(margins: Vector) -> bool:
    """Whether some margins are positive and, bar rounding, none is negative."""
    return bool(margins.min() > -1e-9 * margins.max())


def warn() -> None:
    _checks.warn(
        "The data are separable, in whole or in part, so the likelihood keeps rising "
        "as the weights grow and no finite weights are best. Give the weights a "
        "prior, as in binary.fit(phi, y, prior_sd=1).",
        SeparationWarning,
    )
