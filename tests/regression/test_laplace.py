from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, stats

from lecture_code import ConvergenceWarning, datasets, features
from lecture_code.regression import _simplex, laplace

KINDS = ["noisy", "heavy tails", "ties", "repeated rows", "perfect", "mostly perfect"]


def problem(seed, kind="noisy", rows=40, inputs=2):
    rng = np.random.default_rng(seed)
    x, noise = rng.normal(size=(rows, inputs)), rng.laplace(size=rows)
    weights = rng.integers(-3, 4, inputs + 1)
    if kind == "heavy tails":
        noise = rng.standard_cauchy(rows)
    elif kind == "ties":
        x, noise = x.round(), noise.round()
    elif kind == "repeated rows":
        again = rng.integers(rows // 2, size=rows)
        x, noise = x[again], noise[again]
    elif kind == "perfect":
        noise = 0
    elif kind == "mostly perfect":
        noise *= rng.random(rows) < 0.3
    phi = np.column_stack([np.ones(rows), x])
    return phi, phi @ weights + noise


def linear_program(phi, y):
    """The least absolute error, as the value of the dual program."""
    zeros = np.zeros(phi.shape[1])
    return -optimize.linprog(-y, A_eq=phi.T, b_eq=zeros, bounds=(-1, 1)).fun


problems = st.builds(
    problem,
    st.integers(0, 10**6),
    st.sampled_from(KINDS),
    st.integers(30, 200),
    st.integers(0, 6),
)


@settings(max_examples=120)
@given(problems)
def test_the_objective_equals_a_linear_programs(data):
    phi, y = data
    model, best = laplace.fit(phi, y), linear_program(phi, y)
    assert_allclose(np.abs(y - phi @ model.weights).sum(), best, rtol=1e-10, atol=1e-9)
    assert_allclose(model.sigma * len(y), best, rtol=1e-10, atol=1e-9)


@given(problems)
def test_the_fit_passes_through_p_points_and_its_signs_balance(data):
    phi, y = data
    model = laplace.fit(phi, y)
    residuals = y - model.predict(phi)
    off = np.abs(residuals) > 1e-9
    assert np.linalg.matrix_rank(phi[model.through]) == phi.shape[1]
    assert not off[model.through].any()
    assert_array_equal(model.signs[off], np.sign(residuals[off]))
    assert np.abs(model.signs).max() <= 1
    assert_allclose(phi.T @ model.signs, 0, atol=1e-8)


def test_stack_loss_has_the_published_coefficients():
    y, *x = datasets.stack_loss().values()
    model = laplace.fit(features.affine(np.column_stack(x)), y)
    assert_allclose(model.weights, [-39.689855, 0.831884, 0.573913, -0.06087], 0, 1e-6)
    assert model.sigma * 21 == pytest.approx(42.081159, abs=1e-6)


def test_engels_households_have_the_published_coefficients():
    income, food = datasets.engel().values()
    model = laplace.fit(features.affine(income), food)
    assert_allclose(model.weights, [81.482247, 0.5601806], rtol=1e-7)
    assert model.sigma * 235 == pytest.approx(17559.932648, abs=1e-6)


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=12))
def test_a_constant_fit_is_a_middle_value(values):
    (level,) = laplace.fit(np.ones((len(values), 1)), values).weights
    middle = sorted(values)[(len(values) - 1) // 2 : len(values) // 2 + 1]
    assert round(level, 12) in middle


@pytest.mark.parametrize("height", [1e3, 1e15, 1e100])
@pytest.mark.parametrize("rows", [40, 3000])
def test_the_height_of_an_outlier_does_not_matter(height, rows):
    phi, y = problem(1, rows=rows)
    y[:3] = 100, 0, 0
    before = laplace.fit(phi, y).weights
    y[0] = height
    assert_allclose(laplace.fit(phi, y).weights, before, rtol=1e-12)


@pytest.mark.parametrize("kind", [*KINDS, "rare feature", "far points", "zero"])
def test_a_long_table_gets_signs_that_prove_its_fit_optimal(kind):
    phi, y = problem(2, kind, rows=5000, inputs=8)
    if kind == "rare feature":
        phi[4:, 1:4] = 0
    elif kind == "far points":
        phi[:, 1] **= 7
    elif kind == "zero":
        y *= 0
    model = laplace.fit(phi, y)
    # Balanced signs within one make signs . y a lower bound on every fit's error.
    assert np.abs(model.signs).max() <= 1
    assert_allclose(phi.T @ model.signs, 0, atol=1e-7)
    residuals = y - phi @ model.weights
    assert_allclose(np.abs(residuals).sum(), model.signs @ y, rtol=1e-10, atol=1e-8)
    assert_allclose(residuals[model.through], 0, atol=1e-10)


def test_a_search_that_runs_out_of_steps_says_so(monkeypatch):
    monkeypatch.setattr(_simplex, "_STEPS_PER_COLUMN", 1)
    with pytest.warns(ConvergenceWarning, match="not converged"):
        laplace.fit(*problem(0))


def test_each_column_of_targets_is_fitted_by_itself():
    phi, y = problem(3)
    targets = np.column_stack([y, y**2])
    model = laplace.fit(phi, targets)
    best = [linear_program(phi, column) for column in targets.T]
    assert_allclose(np.abs(targets - model.predict(phi)).sum(axis=0), best)
    assert_allclose(model.sigma * len(y), best)
    assert model.through.shape == model.weights.shape == (3, 2)


def test_only_the_best_line_through_two_points_has_signs_within_one():
    phi, y = problem(4, rows=11, inputs=1)
    best = linear_program(phi, y)
    for pair in map(np.array, combinations(range(11), 2)):
        signs = laplace.balancing_signs(phi, y, pair)
        line = np.polyfit(phi[pair, 1], y[pair], 1)[::-1]
        assert_allclose(phi.T @ signs, 0, atol=1e-9)
        is_best = np.abs(y - phi @ line).sum() < best + 1e-9
        assert (np.abs(signs).max() <= 1) == is_best


def test_the_loss_is_the_laplace_negative_log_likelihood():
    (phi, y), weights = problem(5), np.array([0.3, -1, 2])
    expected = -stats.laplace.logpdf(y, phi @ weights, 1.7).sum()
    assert laplace.loss(weights, 1.7, phi, y) == pytest.approx(expected)
    _, scale = stats.laplace.fit(y - phi @ weights, floc=0)
    assert laplace.noise_scale(weights, phi, y) == pytest.approx(scale)


def test_the_subgradient_is_the_slope_away_from_the_kinks():
    (phi, y), weights = problem(6), np.array([0.3, -1, 2])
    slope = optimize.approx_fprime(weights, laplace.absolute_error, 1e-7, phi, y)
    assert_allclose(laplace.subgradient(weights, phi, y), slope, atol=1e-5)


def test_a_decaying_step_closes_in_where_a_fixed_one_circles():
    phi, y = problem(7)
    fixed, decaying = (
        laplace.fit_subgradient(phi, y, learning_rate=2, exponent=decay, steps=3000)
        for decay in (0, 0.75)
    )
    best = linear_program(phi, y)
    assert fixed.history.objective[-50:].mean() > 1.01 * best
    assert decaying.history.objective[-50:].max() < 1.001 * best


def test_the_learning_rate_multiplies_the_mean_subgradient():
    run = laplace.fit_subgradient(
        np.ones((4, 1)), [9, 9, 9, -9], learning_rate=2, exponent=1, steps=3, start=[1]
    )
    assert_allclose(run.history.parameters[:, 0], [1, 2, 2.5, 2.5 + 1 / 3])
    assert_allclose(run.history.objective[:2], [34, 32])


def test_the_default_steps_suit_standardised_inputs():
    income, food = datasets.engel().values()
    model = laplace.fit_subgradient(features.affine(features.standardise(income)), food)
    assert model.sigma * 235 == pytest.approx(17559.932648, rel=1e-4)
