"""One unit and three rules that train it.

`phi` has shape (N, p), with the column of ones that `features.affine` adds. The short
functions check nothing, and write two classes as 0 and 1; the `fit` functions check
their input, and also take -1/+1. Each rule returns new weights after one step on the
mean over the rows that it is given, so one row, `phi[[i]]`, is online learning.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_code import ConvergenceWarning, _checks, _sgd, _tables, descent
from lecture_code._types import Array, Indices, Matrix, Schedule, Seed, Vector
from lecture_code.regression import binary, gaussian
from lecture_code.special import sigmoid, softplus


def hard_threshold(a: Array) -> Array:
    """Equation (7.2): 1 where a > 0, and 0 elsewhere."""
    return np.where(a > 0, 1.0, 0.0)


def soft_threshold(a: Array, temperature: float = 1) -> Array:
    """Equation (7.10): 1 / (1 + exp(-a / T)), which becomes a step as T falls to 0."""
    return sigmoid(a / temperature)


def soft_threshold_slope(a: Array, temperature: float = 1) -> Array:
    """Equation (7.11): the derivative, sigma_T (1 - sigma_T) / T."""
    y_hat = soft_threshold(a, temperature)
    return y_hat * (1 - y_hat) / temperature


def quadratic_error(weights: Vector, phi: Matrix, y: Vector) -> float:
    """The mean of (7.4): (y - w . phi)^2 / 2."""
    return float(np.mean((y - phi @ weights) ** 2) / 2)


def cross_entropy(weights: Vector, phi: Matrix, y: Vector) -> float:
    """The mean of (7.12): -y log y_hat - (1 - y) log(1 - y_hat), for a sigmoid."""
    a = phi @ weights
    return float(np.mean(y * softplus(-a) + (1 - y) * softplus(a)))


def perceptron_rule(weights: Vector, phi: Matrix, y: Vector, rate: float) -> Vector:
    """Equation (7.3): add eta (y - y_hat) phi, where y_hat is a hard threshold."""
    return weights + rate * (y - hard_threshold(phi @ weights)) @ phi / len(y)


def delta_rule(weights: Vector, phi: Matrix, y: Vector, rate: float) -> Vector:
    """Equation (7.5), with a linear output: a step down `quadratic_error`."""
    return weights + rate * (y - phi @ weights) @ phi / len(y)


def cross_entropy_rule(weights: Vector, phi: Matrix, y: Vector, rate: float) -> Vector:
    """The same with a sigmoid output: by (7.13), a step down `cross_entropy`."""
    return weights + rate * (y - soft_threshold(phi @ weights)) @ phi / len(y)


def mistake_bound(separator: Vector, phi: Matrix, y: Vector) -> float:
    """Equation (7.9): from zero, `fit` makes at most (R / margin)^2 mistakes.

    R is the length of the longest row. Weights that do not separate give infinity.
    """
    margin = np.min(np.where(y > 0, 1, -1) * (phi @ separator))
    radius = np.linalg.norm(phi, axis=1).max()
    return (radius * np.linalg.norm(separator) / margin) ** 2 if margin > 0 else np.inf


@dataclass(frozen=True)
class Fit:
    """A hard-threshold unit, trained by the perceptron rule."""

    weights: Vector
    """Shape (p,)."""
    converged: bool
    """Whether every training example is on its own side of the boundary."""
    rows: Indices
    """The example that caused each update, in order."""
    history: descent.History
    """The number of misclassified examples, and the weights, after each update. Like
    every `descent.History`, it is thinned after the first 200."""
    _coding: _checks.Coding = field(repr=False)
    diverged: bool = False
    """Whether the run blew up."""
    _columns: _tables.Columns = field(default=None, repr=False)

    @property
    def mistakes(self) -> int:
        """The number of updates."""
        return len(self.rows)

    def predict(self, phi: ArrayLike) -> NDArray[Any]:
        """A label for each row, written as the training labels were."""
        a = _checks.activation(phi, self._columns, self.weights)
        return self._coding.decode(a > 0)


@dataclass(frozen=True)
class GradedFit:
    """A linear or a sigmoid unit, trained by descent."""

    weights: Vector
    """Shape (p,). A sigmoid unit's are twice those of `regression.binary`."""
    output: str
    """Either "linear" or "sigmoid"."""
    history: descent.History
    """The mean error and the weights, epoch by epoch."""
    _is_column: bool = field(repr=False)
    converged: bool = False
    """Whether the error is all but the least that any weights can give."""
    diverged: bool = False
    """Whether the run blew up, or ended worse than it began."""
    _columns: _tables.Columns = field(default=None, repr=False)

    def predict(self, phi: ArrayLike) -> Array:
        """The unit's output, shaped like the training targets."""
        a = _checks.activation(phi, self._columns, self.weights)
        y_hat = a if self.output == "linear" else sigmoid(a)
        return y_hat[:, None] if self._is_column else y_hat


