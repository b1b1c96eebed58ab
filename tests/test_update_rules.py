"""Each stochastic fit takes the steps that it promises, against loops written here."""

from itertools import count

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

from lecture_code import features
from lecture_code.boltzmann import bayes, dbn, em, machine
from lecture_code.networks import mlp, perceptron
from lecture_code.regression import binary

RNG = np.random.default_rng(0)
X = RNG.normal(size=(23, 2))
Y = X @ [2, -1] + RNG.normal(0, 1.5, 23)
PHI, IMAGES = features.affine(X), X > 0
FALLING = mlp.power_schedule(0.2, 0.7, delay=3)


def batches(size, epochs, replace=False):
    """The rows of each update from seed 1, with the rate of `FALLING`."""
    rng, t = np.random.default_rng(1), count()
    for _ in range(epochs):
        order = rng.choice(23, 23) if replace else rng.permutation(23)
        for first in range(0, 23, size):
            yield order[first : first + size], 0.2 / (1 + next(t) / 3) ** 0.7


@pytest.mark.parametrize("size", [1, 5, 99])
@pytest.mark.parametrize(
    ("fit", "response", "y"),
    [
        (perceptron.fit_delta, lambda a: a, Y),
        (perceptron.fit_cross_entropy, expit, Y > 0),
    ],
)
def test_a_unit_learns_from_each_batch_in_turn(fit, response, y, size):
    w = np.ones(3)
    options = {"batch_size": size, "learning_rate": FALLING, "start": w, "rng": 1}
    found = fit(PHI, y, epochs=4, **options).weights
    for rows, rate in batches(size, 4):
        w = w + rate * (y[rows] - response(PHI[rows] @ w)) @ PHI[rows] / len(rows)
    assert_allclose(found, w)


@pytest.mark.parametrize("size", [1, None])
def test_a_units_default_rate_is_one_over_a_squared_length(size):
    phi = np.array([[3.0, 0], [0, 1]])
    found = perceptron.fit_delta(phi, [1, 1], epochs=1, batch_size=size).weights
    # Online it is the longest row's, 9. A batch has the mean, 5, and halves its sum.
    assert_allclose(found, np.array([3, 1]) / (9 if size else 10))


def trained(start, steps, l1_step="shrink", mask=1):
    """A 2-2-1 network after these steps, with momentum 0.5, l2 0.01 and l1 0.1."""
    w, v = start.parameters, np.zeros(9)
    present, weight = np.append(np.ones((2, 2)) * mask, np.ones(5)), np.arange(9) < 6
    w = w * present
    for rows, rate in steps:
        h = expit(X[rows] @ w[:4].reshape(2, 2).T + w[6:8])
        miss = (h @ w[4:6] + w[8] - Y[rows]) / len(rows)
        blame = np.outer(miss, w[4:6]) * h * (1 - h)
        slope = np.r_[(blame.T @ X[rows]).ravel(), miss @ h, blame.sum(0), miss.sum()]
        slope += weight * (0.02 * w + 0.1 * np.sign(w) * (l1_step != "shrink"))
        new = w + 0.5 * v - rate * slope * present
        if l1_step == "shrink":
            new -= weight * new.clip(-0.1 * rate, 0.1 * rate)
        w, v = new, new - w
    return w


START = mlp.initialise((2, 2, 1))
SETTINGS = {"learning_rate": FALLING, "momentum": 0.5, "l2": 0.01, "l1": 0.1}


@pytest.mark.parametrize("l1_step", ["shrink", "subgradient"])
@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("size", [1, 5, 99])
@pytest.mark.parametrize("mask", [np.ones((2, 2)), np.eye(2)], ids=["full", "sparse"])
def test_a_network_follows_all_of_its_settings_at_once(l1_step, replace, size, mask):
    options = {"epochs": 3, "batch_size": size, "replace": replace, "rng": 1}
    options |= {"l1_step": l1_step, "connections": [mask, [[1, 1]]], **SETTINGS}
    expected = trained(START, batches(size, 3, replace), l1_step, mask)
    for fit in (
        mlp.fit(X, Y, start=START, **options),
        *mlp.fit_many(X, Y, start=START, runs=1, **options),
    ):
        assert_allclose(fit.network.parameters, expected, atol=1e-12)


def test_a_stream_follows_its_settings():
    stream = [(X[rows], Y[rows]) for rows, _ in batches(5, 2)]
    found = mlp.fit_stream(stream, START, **SETTINGS).network.parameters
    assert_allclose(found, trained(START, batches(5, 2)), atol=1e-12)


def test_fit_many_has_the_defaults_of_fit_and_an_order_for_each_run():
    x, y = np.tile(X, (10, 1)), np.tile(Y, 10)
    alone, (one,) = mlp.fit(x, y, 2), mlp.fit_many(x, y, 2, runs=1)
    assert alone.history.steps[-1] == 5000 / 8
    assert_allclose(one.network.parameters, alone.network.parameters)
    first, second = mlp.fit_many(x, y, start=START, runs=2, epochs=1)
    assert (first.network.parameters != second.network.parameters).all()


@pytest.mark.parametrize("fit", [binary.fit_descent, binary.fit_scaling])
def test_a_loose_tolerance_stops_at_the_first_step_that_meets_it(fit):
    path = fit(PHI, Y > 0, tolerance=0.05, start=[1, 1, 1]).history.parameters
    slopes = np.abs((np.tanh(path @ PHI.T) - np.sign(Y)) @ PHI / 23).max(axis=1)
    assert_array_equal(path[0], 1)
    assert slopes[-1] <= 0.05 < slopes[:-1].min()


def test_sampled_em_lowers_its_rate_in_a_straight_line():
    m = machine.random_machine(2, 2, sd=1, theta_sd=1)
    exact = {"clamped_chains": None, "free_chains": None}
    fit = em.fit_sampled(IMAGES, 2, iterations=4, learning_rate=0.4, start=m, **exact)
    for rate in (0.4, 0.3, 0.2, 0.1):
        weights = machine.flatten(m) - rate * em.gradient(m, 1.0 * IMAGES)
        m = machine.unflatten(weights, 2, 2)
    assert_allclose(fit.history.parameters[-1], weights)


@pytest.mark.parametrize(
    "fit",
    [
        lambda rng: mlp.fit(X, Y, epochs=2, rng=rng).network.parameters,
        lambda rng: mlp.fit_many(X, Y, epochs=2, rng=rng)[1].network.parameters,
        lambda rng: dbn.fit(IMAGES, (3, 2), epochs=2, rng=rng).stack[1].T,
        lambda rng: bayes.sample(IMAGES, 1, sweeps=3, rng=rng).weights,
    ],
)
def test_a_seed_and_its_generator_give_one_result_and_another_seed_another(fit):
    assert_array_equal(fit(1), fit(np.random.default_rng(1)))
    assert (fit(1) != fit(2)).any()
