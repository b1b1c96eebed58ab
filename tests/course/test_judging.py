"""Whose work an answer is, how it crosses from the sandbox, and the public check."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from lecture_code import notebook as nb
from lecture_code._course import _plain
from lecture_code._course._borrowing import watching

SKLEARN = "m.LinearRegression(fit_intercept=False).fit(x[:, None], y).coef_[0]"


def borrowed(source, allow=(), forbid=()):
    names = {"__name__": "__main__", "np": np}
    exec(source, names)
    with watching(allow, forbid) as found:
        names["slope"](*np.random.default_rng(0).normal(size=(2, 5)))
    return found


@pytest.mark.parametrize(
    "source",
    [
        f"import sklearn.linear_model as m\nslope = lambda x, y: {SKLEARN}",
        "from importlib import import_module\ndef slope(x, y):\n"
        f"    m = import_module('sklearn.linear_model')\n    return {SKLEARN}",
        "from lecture_code.regression.gaussian import fit as f\n"
        "def inner(x, y): return f(x[:, None], y).weights[0]\nslope = inner",
        "from scipy.optimize import curve_fit\n"
        "slope = lambda x, y: curve_fit(lambda x, w: w * x, x, y)[0][0]",
        "from statsmodels.regression.linear_model import OLS\n"
        "slope = lambda x, y: OLS(y, x).fit().params[0]",
        "from lecture_code.autodiff import grad\n"
        "slope = lambda x, y: grad(lambda w: (w * x * y).sum())(1.0) / (x @ x)",
    ],
    ids=["renamed", "imported late", "wrapped", "scipy", "statsmodels", "autodiff"],
)
def test_a_borrowed_answer_is_noticed_unless_the_master_allows_it(source):
    assert borrowed(source)
    assert not borrowed(source, ["sklearn", "lecture_code", "scipy", "statsmodels"])


@pytest.mark.parametrize(
    "line",
    [
        "from lecture_code import datasets; datasets.engel()",
        "from lecture_code import features as f, special as s; s.sigmoid(f.affine(x))",
        "from scipy import special; special.logsumexp(special.expit(x))",
        "import sklearn.preprocessing as p; p.StandardScaler().fit_transform([x, y])",
        "from sklearn.model_selection import train_test_split as s; s(x, y)",
        "import sklearn.svm",
    ],
)
def test_data_and_plain_helpers_are_allowed(line):
    assert not borrowed(f"def slope(x, y):\n    {line}")


def test_a_master_may_forbid_a_helper():
    source = "import lecture_code.features as f\nslope = lambda x, y: f.affine(x)"
    assert borrowed(source, forbid=["lecture_code"]) == ["lecture_code.features.affine"]


def crossed(value):
    return _plain.decode(json.loads(json.dumps(_plain.encode(value))))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(
        arrays.arrays(
            st.sampled_from([float, np.float32, np.int8, bool]),
            arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
        ),
        max_size=3,
    ).map(tuple)
)
def test_numbers_cross_exactly(answer):
    assert isinstance(after := crossed(answer), tuple)
    for theirs, ours in zip(answer, after, strict=True):
        assert ours.shape == theirs.shape
        np.testing.assert_array_equal(ours, theirs)


def test_nothing_but_numbers_crosses():
    assert crossed(None) is None
    for value in ("a secret", {"a": 1}, print, (n for n in [1])):
        assert repr(crossed(value)) == "something other than numbers"


def test_a_public_check_compares_with_a_value():
    assert nb.check_example(np.sqrt, [2, 9], expected=[1.41421, 3]).status == "right"
    assert nb.check_example(np.sqrt, [2, 9], expected=[1.41, 3]).status == "wrong"
    assert "Expected: 3\nReturned: 4" in nb.check_example(abs, -4, expected=3).message
