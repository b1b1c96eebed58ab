import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_code import validation


@given(st.integers(4, 200), st.floats(0.2, 0.8), st.integers(0, 100))
def test_a_split_uses_each_row_once_and_holds_out_the_share(rows, share, seed):
    train, held_out = validation.split(rows, held_out=share, rng=seed)
    assert sorted([*train, *held_out]) == list(range(rows))
    assert abs(len(held_out) - share * rows) <= 0.5


@given(st.integers(10, 60), st.integers(2, 10))
def test_folds_hold_out_each_row_once_in_nearly_equal_parts(rows, count):
    folds = validation.folds(rows, count=count)
    assert len(folds) == count
    assert sorted(np.concatenate([part for _, part in folds])) == list(range(rows))
    assert np.ptp([len(part) for _, part in folds]) <= 1
    assert all(sorted([*train, *part]) == list(range(rows)) for train, part in folds)


def test_the_seed_is_zero_unless_another_or_a_generator_is_given():
    default = validation.split(50)[1].tolist()
    assert default == validation.split(50, rng=np.random.default_rng(0))[1].tolist()
    assert default != validation.split(50, rng=1)[1].tolist()


@pytest.mark.parametrize(
    ("divide", "options"),
    [
        (validation.split, {"held_out": 0.01}),
        (validation.split, {"held_out": 25}),
        (validation.split, {"rng": None}),
        (validation.folds, {"count": 1}),
        (validation.folds, {"count": 11}),
    ],
)
def test_an_impossible_division_names_its_argument(divide, options):
    with pytest.raises(ValueError, match=f"^{next(iter(options))} is"):
        divide(10, **options)


def study(seed):
    """Awkward units, noise that varies, and 30 subjects of unequal size."""
    rng = np.random.default_rng(seed)
    phi = sm.add_constant(rng.uniform([1990, 0], [2020, 1e-3], (200, 2)))
    y = phi @ [-200, 0.1, -1000] + (phi[:, 1] - 1990) * rng.normal(0, 0.2, 200)
    return phi, y, 7 * rng.integers(30, size=200)


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_sandwich_errors_are_those_of_statsmodels(seed):
    phi, y, subjects = study(seed)
    by_subject = {"cov_type": "cluster", "cov_kwds": {"groups": subjects}}
    line = sm.OLS(y, phi).fit(**by_subject)
    found = validation.sandwich_errors(phi, y, line.predict(), subjects=subjects)
    assert found == pytest.approx(line.bse)
    assert validation.sandwich_errors(phi, y, line.predict()) == pytest.approx(
        line.HC1_se
    )
    odds = sm.Logit(y > 0, phi).fit(disp=False, **by_subject)
    found = validation.sandwich_errors(
        phi, y > 0, odds.predict(), subjects=subjects, logistic=True
    )
    assert found == pytest.approx(odds.bse)


def test_sandwich_errors_are_infinite_where_the_data_cannot_say():
    phi, y, _ = study(0)
    for found in (
        validation.sandwich_errors(phi[:, [0, 1, 1]], y, 0 * y),
        validation.sandwich_errors(phi[:3], y[:3], y[:3]),
        validation.sandwich_errors(phi, y, 0 * y, subjects=np.ones(200)),
    ):
        assert found.tolist() == [np.inf] * 3


@pytest.mark.parametrize("logistic", [False, True])
@pytest.mark.parametrize("jitter", [0, 1e-3])
def test_two_sites_cannot_be_both_the_input_and_the_subjects(logistic, jitter):
    rng, site = np.random.default_rng(0), np.arange(60) % 2
    phi = sm.add_constant(site + rng.normal(0, jitter, 60))
    y = site + rng.normal(size=60) > 0.5
    predicted = (sm.Logit if logistic else sm.OLS)(y, phi).fit(disp=0).predict()
    options = {"subjects": site, "logistic": logistic}
    assert np.isinf(validation.sandwich_errors(phi, y, predicted, **options)).all()


def test_only_the_weight_of_a_category_with_one_row_has_no_error():
    phi, y, _ = study(0)
    line = sm.OLS(y, phi := np.c_[phi, np.arange(200) == 7]).fit()
    found = validation.sandwich_errors(phi, y, line.predict())
    assert found == pytest.approx([*line.HC1_se[:3], np.inf])


def test_a_slope_within_subjects_keeps_its_error_beside_their_own_levels():
    phi, y, subjects = study(0)
    phi = np.c_[phi[:, 2], subjects[:, None] == np.unique(subjects)]
    line = sm.OLS(y, phi).fit(cov_type="cluster", cov_kwds={"groups": subjects})
    found = validation.sandwich_errors(phi, y, line.predict(), subjects=subjects)
    assert found[0] == pytest.approx(line.bse[0])
    assert np.isinf(found[1:]).mean() > 0.9


def test_sandwich_errors_refuse_rows_that_do_not_match():
    phi, y, subjects = study(0)
    with pytest.raises(ValueError, match="subjects"):
        validation.sandwich_errors(phi, y, y, subjects=subjects[1:])
    with pytest.raises(ValueError, match="predicted"):
        validation.sandwich_errors(phi, y > 0, y, logistic=True)
