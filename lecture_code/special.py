"""Exponentials and logarithms, rearranged so that they never overflow."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_code._types import Array


def sigmoid(a: ArrayLike) -> Array:
    """The sigma of (2.1): 1 / (1 + exp(-a)), for each element."""
    # exp(700) is close to the largest float, and the sigmoid there is already 1e-304.
    return 1.0 / (1.0 + np.exp(-np.maximum(a, -700.0, dtype=float)))


def softplus(a: ArrayLike) -> Array:
    """log(1 + exp(a)), for each element."""
    a = np.asarray(a, dtype=float)
    return np.maximum(a, 0.0) + np.log1p(np.exp(-np.abs(a)))


def log_sum_exp(a: Array, axis: int = -1) -> Array:
    """log(sum(exp(a))) along an axis, with the largest term taken out first."""
    top = np.maximum.reduce(a, axis, keepdims=True)
    return top.squeeze(axis) + np.log(np.exp(a - top).sum(axis=axis))


def softmax(a: Array, axis: int = -1) -> Array:
    """Equation (8.4): exp(a) / Z, where Z makes the result sum to one along an axis."""
    weights = np.exp(a - np.maximum.reduce(a, axis, keepdims=True))
    return weights / weights.sum(axis=axis, keepdims=True)
