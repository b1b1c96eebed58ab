import warnings

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from statsmodels.tools.numdiff import approx_fprime

from lecture_code import DivergenceWarning, SeparationWarning, datasets, features
from lecture_code.regression import binary

FITS = [binary.fit, binary.fit_descent, binary.fit_scaling]
seeds = st.integers(0, 10**6)


def problem(seed, rows=80, inputs=2):
    rng = np.random.default_rng(seed)
    phi = features.affine(rng.normal(size=(rows, inputs)))
    weights = rng.uniform(-0.6, 0.6, inputs + 1)
    y = np.where(rng.random(rows) < special.expit(2 * phi @ weights), 1.0, -1.0)
    return phi, y, weights


def biopsies():
    y, *x = datasets.biopsies().values()
    return np.column_stack(x), y


def separable_by_linear_program(phi, y):
    """By Stiemke's lemma: no positive weighting of the rows y phi sums to zero."""
    rows = y[:, None] * phi
    result = optimize.linprog(
        np.zeros(len(y)), A_eq=rows.T, b_eq=np.zeros(phi.shape[1]), bounds=(1, None)
    )
    assert result.status in (0, 2)
    return result.status == 2


@given(seeds)
def test_the_loss_and_the_probability_follow_from_the_normalised_model(seed):
    phi, y, weights = problem(seed)
    a = phi @ weights
    z = np.exp(a) + np.exp(-a)
    assert_allclose(binary.probability(weights, phi), np.exp(a) / z)
    assert_allclose(binary.loss(weights, phi, y), -np.log(np.exp(y * a) / z).sum())


@given(seeds)
def test_the_gradient_and_the_hessian_match_finite_differences(seed):
    phi, y, weights = problem(seed)
    slope = approx_fprime(weights, binary.loss, args=(phi, y), centered=True)
    curvature = approx_fprime(weights, binary.gradient, args=(phi, y), centered=True)
    assert_allclose(binary.gradient(weights, phi, y), slope, atol=1e-6)
    assert_allclose(binary.hessian(weights, phi), curvature, atol=1e-6)


@given(seeds, st.integers(1, 4))
def test_twice_the_weights_and_their_errors_are_statsmodels(seed, inputs):
    phi, y, _ = problem(seed, inputs=inputs)
    model, peer = binary.fit(phi, y), sm.Logit(y > 0, phi).fit(disp=0)
    assert model.converged
    assert_allclose(2 * model.weights, peer.params, atol=1e-9)
    assert_allclose(2 * model.standard_errors, peer.bse, rtol=1e-6)
    assert_allclose(model.probability(phi), peer.predict(phi), atol=1e-9)


def test_a_long_table_gets_statsmodels_answer_too():
    phi, y, _ = problem(0, rows=30_001, inputs=4)
    model, peer = binary.fit(phi, y), sm.Logit(y > 0, phi).fit(disp=0)
    assert_allclose(2 * model.weights, peer.params, atol=1e-9)
    assert_allclose(2 * model.standard_errors, peer.bse, rtol=1e-6)


def test_the_biopsy_fit_has_the_reference_values():
    x, y = biopsies()
    phi = features.affine(x)
    model = binary.fit(phi, y)
    assert_allclose(2 * model.weights, [-19.849417, 1.057102, 0.218141], 0, 1e-6)
    assert model.history.objective[-1] == pytest.approx(145.561653, abs=1e-6)
    assert (model.predict(phi) == y).sum() == 507


@pytest.mark.parametrize("fit", FITS)
def test_all_three_optimisers_agree_on_standardised_features(fit):
    x, y = biopsies()
    phi = features.affine(features.standardise(x))
    model, peer = fit(phi, y), sm.Logit(y, phi).fit(disp=0)
    assert model.converged
    assert_allclose(2 * model.weights, peer.params, rtol=1e-6)
    assert_allclose(2 * model.standard_errors, peer.bse, rtol=1e-6)
    path = [binary.loss(w, phi, 2 * y - 1) for w in model.history.parameters]
    assert_allclose(model.history.objective, path)


def test_textbook_newton_steps_match_the_two_statistics():
    phi, y, weights = problem(1)
    for _ in range(6):
        weights = binary.newton_step(weights, phi, y)
    assert_allclose(binary.model_statistics(weights, phi), phi.T @ y)
    assert_allclose(binary.data_statistics(phi, y), phi.T @ y)


