"""Fits that were pickled with a release load whole, and answer as they did.

`fits-v1.pickle` was written by release d1fd47c, which ran this file as a script. It
holds each fit's own pickle, beside all that the fit then said. Never record it again:
a new format gets a new file.
"""

import dataclasses
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lecture_code import descent, features
from lecture_code.boltzmann import bayes, dbn, em, inference, machine, rbm
from lecture_code.networks import mlp, perceptron, svm
from lecture_code.regression import binary, gaussian, laplace, orbit, polynomial

RECORD = Path(__file__).with_name("fits-v1.pickle")
METHODS = ("predict", "probability", "decision", "outputs")


def samples():
    """Each kind of fit by name, with new inputs for it and their columns' labels."""
    rng = np.random.default_rng(0)
    x, new = rng.normal(size=(12, 2)), rng.normal(size=(4, 2))
    y = x @ [2, -1] + rng.normal(0, 3, 12)
    falling, short = mlp.power_schedule(0.2, 0.7), {"epochs": 3}
    on_features = {
        "binary": lambda phi: binary.fit(phi, y > 0),
        "binary, signs": lambda phi: binary.fit(phi, np.sign(y)[:, None]),
        "binary, prior": lambda phi: binary.fit(phi, 1 * (y > 0), prior_sd=0.5),
        "binary, separable": lambda phi: binary.fit(phi, x[:, 0] > 0),
        "descent": lambda phi: binary.fit_descent(phi, y > 0, steps=5),
        "scaling": lambda phi: binary.fit_scaling(phi, y > 0, steps=5),
        "gaussian": lambda phi: gaussian.fit(phi, y),
        "gaussian, columns": lambda phi: gaussian.fit(phi, np.c_[y, y**2]),
        "ridge": lambda phi: gaussian.fit(phi, y, prior_sd=1, noise_sd=2),
        "ridge, columns": lambda phi: gaussian.fit(phi, np.c_[y, y**2], prior_sd=1),
        "laplace": lambda phi: laplace.fit(phi, y),
        "laplace, columns": lambda phi: laplace.fit(phi, np.c_[y, y**2]),
        "subgradient": lambda phi: laplace.fit_subgradient(phi, y[:, None], steps=5),
        "perceptron": lambda phi: perceptron.fit(phi, x[:, 0] > 0),
        "delta": lambda phi: perceptron.fit_delta(phi, y[:, None], **short),
        "entropy": lambda phi: perceptron.fit_cross_entropy(
            phi, y > 0, batch_size=1, learning_rate=falling, **short
        ),
    }
    on_inputs = {
        "svm, linear": lambda x: svm.fit(x, y > 0),
        "svm, gaussian": lambda x: svm.fit(x, y > 0, kernel=svm.gaussian_kernel(0.5)),
        "svm, cubic": lambda x: svm.fit(x, y > 0, kernel=svm.polynomial_kernel(3)),
        "mlp": lambda x: mlp.fit(x, y, 2, learning_rate=falling, l1=0.1, **short),
        "mlp, sigmoid": lambda x: mlp.fit(x, y > 0, (), output="sigmoid", **short),
        "mlp, softmax": lambda x: mlp.fit(
            x, np.digitize(y, [-1, 1]), (2, 2), output="softmax", **short
        ),
        "mlp, stalled": lambda x: mlp.fit(x, y / 1e4, 2, activation="relu", **short),
        "mlp, diverged": lambda x: mlp.fit(x, y, 2, learning_rate=50, **short),
        "many": lambda x: mlp.fit_many(x, y, 2, runs=2, **short)[1],
        "stream": lambda x: mlp.fit_stream([(x, y)] * 2, mlp.initialise((2, 1))),
    }
    for fits, phi in ((on_features, features.affine), (on_inputs, lambda x: x)):
        for name, fit in fits.items():
            yield name, fit(phi(x)), phi(new), None
            table = pd.DataFrame(x, columns=["a", "b"])
            labels = ["intercept", "a", "b"][-phi(x).shape[1] :]
            yield f"{name}, labelled", fit(phi(table)), phi(new), labels

    wide, tall = features.affine(rng.normal(size=(8, 9))), rng.normal(size=(40_000, 2))
    sd, twice = [np.inf] + 9 * [1], [0, 1, 1]
    for name, fit in {
        "wide ridge": gaussian.fit(wide[:5], y[:5], prior_sd=sd, noise_sd=1),
        "wide binary": binary.fit(wide[:5], [0, 1, 0, 1, 1], prior_sd=sd),
        "wide laplace": laplace.fit(wide[:5], y[:5]),
    }.items():
        yield name, fit, wide[5:], None
    far = features.affine(x + 1e12)
    yield "far from zero", gaussian.fit(far, y), features.affine(new + 1e12), None
    yield "dependent", gaussian.fit(x[:, twice], y), new[:, twice], None
    yield "tall", binary.fit(tall, tall[:, 0] > rng.logistic(size=40_000)), new, None
    years, days = np.arange(2000, 2012), np.linspace(0.8, 41.8, 20)
    yield "polynomial", polynomial.fit(years, y, 3), [2003.5, 2030], None
    yield "polynomials", polynomial.fit(years, x, 2), [2003.5, 2030], None
    yield "orbit", orbit.fit(days, orbit.simulate(days)), [50, 365], None

    images = rng.random((12, 3)) < [0.2, 0.5, 0.9]
    m = machine.random_machine(2, 3, theta_sd=1)
    for name, fit in {
        "rbm": rbm.fit(images, 2, learning_rate=falling, **short),
        "dbn": dbn.fit(images, [2, 2], **short),
        "em": em.fit(images, 2, iterations=2),
        "sampled em": em.fit_sampled(images, 2, iterations=2),
        "bayes": bayes.sample(images, 1, sweeps=2),
        "mean field": inference.mean_field_path(m, images[0], sweeps=2),
        "run": descent.steepest_descent(lambda w: w, sum, [1], steps=2),
    }.items():
        yield name, fit, None, None


