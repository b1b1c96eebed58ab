"""Whether a network has failed to learn for a reason that the caller can remove.

Its best loss is unknown. But it can always match the best constant, and descent is
known to crawl on columns that are large, small or far from zero.
"""

import numpy as np

from lecture_code import ConditioningWarning, ConvergenceWarning, _checks
from lecture_code._types import Array, Matrix

_NO_BETTER = (
    "The run has not converged: the network does worse than a constant would; "
    "standardise the data, change learning_rate, or allow more epochs."
)


def constant_loss(y: Array, output: str, loss: str) -> Array:
    """The loss of always predicting the mean of y, for each run of a stack."""
    if loss == "quadratic":
        with np.errstate(over="ignore"):
            return np.var(y - y[..., :1, :], axis=-2).sum(axis=-1) / 2
    p = y.mean(axis=-2)
    p = np.concatenate([p, 1 - p], axis=-1) if output == "sigmoid" else p
    return -np.sum(p * np.log(np.where(p > 0, p, 1)), axis=-1)


def too_large(**arrays: Array) -> str | None:
    """Words for a column that the default learning rate cannot cope with."""
    for name, array in arrays.items():
        if (size := np.abs(array).mean(axis=-2).max()) > 10:
            return _advice(name, f"of typical size {size:.3g}")
    return None


def stalled(x: Matrix, y: Matrix, output: str, left: float) -> str | None:
    """Why a run has `left` this share of the constant's loss, if it should not have."""
    if left < 0.01:
        return None
    arrays = {"x": x, "y": y} if output == "linear" else {"x": x}
    if cause := too_large(**arrays):
        return cause
    for name, array in arrays.items():
        sample = array[:: 1 + len(array) // 500]
        mean, spread = sample.mean(axis=0), sample.std(axis=0)
        # The output's bias takes up a shift of y, and its weights can be small.
        width = spread / np.maximum(1, np.abs(mean)) if name == "x" else 4 * spread
        # A pixel at the edge of an image, or a rare category, seldom varies. It is
        # small without being in the wrong units, unless every column is small.
        busy = np.ptp(np.percentile(sample, [25, 75], axis=0), axis=0) > 0
        narrow = (busy & (width < 0.05)) | (width.max() < 0.2)
        if (narrow := narrow & (np.ptp(sample, axis=0) > 0)).any():
            j = narrow.argmax()
            low, high = array[:, j].min(), array[:, j].max()
            return _advice(name, f"that runs only from {low:.6g} to {high:.6g}")
    return _NO_BETTER if left > 1.1 else None


def warn(*causes: str | None) -> None:
    """Give one warning, of the right kind, for the runs that had these causes."""
    if scales := [cause for cause in causes if cause not in (None, _NO_BETTER)]:
        _checks.warn(str(scales[0]), ConditioningWarning)
    # Among several starts, some are expected to get stuck.
    elif all(causes):
        _checks.warn(_NO_BETTER, ConvergenceWarning)


def _advice(name: str, found: str) -> str:
    return (
        f"{name} has a column {found}, but a network learns well only from values "
        f"that vary by about 1 around 0; pass features.standardise({name})."
    )
