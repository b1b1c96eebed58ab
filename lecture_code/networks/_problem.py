"""From a caller's data and options to a network, its targets and its settings."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_code import _checks, _sgd, _tables
from lecture_code._build import BUILD_VARIABLE
from lecture_code._checks import Coding
from lecture_code._types import Array, Matrix, Schedule
from lecture_code.networks._network import (
    OUTPUTS,
    Network,
    flatten,
    initialise,
    loss_for,
)

# A row of targets for each example, with a column for each class: 1 GiB of them.
_MAX_TARGETS = 2**27
_Any: TypeAlias = Any


def single(
    x: ArrayLike,
    y: ArrayLike,
    start: Network | None,
    hidden: int | Iterable[int] | None,
    output: str | None,
    activation: str | None,
    scale: float | None,
    rng: np.random.Generator,
) -> tuple[Network, Matrix, Matrix, Coding]:
    """The network to start from, the inputs, the targets and their coding."""
    hidden = None if hidden is None else _checks.sizes("hidden", hidden)
    if start is None:
        output = "linear" if output is None else output
        activation = "sigmoid" if activation is None else activation
        columns = _tables.columns(x)
        x, y, coding = examples(x, y, _checks.choice("output", output, OUTPUTS))
        sizes = (x.shape[1], *((16,) if hidden is None else hidden), y.shape[1])
        units = {"output": output, "activation": activation}
        start = initialise(sizes, scale=scale, rng=rng, **units)
        return replace(start, _columns=columns), x, y, coding
    start = checked(start, x)
    for name, asked, actual in (
        ("hidden", hidden, start.sizes[1:-1]),
        ("output", output, start.output),
        ("activation", activation, start.activation),
        ("scale", scale, "its own weights"),
    ):
        if asked is not None and asked != actual:
            raise ValueError(
                f"{name} is {asked!r}, but start has {actual}; leave {name} out."
            )
    return start, *examples(x, y, start.output, start)


def checked(start: object, x: ArrayLike) -> Network:
    """The caller's network, with the labels of these columns unless it has its own."""
    if not isinstance(start, Network) or start.weights[0].ndim != 2:
        raise ValueError(
            f"start is a {type(start).__name__}; pass a single Network, such as "
            "mlp.initialise(sizes) or the .network of a fit."
        )
    return replace(start, _columns=start._columns or _tables.columns(x))


def stack(
    runs: int, x: _Any, y: _Any, start: _Any, *design: _Any
) -> tuple[Network, Array, Array, Sequence[Coding]]:
    """What `single` gives, for several runs, with a first axis that counts them."""
    xs, ys = [x] * runs, [y] * runs
    if _checks.numbers("x", x).ndim == 3:
        xs = [_tables.arranged("x", part, _tables.columns(x[0])) for part in x]
        ys = list(y if isinstance(y, Sequence) else np.atleast_1d(y))
    starts = start if isinstance(start, Sequence) else [start] * runs
    if not len(xs) == len(ys) == len(starts) == runs:
        raise ValueError(
            f"runs is {runs}, but x, y and start are for {len(xs)}, {len(ys)} and "
            f"{len(starts)} runs; make them agree."
        )
    problems = [single(xs[k], ys[k], starts[k], *design) for k in range(runs)]
    networks, inputs, targets, codings = zip(*problems, strict=True)
    if len(kinds := {(n.sizes, n.output, n.activation) for n in networks}) > 1:
        raise ValueError(
            f"The runs need different networks, {sorted(kinds)}; give every run the "
            "same kind of start, and the same classes."
        )
    network = networks[0].with_parameters(np.stack([n.parameters for n in networks]))
    return network, np.stack(inputs), np.stack(targets), codings


def examples(
    x: ArrayLike,
    y: ArrayLike,
    output: str,
    start: Network | None = None,
    whole: bool = True,
) -> tuple[Matrix, Matrix, Coding]:
    """Inputs, and a row of targets for each, with a column for each output unit.

    They must suit `start`, if it is given. A batch from a stream is not the `whole`
    data set, so it may hold one class alone.
    """
    _tables.aligned(x=x, y=y)
    size, *_, units = start.sizes if start else (None, None)
    x = _checks.inputs("x", x, size, start._columns if start else None)
    given = _checks.targets(y, x=_checks.scaled("x", x) if whole else x)
    matrix, classes = given.reshape(len(given), -1), np.empty(0)
    if output == "softmax" and matrix.shape[1] == 1:
        classes = _classes(matrix, units, whole)
        what = f"y has {len(classes):,} classes. That number times its rows"
        remedy = 'if y is a quantity and not a class, use output="linear"'
        _checks.at_most(_MAX_TARGETS, len(classes) * len(matrix), what, remedy)
        matrix = (matrix == classes).astype(np.float64)
        if np.asarray(y).dtype == bool:
            classes = classes.astype(bool)
    elif output != "linear":
        if whole and matrix.shape[1] == 1 and (matrix % 1 == 0).all():
            _checks.labels(matrix)
        if (np.abs(matrix) == 1).all():
            matrix = (matrix + 1) / 2
        wrong = ((matrix < 0) | (matrix > 1)).any(axis=1)
        if output == "softmax":
            wrong |= np.abs(matrix.sum(axis=1) - 1) > 1e-6
        if wrong.any():
            raise ValueError(
                f"y holds {given[wrong.argmax()]} in row {wrong.argmax()} (counting "
                f"from 0); a {output} output needs class labels or probabilities. "
                'For other numbers, use output="linear".'
            )
    if units is not None and matrix.shape[1] != units:
        raise ValueError(
            f"y needs {matrix.shape[1]} output unit(s), but start has {units}; "
            "pass a network with one for each column or class of y."
        )
    return x, matrix, Coding(given.ndim == 2, classes)