def contents(value, name=""):
    """Every public field and property, however deep, under its dotted name."""
    if dataclasses.is_dataclass(value):
        for key in dir(value):
            if key[0] != "_" and not callable(part := getattr(value, key)):
                yield from contents(part, f"{name}.{key}")
    elif isinstance(value, tuple | list):
        for k, part in enumerate(value):
            yield from contents(part, f"{name}[{k}]")
    else:
        yield name, np.asarray(value)


def answers(fit, new):
    found = dict(contents(fit))
    for method in filter(lambda method: hasattr(fit, method), METHODS):
        found[method] = getattr(fit, method)(new)
    for method in filter(lambda method: hasattr(fit, method), ("at", "machine_at")):
        found.update(contents(getattr(fit, method)(1), method))
    return found


def recorded():
    return pickle.loads(RECORD.read_bytes()) if RECORD.exists() else {}


def assert_same(found, expected, name):
    if expected.dtype.kind == "f":
        assert_allclose(found, expected, 1e-11, 1e-13, err_msg=name, strict=True)
    else:
        assert_array_equal(found, expected, err_msg=name, strict=True)


def test_every_kind_of_fit_has_a_sample():
    modules = binary, gaussian, laplace, orbit, polynomial, mlp, perceptron, svm
    kinds = {
        getattr(module, name)
        for module in (*modules, machine, dbn)
        for name in dir(module)
        if name.endswith("Fit")
    }
    assert kinds <= {type(pickle.loads(saved)) for saved, *_ in recorded().values()}


@pytest.mark.parametrize("name", recorded())
def test_a_released_fit_loads_whole_and_predicts_as_before(name):
    saved, new, labels, expected = recorded()[name]
    fit = pickle.loads(saved)
    for copy in (fit, pickle.loads(pickle.dumps(fit))):
        found = answers(copy, new)
        for key, value in expected.items():
            assert_same(found[key], value, key)
    if labels:
        swapped = pd.DataFrame(new, columns=labels)[labels[::-1]]
        assert_same(fit.predict(swapped), expected["predict"], "swapped columns")


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"), RECORD.open("xb") as file:
        record = {
            name: (pickle.dumps(fit, 4), new, labels, answers(fit, new))
            for name, fit, new, labels in samples()
        }
        pickle.dump(record, file, 4)
