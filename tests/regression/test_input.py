"""What every regression does with the arrays that people really pass."""

import dataclasses
import datetime
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from lecture_code import ConditioningWarning, FitWarning, features
from lecture_code.regression import binary, gaussian, laplace, polynomial

X = np.array([0.0, 10, 20, 30, 40, 50, 60, 70, 80, 110, 120])
Y = np.array([0.0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1])
PHI = np.column_stack([np.ones(11), X])

EXACT = {"binary": binary.fit, "gaussian": gaussian.fit, "laplace": laplace.fit}
ON_FEATURES = EXACT | {
    "descent": partial(binary.fit_descent, steps=5),
    "scaling": partial(binary.fit_scaling, steps=5),
    "subgradient": partial(laplace.fit_subgradient, steps=5),
}
FITS = ON_FEATURES | {"polynomial": partial(polynomial.fit, degree=1)}
FOUR = [*EXACT, "polynomial"]
every_fit = pytest.mark.parametrize("name", FITS)


def inputs(name, x=X):
    return x if name == "polynomial" else features.affine(x)


def outcome(name, x, y):
    """What the optimum fixes: the predictions or, for L1, the objective."""
    model = FITS[name](inputs(name, x), y)
    if name == "laplace":
        return np.abs(y - model.predict(inputs(name, x))).sum()
    return (model.probability if name == "binary" else model.predict)(inputs(name, x))


def numbers(model):
    """Every public number of a fit."""
    fields = (field.name for field in dataclasses.fields(model))
    public = [name for name in fields if name[0] != "_" and name != "history"]
    return np.concatenate([np.ravel(getattr(model, name)) for name in public])


def with_value(array, value):
    array = array.astype(type(value) if isinstance(value, float) else object)
    array[3] = value
    return array


SAME = {
    "list": lambda a: a.tolist(),
    "int8": lambda a: a.astype(np.int8),
    "uint8": lambda a: a.astype(np.uint8),
    "float32": lambda a: a.astype(np.float32),
    "objects": lambda a: a.astype(object),
    "pandas": lambda a: pd.Series(a) if a.ndim == 1 else pd.DataFrame(a),
    "nullable": lambda a: (pd.Series if a.ndim == 1 else pd.DataFrame)(
        a, dtype="Int64"
    ),
}


@every_fit
@pytest.mark.parametrize("kind", SAME)
def test_other_containers_and_types_give_the_float64_answer(name, kind):
    given, convert = inputs(name), SAME[kind]
    expected, model = FITS[name](given, Y), FITS[name](convert(given), convert(Y))
    assert_allclose(numbers(model), numbers(expected), atol=1e-12)
    assert_allclose(model.predict(convert(given)), expected.predict(given), atol=1e-12)


@every_fit
def test_booleans_count_as_zero_and_one(name):
    given = inputs(name, X > 45)
    model = FITS[name](given.astype(bool), Y > 0)
    assert_allclose(numbers(model), numbers(FITS[name](given.astype(float), Y)))


@every_fit
def test_a_column_of_targets_gives_the_same_numbers_in_a_column(name):
    given = inputs(name)
    flat, column = FITS[name](given, Y), FITS[name](given, Y[:, None])
    assert_allclose(numbers(column), numbers(flat), atol=1e-12)
    assert flat.predict(given).shape == (11,)
    assert_allclose(column.predict(given), flat.predict(given)[:, None], strict=True)


REFUSED = {
    "NaN in row 3": lambda a: with_value(a, np.nan),
    "infinity in row 3": lambda a: with_value(a, -np.inf),
    "None in row 3": lambda a: with_value(a, None),
    "<NA> in row 3": lambda a: with_value(a, pd.NA),
    "'n/a' in row 3": lambda a: with_value(a, "n/a"),
    "too large": lambda a: with_value(a, 10**400),
    "date.* in row 3": lambda a: with_value(a, datetime.date(2020, 1, 1)),
    "dates": lambda a: a.astype(int).astype("datetime64[D]"),
    "masked": lambda a: np.ma.masked_equal(a, 0),
    "(text|label)": lambda a: a.astype(str),
    "complex": lambda a: a + 1j,
    "no rows": lambda a: a[:0],
    "unequal length": lambda a: [[1], [1, 2]],
    "shape": lambda a: np.ones((11, 2, 2)),
}


