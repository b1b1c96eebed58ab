"""The one loop behind every iterative fit, its record, and the verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import ConvergenceWarning, DivergenceWarning, _checks
from lecture_code._types import Array, Indices, Matrix, Vector

_HISTORY_BYTES = 2**27


def momentum_step(
    weights: Array, velocity: Array, gradient: Array, rate: float, momentum: float
) -> tuple[Array, Array]:
    """Equation (10.5): the new weights, and the velocity that took them there."""
    velocity = momentum * velocity - rate * gradient
    return weights + velocity, velocity


@dataclass(frozen=True)
class History:
    """What an iterative fit did.

    It holds the start (step 0), each of the first 200 steps, then steps about 1%
    apart, and the last: about a thousand rows for a million steps. A large model keeps
    fewer, so that the parameters take at most 128 MiB, or else three rows.
    """

    steps: Indices
    """The step numbers that were recorded, shape (K,)."""
    objective: Vector
    """The objective after each of those steps, shape (K,)."""
    parameters: Matrix
    """The parameters after each of those steps, shape (K, P)."""
    measure: str
    """What `objective` measures, in words."""

    def at(self, step: int) -> Vector:
        """The parameters at the last recorded step that is not after `step`."""
        step = _checks.count("step", step, minimum=0)
        return self.parameters[np.searchsorted(self.steps, step, side="right") - 1]


@dataclass(frozen=True)
class Run:
    """The outcome of a loop."""

    parameters: Vector
    """Where the run ended; always finite."""
    history: History
    """How it got there."""
    converged: bool
    """Whether it met its stopping rule before it used all of its steps.

    A network or a Boltzmann machine has no such rule, and reports whether its
    objective had levelled off: over the last quarter of the run it varied by under 1%
    of its whole fall, and of its final value. That can also happen on a plateau."""
    diverged: bool
    """Whether it blew up, was still bouncing at the end, or ended uphill."""


def iterate(
    update: Callable[[Vector, int], Vector | None],
    objective: Callable[[Vector], float],
    start: ArrayLike,
    *,
    steps: int,
    measure: str = "objective",
) -> Run:
    """Apply `update(parameters, t)` for t = 0, 1, ..., at most `steps` times.

    The update returns new parameters and leaves the old ones alone, or returns None
    to say that it has converged. The objective is evaluated only at recorded steps.
    A run that blows up stops, warns and keeps its history.
    """
    steps = _checks.count("steps", steps, minimum=0)
    parameters = _checks.column("start", start).copy()
    converged = diverged = False
    # Overflow here means divergence, which is reported once, below.
    with np.errstate(over="ignore", invalid="ignore"):
        rows = [(0, float(objective(parameters)), parameters)]
        if not np.isfinite(rows[0][1]):
            raise ValueError(
                f"The {measure} is {rows[0][1]} at the start; standardise the data, "
                "or start from smaller weights."
            )
        ceiling = 1e8 * (1 + abs(rows[0][1]))  # Past this, the run has blown up.
        done, room = 0, max(3, _HISTORY_BYTES // parameters.nbytes)

        def record() -> None:
            rows.append((done, float(objective(parameters)), parameters))
            if len(rows) > room:
                # Drop the row that leaves the least gap. Early steps matter more.
                times = np.sqrt([row[0] for row in rows])
                del rows[1 + np.argmin(times[2:] - times[:-2])]

        while done < steps:
            proposal = update(parameters, done)
            converged = proposal is None
            if proposal is None or (diverged := not _checks.finite(proposal)):
                break
            parameters, done = proposal, done + 1
            if done >= rows[-1][0] + rows[-1][0] // 100 * (done > 200):
                record()
                if diverged := not -np.inf < rows[-1][1] < ceiling:
                    break
        if done > rows[-1][0]:
            record()
    if not np.isfinite(rows[-1][1]):
        diverged = True
        rows.pop()
    recorded, values, path = (np.array(part) for part in zip(*rows, strict=True))
    run = Run(rows[-1][2], History(recorded, values, path, measure), converged, False)
    symptom = f"it blew up after {done} step(s), and was stopped"
    return _diverged(run, symptom) if diverged else run


def steepest_descent(
    gradient: Callable[[Vector], Vector],
    objective: Callable[[Vector], float],
    start: ArrayLike,
    *,
    learning_rate: float = 0.1,
    steps: int = 1000,
    tolerance: float = 1e-8,
    measure: str = "objective",
) -> Run:
    """Equation (9.1), until no component of the gradient exceeds `tolerance`.

    A short enough step always goes downhill, so a run that is still going uphill on
    some of its last steps gets a `DivergenceWarning`, like one that blows up or
    ends above its start. One that uses up 1,000 `steps` or more gets a
    `ConvergenceWarning`.
    """
    run = _descend(gradient, objective, start, learning_rate, steps, tolerance, measure)
    if not (run.converged or run.diverged) and steps >= 1000:
        remedy = "allow more steps, or raise learning_rate"
        _unconverged("the gradient still exceeds tolerance", remedy)
    return run


def _descend(
    gradient: Callable[[Vector], Vector],
    objective: Callable[[Vector], float],
    start: ArrayLike,
    learning_rate: float,
    steps: int,
    tolerance: float,
    measure: str,
) -> Run:
    """The run of `steepest_descent`, for a fit that can say more of a short one."""
    learning_rate = _checks.positive("learning_rate", learning_rate)
    tolerance = _checks.positive("tolerance", tolerance, or_zero=True)

    def update(parameters: Vector, _: int) -> Vector | None:
        slope = gradient(parameters)
        if np.abs(slope).max() <= tolerance:
            return None
        return parameters - learning_rate * slope

    run = iterate(update, objective, start, steps=steps, measure=measure)
    if run.diverged or steps == 0:
        return run
    values, parameters = run.history.objective, run.parameters
    slope = np.abs(gradient(parameters))
    # A large minimum lies between two floats, and the gradient is zero at neither.
    spent = 1e-12 * np.abs(gradient(run.history.parameters[0])).max()
    rounding = np.minimum(np.spacing(np.abs(parameters)) / learning_rate, spent)
    if run.converged or (slope <= np.maximum(tolerance, rounding)).all():
        # One long step can land on a plateau, where the gradient is zero too.
        return _judge(run, arrived=True)
    # The history is thinned, and could alias a cycle, so look a few steps ahead.
    ahead = [values[-1]]
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(8):
            parameters = parameters - learning_rate * gradient(parameters)
            ahead.append(objective(parameters))
        if _rose(np.array(ahead), size=abs(values[0])):
            return _diverged(run, f"after {steps} step(s) it still bounces uphill")
    return _judge(run, arrived=False)


def _rose(values: Vector, rounding: float = 1e-12, size: float = 0) -> bool:
    """For a method that should go downhill at every step: it did not.

    Values that are differences of terms of this `size` carry the rounding of those.
    """
    return not (np.diff(values) <= rounding * (np.abs(values[:-1]) + size)).all()


def _ended_worse(values: Array, size: float | Array = 0) -> bool:
    """Whether an objective ended over a tenth higher. Each column is a run.

    A noisy run that starts at a minimum must rise a little. Where that minimum is zero,
    "a little" is judged by the `size` of the objective elsewhere.
    """
    return bool(np.any(values[-1] - values[0] > np.abs(values[0]) / 10 + size / 100))


def _levelled(past: History) -> bool:
    """For a method with no stopping rule: the test that `Run` describes."""
    first, last = past.objective[[0, -1]]
    late = past.objective[past.steps >= 3 * past.steps[-1] // 4]
    allowed = min(first - last, abs(last)) / 100 + 1e-12 * abs(first)
    return bool(len(late) > 1 and np.ptp(late) <= allowed)


def _judge(run: Run, arrived: bool, size: float = 0, worse: bool = False) -> Run:
    """The verdict: it diverged if it `_ended_worse`, or is `worse` by another test."""
    past = run.history
    if not run.diverged and (worse or _ended_worse(past.objective, size)):
        first, top = past.objective[0], past.objective.max()
        symptom = f"the {past.measure} rose from {first:.4g}, as far as {top:.4g}"
        return _diverged(run, symptom)
    return replace(run, converged=bool(arrived) and not run.diverged)


def _judge_convex(
    run: Run, default: int, best: float, plain: float, exact: str, share: float = 1e-5
) -> Run:
    """The verdict on a loss whose least value, `best`, the solver `exact` has found.

    `plain` is the loss of the best constant. What is left to gain must be small beside
    both what the inputs explain and what they do not, or else be a mere `share` of the
    first. So the verdict depends on neither the units nor the start.
    """
    past = run.history
    # Constant targets leave nothing to explain, and only the start gives a scale.
    last, plain = past.objective[-1], plain or past.objective[0]
    explained = abs(plain - best)
    allowed = min(explained, best) / 1000 + share * (explained + best / 100)
    remedy = "run for longer, tune learning_rate (small batches need it to fall)"
    remedy = "lower tolerance" if run.converged else remedy
    run = _judge(run, last - best <= allowed, plain)
    # A caller who asked for fewer than the `default` steps meant to stop short.
    if not (run.converged or run.diverged) and past.steps[-1] >= default:
        symptom = f"the {past.measure} is {last:.6g}, and could be {best:.6g}"
        _unconverged(symptom, f"standardise the inputs, {remedy}, or use {exact}")
    return run


def _unconverged(symptom: str, remedy: str) -> None:
    """Say that a run stopped short, how that showed, and what to do."""
    _checks.warn(f"The run has not converged: {symptom}; {remedy}.", ConvergenceWarning)


def _diverged(run: Run, symptom: str) -> Run:
    """Say that a run diverged and how that showed, and mark it so."""
    remedy = "lower learning_rate, or standardise the inputs"
    _checks.warn(f"The run diverged: {symptom}; {remedy}.", DivergenceWarning)
    return replace(run, converged=False, diverged=True)
