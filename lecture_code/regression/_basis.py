"""A change of features that makes the columns orthonormal.

Every regression depends on its weights only through phi @ weights, so its equations
may be solved for any columns that span the same space. Doing that here, once, is what
lets all of them accept years, nanometres or a repeated column.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import ConditioningWarning, _checks
from lecture_code._tables import Columns
from lecture_code._types import Array, Matrix, Vector

_EPSILON = float(np.finfo(np.float64).eps)
# Past this condition number, fewer than about eight digits of the weights survive.
ILL_CONDITIONED = 1e7


@dataclass(frozen=True)
class Basis:
    """The map from a design matrix to orthonormal columns, and back for weights."""

    anchor: int
    """A constant column, if there is one."""
    shift: Vector
    """The multiple of that column to take from each of the others; else zeros."""
    transform: Matrix
    """From centred columns to orthonormal ones, shape (columns, rank)."""
    condition: float
    """The condition number of the centred, scaled columns that were kept."""
    lift: Matrix | None = None
    """With a prior on more weights than there are rows, the fields above describe the
    fewer columns of phi @ lift."""
    unseen: Vector | float = 0
    """Each weight's prior deviation in the directions that `lift` leaves out."""

    @property
    def columns(self) -> int:
        return len(self.transform if self.lift is None else self.lift)

    @property
    def lost(self) -> int:
        """How many of the columns depend on the others."""
        return len(self.transform) - self.transform.shape[1]

    @_checks.may_overflow
    def activation(self, phi: ArrayLike, labels: Columns, coordinates: Array) -> Array:
        """phi @ weights, without the cancellation of a large intercept."""
        phi = _checks.inputs("phi", phi, self.columns, labels)
        phi = phi if self.lift is None else phi @ self.lift
        centred = phi - phi[:, self.anchor, None] * self.shift
        return _checks.within_range(centred @ (self.transform @ coordinates))

    def weights(self, coordinates: Array) -> Array:
        """The weights of the caller's own columns, from those of the basis."""
        weights = self.transform.dot(coordinates)
        weights[self.anchor] -= self.shift.dot(weights)
        return weights if self.lift is None else self.lift @ weights

    def spread(self, root: Matrix) -> Vector:
        """Each weight's deviation, if the coordinates have covariance root @ root.T."""
        seen = np.hypot.reduce(self.weights(root), axis=1)
        return np.hypot(seen, np.inf if self.lost else self.unseen)

    def warn(self) -> None:
        """Tell the caller if the weights are not unique, or cannot be trusted."""
        advice = "If they are powers of x, use regression.polynomial.fit."
        if self.lost:
            _checks.warn(
                f"The {self.columns} columns of phi are linearly dependent (rank "
                f"{self.columns - self.lost}), so this is one of many optimal "
                f"solutions. Drop a column, or add rows. {advice}",
                ConditioningWarning,
            )
        elif self.condition > ILL_CONDITIONED:
            _checks.warn(
                "The columns of phi are ill-conditioned (nearly dependent): the "
                f"weights may have lost {np.log10(self.condition):.0f} or more of "
                f"their 16 digits. {advice}",
                ConditioningWarning,
            )


@_checks.may_overflow
def orthonormalise(
    phi: Matrix, penalty: Vector | None = None
) -> tuple[Basis, Matrix, Matrix]:
    """A basis for phi, the orthonormal columns z, and the centred ones that gave them.

    A Gaussian prior acts like one more row for each weight, holding `penalty` in that
    weight's column. Those rows come back below the rows of phi.
    """
    if penalty is not None and np.count_nonzero(penalty) > len(phi):
        return _narrow(phi, penalty)
    anchor, shift = _centring(phi, penalty)
    mean = phi[0, anchor] * shift
    centred = phi - mean
    if penalty is not None:
        extra = penalty * (np.flatnonzero(penalty)[:, None] == np.arange(len(mean)))
        centred = np.vstack([centred, extra - extra[:, anchor, None] * shift])
    transform, condition = _whitening(centred, np.abs(mean) * len(phi) ** 0.5)
    # Products with z are quickest when each of its columns is in one piece.
    z = transform.T.dot(centred.T).T
    return Basis(anchor, shift, transform, condition), z, centred


def _narrow(phi: Matrix, penalty: Vector) -> tuple[Basis, Matrix, Matrix]:
    """N rows can move the weights that have a prior in N directions only: use those."""
    held, free = np.flatnonzero(penalty), np.flatnonzero(penalty == 0)
    directions = np.linalg.qr((phi[:, held] / penalty[held]).T).Q
    lift, unseen = np.zeros((len(penalty), len(free) + len(phi))), 0 * penalty
    lift[free, np.arange(len(free))] = 1
    lift[held, len(free) :] = directions / penalty[held, None]
    left = np.maximum(1 - np.sum(directions**2, axis=1), 0)
    unseen[held] = np.sqrt(left) / penalty[held]
    ones = np.repeat([0.0, 1.0], [len(free), len(phi)])
    basis, z, centred = orthonormalise(phi @ lift, ones)
    return replace(basis, lift=lift, unseen=unseen), z, centred


def _centring(phi: Matrix, penalty: Vector | None) -> tuple[int, Vector]:
    """A constant column, and the multiple of it that is nearest to each other one."""
    first, rows = phi[0], len(phi)
    ends = enumerate(zip(first.tolist(), phi[-1].tolist(), strict=True))
    constant = [j for j, (a, b) in ends if a == b != 0 and (phi[:, j] == a).all()]
    if not constant:
        return 0, np.zeros(len(first))
    anchor, mean = constant[0], np.full(rows, 1 / rows) @ phi
    # A sum would leave rounding in the mean, to be mistaken for a feature.
    for j in constant:
        mean[j] = 0 if j == anchor else first[j]
    shift = mean / first[anchor]
    if penalty is not None:
        shift /= 1 + (penalty[anchor] / first[anchor]) ** 2 / rows
    return anchor, shift


def _whitening(centred: Matrix, offsets: Vector) -> tuple[Matrix, float]:
    """The `transform` and the `condition`, leaving out what is only rounding."""
    if len(centred) >= len(offsets):
        gram = _checks.within_range(centred.T.dot(centred))
        norms = np.sqrt(gram.diagonal())
        # This squares the condition number, so it serves only where that is small.
        if (norms > 1e-12 * offsets).all():
            squares, axes = np.linalg.eigh(gram / norms / norms[:, None])
            if (condition := squares[-1] / max(squares[0], 1e-9)) < 1e6:
                return axes / np.sqrt(squares) / norms[:, None], condition**0.5
    norms = _checks.within_range(np.linalg.norm(centred, axis=0))
    # Centring removes a column's offset, but not the rounding that came with it.
    rounding = _EPSILON * (norms + offsets)
    norms[norms <= 8 * rounding] = np.inf
    triangle = np.linalg.qr(centred / norms, mode="r")
    axes, values, _ = np.linalg.svd(np.transpose(triangle), full_matrices=False)
    floor = 4 * (rounding / norms) @ np.abs(axes) + _EPSILON * centred.size**0.5
    if not (keep := values > floor).any():
        raise ValueError("phi is all zeros; features.affine(x) adds an intercept.")
    values = values[keep]
    return axes[:, keep] / values / norms[:, None], float(values[0] / values[-1])
