"""Whether a run has diverged or converged, judged from the values of its objective.

`values` has a row for each recorded step, and may have a column for each of several
runs. How much of a rise proves that the steps are too long depends on the method.
"""

import numpy as np

from lecture_code import ConvergenceWarning, DivergenceWarning, _checks
from lecture_code._types import Array, Indices, Vector


def blew_up(first: float, latest: float) -> bool:
    """For every run: the objective is not finite, or vastly above its start."""
    return not -np.inf < latest < 1e8 * (1 + abs(first))


def rose(values: Vector, rounding: float = 1e-12, size: float = 0) -> bool:
    """For a method that should go downhill at every step: it did not.

    Values that are differences of terms of this `size` carry the rounding of those.
    """
    return not (np.diff(values) <= rounding * (np.abs(values[:-1]) + size)).all()


def ended_worse(values: Array, size: float | Array = 0) -> bool:
    """For every objective that is known exactly: it ended over a tenth higher.

    A noisy run that starts at a minimum must rise a little. Where that minimum is zero,
    "a little" is judged by the `size` of the objective elsewhere.
    """
    allowed = np.abs(values[0]) / 10 + size / 100
    return bool(np.any(values[-1] - values[0] > allowed))


def wrecked(values: Vector) -> bool:
    """For a sampled Boltzmann machine, whose bounded statistics never overflow."""
    floor = values[0] + 0.01
    return bool(values[-1] > 1.5 * floor or values.max() > 5 * floor)


def levelled(steps: Indices, values: Vector) -> bool:
    """For a method with no stopping rule: the test that `descent.Run` describes."""
    late = values[steps >= 3 * steps[-1] // 4]
    scale = min(values[0] - values[-1], abs(values[-1]))
    return bool(len(late) > 1 and np.ptp(late) <= scale / 100 + 1e-12 * abs(values[0]))


def near(value: float, best: float, plain: float, share: float = 1e-5) -> bool:
    """For a convex loss whose least value is known: the run has all but reached it.

    `plain` is the loss of the best constant. What is left to gain must be small beside
    both what the inputs explain and what they do not, or else be a mere `share` of the
    first. So the verdict depends on neither the units nor the start.
    """
    explained = abs(plain - best)
    allowed = min(explained, best) / 1000 + share * (explained + best / 100)
    return bool(value - best <= allowed)


def stopped_short(steps: int, default: int, symptom: str, remedy: str) -> None:
    """Warn, unless the caller asked for fewer steps than usual, and so meant it."""
    if steps >= default:
        message = f"The run has not converged: {symptom}; {remedy}."
        _checks.warn(message, ConvergenceWarning)


def warn(symptom: str) -> None:
    """Say that a run diverged, how that showed, and what to do."""
    remedy = "lower learning_rate, or standardise the inputs"
    _checks.warn(f"The run diverged: {symptom}; {remedy}.", DivergenceWarning)