def _classes(labels: Matrix, units: int | None, whole: bool) -> NDArray[Any]:
    found = np.unique(labels)
    # A small sample may lack some of the classes that a given network has units for.
    if units is not None and np.isin(found, np.arange(units)).all():
        return np.arange(units)
    if not whole or len(found) < 2 or (found % 1).any():
        needed = "two or more classes, numbered 0, 1, 2, ..., for a softmax output"
        _checks.refuse_labels(found.tolist(), needed)
    return found.astype(int)


class State:
    """A run's settings, as in `mlp.fit`, and its network: a view of `parameters`."""

    def __init__(
        self,
        start: Network,
        epochs: int | None = None,
        batch_size: int | None = 32,
        learning_rate: float | Schedule | None = None,
        loss: str | None = None,
        momentum: float | None = None,
        l2: float = 0,
        l1: float = 0,
        l1_step: str = "shrink",
        replace: bool = False,
        connections: Sequence[Array] | None = None,
        progress: bool = False,
    ) -> None:
        self.epochs, self.batch_size = epochs, batch_size
        self.replace = _checks.flag("replace", replace)
        self.progress = _checks.flag("progress", progress)
        self.automatic = learning_rate is None
        self.rates = _sgd.rates(1 if learning_rate is None else learning_rate)
        momentum = 0.9 * self.automatic if momentum is None else momentum
        self.momentum = _checks.positive("momentum", momentum, or_zero=True)
        if self.momentum >= 1:
            raise ValueError(f"momentum is {momentum!r}; it must be below 1, like 0.9.")
        self.l2 = _checks.positive("l2", l2, or_zero=True)
        self.l1 = _checks.positive("l1", l1, or_zero=True)
        l1_step = _checks.choice("l1_step", l1_step, ("shrink", "subgradient"))
        self.shrinks = l1_step == "shrink" and self.l1 > 0
        self.loss = loss_for(start.output, loss)
        self.measure = f"mean {self.loss} error{' plus penalty' if l2 or l1 else ''}"
        self.parameters, self.velocity = start.parameters, 0 * start.parameters
        self.network = start.with_parameters(self.parameters)
        # The index of the weights among the parameters, which end with the biases.
        self.weights = np.s_[..., : -sum(start.sizes[1:])]
        self.present = None
        if connections is not None:
            masks = [_checks.numbers("connections", mask) for mask in connections]
            wanted = [w.shape[-2:] for w in start.weights]
            if (found := [m.shape for m in masks]) != wanted:
                raise ValueError(
                    f"connections has shapes {found}; give one matrix of zeros and "
                    f"ones for each layer, with shapes {wanted}."
                )
            self.present = flatten(masks, []) != 0
            self.parameters[self.weights] *= self.present

    def choose_rates(self, activities: list[Array], size: int, updates: int) -> None:
        """Take a rate that is safe at first, and falls to zero in the second half."""
        # The curvature in a layer's weights grows with the squared activity below it.
        below = max(np.sum(z**2, axis=-1).mean() for z in activities[:-1])
        # Momentum piles up the noise of small batches, and other units are steeper.
        rate = min(1, (1 - self.momentum) * size / 4) / (1 + 2 * self.l2 + below)
        rate /= 1 if self.network.activation == "sigmoid" else 4
        self.rates = (float(rate) * min(1, 2 * left) for left in _sgd.rates(1, updates))

    @contextmanager
    def bar(self, total: int, unit: str) -> Iterator[Callable[[], object]]:
        """A function to call after each step. A book being built shows no bar."""
        if not self.progress or os.environ.get(BUILD_VARIABLE):
            yield lambda: None
            return
        from tqdm.auto import tqdm

        with tqdm(total=total, unit=unit, leave=False) as bar:
            yield bar.update