@every_fit
@pytest.mark.parametrize("cause", REFUSED)
def test_bad_values_are_refused_with_the_argument_and_the_cause(name, cause):
    fit, good, spoil = FITS[name], inputs(name), REFUSED[cause]
    argument = "x" if name == "polynomial" else "phi"
    with pytest.raises(ValueError, match=f"^{argument} .*{cause}"):
        fit(spoil(good), Y)
    with pytest.raises(ValueError, match=f"^y .*{cause}"):
        fit(good, spoil(Y))
    with pytest.raises(ValueError, match=f"^{argument} .*{cause}"):
        fit(good, Y).predict(spoil(good))


@every_fit
def test_unequal_lengths_are_refused_with_both(name):
    with pytest.raises(ValueError, match="11 rows and y has 10 rows"):
        FITS[name](inputs(name), Y[:-1])


@pytest.mark.parametrize("name", ON_FEATURES)
def test_a_phi_of_the_wrong_shape_is_refused(name):
    with pytest.raises(ValueError, match="features.affine"):
        FITS[name](X, Y)
    with pytest.raises(ValueError, match="takes 2 column"):
        FITS[name](PHI, Y).predict(np.ones((4, 3)))


@pytest.mark.parametrize("classes", [(-1, 1), (0, 1), (False, True)])
def test_each_coding_of_the_labels_gives_the_same_weights_and_comes_back(classes):
    y = np.array(classes)[[0, 0, 1, 0, 1, 1]]
    model = binary.fit(features.affine([0, 0, 0, 1, 1, 1]), y)
    assert_allclose(model.weights, [-0.3466, 0.6931], atol=5e-5)
    predictions = model.predict(features.affine([0, 1]))
    assert_array_equal(predictions, np.array(classes), strict=True)


@pytest.mark.parametrize("name", ["binary", "descent", "scaling"])
@pytest.mark.parametrize(
    ("y", "found"),
    [
        ([1, 2, 1], "1, 2"),
        ([1, 1, 1], "1"),
        ([0, 0, 0], "0"),
        ([-1, 0, 1], "-1, 0, 1"),
        ([0, 0.5, 1], "0, 0.5, 1"),
        (pd.Series(["no", "yes", "no"]), "'no', 'yes'"),
    ],
)
def test_other_labels_are_refused_with_those_found(name, y, found):
    with pytest.raises(ValueError, match=rf"label\(s\) {found};"):
        FITS[name](PHI[:3], y)


@pytest.mark.parametrize("fit", [binary.fit, gaussian.fit])
@pytest.mark.parametrize(
    "sd", [0, -1, 1e-200, np.nan, None, "1", [1, 1, 1], [[1], [1, 2]]]
)
def test_a_bad_prior_is_refused(fit, sd):
    with pytest.raises(ValueError, match="^prior_sd"):
        fit(PHI, Y, prior_sd=sd)


@pytest.mark.parametrize("name", FOUR)
@pytest.mark.parametrize(
    ("shift", "scale"), [(2000, 1), (1.7e15, 1), (0, 1e-100), (0, 1e97), (1e9, 2**-70)]
)
def test_x_far_from_zero_or_on_any_scale_gets_the_same_fit(name, shift, scale):
    found = outcome(name, (X + shift) * scale, Y)
    assert_allclose(found, outcome(name, X, Y), atol=1e-9)


@pytest.mark.parametrize("name", ["gaussian", "laplace", "polynomial"])
@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_the_noise_follows_the_scale_of_y(name, scale):
    sigma = FITS[name](inputs(name), Y * scale).sigma
    assert sigma / scale == pytest.approx(FITS[name](inputs(name), Y).sigma)


@pytest.mark.parametrize("name", FOUR)
@given(st.permutations(range(11)), st.floats(-1e6, 1e6), st.floats(-30, 30))
def test_reordering_shifting_and_rescaling_change_nothing(name, order, shift, exponent):
    expected = outcome(name, X, Y)
    found = outcome(name, (shift - X[order]) * 10**exponent, Y[order])
    assert_allclose(found, expected if name == "laplace" else expected[order], 0, 1e-9)


