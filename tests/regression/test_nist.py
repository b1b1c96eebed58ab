import warnings

import numpy as np
import pytest
import scipy.linalg
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from lecture_code import ConditioningWarning, datasets, features
from lecture_code.regression import gaussian, polynomial

DEGREES = {"Norris": 1, "Filip": 10, "Wampler1": 5}
NAMES = [*DEGREES, "Longley", "NoInt1"]


def digits(found, certified):
    """Correct digits in the worst coefficient, of the 15 that are certified."""
    return -np.log10(max(np.abs(found / certified - 1).max(), 1e-15))


def design(name, x):
    if name in DEGREES:
        return features.polynomial(x, DEGREES[name])
    return features.affine(x) if name == "Longley" else x[:, None]


def ours(name):
    problem = datasets.nist(name)
    if name in DEGREES:
        model = polynomial.fit(problem.x, problem.y, DEGREES[name])
        return model.coefficients, model.sigma
    model = gaussian.fit(design(name, problem.x), problem.y)
    return model.weights, model.sigma


def peers(name):
    problem = datasets.nist(name)
    x, y, phi = problem.x, problem.y, design(name, problem.x)
    yield np.linalg.lstsq(phi, y)[0]
    for driver in ("gelsd", "gelsy", "gelss"):
        yield scipy.linalg.lstsq(phi, y, lapack_driver=driver)[0]
    for method in ("pinv", "qr"):
        yield sm.OLS(y, phi).fit(method=method).params
    yield LinearRegression(fit_intercept=False).fit(phi, y).coef_
    if name != "NoInt1":
        centred = LinearRegression().fit(phi[:, 1:], y)
        yield np.append(centred.intercept_, centred.coef_)
    if name in DEGREES:
        yield np.polyfit(x, y, DEGREES[name])[::-1]
        yield np.polynomial.Polynomial.fit(x, y, DEGREES[name]).convert().coef


def test_longley_gets_thirteen_digits_in_any_order_of_its_rows():
    problem, rng = datasets.nist("Longley"), np.random.default_rng(0)
    for rows in (rng.permutation(len(problem.y)) for _ in range(50)):
        model = gaussian.fit(features.affine(problem.x[rows]), problem.y[rows])
        assert digits(model.weights, problem.coefficients) >= 13


@pytest.mark.parametrize("name", NAMES)
def test_the_coefficients_are_within_one_digit_of_the_best_peer(name):
    certified = datasets.nist(name).coefficients
    with warnings.catch_warnings(action="ignore"):
        best = max(digits(found, certified) for found in peers(name))
    assert digits(ours(name)[0], certified) >= best - 1


@pytest.mark.parametrize("name", NAMES)
def test_the_residual_deviation_is_the_certified_one(name):
    problem = datasets.nist(name)
    rows, spare = len(problem.y), len(problem.y) - len(problem.coefficients)
    rounding = 1e-15 * np.abs(problem.y).max()
    expected = pytest.approx(problem.residual_sd, rel=1e-12, abs=rounding)
    assert ours(name)[1] * (rows / spare) ** 0.5 == expected


def test_filip_gets_twelve_digits():
    assert digits(ours("Filip")[0], datasets.nist("Filip").coefficients) >= 12


def test_filips_raw_powers_get_a_warning_that_points_to_the_polynomial_fit():
    problem = datasets.nist("Filip")
    with pytest.warns(ConditioningWarning, match="ill-conditioned.*polynomial.fit"):
        model = gaussian.fit(design("Filip", problem.x), problem.y)
    assert digits(model.weights, problem.coefficients) >= 6
