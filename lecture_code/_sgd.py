"""What the stochastic fits share: how to cut batches, and how long a step to take."""

from collections.abc import Iterator
from itertools import count, pairwise

import numpy as np

from lecture_code import _checks
from lecture_code._types import Array, Schedule


def batch_size(size: int | None, rows: int) -> tuple[int, int]:
    """The size of a batch, where None means all rows, and how many make an epoch."""
    size = rows if size is None else _checks.count("batch_size", size)
    return size, -(-rows // size)


def batches(
    *data: Array,
    size: int,
    rng: np.random.Generator,
    replace: bool = False,
    even: bool = False,
) -> Iterator[list[Array]]:
    """One epoch: the rows are shuffled or, with `replace`, drawn independently.

    The last batch takes what is left, unless they are to be of `even` size. Arrays
    with a first axis for a stack of runs get an order for each run.
    """
    n = data[0].shape[-2]
    if size >= n and not (replace or even):
        yield list(data)
        return
    cuts = [*range(0, n, size), n]
    if even:
        cuts = [k * n // (len(cuts) - 1) for k in range(len(cuts))]
    rows = np.broadcast_to(np.arange(n), data[0].shape[:-1])
    rows = rng.choice(n, rows.shape) if replace else rng.permuted(rows, axis=-1)
    if rows.ndim == 2:
        rows = rows + n * np.arange(len(rows))[:, None]
    # take is quick only if each row is in one piece.
    tables = [np.ascontiguousarray(a).reshape(-1, a.shape[-1]) for a in data]
    for first, last in pairwise(cuts):
        yield [table.take(rows[..., first:last], axis=0) for table in tables]


def power_schedule(rate: float, exponent: float = 1, *, delay: float = 1) -> Schedule:
    """Equation (10.11), as a learning rate: t -> rate / (1 + t / delay)^exponent.

    It meets the conditions of Robbins and Monro, (10.13), when 1/2 < exponent <= 1.
    """
    rate, delay = _checks.positive("rate", rate), _checks.positive("delay", delay)
    exponent = _checks.positive("exponent", exponent, or_zero=True)
    return lambda t: rate / (1 + t / delay) ** exponent


def rates(rate: float | Schedule, decay_over: float | None = None) -> Iterator[float]:
    """Each update's rate in turn, from a schedule or from a number.

    A number stays fixed, or falls in a straight line to zero in `decay_over` updates.
    """
    if callable(rate):
        name = "learning_rate(t)"
        return (_checks.positive(name, rate(t), or_zero=True) for t in count())
    first = _checks.positive("learning_rate", rate)
    return (first * (1 - t / (decay_over or np.inf)) for t in count())
