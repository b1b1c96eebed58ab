"""Support vector machines, and the networks that they are.

A kernel is a function of two matrices, of shapes (N, d) and (M, d), that returns the
(N, M) matrix of K(a_i, b_j). The short functions check nothing: `gram` is the kernel
matrix of the training inputs, and `y` holds -1 and +1.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_code import _checks, _tables, descent
from lecture_code._types import Array, Indices, Matrix, Vector
from lecture_code.networks import _dual

_MAX_ROWS = 10_000

_Kernel: TypeAlias = Callable[[Matrix, Matrix], Matrix]


def linear_kernel(a: Matrix, b: Matrix) -> Matrix:
    """The simplest kernel for (12.6): K(a, b) = a . b."""
    return a @ b.T


def polynomial_kernel(degree: int = 2) -> _Kernel:
    """The kernel K(a, b) = (1 + a . b)^degree, which (12.15) expands for degree 2."""
    return partial(_polynomial, degree=_checks.count("degree", degree))


def gaussian_kernel(gamma: float = 1) -> _Kernel:
    """Equation (12.5): K(a, b) = exp(-gamma |a - b|^2)."""
    return partial(_gaussian, gamma=_checks.positive("gamma", gamma))


def _polynomial(a: Matrix, b: Matrix, degree: int) -> Matrix:
    return (1 + a @ b.T) ** degree


def _gaussian(a: Matrix, b: Matrix, gamma: float) -> Matrix:
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    aa, bb = gamma * np.vecdot(a, a), gamma * np.vecdot(b, b)
    exponent = 2 * gamma * a @ b.T
    exponent -= aa[:, None]
    exponent -= bb
    # Expanding |a - b|^2 is quick, but loses its digits far from the origin.
    for far in np.flatnonzero(aa > 1e4):
        exponent[far] = -gamma * np.vecdot(b - a[far], b - a[far])
    return np.exp(np.minimum(exponent, 0, out=exponent), out=exponent)


def primal_objective(
    alpha: Vector, offset: float, gram: Matrix, y: Vector, c: float
) -> float:
    """Equation (12.2): |w|^2 / 2 + c sum(slack), where w = sum(alpha y phi(x))."""
    ya = y * (gram @ (alpha * y) + offset)
    slack = np.maximum(0, 1 - ya)
    return float((alpha * y) @ gram @ (alpha * y) / 2 + c * slack.sum())


def dual_objective(alpha: Vector, gram: Matrix, y: Vector) -> float:
    """Equation (12.10): sum(alpha) - |w|^2 / 2. At the optimum it meets the primal."""
    return float(alpha.sum() - (alpha * y) @ gram @ (alpha * y) / 2)


def kkt_violation(
    alpha: Vector, offset: float, gram: Matrix, y: Vector, c: float
) -> float:
    """The worst breach of (12.13): y a >= 1 if alpha < c, and y a <= 1 if alpha > 0."""
    ya = y * (gram @ (alpha * y) + offset)
    too_near = np.max(1 - ya[alpha < c], initial=0)
    too_far = np.max(ya[alpha > 0] - 1, initial=0)
    return float(max(too_near, too_far))


@dataclass(frozen=True)
class Network:
    """One hidden layer, with a unit for each support vector, and a linear output."""

    centres: Matrix
    """The hidden units' incoming weights: the support vectors, shape (H, d)."""
    weights: Vector
    """The output unit's weights, alpha y, shape (H,)."""
    offset: float
    """The output unit's bias."""
    kernel: _Kernel
    """How a hidden unit responds to its input."""

    def hidden(self, x: ArrayLike) -> Matrix:
        """The hidden activity z_mu = K(x, x_mu), shape (N, H)."""
        x = _checks.inputs("x", x, self.centres.shape[1])
        return _kernel_matrix(self.kernel, x, self.centres)

    def output(self, x: ArrayLike) -> Vector:
        """Equation (12.6): the sum of alpha y z, plus the offset, shape (N,)."""
        if self.kernel is not linear_kernel:
            return self.hidden(x) @ self.weights + self.offset
        # Far from the origin each z is huge, and their sum would lose its digits.
        x = _checks.inputs("x", x, self.centres.shape[1])
        w = _linear_weights(self.weights, self.centres)
        return _kernel_matrix(linear_kernel, x, w[None])[:, 0] + self.offset


