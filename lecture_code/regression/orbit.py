"""Non-linear least squares on its first famous problem: the orbit of Ceres.

`days` has shape (N,), and counts from 0 h on 1 January 1801 (Julian date 2378861.5).
A direction on the sky is a row (longitude, latitude), in degrees, in the ecliptic
frame of J2000. Distances are in astronomical units (au). The Sun alone attracts, and
light takes no time. `fit` and `simulate` check their input, and take days up to
10,000; the other functions check nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lecture_code import _checks, _tables, descent
from lecture_code._types import Array, Matrix, Seed, Vector

_EPOCH = 21.0
_MAX_DAYS = 10_000
# Gauss's constant: the radians that a body at 1 au covers in a day.
_K = 0.01720209895


def elements(
    a: float, e: float, tilt: float, node: float, perihelion: float, anomaly: float
) -> Vector:
    """An orbit's six weights, from the elements that astronomers tabulate.

    Those are the semi-major axis, the eccentricity and, in degrees, the inclination,
    the ascending node, the argument of perihelion and the mean anomaly at 0 h on
    22 January 1801. A circle has no perihelion and an untilted orbit has no node, so
    a fit cannot move those angles. The weights are the equinoctial elements, which
    have no such fault: a, then e and tan(tilt / 2) as two vectors, then a phase.
    """
    tilt, node, nearest, anomaly = np.radians([tilt, node, node + perihelion, anomaly])
    shape = e * np.array([np.cos(nearest), np.sin(nearest)])
    plane = np.tan(tilt / 2) * np.array([np.cos(node), np.sin(node)])
    weights = np.array([a, *shape, *plane, (nearest + anomaly) % (2 * np.pi)])
    weights.flags.writeable = False
    return weights


CERES = elements(2.76732, 0.08069, 10.6233, 83.6303, 65.3476, 295.8083)
"""The orbit that best fits the real sightings of 1801 and 1802."""
EARTH = elements(0.999998, 0.016779, 0.0259, 355.2529, 107.0001, 21.3891)
"""The Earth's orbit, good to 0.0001 au from January 1801 to March 1802."""


def position(weights: Vector, days: Vector) -> Matrix:
    """Where Kepler's laws put the body, relative to the Sun: shape (N, 3)."""
    a, e_x, e_y, u, v, phase = weights
    e, nearest = np.hypot(e_x, e_y), np.arctan2(e_y, e_x)
    mean = (phase - nearest + _K * a**-1.5 * (days - _EPOCH)) % (2 * np.pi)
    # From pi, Newton's method solves Kepler's equation for every ellipse.
    angle = np.full(len(days), np.pi)
    for _ in range(50):
        step = (angle - e * np.sin(angle) - mean) / (1 - e * np.cos(angle))
        angle -= step
        if np.abs(step).max() < 1e-9:
            break
    point = a * (np.cos(angle) - e + 1j * np.sqrt(1 - e**2) * np.sin(angle))
    point *= np.exp(1j * nearest)
    # Where the x and y axes go when the ecliptic is tipped into the orbit's plane.
    x_axis = np.array([1 + u * u - v * v, 2 * u * v, -2 * v]) / (1 + u * u + v * v)
    y_axis = np.array([2 * u * v, 1 - u * u + v * v, 2 * u]) / (1 + u * u + v * v)
    return np.outer(point.real, x_axis) + np.outer(point.imag, y_axis)


def sky(weights: Vector, days: Vector, earth: Matrix | None = None) -> Matrix:
    """The direction in which we see the body on each day: shape (N, 2).

    `earth` is our own position on those days, and by default follows `EARTH`.
    """
    earth = position(EARTH, days) if earth is None else earth
    x, y, z = (position(weights, days) - earth).T
    longitude, latitude = np.arctan2(y, x) % (2 * np.pi), np.arctan2(z, np.hypot(x, y))
    return np.degrees(np.column_stack([longitude, latitude]))


def separation(first: Array, second: Array) -> Array:
    """The angle between two directions, or between rows of them, in degrees."""
    u, v = _unit(first), _unit(second)
    apart, together = np.linalg.norm(u - v, axis=-1), np.linalg.norm(u + v, axis=-1)
    return 2 * np.degrees(np.arctan2(apart, together))


def _unit(direction: Array) -> Array:
    longitude, latitude = np.radians(direction).T
    x, y = np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude)
    return np.stack([x, y, np.sin(latitude)], axis=-1)


def simulate(days: ArrayLike, *, noise_arcsec: float = 10.0, rng: Seed = 0) -> Matrix:
    """Simulated sightings of `CERES`, with Gaussian errors in each direction.

    Piazzi's campaign is imitated by `days = np.linspace(0.8, 41.8, 20)`.
    """
    days = _days(days)
    noise = _checks.positive("noise_arcsec", noise_arcsec, or_zero=True) / 3600
    truth = sky(CERES, days)
    errors = _checks.generator(rng).normal(0, noise, (2, len(days))).T
    return truth + errors / _stretch(truth)


