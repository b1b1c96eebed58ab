"""Feature maps phi(x). Each returns a matrix with one row for each example.

Features that are made from a pandas table are used like an array, and keep the table's
labels so that a fit can check them. The labels survive indexing, copying, arithmetic,
`np.hstack` and `np.column_stack`. As with the table, `np.asarray` gives a bare array.
"""

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import _checks, _tables
from lecture_code._types import Array, Matrix, Vector

_EPSILON = {"float16": 2.0**-10, "float32": 2.0**-23}


def affine(x: ArrayLike) -> Matrix:
    """Equation (6.6): rows (1, x_1, ..., x_d), for x of shape (N,) or (N, d)."""
    shape: tuple[int, ...] = getattr(x, "shape", ())
    columns = _tables.columns(x)
    if len(shape) == 2 and shape[0] > shape[1] == 0:
        phi = np.ones((shape[0], 1))
    else:
        matrix = _checks.inputs("x", x)
        phi = np.column_stack([np.ones(len(matrix)), matrix])
    columns = None if columns is None else ("intercept", *columns)
    return _tables.labelled(phi, _tables.index(x), columns)


def polynomial(x: ArrayLike, degree: int) -> Matrix:
    """Equation (6.11): rows (1, x, ..., x^degree), up to degree 100."""
    index, x = _tables.index(x), _checks.column("x", x)
    degree = _checks.count("degree", degree, minimum=0, maximum=_checks.MAX_DEGREE)
    with np.errstate(over="ignore"):
        powers = np.vander(x, degree + 1, increasing=True)
    if not np.isfinite(powers).all():
        raise ValueError(
            f"x reaches {np.abs(x).max():g}, whose power {degree} overflows; "
            "rescale x, or use regression.polynomial.fit."
        )
    return _tables.labelled(powers, index, None)


@_checks.may_overflow
def standardise(x: ArrayLike, *, like: ArrayLike | None = None) -> Array:
    """Shift and scale each column of x to mean 0 and standard deviation 1.

    With `like`, use the mean and deviation of those rows instead: held-out data must
    be treated like the training data, and labelled columns are put in its order. A
    column that is constant, or varies only by rounding, is shifted and not scaled.
    The result has the shape of x.
    """
    name, like = ("x", x) if like is None else ("like", like)
    x = _tables.arranged("x", x, _tables.columns(like))
    reference = _checks.inputs(name, like)
    matrix = _checks.inputs("x", x, reference.shape[1])
    rounding = _rounding(like, reference)
    varies = np.ptp(reference, axis=0) > rounding
    mean = np.where(varies, reference.mean(axis=0), reference[0])
    # hypot adds squares without overflow or underflow.
    deviation = np.hypot.reduce(reference - mean, axis=0) / np.sqrt(len(reference))
    scores = (matrix - mean) / np.where(varies, _checks.within_range(deviation), 1.0)
    scores[~varies & (np.abs(scores) <= rounding)] = 0
    scores = _checks.within_range(scores).reshape(np.shape(x))
    return _tables.labelled(scores, _tables.index(x), _tables.columns(x))


def _rounding(given: ArrayLike, matrix: Array) -> Vector:
    """How far apart rounding alone could put each column's values, in its own type."""
    types = np.asarray(getattr(given, "dtypes", np.asarray(given).dtype))
    epsilon = [_EPSILON.get(str(kind).lower(), 2.0**-52) for kind in types.flat]
    gap = np.array(epsilon) * np.abs(matrix).max(axis=0)
    # Whole numbers, such as dates, are exact while the type can tell them apart.
    exact = (matrix == np.rint(matrix)).all(axis=0) & (gap < 4)
    return np.where(exact, 0, 4 * gap)