@dataclass(frozen=True)
class Fit:
    """A trained support vector machine."""

    alpha: Vector
    """The dual variables, between 0 and c, shape (N,)."""
    support: Indices
    """The rows whose alpha is above zero."""
    offset: float
    """The b of the activation a(x) = sum(alpha y K(x_mu, x)) + b."""
    network: Network
    """The same machine, as a network with one hidden layer."""
    converged: bool
    """Whether the KKT conditions hold, to the tolerance."""
    history: descent.History
    """The dual objective and alpha, step by step."""
    _coding: _checks.Coding = field(repr=False)
    diverged: bool = False
    """Whether the run blew up."""
    _columns: _tables.Columns = field(default=None, repr=False)

    def decision(self, x: ArrayLike) -> Array:
        """The activation a(x) of each row, shaped like the training labels."""
        x = _checks.inputs("x", x, self.network.centres.shape[1], self._columns)
        # In blocks, so that a fine grid never needs one huge kernel matrix.
        blocks = np.split(x, range(2000, len(x), 2000))
        return self._coding.shaped(np.hstack([self.network.output(b) for b in blocks]))

    def predict(self, x: ArrayLike) -> NDArray[Any]:
        """A label for each row, written as the training labels were."""
        return self._coding.decode(self.decision(x) > 0)


def fit(
    x: ArrayLike,
    y: ArrayLike,
    *,
    c: float = 1,
    kernel: _Kernel = linear_kernel,
    tolerance: float = 1e-4,
    steps: int = 5000,
) -> Fit:
    """Maximise (12.10), in `_dual`, until `kkt_violation` is within `tolerance`.

    `c` is the price of each unit of slack. The solver is sequential minimal
    optimisation: one of its `steps` adjusts up to 50 pairs of alphas in turn, and then
    takes Newton steps in those that lie strictly between 0 and c. Where many alphas
    want to move, it first tries a Newton step in them all. It computes the rows of the
    kernel matrix as it needs them. That may be every row, so it refuses more than
    10,000, for which the matrix takes 800 MB.

    With the linear or the Gaussian kernel, shifting x only shifts the boundary. Units
    do matter: multiplying x by s is like multiplying c, or else gamma, by s^2.
    """
    x, columns = _checks.training("x", x, y)
    y, coding = _checks.labels(y, x=x)
    remedy = "fit a random subset, or use mlp.fit"
    _checks.at_most(_MAX_ROWS, len(x), "The number of rows for a kernel matrix", remedy)
    makers: tuple[object, ...] = (gaussian_kernel, polynomial_kernel)
    if not callable(kernel) or kernel in makers:
        raise ValueError(
            f"kernel is {kernel!r}; pass a function of two matrices, such as "
            "svm.linear_kernel or svm.gaussian_kernel(gamma=1)."
        )
    c, tolerance = _checks.positive("c", c), _checks.positive("tolerance", tolerance)
    if tolerance >= 1:
        raise ValueError(f"tolerance is {tolerance:g}; it must be below the margin, 1.")
    steps = _checks.count("steps", steps)
    # A linear machine's alphas do not depend on the origin, but their rounding does.
    origin = np.median(x, axis=0) if kernel is linear_kernel else np.zeros(x.shape[1])
    dual = _dual.Dual(partial(_kernel_matrix, kernel), x - origin, y, c)
    run, offset = dual.solve(tolerance, steps)
    alpha, history = run.parameters, run.history
    # Only the support vectors' columns of K count, and those have been computed.
    converged = kkt_violation(alpha, offset, dual.gram.T, y, c) <= tolerance
    if not converged:
        symptom = f"the KKT conditions do not hold after {history.steps[-1]} step(s)"
        remedy = "standardise the inputs, lower c, or allow more steps"
        descent._unconverged(symptom, remedy)
    support = np.flatnonzero(alpha)
    centres, weights = x[support], (alpha * y)[support]
    offset -= float(origin @ _linear_weights(weights, centres))
    network = Network(centres, weights, offset, kernel)
    kept = coding, run.diverged, columns
    return Fit(alpha, support, offset, network, converged, history, *kept)


def _linear_weights(weights: Vector, centres: Matrix) -> Vector:
    """The w of a linear machine, sum(alpha y x), with all of its digits."""
    # A trained machine's weights sum to zero, so any origin gives the same w.
    balanced = abs(np.sum(weights)) < 1e-12 * np.abs(weights).sum()
    return weights @ (centres - centres[0] if balanced else centres)


def _kernel_matrix(kernel: _Kernel, a: Matrix, b: Matrix) -> Matrix:
    with np.errstate(over="ignore", invalid="ignore"):
        matrix = np.asarray(kernel(a, b), dtype=np.float64)
    if matrix.shape != (len(a), len(b)):
        raise ValueError(
            f"kernel returned shape {matrix.shape}; it must compare every row of one "
            f"matrix with every row of the other, giving {(len(a), len(b))}."
        )
    if not np.isfinite(matrix).all():
        raise ValueError("kernel returned NaN or infinity; standardise the inputs.")
    return matrix