def _days(value: ArrayLike) -> Vector:
    days = _checks.column("days", value)
    remedy = "count from 1 January 1801, which is a Julian date less 2378861.5"
    _checks.at_most(_MAX_DAYS, np.abs(days).max(), "The largest of the days", remedy)
    return days


def _stretch(directions: Matrix) -> Matrix:
    """Degrees on the sky for one of longitude, and for one of latitude."""
    return np.cos(np.radians(directions[:, 1:]) * [1, 0])


def gauss_newton_step(residuals: Callable[[Vector], Vector], weights: Vector) -> Vector:
    """Equation (1.6): the change of weights that would be best for a linear model."""
    h = 1e-5
    # A residual is data minus model, so it falls as fast as the model rises.
    slopes = [
        (residuals(weights - nudge) - residuals(weights + nudge)) / (2 * h)
        for nudge in h * np.eye(len(weights))
    ]
    return np.linalg.lstsq(np.column_stack(slopes), residuals(weights))[0]


@dataclass(frozen=True)
class Fit:
    """A fitted orbit."""

    weights: Vector
    """The six numbers described under `elements`; the first is the size, in au."""
    sigma: float
    """The root-mean-square residual over both coordinates, in degrees."""
    converged: bool
    """Whether the weights are at a minimum, which need not be the lowest."""
    history: descent.History
    """The root-mean-square residual and the weights, step by step."""
    diverged: bool = False
    """Whether the run blew up."""

    def predict(self, days: ArrayLike) -> Array:
        """The direction on each day: shape (N, 2), or (2,) for one number."""
        directions = sky(self.weights, _days(days))
        return directions[0] if np.ndim(days) == 0 else directions


def fit(
    days: ArrayLike, sightings: ArrayLike, *, earth: ArrayLike | None = None
) -> Fit:
    """The least-squares ellipse, by repeating (1.6) from a circle of radius 2.8 au.

    That start suits an asteroid that was followed for some weeks or months of 1801
    or 1802. `earth`, of shape (N, 3), is as for `sky`. Sightings that lead to no
    minimum among the ellipses get a `ConvergenceWarning`.
    """
    _tables.aligned(days=days, sightings=sightings, earth=earth)
    days, seen = _days(days), _checks.inputs("sightings", sightings, 2)
    us = position(EARTH, days) if earth is None else _checks.inputs("earth", earth, 3)
    _checks.same_rows(days=days, sightings=seen, earth=us)
    _checks.count("The number of different days", len(np.unique(days)), minimum=3)
    if (latitude := np.abs(seen[:, 1]).max()) > 90:
        raise ValueError(
            f"sightings holds a latitude of size {latitude:g}; each row must be "
            "(longitude, latitude), in degrees."
        )
    stretch = _stretch(seen)

    def residuals(weights: Vector) -> Vector:
        # Longitudes of 359 and 1 are two degrees apart.
        return (((seen - sky(weights, days, us) + 180) % 360 - 180) * stretch).ravel()

    def error(weights: Vector) -> float:
        is_ellipse = weights[0] > 0.1 and np.hypot(*weights[1:3]) < 0.99
        return np.sqrt(np.mean(residuals(weights) ** 2)) if is_ellipse else np.inf

    def update(weights: Vector, _: int) -> Vector | None:
        step, before = gauss_newton_step(residuals, weights), error(weights)
        if abs(error(weights + step) - before) < 1e-8 * before + 1e-12:
            return None
        for _halving in range(30):
            if error(weights + step) < before:
                return weights + step
            step = step / 2
        return weights

    start = _circle(days[0], seen[0], us[0])
    measure = "root-mean-square residual"
    run = descent.iterate(update, error, start, steps=50, measure=measure)
    if not run.converged:
        remedy = "check that they are in degrees, or follow the body for longer"
        descent._unconverged("these sightings have not settled on an ellipse", remedy)
    sigma = float(run.history.objective[-1])
    return Fit(run.parameters, sigma, run.converged, run.history, run.diverged)


def _circle(day: float, seen: Vector, earth: Vector, radius: float = 2.8) -> Vector:
    """The circle in the ecliptic on which the body has the longitude that was seen."""
    longitude = np.radians(seen[0])
    # The sine rule, in the triangle of the Sun, the Earth and the body.
    sine = (earth[1] * np.cos(longitude) - earth[0] * np.sin(longitude)) / radius
    phase = longitude + np.arcsin(np.clip(sine, -1, 1))
    return np.array([radius, 0, 0, 0, 0, phase - _K * radius**-1.5 * (day - _EPOCH)])
