"""Binary regression, the model of (2.7): p(y | x) = exp(y weights . phi(x)) / Z.

`phi` has shape (N, p), `weights` is the book's lambda, of shape (p,), and `y` holds
-1 and +1. The usual logistic regression has w = 2 lambda and E = F / N. The short
functions are the book's equations and check nothing; the three `fit` functions
check their input, and also take labels written 0/1 or False/True.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_code import ConvergenceWarning, _checks, _tables, _verdict, descent
from lecture_code._types import Array, Matrix, Vector
from lecture_code.regression import _separation
from lecture_code.regression._basis import Basis, orthonormalise
from lecture_code.special import sigmoid, softplus

_MEASURE = "negative log-likelihood"
# Newton's method stops once a step gains less than this share of F.
_SPENT = 1e-11
# A Hessian's eigenvalues and eigenvectors.
_Curvature = tuple[Vector, Matrix]


def probability(weights: Vector, phi: Matrix) -> Vector:
    """Equation (2.1), with w = 2 `weights`: p(y = +1 | x) for each row of phi."""
    return sigmoid(2 * (phi @ weights))


def loss(weights: Vector, phi: Matrix, y: Vector) -> float:
    """Equation (2.8): F, the negative log-likelihood, summed over the examples."""
    return float(softplus(-2 * y * (phi @ weights)).sum())


def data_statistics(phi: Matrix, y: Vector) -> Vector:
    """Sum over the examples of y phi(x)."""
    return phi.T @ y


def model_statistics(weights: Vector, phi: Matrix) -> Vector:
    """Sum over the inputs of E[y | x] phi(x), with E[y | x] = tanh(weights . phi)."""
    return phi.T @ (2 * probability(weights, phi) - 1)  # That tanh, found faster.


def gradient(weights: Vector, phi: Matrix, y: Vector) -> Vector:
    """Equation (2.10): the model's statistics minus the data's."""
    return model_statistics(weights, phi) - data_statistics(phi, y)


def hessian(weights: Vector, phi: Matrix) -> Matrix:
    """4N times (2.11): the sum over the inputs of Var[y | x] phi(x) phi(x)^T."""
    p = probability(weights, phi)
    spread = phi.T * np.sqrt(4 * p * (1 - p))
    return spread @ spread.T


def safe_learning_rate(phi: Matrix) -> float:
    """A quarter of 2 / L: by (2.13), no lower rate on lambda takes F / N uphill."""
    return float(2 * len(phi) / np.linalg.norm(phi, 2) ** 2)


def newton_step(
    weights: Vector,
    phi: Matrix,
    y: Vector,
    curvature: Matrix | None = None,
    pull: Vector | float = 0,
) -> Vector:
    """Equation (2.15), in lambda: the minimum of the quadratic that matches F here.

    `fit` passes in the `curvature`, which it needs again, and the `pull` of a prior.
    """
    curvature = hessian(weights, phi) if curvature is None else curvature
    return weights - np.linalg.solve(curvature, gradient(weights, phi, y) + pull)


def scaling_step(weights: Vector, phi: Matrix, y: Vector) -> Vector:
    """Equation (2.16), iterative scaling: F never rises, and there is no step size."""
    up, down = np.maximum(phi, 0), np.maximum(-phi, 0)

    def statistics(p: Vector) -> tuple[Vector, Vector]:
        """Sums of the positive and the negative part of y phi, given p(y = +1)."""
        # The small constant keeps a feature that is always zero from giving 0 / 0.
        return p @ up + (1 - p) @ down + 1e-12, p @ down + (1 - p) @ up + 1e-12

    data_plus, data_minus = statistics((y + 1) / 2)
    model_plus, model_minus = statistics(probability(weights, phi))
    c = np.abs(phi).sum(axis=1).max()
    ratio = (data_plus / model_plus) * (model_minus / data_minus)
    return weights + np.log(ratio) / (2 * c)


@dataclass(frozen=True)
class Fit:
    """A fitted binary regression."""

    weights: Vector
    """The book's lambda, shape (p,)."""
    standard_errors: Vector
    """From the inverse Hessian, the prior's included; infinite if the fit has not
    converged or the columns are dependent."""
    converged: bool
    """Whether the weights are at the optimum. On separable data there is none."""
    history: descent.History
    """F, plus the prior's penalty if there is one, and the weights, step by step."""
    _coding: _checks.Coding = field(repr=False)
    _basis: Basis = field(repr=False)
    _coordinates: Vector = field(repr=False)
    diverged: bool = False
    """Whether the run blew up, was still bouncing at the end, or ended uphill."""
    _columns: _tables.Columns = field(default=None, repr=False)

    def probability(self, phi: ArrayLike) -> Array:
        """p(y = +1 | x) for each row of phi, shaped like the training labels."""
        return self._coding.shaped(sigmoid(2 * self._activation(phi)))

    def predict(self, phi: ArrayLike) -> NDArray[Any]:
        """The likelier label for each row, written as the training labels were."""
        return self._coding.decode(self._activation(phi) > 0)

    def _activation(self, phi: ArrayLike) -> Vector:
        return self._basis.activation(phi, self._columns, self._coordinates)


