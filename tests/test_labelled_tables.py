"""Nothing that has labels is read by position, and every fit can be saved."""

import copy
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge

from lecture_code import features, validation
from lecture_code.boltzmann import bayes, dbn, em, rbm
from lecture_code.networks import mlp, perceptron, svm
from lecture_code.regression import binary, gaussian, laplace, orbit, polynomial

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.normal(size=(40, 3)), RNG.permutation(40), ["a", "b", "c"])
NOISY = (TABLE.a - TABLE.b / 2 + RNG.normal(size=40) > 0).astype(int)

FITS = {
    "gaussian": gaussian.fit,
    "laplace": laplace.fit,
    "subgradient": partial(laplace.fit_subgradient, steps=20),
    "binary": binary.fit,
    "descent": partial(binary.fit_descent, steps=20),
    "scaling": partial(binary.fit_scaling, steps=20),
    "perceptron": perceptron.fit,
    "delta": partial(perceptron.fit_delta, epochs=20),
    "entropy": partial(perceptron.fit_cross_entropy, epochs=20),
    "svm": partial(svm.fit, kernel=svm.gaussian_kernel(0.2)),
    "mlp": partial(mlp.fit, epochs=3),
    "many": lambda x, y: mlp.fit_many(x, y, runs=2, epochs=3)[1],
    "stream": lambda x, y: mlp.fit_stream([(x, y)], mlp.initialise((x.shape[1], 1))),
}
MAPS = {
    "raw": lambda table: table,
    "affine": features.affine,
    "both": lambda table: features.affine(features.standardise(table)),
}


def targets(name):
    return TABLE.a > 0 if name == "perceptron" else NOISY


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("phi", MAPS.values(), ids=MAPS)
def test_columns_are_matched_by_label_even_after_pickling(name, phi):
    plain = phi(TABLE.to_numpy())
    expected = FITS[name](plain, targets(name).to_numpy()).predict(plain)
    fit = pickle.loads(pickle.dumps(FITS[name](phi(TABLE), targets(name))))
    assert_allclose(fit.predict(phi(TABLE[["c", "a", "b"]])), expected, atol=1e-12)
    assert_allclose(fit.predict(plain), expected, atol=1e-12)
    with pytest.raises(ValueError, match="lacks the column.* 'b' and adds .* 'd'"):
        fit.predict(phi(TABLE.rename(columns={"b": "d"})))


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("phi", MAPS.values(), ids=MAPS)
def test_targets_in_another_order_are_refused(name, phi):
    with pytest.raises(ValueError, match=r"row labels.*y\.loc"):
        FITS[name](phi(TABLE), targets(name).sort_index())


@pytest.mark.parametrize("fit", [polynomial.fit, polynomial.cross_validate])
def test_two_series_in_different_orders_are_refused(fit):
    with pytest.raises(ValueError, match="row labels"):
        fit(TABLE.a, TABLE.b.sort_values(), 1)


@given(st.permutations(range(40)), st.integers(10, 40))
def test_a_choice_of_rows_keeps_its_labels(order, size):
    rows, phi, y = order[:size], features.affine(TABLE), 2 * TABLE.b - 1
    fit = gaussian.fit(phi[rows], y.iloc[rows])
    assert_allclose(fit.weights, [-1, 0, 2, 0], atol=1e-12)
    with pytest.raises(ValueError, match="row labels"):
        gaussian.fit(phi[rows], y.iloc[rows[::-1]])


def test_held_out_columns_are_standardised_by_label():
    found = features.standardise(TABLE[["c", "b", "a"]], like=TABLE)
    assert_allclose(found, (TABLE - TABLE.mean()) / TABLE.std(ddof=0))


