"""From a caller's data and options to a network, and targets that suit it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_code import _checks, _tables
from lecture_code._checks import Coding
from lecture_code._types import Array, Matrix
from lecture_code.networks._network import OUTPUTS, Network, initialise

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
        if len(classes) * len(matrix) > _MAX_TARGETS:
            raise ValueError(
                f"y has {len(classes):,} classes in {len(matrix):,} rows, and the "
                f"limit for their product is {_MAX_TARGETS:,}; if y is a quantity and "
                'not a class, use output="linear".'
            )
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