@given(seeds, st.floats(0.01, 100), st.integers(2, 30))
def test_iterative_scaling_never_raises_the_loss(seed, scale, rows):
    phi, y, weights = problem(seed, rows, inputs=3)
    phi *= [1, scale, 0, 1]
    losses = []
    for _ in range(25):
        losses.append(binary.loss(weights, phi, y))
        weights = binary.scaling_step(weights, phi, y)
    assert np.diff(losses).max() <= 1e-10
    assert losses[-1] < losses[0] or losses[0] < 1e-10


@given(seeds)
def test_descent_never_goes_uphill_below_the_safe_rate(seed):
    phi, y, weights = problem(seed)
    rate = 0.999 * binary.safe_learning_rate(phi)
    assert rate == pytest.approx(0.999 * 2 * len(y) / np.linalg.norm(phi, 2) ** 2)
    model = binary.fit_descent(phi, y, learning_rate=rate, steps=20, start=5 * weights)
    assert np.diff(model.history.objective).max() <= 1e-10


@pytest.mark.parametrize("rate", [30, 1e12, 1e308])
def test_too_large_a_rate_warns_and_keeps_its_history(rate):
    phi, y, _ = problem(2)
    with pytest.warns(DivergenceWarning, match="learning.rate"):
        model = binary.fit_descent(phi, y, learning_rate=rate, steps=50)
    assert not model.converged
    assert model.history.objective[0] == pytest.approx(80 * np.log(2))
    assert np.isfinite(model.history.parameters).all()


@settings(max_examples=200)
@given(
    seeds,
    st.integers(6, 40),
    st.integers(1, 4),
    st.sampled_from(["plain", "grid", "heavy tails", "rare feature"]),
    st.sampled_from([0, 0.3, 3]),
)
def test_separation_is_reported_exactly_when_a_linear_program_finds_it(
    seed, rows, inputs, kind, noise
):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, inputs))
    if kind == "grid":
        x = x.round()
    elif kind == "heavy tails":
        x = x**5
    elif kind == "rare feature":
        x[:, -1] = np.arange(rows) < 2
    phi = features.affine(x)
    # Points of the grid that lie on the boundary fall either way: partial separation.
    a = phi @ rng.integers(-2, 3, inputs + 1) + (noise + 1e-9) * rng.normal(size=rows)
    y = np.sign(a)
    assume(np.ptp(y) > 0 and np.linalg.matrix_rank(phi) == inputs + 1)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = binary.fit(phi, y)
    separable = separable_by_linear_program(phi, y)
    assert [w.category for w in caught] == [SeparationWarning] * separable
    assert model.converged != separable
    assert np.isfinite(model.weights).all()


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("x", [[0, 1, 2, 3], [0, 1, 1, 2]], ids=["whole", "part"])
def test_separable_data_get_a_warning_that_names_the_remedy(fit, x):
    phi = features.affine(x)
    options = {} if fit is binary.fit else {"steps": 200}
    with pytest.warns(SeparationWarning, match="separable.*prior_sd") as caught:
        model = fit(phi, [0, 0, 1, 1], **options)
    assert caught[0].filename == __file__
    assert not model.converged
    assert np.isinf(model.standard_errors).all()
    assert_array_equal(model.predict(phi)[[0, 3]], [0, 1])


@pytest.mark.parametrize("far", [1e3, 1e5, 1e6, 1e7])
def test_one_far_point_on_the_right_side_is_not_taken_for_separation(far):
    x, y = [0, 0, 0, 1, 1, 1, far], [0, 0, 1, 0, 1, 1, 1]
    model = binary.fit(features.affine(x), y)
    assert model.converged
    assert_allclose(model.weights, [-np.log(2) / 2, np.log(2)], rtol=1e-6)


def test_rounding_in_shifted_inputs_does_not_hide_partial_separation():
    columns = [
        [1, -2, 0, 0, 0, 0, 0, -2, -1, -1, 0],
        [-2, 2, 0, 1, 2, 0, 0, -1, 2, 1, 1],
        [0, 0, -1, 0, 0, 0, 0, 1, -1, 1, 0],
        [2, 2, 1, 0, 0, 2, 0, -1, 1, -1, 0],
        [1, 1, 0, 0, -1, 0, 1, 2, -1, 0, 0],
    ]
    x, y = np.transpose(columns), np.array([1, 1, 1, -1, 1, -1, 1, -1, -1, -1, 1])
    assert separable_by_linear_program(features.affine(x), y)
    with pytest.warns(SeparationWarning):
        binary.fit(features.affine(0.1 * x + 2000), y)


