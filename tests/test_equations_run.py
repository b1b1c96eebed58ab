"""The code that a student reads is the code that runs.

Spoil an equation that a chapter displays, and the fit that rests on it must change.
"""

import warnings
from functools import partial

import numpy as np
import pytest

from lecture_code import features
from lecture_code.boltzmann import bayes, dbn, em, rbm
from lecture_code.networks import mlp, perceptron, svm
from lecture_code.regression import binary, gaussian, laplace, orbit, polynomial
from tests.releases.test_pickles import contents

RNG = np.random.default_rng(0)
X = RNG.normal(size=(30, 2))
Y = X @ [2, -1] + RNG.normal(0, 1.5, 30)
PHI, DAYS, IMAGES = features.affine(X), np.linspace(0.8, 41.8, 20), X > 0
STATISTICS = "gradient model_statistics data_statistics"
NETWORK = "forward backward output_delta gradient momentum_step error penalty"
NETWORK += " penalty_gradient shrink"
GIBBS = "block_gibbs statistics hidden_probability"
PENALTIES = {"l2": 0.1, "l1": 0.1, "momentum": 0.5}
machine = partial(rbm.fit, IMAGES, 2, epochs=2)

FITS = [
    (binary, partial(binary.fit, PHI, Y > 0), f"newton_step hessian loss {STATISTICS}"),
    (binary, partial(binary.fit, PHI, Y > 0, prior_sd=1), "newton_step hessian loss"),
    (binary, partial(binary.fit_descent, PHI, Y > 0, steps=2), f"loss {STATISTICS}"),
    (binary, partial(binary.fit_scaling, PHI, Y > 0, steps=2), "scaling_step"),
    (gaussian, partial(gaussian.fit, PHI, Y), "normal_equations noise_variance"),
    (gaussian, partial(gaussian.fit, PHI, Y, prior_sd=1), "normal_equations"),
    (gaussian, partial(polynomial.fit, X[:, 0], Y, 2), "normal_equations"),
    (laplace, partial(laplace.fit, PHI, Y), "absolute_error noise_scale"),
    (laplace, partial(laplace.fit_subgradient, PHI, Y, steps=2), "subgradient"),
    (orbit, partial(orbit.fit, DAYS, orbit.simulate(DAYS)), "gauss_newton_step"),
    (perceptron, partial(perceptron.fit, PHI, X[:, 0] > 0), "perceptron_rule"),
    (perceptron, partial(perceptron.fit_delta, PHI, Y, epochs=2), "delta_rule"),
    (
        perceptron,
        partial(perceptron.fit_cross_entropy, PHI, Y > 0, epochs=2),
        "cross_entropy_rule",
    ),
    (mlp, partial(mlp.fit, X, Y, epochs=2, **PENALTIES), NETWORK),
    (mlp, partial(mlp.fit_many, X, Y, runs=2, epochs=2, **PENALTIES), NETWORK),
    (
        mlp,
        partial(mlp.fit_stream, [(X, Y)], mlp.initialise((2, 2, 1)), **PENALTIES),
        NETWORK,
    ),
    (svm, partial(svm.fit, X, Y > 0), "kkt_violation"),
    (em, partial(em.fit, IMAGES, 2, iterations=2), "e_step data_statistics"),
    (em, partial(em.fit_sampled, IMAGES, 2, iterations=2), "free_sweep"),
    (bayes, partial(bayes.sample, IMAGES, 1, sweeps=2), "metropolis_sweep"),
    (rbm, machine, f"persistent_gradient {GIBBS}"),
    (rbm, partial(machine, method="contrastive"), f"contrastive_gradient {GIBBS}"),
    (rbm, partial(machine, method="exact"), "exact_gradient statistics"),
    (rbm, partial(dbn.fit, IMAGES, [2, 2], epochs=2), "persistent_gradient"),
]


def spoilt(value):
    if isinstance(value, list | tuple):
        return type(value)(map(spoilt, value))
    return 0.9 * value + 0.01


@pytest.mark.parametrize(
    ("module", "fit", "name"),
    [(module, fit, name) for module, fit, names in FITS for name in names.split()],
)
def test_a_fit_rests_on_the_equations_of_its_module(module, fit, name, monkeypatch):
    before, equation = dict(contents(fit())), getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a, **k: spoilt(equation(*a, **k)))
    with warnings.catch_warnings(action="ignore"):
        after = dict(contents(fit()))
    assert not all(np.array_equal(before[key], after[key]) for key in before)
