"""What the hidden units make of an image: exactly, by sampling, and by mean field.

An `image` has shape (visible,); N of them, as rows, give N rows of answers.
`conditional`, the three sweeps and `mean_field_free_energy` are the textbook's
equations and check nothing. The other functions check their input.
"""

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import _checks, descent
from lecture_code._types import Array, Seed, Vector
from lecture_code.boltzmann.machine import (
    Machine,
    clamped_scores,
    draw,
    energy,
    hidden_field,
    states,
    visible_probability,
)
from lecture_code.special import sigmoid, softmax


def posterior(m: Machine, image: ArrayLike) -> Array:
    """Equation (13.3): P(h | v) for each row h of `machine.states(m.hidden)`."""
    return softmax(clamped_scores(m, m._checked("image", image)))


def most_probable(m: Machine, image: ArrayLike) -> Array:
    """Equation (13.7): the likeliest h; of several that tie, the first state."""
    return states(m.hidden)[posterior(m, image).argmax(axis=-1)].copy()


def exact_mean(m: Machine, image: ArrayLike) -> Array:
    """The posterior mean of (13.7): the sum over h of h P(h | v)."""
    return posterior(m, image) @ states(m.hidden)


def conditional(m: Machine, x: Array, field: Array, i: int) -> Array:
    """Equation (13.5): P(h_i = 1 | the rest), where field = hidden_field(m, v)."""
    return sigmoid(field[..., i] + x @ m.theta[i])


def gibbs_sweep(m: Machine, x: Array, image: Array, rng: np.random.Generator) -> Array:
    """New states: each hidden unit in turn is redrawn, with the image clamped."""
    x, field = x.astype(float), hidden_field(m, image)
    chance = rng.random(x.shape)
    for i in range(m.hidden):
        x[..., i] = chance[..., i] < conditional(m, x, field, i)
    return x