def fit(phi: ArrayLike, y: ArrayLike, *, prior_sd: ArrayLike = np.inf) -> Fit:
    """Minimise (2.8), or (2.17) with a prior, by repeating `newton_step`.

    `prior_sd` is the deviation of a zero-mean Gaussian prior on each weight, or one
    for each: half the s of (2.17). Infinity leaves a weight free. Separable data with
    no prior get a `SeparationWarning`, and weights that are large and finite. A far
    outlier on its own side adds nothing to F, and may be left out of the history.
    """
    phi, columns = _checks.training("phi", phi, y)
    y, coding = _checks.labels(y, phi=phi)
    sd = _checks.prior_sd(prior_sd, phi.shape[1])
    basis, run, curvature, separated = _optimum(phi, y, None if sd is None else 1 / sd)
    basis.warn()
    if not (run.converged or separated):
        _checks.warn(
            "Newton's method has not converged; look for extreme values in phi, or "
            "pass a smaller prior_sd.",
            ConvergenceWarning,
        )
    path = basis.weights(run.history.parameters.T).T
    history = replace(run.history, parameters=path)
    errors = _errors(basis, curvature, run.converged)
    kept = coding, basis, run.parameters, run.diverged, columns
    return Fit(path[-1], errors, run.converged, history, *kept)


def _newton(
    phi: Matrix, y: Vector, penalty: Vector | None
) -> tuple[Basis, descent.Run, _Curvature]:
    """A basis, Newton's run in it, and the curvature where that ends."""
    basis, both = orthonormalise(phi, penalty)[:2]
    z, prior = both[: len(y)], both[len(y) :]
    precision, value, gain = prior.T @ prior, len(y) * np.log(2), np.inf
    # The columns are orthonormal, so the Hessian starts as the identity. It can fall
    # to zero, and a trace of the identity then keeps the step finite.
    curvature: Matrix = np.eye(len(precision))
    least = precision + 1e-14 * curvature
    # The Hessian is a sum, and a few thousand rows at a time fit the processor's cache.
    blocks = [z[i : i + 4000] for i in range(0, len(z), 4000)]

    def update(weights: Vector, _: int) -> Vector | None:
        nonlocal value, gain, curvature
        if gain <= _SPENT * (1 + value):
            return None
        trial = newton_step(weights, z, y, curvature, pull=precision.dot(weights))
        # Convergence is quadratic, so a step this short is the last that matters.
        # It is under a thousandth of a standard error, and far less with few rows.
        if np.hypot.reduce(trial - weights) < min(1e-3, 2e-8 * len(y)):
            gain = 0
            return trial
        # Far from the minimum a step can overshoot, so halve it until it does not.
        for _halving in range(60):
            new = loss(trial, z, y) + float(trial.dot(precision).dot(trial)) / 2
            if new <= value + 1e-13 * (1 + value):
                break
            trial = (trial + weights) / 2
        value, gain = new, value - new
        curvature = sum((hessian(trial, block) for block in blocks), least)
        return trial

    measure = _MEASURE if penalty is None else "negative log-posterior"
    start = np.zeros(len(precision))
    run = descent.iterate(update, lambda _: value, start, steps=200, measure=measure)
    return basis, run, np.linalg.eigh(curvature)


def _optimum(
    phi: Matrix, y: Vector, penalty: Vector | None = None
) -> tuple[Basis, descent.Run, _Curvature, bool]:
    """What `_newton` gives, once it can be trusted, and whether the data separate."""
    basis, run, curvature = first = _newton(phi, y, penalty)
    if curvature[0].min() > 1e3 * _SPENT * (1 + run.history.objective[-1]):
        return *first, False
    # F is flat in some direction: either it falls for ever, or a far row set the scale.
    free = slice(None) if penalty is None else penalty == 0
    ends = basis.weights(run.history.parameters[-2:].T).T[:, free]
    if _separation.exists(phi[:, free], y, guesses=[ends[1], ends[1] - ends[0]]):
        _separation.warn()
        return basis, replace(run, converged=False), curvature, True
    # A far row has no say once it is on its own side, and the others decide the fit.
    reach = _separation.reach(phi)
    aside = reach > 1e3
    while aside.any():
        basis, run, curvature = _newton(phi[~aside], y[~aside], penalty)
        sure = y * basis.activation(phi, None, run.parameters) > 20
        if sure[aside].all():
            break
        aside &= sure
    else:
        basis, run, curvature = first
    # Of several very far rows that are left, rounding hides which hold the fit back.
    trusted = run.converged and np.count_nonzero(reach[~aside] > 1e10) < 2
    return basis, replace(run, converged=bool(trusted)), curvature, False


