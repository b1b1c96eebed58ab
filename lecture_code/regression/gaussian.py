"""Linear regression with Gaussian noise: least squares, from the model (4.7).

`phi` has shape (N, p), `weights` is the vector w, of shape (p,), and `y` has
shape (N,). The short functions are the book's equations and check nothing; `fit`
is the one to give your own data to.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import ConvergenceWarning, _checks, _tables
from lecture_code._types import Array, Matrix, Vector
from lecture_code.regression._basis import Basis, orthonormalise

# A perfect fit sends sigma to zero, and would take the prior with it.
_LEAST_NOISE = 1e-12


def loss(weights: Vector, sigma: float, phi: Matrix, y: Vector) -> float:
    """Equation (4.8): F(w, sigma), the negative log-likelihood."""
    residuals = y - phi @ weights
    normaliser = len(y) * np.log(np.sqrt(2 * np.pi) * sigma)
    return residuals @ residuals / (2 * sigma**2) + normaliser


def data_statistics(phi: Matrix, y: Vector) -> Vector:
    """Sum over the examples of y phi(x)."""
    return phi.T @ y


def model_statistics(weights: Vector, phi: Matrix) -> Vector:
    """Sum over the inputs of E[y | x] phi(x), where E[y | x] = weights . phi(x)."""
    return phi.T @ (phi @ weights)


def normal_equations(phi: Matrix, y: Vector) -> Vector:
    """Equation (4.13): solve (phi^T phi) weights = phi^T y."""
    return np.linalg.solve(phi.T @ phi, phi.T @ y)


def noise_variance(weights: Vector, phi: Matrix, y: Vector) -> float:
    """Equation (4.9): the likeliest sigma^2 is the mean squared residual."""
    residuals = y - phi @ weights
    return float(np.vdot(residuals, residuals) / residuals.size)


@dataclass(frozen=True)
class Fit:
    """A fitted Gaussian regression."""

    weights: Array
    """Shape (p,), or (p, K) for targets of shape (N, K)."""
    sigma: float | Vector
    """The root-mean-square residual; one for each column of two-dimensional targets."""
    standard_errors: Array
    """In the shape of `weights`. They come from (4.18), with `noise_sd` if given or
    else the unbiased noise variance. With a prior they are posterior deviations. They
    are infinite where the data cannot say: dependent columns, or no rows to spare."""
    _basis: tuple[Basis, ...] = field(repr=False)
    _coordinates: tuple[Array, ...] = field(repr=False)
    _columns: _tables.Columns = field(default=None, repr=False)

    def predict(self, phi: ArrayLike) -> Array:
        """The mean of y for each row of phi, shaped like the training targets."""
        pairs = zip(self._basis, self._coordinates, strict=True)
        means = np.hstack([b.activation(phi, self._columns, c) for b, c in pairs])
        return means.reshape(len(means), *self.weights.shape[1:])


def fit(
    phi: ArrayLike,
    y: ArrayLike,
    *,
    prior_sd: ArrayLike = np.inf,
    noise_sd: float | None = None,
) -> Fit:
    """Least squares (4.13), or ridge regression (4.21), by `normal_equations`.

    `y` may have several columns, and each is fitted by itself. `prior_sd` is the
    deviation of a zero-mean Gaussian prior on each weight, or one for each; infinity
    leaves a weight free. The prior adds (noise_sd / prior_sd)^2 weight^2 to the sum
    of squares. Without `noise_sd`, the noise and the weights are the highest mode of
    their joint posterior. With no rows to spare there may be none, and it warns.
    """
    phi, columns = _checks.training("phi", phi, y)
    y = _checks.targets(y, phi=phi)
    sd = _checks.prior_sd(prior_sd, phi.shape[1])
    noise_sd = None if noise_sd is None else _checks.positive("noise_sd", noise_sd)
    table = y.reshape(len(y), -1)
    if sd is None:
        parts = [_solve(phi, table)]
    elif noise_sd:
        parts = [_solve(phi, table, noise_sd / sd)]
    else:
        # Each column has its own noise, and so its own penalty.
        parts = [
            _solve(phi, column[:, None], _likeliest_noise(phi, column, sd) / sd)
            for column in table.T
        ]
    bases, coordinates, _ = zip(*parts, strict=True)
    bases[0].warn()
    found = []
    for basis, part, sigma in parts:
        # Without a prior, each weight uses up a row, which says nothing of the noise.
        spare = len(y) - len(part) * (sd is None)
        if noise_sd or basis.lost or not spare:
            noise = np.full_like(sigma, noise_sd or np.inf)
        else:
            noise = sigma * (len(y) / spare) ** 0.5
        errors = basis.spread(np.eye(len(part)))[:, None] * noise
        found.append((basis.weights(part), sigma, errors))
    each = zip(*found, strict=True)
    weights, sigma, errors = found[0] if len(found) == 1 else map(np.hstack, each)
    if y.ndim == 2:
        return Fit(weights, sigma, errors, bases, coordinates, columns)
    return Fit(weights[:, 0], sigma.item(), errors[:, 0], bases, coordinates, columns)


def _solve(
    phi: Matrix, y: Matrix, penalty: Vector | None = None
) -> tuple[Basis, Matrix, Vector]:
    """A basis, the best coordinates in it, and the root-mean-square residuals."""
    (basis, z, centred), rows = orthonormalise(phi, penalty), len(y)
    if len(z) > rows:
        y = np.vstack([y, np.zeros((len(z) - rows, y.shape[1]))])
    # If z^T z were exactly the identity, the data's statistics would be the answer.
    # Fitting what they leave wins back the digits that rounding has lost.
    coordinates = data_statistics(z, y)
    # The intercept can dwarf the other terms, so it comes off y first.
    others, anchor = basis.transform.dot(coordinates), basis.anchor
    left, others[anchor] = y - centred[:, anchor, None] * others[anchor], 0
    coordinates += normal_equations(z, left - centred.dot(others))
    pairs = zip(coordinates.T, y[:rows].T, strict=True)
    variances = [noise_variance(c, z[:rows], column) for c, column in pairs]
    return basis, coordinates, np.sqrt(variances)


def _likeliest_noise(phi: Matrix, y: Vector, sd: Vector) -> float:
    """The sigma of the highest mode of the joint posterior.

    There can be several: a steep line with little noise, say, and a flat one with
    much. The singular values give the posterior at every sigma's best weights at once.
    """
    free, size = np.isinf(sd), float(np.sqrt(np.mean(y**2))) or 1.0
    both = _checks.within_range(np.column_stack([phi[:, ~free] * sd[~free], y]) / size)
    if phi[:, free].any():
        z = orthonormalise(phi[:, free])[1]
        both -= z @ (z.T @ both)
    u, s, _ = np.linalg.svd(both[:, :-1], full_matrices=False)
    along = both[:, -1] @ u
    across = np.sum((both[:, -1] - u @ along) ** 2)
    sigmas = np.geomspace(_LEAST_NOISE, 2, 600)
    misfit = np.sum((along / np.hypot(sigmas[:, None], s)) ** 2, axis=1)
    cost = len(y) * np.log(sigmas) + (misfit + across / sigmas**2) / 2
    if len(y) <= phi.shape[1]:
        # A perfect fit then proves nothing, so pass over the slope that leads to it.
        if not (falls := np.diff(cost) < 0).any():
            _checks.warn(
                f"The {phi.shape[1]} columns can fit all {len(y)} rows exactly, so the "
                "noise level falls to zero and the prior no longer shrinks the "
                "weights; pass noise_sd.",
                ConvergenceWarning,
            )
            return 1e-4 * size
        cost[: falls.argmax()] = np.inf
    # At the mode, sigma is the root-mean-square residual of its own best weights.
    low, high = sigmas[cost.argmin()] * np.array([0.95, 1.05])
    for _ in range(50):
        sigma = (low + high) / 2
        left = across + np.sum((along * (sigma / np.hypot(sigma, s)) ** 2) ** 2)
        low, high = (sigma, high) if left > len(y) * sigma**2 else (low, sigma)
    return float(sigma * size)
