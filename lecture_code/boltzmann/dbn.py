"""Deep belief networks: RBMs trained one on another, for the model of (16.5).

A stack is a list or tuple of RBMs, lowest first, in which each machine's visible layer
is the hidden layer of the one below. As a model of images, the top machine draws its
visible layer, and each lower machine only passes that draw down, through P(v | h).
`upward` and `downward` are the book's equations and check nothing; the other
functions check their input.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import _checks, descent
from lecture_code._types import Array, Matrix, Seed
from lecture_code.boltzmann import machine, rbm
from lecture_code.boltzmann.machine import Machine, draw, visible_probability
from lecture_code.networks import mlp
from lecture_code.special import log_sum_exp, softplus


@dataclass(frozen=True)
class Fit:
    """A stack that was trained greedily."""

    layers: tuple[machine.Fit, ...]
    """Each RBM's own fit, with its history, lowest first."""

    @property
    def stack(self) -> tuple[Machine, ...]:
        """The trained machines, lowest first."""
        return tuple(layer.machine for layer in self.layers)

    @property
    def history(self) -> descent.History:
        """The top machine's history; the others are in `layers`."""
        return self.layers[-1].history

    @property
    def converged(self) -> bool:
        """Whether every layer converged."""
        return all(layer.converged for layer in self.layers)

    @property
    def diverged(self) -> bool:
        """Whether any layer diverged."""
        return any(layer.diverged for layer in self.layers)


def upward(stack: Sequence[Machine], images: Array) -> list[Array]:
    """Equation (16.3): the images, then each layer's means given the one below."""
    activities = [images]
    for m in stack:
        activities.append(rbm.hidden_probability(m, activities[-1]))
    return activities


def downward(stack: Sequence[Machine], x: Array, rng: np.random.Generator) -> Array:
    """Images drawn layer by layer from h, the hidden units of the last machine."""
    for m in reversed(stack):
        x = draw(visible_probability(m, x), rng)
    return x


def fit(
    images: ArrayLike,
    hidden: int | Iterable[int],
    *,
    activations: bool = False,
    rng: Seed = 0,
    **options: Any,  # noqa: ANN401
) -> Fit:
    """Train an RBM of each size in `hidden`, on the mean activities of the one below.

    `activations` admits images with values between 0 and 1, read as the probability
    of ink. Other keywords, such as `epochs`, go to `rbm.fit` for every layer.
    """
    visible = _checks.units("images", images, soft=activations).shape[1]
    # Every size is checked first, so that a bad one does not waste the layers below.
    sizes = _checks.sizes("hidden", hidden, _checks.MAX_LAYER)
    if not sizes:
        raise ValueError("hidden is empty; give each layer's size, as in (32, 16).")
    if "start" in options:
        raise ValueError("start suits one layer only; pass it to rbm.fit instead.")
    if options.get("method") == "exact":
        for below, size in pairwise([visible, *sizes]):
            _checks.enumerable(size, below)
    layers, data, rng = [], images, _checks.generator(rng)
    for size in sizes:
        layers.append(rbm.fit(data, size, activations=activations, rng=rng, **options))
        data = rbm.hidden_probability(layers[-1].machine, np.asarray(data, float))
        activations = True
    return Fit(tuple(layers))


def sample(
    stack: Sequence[Machine], count: int, *, steps: int = 1000, rng: Seed = 0
) -> Matrix:
    """Images from `steps` of block Gibbs in the top machine, and one pass down."""
    (*lower, top), rng = _stack(stack), _checks.generator(rng)
    widest = max(m.hidden + m.visible for m in stack)
    _checks.storable("count", _checks.count("count", count) * widest)
    return downward(lower, rbm.sample(top, count, steps=steps, rng=rng), rng)


def log_likelihood(stack: Sequence[Machine], images: ArrayLike) -> float:
    """The sum over the images of log P(v), exactly, by summing out a layer at a time.

    It has the limits of the sums in `machine`. Below the top machine, each state of a
    hidden layer is paired with each state of the layer beneath, or with each image.
    The top layer of a stack of two or more is summed in closed form, and may be wide.
    """
    *lower, top = _stack(stack)
    images = np.atleast_2d(stack[0]._checked("images", images))
    if not lower:
        return machine.log_likelihood(top, images)
    rows = len(images)
    for m in lower:
        _checks.enumerable(m.hidden, max(rows, m.visible))
        rows = 2**m.hidden
    _checks.enumerable(top.visible, top.hidden)
    tables = [images, *(machine.states(m.hidden) for m in lower)]
    # The top's visible states are listed anyway, so its hidden layer may be wide.
    scores = -machine.free_energy(top, tables[-1])
    log_p: Array = np.subtract(scores, log_sum_exp(scores))
    for m, (below, x) in zip(lower[::-1], list(pairwise(tables))[::-1], strict=True):
        a = x @ m.T + m.visible_bias
        log_p = log_sum_exp(below @ a.T + (log_p - softplus(a).sum(axis=1)))
    return float(log_p.sum())


def unroll(
    stack: Sequence[Machine], outputs: int, *, output: str = "softmax", rng: Seed = 0
) -> mlp.Network:
    """The `upward` pass as a network, under a new random layer of `outputs` units.

    Pass it to `mlp.fit` as `start`, to adjust all the layers by backpropagation.
    """
    stack, outputs = _stack(stack), _checks.count("outputs", outputs)
    top = mlp.initialise((stack[-1].hidden, outputs), output=output, rng=rng)
    weights = [*(m.T.copy() for m in stack), *top.weights]
    biases = [*(m.hidden_bias.copy() for m in stack), *top.biases]
    return mlp.Network(weights, biases, output, "sigmoid", stack[0]._columns)


def _stack(stack: Sequence[Machine]) -> Sequence[Machine]:
    listed = isinstance(stack, Sequence)
    if not (listed and stack and all(isinstance(m, Machine) for m in stack)):
        found = [type(m).__name__ for m in stack[:6]] if listed else None
        raise ValueError(
            f"stack {f'holds {found}' if listed else f'is a {type(stack).__name__}'}; "
            "pass a list of one or more Machines, such as fit.stack."
        )
    for k, m in enumerate(stack):
        if m.theta.any():
            raise ValueError(f"stack[{k}] has a theta that is not zero; stack RBMs.")
        if k and m.visible != stack[k - 1].hidden:
            raise ValueError(
                f"stack[{k}] has {m.visible} visible unit(s); it needs one for each "
                f"of the {stack[k - 1].hidden} hidden unit(s) of the machine below."
            )
    return stack
