"""Learning a Boltzmann machine by expectation-maximisation: (14.3), then (14.18).

`q` has a row for each image and a column for each hidden state. Statistics are means
of phi, in the order of `machine.flatten`, and `target` is the data's. The short
functions are the book's equations; `fit` and `fit_sampled` check their input.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import _checks, _sgd, descent
from lecture_code._types import Array, Matrix, Seed, Vector
from lecture_code.boltzmann.inference import (
    entropy,
    free_sweep,
    gibbs_sweep,
    mean_field_sweep,
)
from lecture_code.boltzmann.machine import (
    Fit,
    Machine,
    _learn,
    _start,
    clamped_scores,
    draw,
    flatten,
    log_partition,
    mean_features,
    model_statistics,
    states,
    unflatten,
    visible_probability,
)
from lecture_code.special import softmax


def e_step(m: Machine, images: Matrix) -> Matrix:
    """Equation (14.3): q(h) = P(h | v) for each image."""
    return softmax(clamped_scores(m, images))


def data_statistics(q: Matrix, images: Matrix) -> Vector:
    """Equation (14.16): the mean of phi(v, h), over the images and over q(h)."""
    x = states(q.shape[1].bit_length() - 1)
    share = q.sum(axis=0)
    # phi is linear in v, so each state needs only the mean image that it accounts for.
    mean_images = q.T @ images / np.maximum(share, 1e-300)[:, None]
    return mean_features(x, mean_images, share / len(images))


def bound(m: Machine, q: Matrix, images: Matrix) -> float:
    """N times (14.10): a lower bound on `log_likelihood`, met at the E-step's q."""
    log_joint = clamped_scores(m, images) - log_partition(m)
    return float((q * log_joint).sum() + entropy(q).sum())


def gradient(m: Machine, images: Matrix) -> Vector:
    """Minus (14.23): the gradient of the mean negative log-likelihood."""
    return model_statistics(m) - data_statistics(e_step(m, images), images)


def m_objective(m: Machine, target: Vector) -> float:
    """Equation (14.15), which the M-step minimises: log Z - lambda . target."""
    return log_partition(m) - float(flatten(m) @ target)


def descent_step(m: Machine, target: Vector, learning_rate: float) -> Machine:
    """Equation (14.9): move lambda along the data's statistics minus the model's."""
    weights = flatten(m) + learning_rate * (target - model_statistics(m))
    return unflatten(weights, m.hidden, m.visible)


def scaling_step(m: Machine, target: Vector) -> Machine:
    """Equation (14.22): `m_objective` never rises, and there is no step size."""
    # The small constant keeps a statistic of zero from giving log 0.
    ratio = (target + 1e-12) / (model_statistics(m) + 1e-12)
    c = len(target)  # The largest sum of features, reached with every unit on.
    return unflatten(flatten(m) + np.log(ratio) / c, m.hidden, m.visible)


def m_step(m: Machine, target: Vector, steps: int = 5) -> Machine:
    """Equation (14.9), with each step's length chosen so that `m_objective` falls."""
    value, slope, rate = m_objective(m, target), model_statistics(m) - target, 1.0
    for _ in range(steps):
        weights = flatten(m)
        # Stop halving once the gain that a step could make is only rounding.
        while rate * (slope @ slope) > 1e-14 * (1 + abs(value)):
            trial = unflatten(weights - rate * slope, m.hidden, m.visible)
            if (trial_value := m_objective(trial, target)) < value:
                break
            rate /= 2
        else:
            break
        new_slope = model_statistics(trial) - target
        # One over the curvature along this step suits the next (Barzilai and Borwein).
        curvature = float(slope @ (slope - new_slope) / (rate * slope @ slope))
        m, value, slope, rate = trial, trial_value, new_slope, 1 / max(curvature, 1e-2)
    return m


def sampled_data_statistics(
    m: Machine, x: Array, images: Matrix, rng: np.random.Generator
) -> tuple[Vector, Array]:
    """Sweep clamped chains x, of shape (chains, N, hidden); give mean phi and new x."""
    x = gibbs_sweep(m, x, images, rng)
    return mean_features(x.reshape(-1, m.hidden), np.tile(images, (len(x), 1))), x


def sampled_model_statistics(
    m: Machine, x: Matrix, rng: np.random.Generator
) -> tuple[Vector, Matrix]:
    """Sweep free chains x, of shape (chains, hidden); give mean phi and the new x."""
    x, images = free_sweep(m, x, rng)
    return mean_features(x, images), x