def fit(
    phi: ArrayLike,
    y: ArrayLike,
    *,
    updates: int = 1000,
    learning_rate: float = 1,
    start: ArrayLike | None = None,
) -> Fit:
    """Cycle through the rows in order, applying `perceptron_rule` at each mistake.

    The run ends when no example is misclassified, or after `updates` mistakes with a
    `ConvergenceWarning`. The weights start at zero, or at `start`.
    """
    phi, columns = _checks.training("phi", phi, y)
    signs, coding = _checks.labels(y, phi=phi)
    targets, start = (signs + 1) / 2, _checks.start(start, phi)
    rate = _checks.positive("learning_rate", learning_rate)
    updates = _checks.count("updates", updates, minimum=0)
    rows = [-1]

    def wrong(weights: Vector) -> Indices:
        return np.flatnonzero(hard_threshold(phi @ weights) != targets)

    def update(weights: Vector, _: int) -> Vector | None:
        if not len(missed := wrong(weights)):
            return None
        row = int(missed[np.searchsorted(missed, rows[-1], "right") % len(missed)])
        rows.append(row)
        return perceptron_rule(weights, phi[[row]], targets[[row]], rate)

    run = descent.iterate(
        update, lambda w: len(wrong(w)), start, steps=updates, measure="misclassified"
    )
    if left := int(run.history.objective[-1]):
        _checks.warn(
            f"After {updates} update(s), {left} example(s) are still misclassified. "
            "The classes may not be separable; if they are, allow more updates.",
            ConvergenceWarning,
        )
    causes, outcome = np.array(rows)[1:], (run.history, coding, run.diverged, columns)
    return Fit(run.parameters, not left, causes, *outcome)


def fit_delta(
    phi: ArrayLike,
    y: ArrayLike,
    *,
    epochs: int = 1000,
    batch_size: int | None = None,
    learning_rate: float | Schedule | None = None,
    start: ArrayLike | None = None,
    rng: Seed = 0,
) -> GradedFit:
    """Train a linear unit on real targets by `delta_rule`, from zero or from `start`.

    `batch_size` is None for batch learning and 1 for online learning. `learning_rate`
    is a number, or a function of the number of updates so far; the default is short
    enough never to diverge. If 1,000 `epochs` or more prove too few, it warns.
    """
    return _descend("linear", phi, y, epochs, batch_size, learning_rate, start, rng)


def fit_cross_entropy(
    phi: ArrayLike,
    y: ArrayLike,
    *,
    epochs: int = 1000,
    batch_size: int | None = None,
    learning_rate: float | Schedule | None = None,
    start: ArrayLike | None = None,
    rng: Seed = 0,
) -> GradedFit:
    """Train a sigmoid unit on two classes by `cross_entropy_rule`, like `fit_delta`."""
    return _descend("sigmoid", phi, y, epochs, batch_size, learning_rate, start, rng)


def _descend(
    output: str,
    features: ArrayLike,
    given: ArrayLike,
    epochs: int,
    batch_size: int | None,
    rate: float | Schedule | None,
    start: ArrayLike | None,
    rng: Seed,
) -> GradedFit:
    phi, columns = _checks.training("phi", features, given)
    if output == "linear":
        y = _checks.targets(_checks.column("y", given), phi=phi)
        rule, error = delta_rule, quadratic_error
    else:
        y = (_checks.labels(given, phi=phi)[0] + 1) / 2
        rule, error = cross_entropy_rule, cross_entropy
    start, rng = _checks.start(start, phi), _checks.generator(rng)
    size, _ = _sgd.batch_size(batch_size, len(y))
    if rate is None:
        # No batch's curvature exceeds the mean squared length of its rows.
        lengths = np.sum(phi**2, axis=1)
        rate = 1 / float((lengths.mean() if size >= len(y) else lengths.max()) or 1)
    rates = _sgd.rates(rate)

    def epoch(weights: Vector, _: int) -> Vector:
        for inputs, targets in _sgd.batches(phi, y[:, None], size=size, rng=rng):
            weights = rule(weights, inputs, targets[:, 0], next(rates))
        return weights

    count = _checks.count("epochs", epochs, minimum=0)
    objective, name = partial(error, phi=phi, y=y), error.__name__.replace("_", " ")
    run = descent.iterate(epoch, objective, start, steps=count, measure=f"mean {name}")
    if output == "linear":
        best, plain = gaussian._solve(phi, y[:, None])[2][0] ** 2, np.var(y - y[0])
        run = descent._judge_convex(run, 1000, best / 2, plain / 2, "gaussian.fit")
    else:
        run = binary._judge(run, 1000, phi, 2 * y - 1, per=len(y))
    verdict = run.converged, run.diverged, columns
    return GradedFit(run.parameters, output, run.history, np.ndim(given) == 2, *verdict)
