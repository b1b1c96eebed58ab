import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.svm import SVC

from lecture_code import ConvergenceWarning, datasets, features
from lecture_code.networks import mlp, svm

TABLE = datasets.biopsies()
RAW = np.column_stack([TABLE["mean_radius"], TABLE["mean_texture"]])
X, Y = features.standardise(RAW), 2 * TABLE["malignant"] - 1
KERNELS = [
    (svm.linear_kernel, {"kernel": "linear"}),
    (svm.gaussian_kernel(0.5), {"gamma": 0.5}),
    (svm.polynomial_kernel(2), {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}),
]


def assert_optimal(fit, gram, y, c):
    assert fit.converged
    assert fit.alpha.min() >= 0 and fit.alpha.max() <= c
    assert abs(fit.alpha @ y) < 1e-9 * c
    assert svm.kkt_violation(fit.alpha, fit.offset, gram, y, c) <= 1e-4
    primal = svm.primal_objective(fit.alpha, fit.offset, gram, y, c)
    dual = svm.dual_objective(fit.alpha, gram, y)
    assert -1e-9 * primal <= primal - dual <= 1e-4 * c * len(y)
    assert_allclose(fit.history.objective[-1], dual)
    assert (np.diff(fit.history.objective) >= -1e-9 * dual).all()


@pytest.mark.parametrize("c", [0.01, 0.1, 1, 10, 100])
@pytest.mark.parametrize(("kernel", "peer"), KERNELS)
def test_the_machine_is_optimal_and_matches_scikit_learn(kernel, peer, c):
    fit = svm.fit(X, Y, c=c, kernel=kernel)
    assert_optimal(fit, kernel(X, X), Y, c)
    expected = SVC(C=c, tol=1e-5, **peer).fit(X, Y).decision_function(X)
    assert_allclose(fit.decision(X), expected, atol=1e-2, rtol=0)


def test_unstandardised_inputs_still_reach_the_optimum():
    assert_optimal(svm.fit(RAW, Y, c=100), RAW @ RAW.T, Y, 100)


@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(2, 40),
    c=st.sampled_from([0.01, 1, 100]),
    kernel=st.sampled_from([kernel for kernel, _ in KERNELS]),
)
def test_repeated_and_contradictory_rows_reach_the_optimum(seed, rows, c, kernel):
    rng = np.random.default_rng(seed)
    x = rng.integers(-2, 3, (rows, 2)).astype(float)
    y = np.array([-1, 1, *rng.choice([-1, 1], rows - 2)])
    assert_optimal(svm.fit(x, y, c=c, kernel=kernel), kernel(x, x), y, c)