def fit(
    images: ArrayLike,
    hidden: int,
    *,
    iterations: int = 100,
    method: str = "descent",
    m_steps: int = 5,
    learning_rate: float | None = None,
    start: Machine | None = None,
    rng: Seed = 0,
) -> Fit:
    """Exact EM, from `start` or from random weights; a step is one EM iteration.

    Each M-step makes `m_steps` updates, by "descent" or by "scaling", and none lowers
    the likelihood. Give a `learning_rate` and descent takes steps of that fixed size,
    which can: the run then gets a `DivergenceWarning`.
    """
    _checks.enumerable(_checks.count("hidden", hidden))
    images, m = _start(images, hidden, start, _checks.generator(rng), sd=0.5)
    _checks.enumerable(m.hidden, max(images.shape))
    method = _checks.choice("method", method, ("descent", "scaling"))
    m_steps, shape = _checks.count("m_steps", m_steps), m.T.shape
    if learning_rate is not None:
        learning_rate = _checks.positive("learning_rate", learning_rate)
        if method == "scaling":
            raise ValueError('learning_rate has no use in "scaling"; leave it out.')

    def update(weights: Vector, _: int) -> Vector:
        m = unflatten(weights, *shape)
        target = data_statistics(e_step(m, images), images)
        if method == "descent" and learning_rate is None:
            return flatten(m_step(m, target, m_steps))
        for _ in range(m_steps):
            if learning_rate is None:
                m = scaling_step(m, target)
            else:
                m = descent_step(m, target, learning_rate)
        return flatten(m)

    def worse(losses: Vector) -> bool:
        # A loss near zero still carries the rounding of a sum over the images.
        return bool(learning_rate) and descent._rose(losses + len(images), 1e-8)

    steps = _checks.count("iterations", iterations, 0)
    return _learn(update, m, flatten(m), images, steps, worse=worse)


def fit_sampled(
    images: ArrayLike,
    hidden: int,
    *,
    iterations: int = 2000,
    clamped_chains: int | None = 10,
    free_chains: int | None = 100,
    m_steps: int = 1,
    learning_rate: float = 0.25,
    decay: bool = True,
    start: Machine | None = None,
    rng: Seed = 0,
) -> Fit:
    """EM with (14.9), in which Gibbs chains estimate both statistics: (14.24).

    The E-step has `clamped_chains` for each image, and the M-step `free_chains` in
    all; None makes that statistic exact. The chains carry on from one iteration to the
    next, a sweep at a time. With `decay` the rate falls in a straight line towards
    zero. Past 12 hidden units the history holds a mean-field reconstruction error.
    """
    rng = _checks.generator(rng)
    images, m = _start(images, hidden, start, rng, sd=0.5)
    iterations = _checks.count("iterations", iterations, 0)
    m_steps, shape = _checks.count("m_steps", m_steps), m.T.shape
    decay = _checks.flag("decay", decay)
    rates = _sgd.rates(learning_rate, iterations if decay else None)

    def chains(name: str, number: int | None, *each: int) -> Array | None:
        if number is None:
            _checks.enumerable(m.hidden)
            return None
        number = _checks.count(name, number)
        _checks.storable(name, number * int(np.prod(each)) * sum(shape))
        return draw(np.full((number, *each, m.hidden), 0.5), rng)

    clamped = chains("clamped_chains", clamped_chains, len(images))
    free = chains("free_chains", free_chains)

    def update(weights: Vector, _: int) -> Vector:
        nonlocal clamped, free
        m = unflatten(weights, *shape)
        if clamped is None:
            target = data_statistics(e_step(m, images), images)
        else:
            target, clamped = sampled_data_statistics(m, clamped, images, rng)
        rate = next(rates)
        for _ in range(m_steps):
            m = unflatten(weights, *shape)
            if free is None:
                model = model_statistics(m)
            else:
                model, free = sampled_model_statistics(m, free, rng)
            weights = weights + rate * (target - model)
        return weights

    exact = m.hidden <= 12 and 2**m.hidden * max(images.shape) <= _checks.MAX_TABLE
    stand_in = None if exact else partial(_reconstruction_error, images=images)
    return _learn(update, m, flatten(m), images, iterations, stand_in)


def _reconstruction_error(m: Machine, images: Matrix) -> float:
    mean = np.full((len(images), m.hidden), 0.5)
    for _ in range(2):
        mean = mean_field_sweep(m, mean, images)
    return float(np.mean((images - visible_probability(m, mean)) ** 2))
