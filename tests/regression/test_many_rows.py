"""Binary regression on many rows is exact, and still gives its warnings."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.special import expit

from lecture_code import ConditioningWarning, SeparationWarning
from lecture_code.features import affine
from lecture_code.regression import binary

ROWS = 40_000


def simulated(seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(ROWS, 2))
    return x, (rng.random(ROWS) < expit(x @ rng.normal(size=2) - 1)).astype(float)


def assert_matches_statsmodels(fit, phi, y):
    peer = sm.Logit(y, phi).fit(disp=False, tol=1e-12)
    assert fit.converged
    assert_allclose(2 * fit.weights, peer.params, rtol=1e-9)
    assert_allclose(2 * fit.standard_errors, peer.bse, rtol=1e-5)
    assert_allclose(fit.probability(phi), peer.predict(), atol=1e-9)
    assert_allclose(fit.history.objective[[0, -1]], [ROWS * np.log(2), -peer.llf])


@pytest.mark.parametrize("seed", range(3))
def test_the_fit_is_exact_in_any_units(seed):
    x, y = simulated(seed)
    fit = binary.fit(phi := affine(10.0**seed * (x + seed)), y)
    assert_matches_statsmodels(fit, phi, y)


def test_the_fit_balances_the_data_against_a_prior():
    (x, y), sd = simulated(), np.array([np.inf, 0.01, 0.1])
    fit = binary.fit(phi := affine(x), y, prior_sd=sd)
    w = fit.weights
    assert_allclose(binary.gradient(w, phi, 2 * y - 1), -w / sd**2, atol=1e-6)
    covariance = np.linalg.inv(binary.hessian(w, phi) + np.diag(sd**-2))
    assert_allclose(fit.standard_errors**2, covariance.diagonal(), rtol=1e-5)


def test_a_far_row_changes_nothing():
    x, y = simulated()
    phi = affine(x)
    phi[1, 1:], y[1] = 300, 1
    assert_matches_statsmodels(binary.fit(phi, y), phi, y)


def test_a_large_offset_costs_no_digits():
    x, y = simulated()
    x = np.round(64 * x) / 64
    near, far = binary.fit(affine(x), y), binary.fit(affine(x + 2**30), y)
    assert_allclose(far.weights[1:], near.weights[1:], rtol=1e-9)


def test_many_rows_still_get_their_warnings():
    x, y = simulated()
    with pytest.warns(SeparationWarning):
        assert not binary.fit(affine(x), x[:, 0] > 0).converged
    with pytest.warns(ConditioningWarning, match="dependent"):
        binary.fit(affine(x[:, [0, 1, 1]]), y)
