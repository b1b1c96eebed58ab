"""Lines and polynomials in one variable, fitted by least squares."""

from dataclasses import dataclass, field

import numpy as np
from numpy.polynomial.chebyshev import chebder, chebval, chebvander
from numpy.typing import ArrayLike

from lecture_code import ConditioningWarning, _checks, _tables, features, validation
from lecture_code._types import Array, Seed, Vector
from lecture_code.regression._basis import ILL_CONDITIONED
from lecture_code.regression.gaussian import _solve


def line(x: Vector, y: Vector) -> Vector:
    """Equation (6.9): the best line's intercept and slope, (w_0, w_1)."""
    n, x_bar, y_bar = len(x), x.mean(), y.mean()
    slope = (x @ y - n * x_bar * y_bar) / (x @ x - n * x_bar**2)
    return np.array([y_bar - slope * x_bar, slope])


@dataclass(frozen=True)
class Fit:
    """A fitted polynomial."""

    coefficients: Array
    """Of ascending powers of the caller's own x: shape (degree + 1,), or
    (degree + 1, K) for targets of shape (N, K)."""
    sigma: float | Vector
    """The root-mean-square residual; one for each column of two-dimensional targets."""
    _middle: float = field(repr=False)
    _radius: float = field(repr=False)
    _chebyshev: Array = field(repr=False)

    def predict(self, x: ArrayLike) -> Array:
        """The polynomial at each x, shaped like the training targets.

        It is evaluated in the scaled basis of the fit, which keeps digits that a sum
        of `coefficients` times powers would lose. One number x gives one prediction.
        """
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = (_checks.column("x", x) - self._middle) / self._radius
            values = chebval(scaled, self._chebyshev).T
        if not np.isfinite(values).all():
            raise ValueError(
                "x is so far from the data that the polynomial overflows; predict "
                "closer to the data, or lower the degree."
            )
        return values[0] if np.ndim(x) == 0 else values


def fit(x: ArrayLike, y: ArrayLike, degree: int) -> Fit:
    """Solve (6.3), for the least-squares polynomial of a degree up to 100.

    x is mapped onto [-1, 1] and the fit is made in Chebyshev polynomials, which span
    the same curves as the powers of x and are far from dependent, unless the values of
    x are very unevenly spread: then it warns.
    """
    _tables.aligned(x=x, y=y)
    given, x = x, _checks.scaled("x", _checks.column("x", x))
    y = _checks.targets(y, x=x)
    degree = _checks.count("degree", degree, minimum=0, maximum=_checks.MAX_DEGREE)
    low, high = float(x.min()), float(x.max())
    if high - low <= features._rounding(given, x[:, None])[0]:
        x, high = np.full_like(x, low), low
    middle, radius = high / 2 + low / 2, high / 2 - low / 2 or 1.0
    phi = chebvander((x - middle) / radius, degree)
    basis, coordinates, sigma = _solve(phi, y.reshape(len(y), -1))
    if basis.lost:
        _checks.warn(
            f"Too few points for degree {degree}: it needs {degree + 1} distinct, "
            f"well-spread values of x, and these fix only {len(coordinates)} weights. "
            "The columns are dependent, and this is one of many optimal polynomials.",
            ConditioningWarning,
        )
    elif basis.condition > ILL_CONDITIONED:
        _checks.warn(
            f"These values of x are too unevenly spread for degree {degree}: the fit "
            f"is ill-conditioned, and may have lost {np.log10(basis.condition):.0f} of "
            "its 16 digits. Lower the degree, or look for a stray value of x.",
            ConditioningWarning,
        )
    series, shape = basis.weights(coordinates), (degree + 1, *y.shape[1:])
    powers = _powers(series, middle, radius).reshape(shape)
    noise = float(sigma[0]) if y.ndim == 1 else sigma
    return Fit(powers, noise, middle, radius, series.reshape(shape))


def _powers(series: Array, middle: float, radius: float) -> Array:
    """Weights of x^k, from Chebyshev series (columns) in (x - middle) / radius."""
    # Taylor's series about x = 0. Unlike Chebyshev.convert, it takes many columns.
    in_x = np.empty_like(series)
    with np.errstate(over="ignore", invalid="ignore"):
        for k in range(len(in_x)):
            in_x[k] = chebval(-middle / radius, series)
            series = chebder(series) / radius / (k + 1)
    if not np.isfinite(in_x).all():
        _checks.warn(
            "Some coefficients are too large for floating point in these units of x; "
            "rescale x to read them. The predictions are not affected.",
            ConditioningWarning,
        )
    return np.where(np.isnan(in_x), np.inf, in_x)


def cross_validate(
    x: ArrayLike, y: ArrayLike, degree: int, *, folds: int = 5, rng: Seed = 0
) -> float:
    """The mean squared error on each point, from a fit that did not see it."""
    _tables.aligned(x=x, y=y)
    x = _checks.column("x", x)
    y = _checks.targets(y, x=x)
    folds = _checks.count("folds", folds, minimum=2, maximum=len(x))
    errors = np.empty_like(y)
    for train, held_out in validation.folds(len(x), count=folds, rng=rng):
        model = fit(x[train], y[train], degree)
        errors[held_out] = y[held_out] - model.predict(x[held_out])
    return float(np.mean(errors**2))