@pytest.mark.parametrize("seed", range(18))
def test_many_awkward_rows_in_many_dimensions_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    (kernel, peer), c = KERNELS[seed % 3], [0.05, 1, 30][seed // 6]
    x = rng.normal(size=(rng.integers(64, 260), rng.choice([8, 40, 300])))
    y = np.where(x[:, 0] + rng.normal(size=len(x)) > rng.choice([0, 2]), 1, -1)
    x *= 2 / np.sqrt(x.shape[1])
    if seed % 2:
        x[:20] = x[-20:]
    fit = svm.fit(x, y, c=c, kernel=kernel, tolerance=1e-7)
    assert_optimal(fit, kernel(x, x), y, c)
    expected = SVC(C=c, tol=1e-7, **peer).fit(x, y).decision_function(x)
    assert_allclose(fit.decision(x), expected, atol=1e-3, rtol=0)


def test_a_machine_with_few_support_vectors_computes_little_of_the_kernel_matrix():
    images, labels = datasets.digits()
    x, y, sizes = images / 16, np.where(labels == 0, 1, -1), []
    kernel = svm.gaussian_kernel(0.1)

    def counted(a, b):
        sizes.append(len(a) * len(b))
        return kernel(a, b)

    assert_optimal(svm.fit(x, y, kernel=counted), kernel(x, x), y, 1)
    assert sum(sizes) < len(x) ** 2 / 3


def test_points_on_a_line_give_the_margin_found_by_hand():
    x, y = np.array([[0.0], [1], [3], [5]]), np.array([-1, -1, 1, 1])
    fit = svm.fit(x, y, c=1e6)
    assert_array_equal(fit.support, [1, 2])
    assert_allclose(fit.alpha, [0, 0.5, 0.5, 0])
    assert_allclose(fit.decision(7), [5])
    assert_allclose(svm.kkt_violation(fit.alpha, -1.75, x @ x.T, y, 1e6), 0.25)


def test_the_gaussian_network_has_a_bump_for_each_support_vector():
    fit = svm.fit(X, Y, kernel=svm.gaussian_kernel(0.5))
    grid = np.random.default_rng(0).normal(size=(2500, 2))
    z = np.exp(-0.5 * np.sum((grid[:, None] - X[fit.support]) ** 2, axis=2))
    assert_allclose(fit.network.hidden(grid), z)
    expected = z @ (fit.alpha * Y)[fit.support] + fit.offset
    assert_allclose(fit.network.output(grid), expected)
    assert_allclose(fit.decision(grid), expected)


def test_a_linear_machine_is_a_multilayer_perceptron_with_linear_units():
    fit = svm.fit(X, Y)
    weights = [fit.network.centres, [fit.network.weights]]
    biases = [np.zeros(len(fit.support)), [fit.offset]]
    network = mlp.Network(weights, biases, activation="linear")
    assert_allclose(mlp.forward(network, X)[-1][:, 0], fit.decision(X))


def test_the_gaussian_kernel_keeps_its_digits_far_from_the_origin():
    kernel = svm.gaussian_kernel(1)
    assert_allclose(kernel(X + 1e8, X + 1e8), kernel(X, X), atol=1e-6)


def test_the_gaussian_kernel_keeps_its_digits_when_the_points_are_far_apart():
    x = np.array([[0], [1], [1e9], [1e9 + 1]])
    expected = np.kron(np.eye(2), [[1, 1 / np.e], [1 / np.e, 1]])
    assert_allclose(svm.gaussian_kernel(1)(x, x), expected)


@pytest.mark.parametrize("shift", [0, 20240101, -1.7e9, 1e12])
def test_a_line_of_dates_gives_the_machine_found_by_hand(shift):
    # Points 3 and 6 are on the margin, and 4 and 5 are on the wrong side.
    x = np.arange(1.0, 9) + shift
    fit = svm.fit(x, [0, 0, 0, 1, 0, 1, 1, 1])
    assert_allclose(fit.alpha, [0, 0, 5 / 9, 1, 1, 5 / 9, 0, 0])
    expected, rounding = (np.arange(1, 9) - 4.5) * 2 / 3, 1e-9 + 1e-15 * abs(shift)
    assert_allclose(fit.decision(x), expected, atol=rounding)
    assert_allclose(fit.network.output(x), expected, atol=rounding)
    assert_allclose(fit.offset, -(shift + 4.5) * 2 / 3)


@given(
    seed=st.integers(0, 10**6),
    shift=st.sampled_from([0, 2000, -1e9]),
    scale=st.sampled_from([2.0**-40, 1, 2.0**40]),
    linear=st.booleans(),
)
def test_a_shift_changes_nothing_and_a_scale_acts_as_c_or_gamma(
    seed, shift, scale, linear
):
    rng = np.random.default_rng(seed)
    x = rng.integers(-64, 64, (30, 3)) / 32
    y = np.array([-1, 1, *np.sign(x[2:, 0] + rng.normal(size=28))])
    peer = SVC(kernel="linear" if linear else "rbf", gamma=0.5, tol=1e-7).fit(x, y)
    options = (
        {"c": scale**-2} if linear else {"kernel": svm.gaussian_kernel(0.5 / scale**2)}
    )
    moved = (x + [shift, 0, -shift]) * scale
    fit = svm.fit(moved, y, tolerance=1e-7, **options)
    assert_allclose(fit.decision(moved), peer.decision_function(x), atol=1e-3)


def test_the_gaussian_kernel_takes_pixels_as_bytes():
    pixels = np.array([[100], [200]], dtype=np.uint8)
    assert_allclose(svm.gaussian_kernel(1e-4)(pixels, pixels)[0], [1, 1 / np.e])


def test_a_linear_network_need_not_have_weights_that_sum_to_zero():
    centres, weights = np.array([[1.0, 2], [3, 4]]), np.array([2.0, 1])
    network = svm.Network(centres, weights, 0.5, svm.linear_kernel)
    assert_allclose(network.output([[1, 1]]), [2 * 3 + 7 + 0.5])


@pytest.mark.parametrize("kernel", [kernel for kernel, _ in KERNELS])
def test_a_pickled_fit_decides_as_before(kernel):
    fit = svm.fit(X[::9], Y[::9], kernel=kernel)
    assert_array_equal(pickle.loads(pickle.dumps(fit)).decision(X), fit.decision(X))


def test_predictions_are_written_like_the_labels_and_nothing_is_changed():
    x, y = X.copy(), Y.copy()
    signs = svm.fit(x, y).predict(x)
    column = svm.fit(x.tolist(), (y > 0)[:, None]).predict(x)
    assert_array_equal(column, (signs > 0)[:, None], strict=True)
    assert_array_equal(x, X)
    assert_array_equal(y, Y)


def test_a_run_that_is_cut_short_says_so():
    with pytest.warns(ConvergenceWarning, match="KKT"):
        assert not svm.fit(X, Y, c=100, steps=1).converged


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": Y + 2}, "1, 3"),
        ({"y": np.abs(Y)}, "two classes"),
        ({"y": Y[1:]}, "568 rows"),
        ({"x": X * np.nan}, "NaN in row 0"),
        ({"x": X * 1e200}, "rescale"),
        ({"x": X * 1e90, "kernel": svm.polynomial_kernel(2)}, "standardise"),
        ({"c": 0}, "c is 0"),
        ({"kernel": "rbf"}, "gaussian_kernel"),
        ({"kernel": svm.gaussian_kernel}, "gamma=1"),
        ({"kernel": lambda a, b: a * b}, "shape"),
        ({"x": np.zeros(10**6), "y": np.arange(10**6) % 2}, "10,000.*mlp.fit"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, message):
    with pytest.raises(ValueError, match=message):
        svm.fit(**{"x": X, "y": Y, **change})