def test_a_feature_seen_only_in_easy_examples_of_both_classes_does_not_separate():
    x = np.column_stack([[0, 0, 0, 1, 1, 1, -19, 24], [0, 0, 0, 0, 0, 0, 1, 1]])
    assert binary.fit(features.affine(x), [0, 0, 1, 0, 1, 1, 0, 1]).converged


@pytest.mark.parametrize("sd", [0.01, 1, 100])
def test_a_prior_on_the_slopes_is_scikit_learns_penalty(sd):
    x, y = biopsies()
    model = binary.fit(features.affine(x), y, prior_sd=[np.inf, sd, sd])
    peer = LogisticRegression(C=4 * sd**2, solver="newton-cholesky", tol=1e-12)
    peer.fit(x, y)
    assert_allclose(2 * model.weights, [*peer.intercept_, *peer.coef_[0]], rtol=1e-6)


@given(seeds, st.lists(st.floats(0.01, 100), min_size=3, max_size=3))
def test_a_prior_gives_separable_data_a_posterior_mode(seed, sd):
    phi, _, _ = problem(seed, rows=20)
    y, precision = np.sign(phi[:, 1] - np.median(phi[:, 1])), np.power(sd, -2.0)
    model = binary.fit(phi, y, prior_sd=sd)
    a = phi @ model.weights
    assert model.converged
    assert_allclose(phi.T @ (y - np.tanh(a)), precision * model.weights, atol=1e-9)
    curvature = (phi.T * (1 - np.tanh(a) ** 2)) @ phi + np.diag(precision)
    assert_allclose(model.standard_errors**2, np.linalg.inv(curvature).diagonal(), 1e-5)


def test_a_prior_on_other_weights_does_not_hide_separation():
    phi, _, _ = problem(3)
    with pytest.warns(SeparationWarning):
        model = binary.fit(phi, phi[:, 1] > 0, prior_sd=[np.inf, np.inf, 1])
    assert not model.converged


@pytest.mark.parametrize("sd", [1e-12, 1e-150])
def test_a_very_tight_prior_removes_its_column(sd):
    x, y = biopsies()
    model = binary.fit(features.affine(x), y, prior_sd=[sd, np.inf, np.inf])
    peer = sm.Logit(y, x).fit(disp=0)
    assert_allclose(2 * model.weights, [0, *peer.params], atol=1e-9)


def test_activations_of_a_thousand_give_finite_answers():
    phi, y, weights = np.array([[1.0], [-1.0]]), np.ones(2), np.array([1000.0])
    assert binary.loss(weights, phi, y) == 2000
    assert_allclose(binary.probability(weights, phi), [1, 0], atol=1e-300)
    assert_allclose(binary.gradient(weights, phi, y), [2])
    assert_allclose(binary.hessian(weights, phi), 0, atol=1e-300)
    assert np.isfinite(binary.scaling_step(weights, phi, y)).all()


def test_the_grasshopper_filter_has_the_reference_values():
    table = datasets.grasshopper()
    stimulus = features.standardise(table["stimulus"])
    lags = np.column_stack([stimulus[20 - lag : -lag] for lag in range(1, 21)])
    phi, y = features.affine(lags), table["spike"][20:]
    model = binary.fit(phi[:7980], y[:7980])
    reference = [
        *(-2.8593, 0.0303, 0.0044, -0.0493, 0.0248, 0.0123, 0.1782, 0.8296, 0.1373),
        *(-0.5867, -0.4526, -0.2754, -0.1924, 0.0079, 0.1029, 0.0236, -0.0015),
        *(-0.0404, 0.0111, 0.0313, -0.0434),
    ]
    assert_allclose(2 * model.weights, reference, rtol=0, atol=5.1e-5)
    assert model.history.objective[-1] == pytest.approx(1956.840, abs=5e-4)
    p, spikes = model.probability(phi[7980:]), y[7980:]
    assert np.log(np.where(spikes, p, 1 - p)).sum() == pytest.approx(-443.685, abs=5e-4)
    assert roc_auc_score(spikes, p) == pytest.approx(0.8011, abs=5e-5)
