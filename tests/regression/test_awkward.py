"""Far points, several modes, and more columns than rows."""

import tracemalloc
import warnings
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from lecture_code import ConditioningWarning, ConvergenceWarning, SeparationWarning
from lecture_code.features import affine
from lecture_code.regression import binary, gaussian, polynomial

X, Y = np.repeat([0.0, 1], 3), np.array([0, 0, 1, 0, 1, 1])
T = np.linspace(-1, 1, 20)
seeds = st.integers(0, 999)


@given(st.integers(3, 40), st.sampled_from([1e-9, 1, 1e9]), st.sampled_from([0, 2000]))
def test_a_far_point_on_its_own_side_changes_nothing(power, scale, shift):
    phi = affine((np.append(X, 10.0**power) + shift) * scale)
    fit = binary.fit(phi, [*Y, 1])
    assert fit.converged
    assert_allclose(fit.probability(phi), [*(1 + X) / 3, 1], atol=1e-6)


@given(seeds, st.integers(4, 16))
def test_a_far_point_in_three_dimensions_changes_nothing(seed, power):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(60, 3))
    y = x[:, 0] + rng.logistic(size=60) > 0
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(x, y)
    far = 10.0**power * np.eye(3)[:1]
    fit = binary.fit(affine(np.vstack([x, far])), [*y, *peer.predict(far)])
    assert_allclose(2 * fit.weights[1:], peer.coef_[0], atol=1e-5)


@pytest.mark.parametrize("far", [1e8, 1e12, 1e30])
def test_a_far_point_against_the_trend_flattens_its_own_input_alone(far):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 2))
    y = x.sum(axis=1) + rng.logistic(size=200) > 0
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    peer.fit(x[:, 1:], y)
    fit = binary.fit(affine([*x, [far, 0], [0, far]]), [*y, False, True])
    assert fit.converged
    assert_allclose(2 * fit.weights, [*peer.intercept_, 0, *peer.coef_[0]], atol=1e-5)


@pytest.mark.parametrize("far", [1e4, 1e10, 1e30])
def test_a_far_point_does_not_hide_a_separation(far):
    with pytest.warns(SeparationWarning):
        assert not binary.fit(affine([*T, far]), [*(T > 0), True]).converged


def profile(phi, y, sd, sigma):
    """Minus the log posterior at this sigma's best weights, and those weights."""
    w = np.linalg.solve(phi.T @ phi + np.diag((sigma / sd) ** 2), phi.T @ y)
    misfit = np.sum((y - phi @ w) ** 2) / sigma**2 + np.sum((w / sd) ** 2)
    return len(y) * np.log(sigma) + misfit / 2


def test_a_steep_line_with_little_noise_beats_a_flat_one_with_much():
    fit = gaussian.fit(affine(T), 10 * T + 0.1 * np.sin(7 * np.arange(20)), prior_sd=1)
    assert_allclose(fit.weights[1], 9.98, atol=0.01)


@given(seeds, st.floats(3, 16), st.integers(-3, 0), st.integers(-6, 6), st.booleans())
def test_the_noise_is_that_of_the_highest_mode(seed, slope, noise, units, free):
    y = slope * T + np.random.default_rng(seed).normal(0, 10.0**noise, 20)
    phi, sd, scale = affine(T), np.array([np.inf if free else 1, 1]), 10.0**units
    sigma = gaussian.fit(phi, y * scale, prior_sd=sd * scale).sigma / scale
    grid = [profile(phi, y, sd, s) for s in np.geomspace(1e-4, 30, 100)]
    assert profile(phi, y, sd, sigma) <= min(grid) + 0.01


def test_noise_that_collapses_to_zero_warns():
    rng = np.random.default_rng(0)
    with pytest.warns(ConvergenceWarning, match="pass noise_sd"):
        gaussian.fit(rng.normal(size=(30, 300)), rng.normal(size=30), prior_sd=1)


@given(seeds, st.integers(2, 8), st.integers(9, 30), st.booleans())
def test_a_wide_ridge_regression_matches_the_formulas(seed, rows, columns, free):
    rng = np.random.default_rng(seed)
    phi, y = affine(rng.normal(size=(rows, columns))), rng.normal(size=rows)
    sd = np.append(np.inf if free else 1, rng.uniform(0.1, 3, columns))
    covariance = np.linalg.inv(phi.T @ phi / 0.25 + np.diag(sd**-2))
    weights = covariance @ phi.T @ y / 0.25
    fit = gaussian.fit(phi, y, prior_sd=sd, noise_sd=0.5)
    assert_allclose(fit.weights, weights, atol=1e-9)
    assert_allclose(fit.predict(phi + 1), (phi + 1) @ weights, atol=1e-9)
    assert_allclose(fit.standard_errors, covariance.diagonal() ** 0.5)


def test_a_wide_fit_never_forms_a_square_of_its_columns():
    phi = np.random.default_rng(0).normal(size=(20, 5000))
    tracemalloc.start()
    gaussian.fit(phi, T, prior_sd=1, noise_sd=1)
    weights = binary.fit(phi, T > 0, prior_sd=1).weights
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * phi.nbytes
    assert_allclose(weights, phi.T @ (np.sign(T) - np.tanh(phi @ weights)), atol=1e-9)


def exact_polynomial(x, y, degree):
    """The fitted values, by Gram-Schmidt in fractions."""
    x, y = (np.array([Fraction(value) for value in a]) for a in (x, y))
    done = []
    for k in range(degree + 1):
        done.append(x**k - sum(q * (q @ x**k) / (q @ q) for q in done))
    return sum(q * (q @ y) / (q @ q) for q in done).astype(float)


@pytest.mark.parametrize("far", [9, 99, 9999, 1e6])
@pytest.mark.parametrize("degree", [1, 2, 3, 4, 5])
def test_a_polynomial_with_a_stray_x_keeps_eight_digits_or_warns(far, degree):
    x = np.append(np.arange(30) / 32, far)
    y = np.sin(3 * x)
    with warnings.catch_warnings(record=True, action="always") as caught:
        found = polynomial.fit(x, y, degree).predict(x)
    error = np.abs(found - exact_polynomial(x, y, degree)).max()
    if caught:
        assert caught[0].category is ConditioningWarning and error > 1e-12
    else:
        assert error < 1e-8
