"""The restricted Boltzmann machine (15.1): J = 0, so a layer is drawn in one go.

Statistics and gradients are in the order of `machine.flatten`, and stop before J.
Gradients are of the mean negative log-likelihood. The short functions are the
book's equations and check nothing; `fit`, `sample`, `complete` and `chain` check
their input. The free energy and P(v | h) hold for any machine, and are in `machine`.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import _checks, _sgd
from lecture_code._types import Array, Matrix, Schedule, Seed, Vector
from lecture_code.boltzmann.machine import (
    Fit,
    Machine,
    _learn,
    _start,
    draw,
    flatten,
    hidden_field,
    model_statistics,
    unflatten,
    visible_probability,
)
from lecture_code.special import sigmoid

_UPDATES = 8000
_CHEAP_SUM = 2**16


def hidden_probability(m: Machine, images: Array) -> Array:
    """Equation (15.2): P(h_i = 1 | v) for each hidden unit."""
    return sigmoid(hidden_field(m, images))


def block_gibbs(
    m: Machine, images: Array, rng: np.random.Generator, k: int = 1
) -> Array:
    """New images, after k rounds of (15.9): draw every h_i, and then every v_j."""
    for _ in range(k):
        x = draw(hidden_probability(m, images), rng)
        images = draw(visible_probability(m, x), rng)
    return images


def statistics(m: Machine, images: Matrix) -> Vector:
    """The mean of phi over these images, with each h_i replaced by its mean given v."""
    x, share = hidden_probability(m, images), np.full(len(images), 1 / len(images))
    products = (share * x.T) @ images
    return np.concatenate([products.ravel(), share @ x, share @ images])


def exact_gradient(m: Machine, images: Matrix) -> Vector:
    """Minus (15.4): the model's statistics, by enumeration, minus the data's."""
    data = statistics(m, images)
    return model_statistics(m)[: len(data)] - data


def contrastive_gradient(
    m: Machine, images: Matrix, rng: np.random.Generator, k: int = 1
) -> Vector:
    """CD-k: chains that start at the data and take k steps stand in for the model."""
    return statistics(m, block_gibbs(m, images, rng, k)) - statistics(m, images)


def persistent_gradient(
    m: Machine, images: Matrix, chains: Matrix, rng: np.random.Generator, k: int = 1
) -> tuple[Vector, Matrix]:
    """The gradient from chains that are never restarted, and their new images."""
    chains = block_gibbs(m, chains, rng, k)
    return statistics(m, chains) - statistics(m, images), chains


def reconstruction_error(m: Machine, images: Array) -> float:
    """The mean squared change in a pixel, after a pass up and down with means."""
    again = visible_probability(m, hidden_probability(m, images))
    return float(np.mean((images - again) ** 2))


def fit(
    images: ArrayLike,
    hidden: int,
    *,
    epochs: int | None = None,
    batch_size: int | None = 64,
    learning_rate: float | Schedule = 0.1,
    method: str = "persistent",
    k: int = 1,
    chains: int | None = None,
    decay: bool = True,
    activations: bool = False,
    start: Machine | None = None,
    rng: Seed = 0,
) -> Fit:
    """Climb (15.8) on shuffled batches; a step of the history is one epoch.

    The gradient is "exact", "contrastive" or "persistent"; the last two take `k` Gibbs
    steps. `batch_size` is None for all of the images. The number of persistent
    `chains` defaults to the batch's size, and `epochs` to enough for 8,000 updates.
    `learning_rate` is a number, or a function of the number of updates so far, as in
    `mlp.fit`. With `decay` a number falls in a straight line towards zero, so that the
    chains can keep up as they mix more slowly. `activations` admits values between 0
    and 1, from the layer below in a stack. For those, or if 2^hidden x visible > 2^16,
    the history holds the reconstruction error of at most 256 evenly spaced images in
    place of the negative log-likelihood.
    """
    activations = _checks.flag("activations", activations)
    decay = _checks.flag("decay", decay)
    images = _checks.units("images", images, soft=activations)
    hidden, (n, visible) = _checks.count("hidden", hidden), images.shape
    (size, count), k = _sgd.batch_size(batch_size, n), _checks.count("k", k)
    method = _checks.choice("method", method, ("persistent", "contrastive", "exact"))
    epochs = -(-_UPDATES // count) if epochs is None else epochs
    epochs, rng = _checks.count("epochs", epochs, 0), _checks.generator(rng)
    rates = _sgd.rates(learning_rate, epochs * count if decay else None)
    chains = size if chains is None else _checks.count("chains", chains)
    _checks.storable("chains or batch_size", chains * (hidden + visible))
    if method == "exact":
        _checks.enumerable(hidden, visible)
    m = _restricted(_start(start, hidden, images, rng))
    if start is None:
        # Biases that match each pixel's frequency leave W free to learn the rest.
        on = (images.sum(axis=0) + 1) / (n + 2)
        m = Machine(m.T, visible_bias=np.log(on / (1 - on)))
    fantasies = rng.choice(images, chains)

    def epoch(weights: Vector, _: int) -> Vector:
        nonlocal fantasies
        weights = weights.copy()
        m = unflatten(weights, hidden, visible)  # A view: it follows the updates.
        # Batches of nearly equal size: a last one of a few rows would be noisy.
        for (batch,) in _sgd.batches(images, size=size, rng=rng, even=True):
            if method == "persistent":
                slope, fantasies = persistent_gradient(m, batch, fantasies, rng, k)
            elif method == "contrastive":
                slope = contrastive_gradient(m, batch, rng, k)
            else:
                slope = exact_gradient(m, batch)
            weights -= next(rates) * slope
        return weights

    exact = not activations and 2**hidden * visible <= _CHEAP_SUM
    stand_in = partial(reconstruction_error, images=images[:: -(-n // 256)])
    weights = flatten(m)[: hidden * visible + hidden + visible]
    return _learn(epoch, weights, images, hidden, epochs, None if exact else stand_in)


def chain(
    m: Machine,
    images: ArrayLike,
    *,
    known: ArrayLike | None = None,
    steps: int = 100,
    rng: Seed = 0,
) -> Array:
    """The trace of block Gibbs from `images`, start first: (steps + 1, N, visible).

    `known` marks pixels to hold fixed: one 0/1 row for all, or a row for each image.
    """
    steps = _checks.count("steps", steps, 0)
    _checks.storable("steps", (steps + 1) * np.size(images))
    return np.array(list(islice(_walk(m, images, known, rng), steps + 1)))


def sample(m: Machine, count: int, *, steps: int = 1000, rng: Seed = 0) -> Matrix:
    """Images from `count` separate chains, after `steps` of block Gibbs from noise."""
    count, rng = _checks.count("count", count), _checks.generator(rng)
    _checks.storable("count", count * (m.hidden + m.visible))
    noise = draw(np.full((count, m.visible), 0.5), rng)
    return block_gibbs(_restricted(m), noise, rng, _checks.count("steps", steps, 0))


def complete(
    m: Machine, images: ArrayLike, known: ArrayLike, *, steps: int = 500, rng: Seed = 0
) -> Array:
    """Each pixel's probability given the `known` ones, from a `chain` that holds them.

    The chain starts from `images`, so blank out any pixels that it should not see.
    Its first tenth is left out of the mean.
    """
    steps = _checks.count("steps", steps)
    kept = islice(_walk(m, images, known, rng), steps // 10 + 1, steps + 1)
    return np.asarray(sum(kept)) / (steps - steps // 10)


def _walk(
    m: Machine, images: ArrayLike, known: ArrayLike | None, rng: Seed
) -> Iterator[Array]:
    """The endless chain behind `chain` and `complete`."""
    m, rng = _restricted(m), _checks.generator(rng)
    state = images = _checks.units("images", images, m.visible)
    known = np.zeros(m.visible) if known is None else known
    held = _checks.unit_rows("known", known, images.shape) == 1
    while True:
        yield state
        state = np.where(held, images, block_gibbs(m, state, rng))


def _restricted(m: Machine) -> Machine:
    if m.theta.any():
        raise ValueError(
            "The machine's theta is not zero, so it is not an RBM; use "
            "inference.free_chain to sample from it, and em.fit to train it."
        )
    return m
