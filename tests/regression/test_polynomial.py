import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose

from lecture_code import ConditioningWarning, datasets, features
from lecture_code.regression import gaussian, polynomial


@given(st.integers(0, 10**6), st.integers(0, 5))
def test_the_fit_the_normal_equations_and_numpy_agree(seed, degree):
    x, y = datasets.noisy_sine(25, rng=seed)
    x = 3 * x - 1
    expected, model = np.polyfit(x, y, degree), polynomial.fit(x, y, degree)
    textbook = gaussian.normal_equations(features.polynomial(x, degree), y)
    assert_allclose(model.coefficients, expected[::-1], atol=1e-10)
    assert_allclose(textbook, expected[::-1], atol=1e-8)
    assert_allclose(model.sigma, np.std(y - np.polyval(expected, x)))
    assert_allclose(polynomial.line(x, y), np.polyfit(x, y, 1)[::-1])


def test_coefficients_are_of_the_users_own_x():
    model = polynomial.fit([1, 2, 3, 4, 5], [1, 4, 9, 16, 25], 2)
    assert_allclose(model.coefficients, [0, 0, 1], atol=1e-13)


def test_a_cubic_in_the_years_is_predicted_to_nine_places():
    cubic, years = Polynomial([3, -2, 0.5, 0.1]), np.arange(2000, 2021)
    model = polynomial.fit(years, cubic(years - 2010), 3)
    assert_allclose(model.predict(years), cubic(years - 2010), rtol=0, atol=1e-9)
    assert model.predict(2030) == pytest.approx(963, abs=1e-9)
    assert np.ndim(model.predict(2030)) == 0


def test_several_columns_of_targets_each_get_a_polynomial():
    x = np.arange(6)
    model = polynomial.fit(x[:, None], np.column_stack([x**2, 1 - x]), 2)
    assert_allclose(model.coefficients, [[0, 1], [0, -1], [1, 0]], atol=1e-12)
    assert_allclose(model.predict([[7], [8], [9]]), [[49, -6], [64, -7], [81, -8]])
    assert_allclose(model.sigma, [0, 0], atol=1e-12)


@pytest.mark.parametrize("x", [[1, 2, 3], [1, 1, 2, 2, 3, 3], [4, 4, 4], [4]])
def test_too_few_points_get_a_warning_and_a_curve_through_them(x):
    with pytest.warns(ConditioningWarning, match="Too few points for degree 5"):
        model = polynomial.fit(x, np.sin(x), 5)
    assert_allclose(model.predict(x), np.sin(x))
    assert_allclose(Polynomial(model.coefficients)(np.array(x)), np.sin(x))


@pytest.mark.parametrize("degree", [-1, 1.5, "2", None, True, np.nan, 101])
def test_a_bad_degree_is_refused(degree):
    with pytest.raises(ValueError, match="degree is"):
        polynomial.fit([1, 2, 3], [1, 2, 3], degree)


def test_overflow_in_the_coefficients_or_a_prediction_is_reported():
    x = np.arange(5) * 1e-90
    with pytest.warns(ConditioningWarning, match="too large"):
        model = polynomial.fit(x, np.arange(5) ** 4, 4)
    assert model.predict(5e-90) == pytest.approx(625)
    with pytest.raises(ValueError, match="overflows"):
        model.predict(1)


def test_cross_validation_with_a_fold_for_each_point_is_the_press_formula():
    x, y = datasets.noisy_sine(15)
    hat = np.vander(x, 4) @ np.linalg.pinv(np.vander(x, 4))
    press = np.mean(((y - hat @ y) / (1 - hat.diagonal())) ** 2)
    assert polynomial.cross_validate(x, y, 3, folds=15) == pytest.approx(press)


@pytest.mark.parametrize(
    ("degree", "train", "test"),
    [(1, 2.5238, 4.6874), (3, 2.0124, 2.8815), (10, 1.9937, 1371.1839)],
)
def test_the_mauna_loa_errors_have_the_reference_values(degree, train, test):
    table = datasets.carbon_dioxide()
    x, y, early = table["decimal_year"], table["co2_ppm"], table["year"] <= 1990
    model = polynomial.fit(x[early], y[early], degree)
    error = np.sqrt(np.mean((model.predict(x[~early]) - y[~early]) ** 2))
    assert_allclose([model.sigma, error], [train, test], rtol=0, atol=1e-4)
