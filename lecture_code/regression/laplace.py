"""Linear regression with Laplace noise: the L1 fit, from the model (5.2).

`phi` has shape (N, p), `weights` is the vector w, of shape (p,), and `y` has
shape (N,). The short functions are the book's equations and check nothing; `fit`
and `fit_subgradient` check their input.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import _checks, _sgd, _tables, descent
from lecture_code._types import Array, Indices, Matrix, Vector
from lecture_code.regression import _simplex
from lecture_code.regression._basis import Basis, orthonormalise


def absolute_error(weights: Vector, phi: Matrix, y: Vector) -> float:
    """Equation (5.4): the sum of absolute residuals, which the best w minimises."""
    return float(np.abs(y - phi @ weights).sum())


def loss(weights: Vector, sigma: float, phi: Matrix, y: Vector) -> float:
    """Equation (5.3): the negative log-likelihood F(w, beta), with beta = `sigma`."""
    return absolute_error(weights, phi, y) / sigma + len(y) * np.log(2 * sigma)


def noise_scale(weights: Vector, phi: Matrix, y: Vector) -> float:
    """Equation (5.5): the likeliest scale, beta, is the mean absolute residual."""
    return absolute_error(weights, phi, y) / len(y)


def subgradient(weights: Vector, phi: Matrix, y: Vector) -> Vector:
    """Equation (5.6): minus the sum of sign(residual) phi(x)."""
    return -phi.T @ np.sign(y - phi @ weights)


def balancing_signs(phi: Matrix, y: Vector, through: Indices) -> Vector:
    """Equation (5.12): the residual signs s of a fit through p rows, with phi^T s = 0.

    Those p rows have no residual, and take whatever values strike the balance. If
    all of them lie in [-1, 1] the fit is optimal. The converse holds unless further
    points lie on the fit; `Fit.signs` covers that case too.
    """
    weights = np.linalg.solve(phi[through], y[through])
    signs = np.sign(y - phi @ weights)
    signs[through] = 0
    signs[through] = np.linalg.solve(phi[through].T, -phi.T @ signs)
    return signs


@dataclass(frozen=True)
class Fit:
    """An L1 regression at its exact optimum."""

    weights: Array
    """Shape (p,), or (p, K) for targets of shape (N, K)."""
    sigma: float | Vector
    """The mean absolute residual; one for each column of two-dimensional targets."""
    through: Indices
    """Rows that the fit passes through, in rising order, one for each independent
    column of phi: shape (p,), or (p, K)."""
    signs: Array
    """The sign of each residual, shaped like the targets. A zero residual has a value
    in [-1, 1], such that phi^T signs = 0: the solution of the dual problem."""
    _basis: Basis = field(repr=False)
    _coordinates: Array = field(repr=False)
    _columns: _tables.Columns = field(default=None, repr=False)

    def predict(self, phi: ArrayLike) -> Array:
        """The median of y for each row of phi, shaped like the training targets."""
        return self._basis.activation(phi, self._columns, self._coordinates)


def fit(phi: ArrayLike, y: ArrayLike) -> Fit:
    """Least absolute deviations (5.4), by the simplex method: see `_simplex`.

    The result passes through p of the points. Where many weights are equally good,
    as for the median of an even number of values, it is a corner of that set. `y`
    may have several columns, and each is fitted by itself.
    """
    phi, columns = _checks.training("phi", phi, y)
    y = _checks.targets(y, phi=phi)
    basis, z, _ = orthonormalise(phi)
    basis.warn()
    parts = []
    for column in y.reshape(len(y), -1).T:
        rows, signs = _simplex.solve(z, column)
        best = np.linalg.solve(z[rows], column[rows])
        parts.append((best, noise_scale(best, z, column), np.sort(rows), signs))
    coordinates, sigma, through, signs = (
        np.stack(part, axis=-1) if y.ndim == 2 else part[0]
        for part in zip(*parts, strict=True)
    )
    weights = basis.weights(coordinates)
    return Fit(weights, sigma, through, signs, basis, coordinates, columns)


@dataclass(frozen=True)
class SubgradientFit:
    """Subgradient descent after its last step, which may not be its best."""

    weights: Array
    """Shape (p,), or (p, 1) for targets of shape (N, 1)."""
    sigma: float | Vector
    """The mean absolute residual; of shape (1,) for targets of shape (N, 1)."""
    history: descent.History
    """The sum of the absolute residuals, and the weights, step by step."""
    converged: bool = False
    """Whether the objective is all but the least that any weights can give."""
    diverged: bool = False
    """Whether the run blew up, or ended worse than it began."""
    _columns: _tables.Columns = field(default=None, repr=False)

    def predict(self, phi: ArrayLike) -> Array:
        """weights . phi(x) for each row of phi, shaped like the training targets."""
        return _checks.activation(phi, self._columns, self.weights)


def fit_subgradient(
    phi: ArrayLike,
    y: ArrayLike,
    *,
    learning_rate: float | None = None,
    exponent: float = 0.5,
    steps: int = 10_000,
    start: ArrayLike | None = None,
) -> SubgradientFit:
    """Equation (5.7) on the columns as they stand, from zero or from `start`.

    Step t = 0, 1, ... multiplies the subgradient of the mean absolute residual by
    learning_rate / (1 + t)^exponent. At 0 the step is fixed, and the run
    circles the minimum; with an exponent up to 1 it closes in. The default rate lets
    the first step move the fit by no more than its mean absolute residual. If
    10,000 `steps` or more prove too few, it warns.
    """
    phi, columns = _checks.training("phi", phi, y)
    target = _checks.targets(_checks.column("y", y), phi=phi)
    start = _checks.start(start, phi)
    falling = _sgd.power_schedule(1, exponent)
    if learning_rate is None:
        steepest = np.linalg.norm(phi, 2) ** 2 / len(phi)
        rate = float(noise_scale(start, phi, target) / steepest)
    else:
        rate = _checks.positive("learning_rate", learning_rate)
    best = len(phi) * float(fit(phi, target).sigma)

    def update(weights: Vector, t: int) -> Vector:
        slope = subgradient(weights, phi, target)
        return weights - rate * falling(t) * slope / len(phi)

    run = descent.iterate(
        update,
        lambda weights: absolute_error(weights, phi, target),
        start,
        steps=steps,
        measure="sum of absolute residuals",
    )
    weights, sigma = run.parameters, noise_scale(run.parameters, phi, target)
    plain = np.abs(target - np.median(target)).sum()
    # The run circles a corner, so it comes less close than descent on a smooth loss.
    run = descent._judge_convex(run, 10_000, best, plain, "laplace.fit", share=0.01)
    outcome = run.history, run.converged, run.diverged, columns
    if np.ndim(y) == 2:
        return SubgradientFit(weights[:, None], np.array([sigma]), *outcome)
    return SubgradientFit(weights, sigma, *outcome)
