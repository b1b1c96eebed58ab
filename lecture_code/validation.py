"""How far to trust a fit: rows to hold out, and error bars that assume little."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import _checks, _tables
from lecture_code._types import Indices, Seed, Vector


def split(
    rows: int, *, held_out: float = 0.25, rng: Seed = 0
) -> tuple[Indices, Indices]:
    """Row numbers (training, held out), with that share of the rows held out."""
    rows = _checks.count("rows", rows, minimum=2)
    size = round(rows * _checks.positive("held_out", held_out))
    if not 0 < size < rows:
        raise ValueError(
            f"held_out is {held_out!r}, which holds out {size} of {rows} rows; "
            "choose a share that leaves rows on both sides."
        )
    order = _checks.generator(rng).permutation(rows)
    return order[size:], order[:size]


def folds(rows: int, *, count: int = 5, rng: Seed = 0) -> list[tuple[Indices, Indices]]:
    """`count` pairs (training, held out) in which each row is held out once."""
    rows = _checks.count("rows", rows, minimum=2)
    count = _checks.count("count", count, minimum=2, maximum=rows)
    parts = np.array_split(_checks.generator(rng).permutation(rows), count)
    return [(np.delete(np.arange(rows), part), part) for part in parts]


def sandwich_errors(
    phi: ArrayLike,
    y: ArrayLike,
    predicted: ArrayLike,
    *,
    subjects: ArrayLike | None = None,
    logistic: bool = False,
) -> Vector:
    """Standard errors of a regression that let the noise vary from row to row.

    `predicted` comes from least squares on `phi`. With `logistic`, it holds the
    probabilities of a binary regression, `y` is 0 or 1, and the errors are those of
    the log odds. Rows with the same number in `subjects` may share their noise.

    For G subjects, N rows and p columns the variances are multiplied by
    G (N - 1) / ((G - 1)(N - p)), as is usual. With under about 30 subjects they are
    still too small.

    They are infinite where the data cannot say. That includes a weight that rests on
    one subject or row, such as that of a category with a single member: the fit passes
    through that member, whose residual then hides its noise.
    """
    _tables.aligned(phi=phi, y=y, predicted=predicted, subjects=subjects)
    phi, y = _checks.training("phi", phi, y)[0], _checks.column("y", y)
    predicted, (rows, columns) = _checks.column("predicted", predicted), phi.shape
    who = np.arange(rows) if subjects is None else _checks.column("subjects", subjects)
    _checks.same_rows(phi=phi, y=y, predicted=predicted, subjects=who)
    slopes = np.ones(rows)
    if logistic:
        _checks.units("y", y, rows)
        _checks.units("predicted", predicted, rows, soft=True)
        slopes = predicted * (1 - predicted)
    found, who = np.unique(who, return_inverse=True)
    units = np.linalg.norm(phi, axis=0) + np.finfo(np.float64).tiny
    z, root = np.linalg.qr(phi / units * np.sqrt(slopes)[:, None])
    if len(found) < 2 or rows <= columns or np.linalg.cond(root) > 1e13:
        return np.full(columns, np.inf)
    factor = len(found) * (rows - 1) / ((len(found) - 1) * (rows - columns))
    errors = np.empty(columns)
    for j, axis in enumerate(inverse := np.linalg.inv(root)):
        # Each subject's pull on the weight is the inverse Hessian times its gradient.
        pulls = np.bincount(who, phi @ (inverse @ axis / units) * (y - predicted))
        # With even noise, the fit would hide this share of the weight's variance.
        leverage = z.T * (z @ axis) / np.linalg.norm(axis)
        hidden = sum(np.sum(np.bincount(who, part) ** 2) for part in leverage)
        seen = factor * (1 - hidden) > 1 / 3
        errors[j] = np.sqrt(factor) * np.hypot.reduce(pulls) if seen else np.inf
    return errors / units