def free_sweep(m: Machine, x: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """New (h, v) with nothing clamped: draw the image given h, then sweep h."""
    image = draw(visible_probability(m, x), rng)
    return gibbs_sweep(m, x, image, rng), image


def gibbs_chain(
    m: Machine,
    image: ArrayLike,
    *,
    sweeps: int = 1000,
    chains: int = 1,
    start: ArrayLike | None = None,
    rng: Seed = 0,
) -> Array:
    """The trace of clamped chains, start first: shape (sweeps + 1, chains, hidden).

    `start` is one state for all of the chains, or a row for each; by default they
    start at random. N images give shape (sweeps + 1, N, chains, hidden).
    """
    image = m._checked("image", image)
    sweeps, rng = _checks.count("sweeps", sweeps, 0), _checks.generator(rng)
    x = _chains(m, image, chains, start, rng, kept=(sweeps + 1) * m.hidden)
    trace = [x]
    for _ in range(sweeps):
        trace.append(gibbs_sweep(m, trace[-1], image[..., None, :], rng))
    return np.array(trace)


def free_chain(
    m: Machine,
    *,
    sweeps: int = 1000,
    chains: int = 1,
    start: ArrayLike | None = None,
    rng: Seed = 0,
) -> tuple[Array, Array]:
    """Traces (x, images) of unclamped chains, each of shape (sweeps, chains, units).

    `start` holds hidden states, as for `gibbs_chain`; it is not part of the trace.
    """
    sweeps, rng = _checks.count("sweeps", sweeps), _checks.generator(rng)
    kept = sweeps * (m.hidden + m.visible)
    trace = [free_sweep(m, _chains(m, m.visible_bias, chains, start, rng, kept), rng)]
    for _ in range(sweeps - 1):
        trace.append(free_sweep(m, trace[-1][0], rng))
    return np.array([x for x, _ in trace]), np.array([image for _, image in trace])


def gibbs_mean(
    m: Machine,
    image: ArrayLike,
    *,
    sweeps: int = 1000,
    chains: int = 16,
    burn_in: int | None = None,
    start: ArrayLike | None = None,
    rng: Seed = 0,
) -> Array:
    """The posterior mean, estimated by the mean of h over all chains and `sweeps`.

    Each chain first makes `burn_in` uncounted sweeps, by default a tenth as many.
    """
    image = m._checked("image", image)
    sweeps, rng = _checks.count("sweeps", sweeps), _checks.generator(rng)
    burn_in = sweeps // 10 if burn_in is None else _checks.count("burn_in", burn_in, 0)
    x = _chains(m, image, chains, start, rng, kept=m.hidden)
    total = np.zeros_like(x)
    for t in range(burn_in + sweeps):
        x = gibbs_sweep(m, x, image[..., None, :], rng)
        if t >= burn_in:
            total += x
    return total.mean(axis=-2) / sweeps


def _chains(
    m: Machine,
    image: Array,
    chains: int,
    start: ArrayLike | None,
    rng: np.random.Generator,
    kept: int,
) -> Array:
    """Starting states for each image's chains, which will each store `kept` numbers."""
    shape = (_checks.count("chains", chains), m.hidden)
    _checks.storable("sweeps or chains", kept * shape[0] * image.size // m.visible)
    p = 0.5 if start is None else _checks.unit_rows("start", start, shape)
    return draw(np.broadcast_to(p, image.shape[:-1] + shape), rng)


def entropy(p: Array) -> Array:
    """The sum of -p log p along the last axis, with 0 log 0 = 0."""
    return -(p * np.log(np.where(p > 0, p, 1))).sum(axis=-1)


def mean_field_free_energy(m: Machine, mean: Array, image: Array) -> Array:
    """Equation (13.16): energy minus entropy, for independent units with these means.

    It exceeds `machine.free_energy` by their divergence from the true posterior.
    """
    return energy(m, mean, image) - entropy(mean) - entropy(1 - mean)


def mean_field_sweep(m: Machine, mean: Array, image: Array) -> Array:
    """Equation (13.6): a Gibbs sweep that keeps each probability, and never draws."""
    mean, field = mean.astype(float), hidden_field(m, image)
    for i in range(m.hidden):
        mean[..., i] = conditional(m, mean, field, i)
    return mean


def mean_field_path(
    m: Machine, image: ArrayLike, *, sweeps: int = 100, start: ArrayLike | None = None
) -> descent.History:
    """The means (`parameters`) and their free energy (`objective`), sweep by sweep.

    It begins at `start`, or at 1/2, and ends early once no mean moves by 1e-10. For
    several images the means are flattened, and the free energies summed.
    """
    return _mean_field(m, image, sweeps, start).history


def mean_field(
    m: Machine,
    image: ArrayLike,
    *,
    sweeps: int = 10_000,
    start: ArrayLike | None = None,
) -> Array:
    """The posterior mean, approximated by the end of `mean_field_path`."""
    run = _mean_field(m, image, sweeps, start)
    if not run.converged:
        symptom = f"mean field is still moving after {sweeps} sweep(s)"
        descent._unconverged(symptom, "allow it more")
    return run.parameters.reshape(*np.shape(image)[:-1], m.hidden)


def _mean_field(
    m: Machine, image: ArrayLike, sweeps: int, start: ArrayLike | None
) -> descent.Run:
    image = m._checked("image", image)
    shape = (*image.shape[:-1], m.hidden)
    start = np.full(shape, 0.5) if start is None else start

    def update(mean: Vector, _: int) -> Vector | None:
        new = mean_field_sweep(m, mean.reshape(shape), image).ravel()
        return None if np.abs(new - mean).max() < 1e-10 else new

    return descent.iterate(
        update,
        lambda mean: float(mean_field_free_energy(m, mean.reshape(shape), image).sum()),
        _checks.unit_rows("start", start, shape, soft=True).ravel(),
        steps=_checks.count("sweeps", sweeps, 0),
        measure="mean-field free energy",
    )