def fit_descent(
    phi: ArrayLike,
    y: ArrayLike,
    *,
    learning_rate: float | None = None,
    steps: int = 10_000,
    tolerance: float = 1e-8,
    start: ArrayLike | None = None,
) -> Fit:
    """Equation (2.5) on the columns as they stand, from zero or from `start`.

    `learning_rate` multiplies the gradient of F / N in lambda, so it is eta / 4. It
    defaults to half of `safe_learning_rate`. The run ends after `steps`, or when no
    component of that gradient exceeds `tolerance`. If that leaves F well above its
    least value, it has not converged, and warns unless you allowed under 10,000 steps.
    """
    phi, columns = _checks.training("phi", phi, y)
    (y, coding), start = _checks.labels(y, phi=phi), _checks.start(start, phi)
    rate = safe_learning_rate(phi) / 2 if learning_rate is None else learning_rate
    run = descent._descend(
        lambda weights: gradient(weights, phi, y) / len(y),
        lambda weights: loss(weights, phi, y),
        *(start, rate, steps, tolerance, _MEASURE),
    )
    return _result(run, tolerance, phi, y, coding, columns)


def fit_scaling(
    phi: ArrayLike,
    y: ArrayLike,
    *,
    steps: int = 10_000,
    tolerance: float = 1e-8,
    start: ArrayLike | None = None,
) -> Fit:
    """Equation (2.16) on the columns as they stand; it stops like `fit_descent`."""
    phi, columns = _checks.training("phi", phi, y)
    (y, coding), start = _checks.labels(y, phi=phi), _checks.start(start, phi)
    limit = len(y) * _checks.positive("tolerance", tolerance, or_zero=True)

    def update(weights: Vector, _: int) -> Vector | None:
        settled = np.abs(gradient(weights, phi, y)).max() <= limit
        return None if settled else scaling_step(weights, phi, y)

    run = descent.iterate(
        update, lambda w: loss(w, phi, y), start, steps=steps, measure=_MEASURE
    )
    return _result(run, tolerance, phi, y, coding, columns)


def _result(
    run: descent.Run,
    tolerance: float,
    phi: Matrix,
    y: Vector,
    coding: _checks.Coding,
    columns: _tables.Columns,
) -> Fit:
    """The fit that a run on the raw columns amounts to."""
    basis, z, _ = orthonormalise(phi)
    basis.warn()
    # If tiny units met a strict tolerance, that was no early stop that anyone meant.
    judged = _judge(run, 0 if run.converged and tolerance <= 1e-8 else 10_000, phi, y)
    weights, converged = run.parameters, run.converged and judged.converged
    curvature = np.linalg.eigh(hessian(z.T @ (phi @ weights), z))
    errors = _errors(basis, curvature, converged)
    # Predictions need one feature only, phi @ weights, whose coordinate is 1.
    raw = Basis(0, np.zeros(len(weights)), weights[:, None], basis.condition)
    kept = coding, raw, np.ones(1), judged.diverged, columns
    return Fit(weights, errors, converged, run.history, *kept)


def _judge(
    run: descent.Run, default: int, phi: Matrix, y: Vector, per: int = 1
) -> descent.Run:
    """The verdict on another method's run down F / `per`, from the exact answer."""
    _, exact, _, separated = _optimum(phi, y)
    if separated:
        return descent._judge(run, _verdict.ended_worse(run.history.objective), False)
    counts = np.array([np.sum(y > 0), np.sum(y < 0)])
    best, plain = exact.history.objective[-1], counts @ np.log(len(y) / counts)
    return descent._judge_convex(run, default, best / per, plain / per, "binary.fit")


def _errors(basis: Basis, curvature: _Curvature, converged: bool) -> Vector:
    """Standard errors, from the Hessian in the coordinates of the basis."""
    values, vectors = curvature
    if not converged or values[0] <= 0:
        return np.full(basis.columns, np.inf)
    return basis.spread(vectors / np.sqrt(values))