KEPT = {
    "copy": lambda phi: phi.copy(),
    "deep copy": copy.deepcopy,
    "shallow copy": copy.copy,
    "pickle": lambda phi: pickle.loads(pickle.dumps(phi)),
    "astype": lambda phi: phi.astype(np.float32),
    "round": lambda phi: phi.round(2),
    "np.round": lambda phi: np.round(phi, 2),
    "np.clip": lambda phi: np.clip(phi, -1, 1),
    "arithmetic": lambda phi: 1 - 2 * phi,
    "ufunc": np.tanh,
    "all of it": lambda phi: phi[...],
    "no intercept": lambda phi: phi[:, 1:],
    "reversed columns": lambda phi: phi[:, ::-1],
    "listed columns": lambda phi: phi[:, [3, 1, 2]],
}


@pytest.mark.parametrize("change", KEPT.values(), ids=KEPT)
def test_labels_survive_copying_indexing_and_arithmetic(change):
    plain = change(features.affine(TABLE.to_numpy()))
    expected = plain @ np.linalg.lstsq(plain.astype(float), NOISY)[0]
    fit = gaussian.fit(change(features.affine(TABLE)), NOISY)
    swapped = change(features.affine(TABLE[["c", "a", "b"]]))
    assert_allclose(fit.predict(swapped), expected, atol=1e-12)
    with pytest.raises(ValueError, match="row labels"):
        gaussian.fit(swapped, NOISY.sort_index())


@pytest.mark.parametrize(
    "use",
    [
        lambda phi: phi.T @ phi,
        lambda phi: phi @ np.arange(4),
        lambda phi: [phi[0], phi[-1], phi.sum(axis=0), np.mean(phi, axis=0)],
        lambda phi: [phi[3, 1], len(phi), *phi.shape, phi.ndim, float(phi.max())],
        lambda phi: phi[:, 1][:, None] * phi[:, None, 2],
        lambda phi: phi[[4, 2]][..., 1:],
        lambda phi: phi[np.ix_([4, 2], [0, 3])],
        lambda phi: phi[phi[:, 1] > 0],
        lambda phi: phi[phi > 1],
        lambda phi: bool(phi[:1, :1] > 1),
        lambda phi: [row.sum() for row in phi],
        lambda phi: np.hstack([phi, phi**2]),
        lambda phi: np.linalg.lstsq(phi, NOISY)[0],
        lambda phi: binary.newton_step(np.zeros(4), phi, 2.0 * NOISY.to_numpy() - 1),
        lambda phi: pd.DataFrame(phi).to_numpy(),
        lambda phi: Ridge().fit(phi, NOISY).predict(phi),
        lambda phi: [repr(phi), str(phi)],
    ],
)
def test_labelled_features_serve_as_the_array_that_they_hold(use):
    found, expected = (use(features.affine(x)) for x in (TABLE, TABLE.to_numpy()))
    np.testing.assert_equal(np.asarray(found), np.asarray(expected))


def test_labelled_features_can_be_changed_in_place():
    phi = features.affine(TABLE)
    phi[:, 0] = 3
    phi *= 2
    assert_array_equal(phi, np.c_[np.full(40, 6), 2 * TABLE])
    with pytest.raises(ValueError, match="row labels"):
        gaussian.fit(phi, NOISY.sort_index())


def test_sandwich_errors_refuse_subjects_in_another_order():
    with pytest.raises(ValueError, match="row labels"):
        validation.sandwich_errors(TABLE, NOISY, TABLE.a, subjects=NOISY.sort_index())


def test_the_remaining_fits_survive_pickling():
    images, days = TABLE > 0, np.linspace(0.8, 41.8, 20)
    for fit in (
        rbm.fit(images, 2, epochs=2),
        dbn.fit(images, [2], epochs=2),
        em.fit(images, 1, iterations=2),
        orbit.fit(days, orbit.simulate(days)),
    ):
        saved = pickle.loads(pickle.dumps(fit))
        assert_array_equal(saved.history.parameters, fit.history.parameters)
    for fit in (polynomial.fit(TABLE.a, TABLE.b, 2), bayes.sample(images, 1, sweeps=2)):
        assert repr(pickle.loads(pickle.dumps(fit))) == repr(fit)