DEPENDENT = {
    "repeated": X,
    "a sum": 0.1 * X + 0.7,
    "a sum far from zero": 0.1 * X + 1e9,
    "zero": 0 * X,
    **{f"constant {c:g}": np.full(11, c) for c in (1, 0.1, 0.7, 3, 2020, 1e20, 1e-20)},
}


@pytest.mark.parametrize("name", EXACT)
@pytest.mark.parametrize("extra", DEPENDENT)
def test_dependent_columns_get_a_warning_and_an_optimal_fit(name, extra):
    with pytest.warns(ConditioningWarning, match="dependent .rank 2"):
        found = outcome(name, np.column_stack([X, DEPENDENT[extra]]), Y)
    assert_allclose(found, outcome(name, X, Y), atol=1e-7)


@pytest.mark.parametrize("name", ["gaussian", "laplace"])
def test_more_columns_than_rows_get_a_warning_and_a_perfect_fit(name):
    phi = features.polynomial([1, 2, 3], 5)
    with pytest.warns(ConditioningWarning, match="dependent"):
        assert_allclose(phi @ FITS[name](phi, [4, 1, 7]).weights, [4, 1, 7])


@pytest.mark.parametrize("name", EXACT)
def test_raw_powers_that_have_lost_their_digits_point_to_the_polynomial_fit(name):
    phi = features.polynomial(np.arange(2000, 2022), 5)
    with pytest.warns(ConditioningWarning, match="polynomial.fit"):
        FITS[name](phi, np.arange(22) % 2)


@pytest.mark.parametrize("name", ["gaussian", "laplace", "subgradient"])
def test_a_prediction_beyond_floating_point_is_refused(name):
    with pytest.raises(ValueError, match="rescale"):
        FITS[name](PHI, X * 1e90).predict([[1, 1e250]])


@every_fit
@pytest.mark.parametrize(("scale", "word"), [(1e-103, "small"), (1e99, "large")])
def test_a_column_beyond_the_limits_is_refused_and_the_remedy_works(name, scale, word):
    with pytest.raises(ValueError, match=f"^(phi|x) .*row 10.*too {word}.*rescale"):
        FITS[name](inputs(name, X * scale), Y)
    if name in ("gaussian", "laplace", "subgradient", "polynomial"):
        with pytest.raises(ValueError, match=f"^y .*row 10.*too {word}"):
            FITS[name](inputs(name), X * scale)
    found, expected = (
        outcome(name, features.standardise(x), Y) for x in (X * scale, X)
    )
    assert_allclose(found, expected, atol=1e-9)


@every_fit
def test_a_tiny_value_is_no_fault_in_a_larger_column_or_in_a_prediction(name):
    model = FITS[name](inputs(name, X + 1e-200), Y)
    assert model.predict(inputs(name, [1e-200])) == model.predict(inputs(name, [0]))


@every_fit
def test_a_fit_leaves_its_arguments_and_the_global_random_state_alone(name):
    given, y = inputs(name).copy(), Y.copy()
    given.flags.writeable = y.flags.writeable = False
    before = np.random.get_state()  # noqa: NPY002
    FITS[name](given, y).predict(given)
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002


@every_fit
@settings(max_examples=80)
@given(st.data(), st.integers(2, 6), st.integers(1, 2))
def test_no_input_gives_nan_or_a_numpy_warning(name, data, rows, columns):
    values = st.floats(-1e100, 1e100) | st.floats(-1e-90, 1e-90) | st.integers(-2, 2)
    x = data.draw(arrays(float, (rows, columns), elements=values))
    y = data.draw(arrays(float, rows, elements=values))
    if name in ("binary", "descent", "scaling"):
        y = np.append([False, True], y[2:] > 0)
    given = inputs(name, x[:, 0] if name == "polynomial" else x)
    try:
        with warnings.catch_warnings(action="ignore", category=FitWarning):
            model = FITS[name](given, y)
        predictions = model.predict(given)
    except ValueError as error:
        assert "rescale" in str(error) or "standardise" in str(error)
    else:
        assert not np.isnan(numbers(model)).any()
        assert np.isfinite(predictions).all()
