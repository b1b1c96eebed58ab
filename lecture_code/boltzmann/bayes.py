"""Learning by Gibbs sampling over (h, lambda), with a Gaussian prior on lambda.

The hidden states are drawn given the weights, then the weights given the states. The
second distribution contains Z(lambda), so it takes Metropolis steps with Z enumerated.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import ConvergenceWarning, _checks, descent
from lecture_code._types import Matrix, Seed, Vector
from lecture_code.boltzmann.inference import gibbs_sweep
from lecture_code.boltzmann.machine import (
    Machine,
    _start,
    draw,
    energy,
    flatten,
    log_partition,
    unflatten,
)


@dataclass(frozen=True)
class Draws:
    """A chain of weights. Its early rows remember the start, so drop them."""

    weights: Matrix
    """Lambda after each sweep, in the order of `machine.flatten`: shape (sweeps, P)."""
    acceptance: float
    """The share of the Metropolis proposals that were accepted."""


def log_conditional(
    weights: Vector, x: Matrix, images: Matrix, prior_sd: Vector | float
) -> float:
    """Equation (14.25): log P(lambda | h, v) + constant; lambda is its theta."""
    m = unflatten(weights, x.shape[1], images.shape[1])
    log_joint = -energy(m, x, images).sum() - len(images) * log_partition(m)
    return float(log_joint - ((weights / prior_sd) ** 2).sum() / 2)


def metropolis_sweep(
    log_density: Callable[[Vector], float],
    weights: Vector,
    step_sd: Vector,
    rng: np.random.Generator,
) -> Vector:
    """New weights: each one whose `step_sd` is not zero is offered a Gaussian step."""
    current = log_density(weights)
    for a in np.flatnonzero(step_sd):
        proposal = weights.astype(float)
        proposal[a] += rng.normal(0, step_sd[a])
        proposed = log_density(proposal)
        if rng.random() < np.exp(min(proposed - current, 0)):
            weights, current = proposal, proposed
    return weights


def sample(
    images: ArrayLike,
    hidden: int,
    *,
    sweeps: int = 1000,
    prior_sd: ArrayLike = 1.0,
    step_sd: float = 1.0,
    learn: ArrayLike | None = None,
    start: Machine | None = None,
    rng: Seed = 0,
) -> Draws:
    """Draws from P(lambda | images); `step_sd` sets the size of the proposals.

    `learn` has a 0 or 1 for each entry of lambda, and those marked 0 keep their values
    from `start`: that is how to make a model with one weight. From 50 sweeps on, a
    weight that has hardly moved gets a `ConvergenceWarning`, unless `step_sd` suits
    it and you allowed under 1,000 `sweeps`.
    """
    _checks.enumerable(_checks.count("hidden", hidden))
    rng = _checks.generator(rng)
    images, m = _start(images, hidden, start, rng)
    _checks.enumerable(m.hidden, m.visible)
    weights, count = flatten(m), _checks.count("sweeps", sweeps)
    _checks.storable("sweeps", count * len(weights))
    learn = np.ones(len(weights)) if learn is None else learn
    learn = _checks.unit_rows("learn", learn, weights.shape)
    if not learn.any():
        raise ValueError("learn marks no weight; mark at least one with a 1.")
    sd = _checks.prior_sd(prior_sd, len(weights))
    if sd is None or np.isinf(sd[learn == 1]).any():
        raise ValueError(
            "prior_sd is infinite, and a flat prior can leave the posterior improper; "
            "give every weight that is learnt a finite one."
        )
    steps = _checks.positive("step_sd", step_sd) * learn
    x, path = draw(np.full((len(images), m.hidden), 0.5), rng), [weights]
    # Not descent.iterate, whose thinned history would throw most of the draws away.
    for _ in range(count):
        x = gibbs_sweep(m._with(path[-1]), x, images, rng)
        density = partial(log_conditional, x=x, images=images, prior_sd=sd)
        path.append(metropolis_sweep(density, path[-1], steps, rng))
    chain = np.array(path)
    moved = np.diff(chain, axis=0)[:, learn == 1] != 0
    if count >= 50:
        _warn_if_stuck(chain[:, learn == 1], moved.mean(axis=0), sweeps)
    return Draws(chain[1:], float(moved.mean()))


def _warn_if_stuck(chain: Matrix, accepted: Vector, sweeps: int) -> None:
    """Warn of weights whose steps, too rare or too short, have explored very little."""
    # A random walk crosses a range once its squared steps add up to that range squared.
    width = 2 * chain.std(axis=0)
    steps = np.diff(chain, axis=0) / np.where(width > 0, width, 1)
    stuck = np.sum(steps**2, axis=0) < 10
    for badly_tuned, remedy in ((accepted < 0.1, "lower"), (accepted > 0.9, "raise")):
        if len(shares := accepted[stuck & badly_tuned]):
            _checks.warn(
                f"The chain has hardly moved in {len(shares)} weight(s), which "
                f"accepted {shares.mean():.0%} of their proposals. About half is "
                f"best; {remedy} step_sd.",
                ConvergenceWarning,
            )
            return
    if stuck.any() and sweeps >= 1000:
        symptom = f"{stuck.sum()} weight(s) have fewer than about 10 independent draws"
        descent._unconverged(symptom, "allow more sweeps")
