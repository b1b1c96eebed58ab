"""An iterative fit is right or says why not, in any units, and raises no false alarm.

The suite turns every `FitWarning` into an error, so a plain call asserts silence.
"""

import warnings
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog

from lecture_code import (
    ConditioningWarning,
    ConvergenceWarning,
    DivergenceWarning,
    descent,
)
from lecture_code.boltzmann import bayes, dbn, em, rbm
from lecture_code.features import affine, standardise
from lecture_code.networks import mlp, perceptron
from lecture_code.regression import binary, laplace

AGE, U = np.arange(20.0, 70, 5), np.linspace(-1, 1, 50)
# The best probabilities are the two groups' shares, 1/3 and 2/3.
X, Y = np.repeat([-0.5, 0.5], 3), np.array([0, 0, 1, 0, 1, 1])
SHARES = 0.5 + X / 3
IMAGES = np.random.default_rng(0).random((20, 2)) < [0.2, 0.7]

LINES = {perceptron.fit_delta: "epochs", laplace.fit_subgradient: "steps"}
CLASSIFIERS = {
    binary.fit_descent: "steps",
    binary.fit_scaling: "steps",
    perceptron.fit_cross_entropy: "epochs",
}
powers = st.integers(-9, 9).map(lambda k: 10.0**k)
shifts = st.sampled_from([0, 0, 1, -30, 2000])


def probabilities(fit, phi):
    return getattr(fit, "probability", fit.predict)(phi)


@pytest.mark.parametrize("fit", LINES)
def test_a_line_through_raw_ages_warns_and_the_remedy_works(fit):
    y = 0.4 * AGE - 7
    with pytest.warns(ConvergenceWarning, match="standardise"):
        assert not fit(affine(AGE), y).converged
    phi = affine(standardise(AGE))
    assert (model := fit(phi, y)).converged
    assert_allclose(model.predict(phi), y, atol=0.1)


@pytest.mark.parametrize("fit", CLASSIFIERS)
@pytest.mark.parametrize("x", [X * 1e-9, X + 2000], ids=["tiny", "far"])
def test_a_classifier_in_awkward_units_warns_and_the_remedy_works(fit, x):
    with pytest.warns(ConvergenceWarning, match="standardise"):
        assert not fit(affine(x), Y).converged
    phi = affine(standardise(x))
    assert (model := fit(phi, Y)).converged
    assert_allclose(probabilities(model, phi), SHARES, atol=1e-6)


@pytest.mark.parametrize("fit", CLASSIFIERS)
@given(powers, shifts)
def test_a_classifier_that_has_converged_is_right(fit, scale, shift):
    phi = affine((X + shift) * scale)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = fit(phi, Y, **{CLASSIFIERS[fit]: 150})
    error = np.abs(probabilities(model, phi) - SHARES).max()
    assert error < 0.01 if model.converged else error > 1e-8


@given(powers, shifts, powers, st.integers(0, 99))
def test_a_line_that_has_converged_is_right(x_scale, shift, y_scale, seed):
    y = 2 * U + np.random.default_rng(seed).normal(size=50)
    phi = affine((U + shift) * x_scale)
    model = perceptron.fit_delta(phi, y * y_scale, epochs=100)
    best = np.polyval(np.polyfit(U, y, 1), U)
    error = np.mean((model.predict(phi) / y_scale - best) ** 2) ** 0.5
    assert error < 0.05 if model.converged else error > 1e-3


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
@pytest.mark.parametrize("steps", [3, 1500])
def test_the_verdict_on_an_l1_line_agrees_with_a_linear_program(scale, steps):
    phi, y, one = affine(U), 2 * U + np.sin(40 * U), np.eye(50)
    least = linprog(
        [0, 0] + [1] * 100,
        A_eq=np.hstack([phi, one, -one]),
        b_eq=y,
        bounds=[(None, None)] * 2 + [(0, None)] * 100,
    ).fun
    model = laplace.fit_subgradient(phi, y * scale, steps=steps)
    assert model.converged == (50 * model.sigma / scale < 1.01 * least) == (steps > 3)


@pytest.mark.parametrize(("fit", "word"), (LINES | CLASSIFIERS).items())
def test_stopping_short_is_silent_only_in_fewer_steps_than_the_default(fit, word):
    phi, default = affine(X + 2000), fit.__kwdefaults__[word]
    assert type(default) is int
    assert not fit(phi, Y, **{word: default - 1}).converged
    with pytest.warns(ConvergenceWarning):
        assert not fit(phi, Y, **{word: default}).converged


@pytest.mark.parametrize(
    ("run", "word", "default"),
    [
        (partial(descent.steepest_descent, np.sign, sum, [1e3]), "steps", 1000),
        (partial(mlp.fit, U / 2000, U, 1, batch_size=10), "epochs", 1000),
        (partial(bayes.sample, IMAGES, 1, prior_sd=100, step_sd=0.5), "sweeps", 1000),
    ],
)
def test_the_default_length_acts_alike_whether_given_or_left_out(run, word, default):
    run(**{word: 60})
    for options in ({}, {word: default}):
        with pytest.warns((ConvergenceWarning, ConditioningWarning)):
            run(**options)


@pytest.mark.parametrize("fit", [binary.fit_descent, binary.fit_scaling])
def test_a_tolerance_that_tiny_units_meet_at_once_is_no_chosen_stop(fit):
    with pytest.warns(ConvergenceWarning, match="lower tolerance"):
        assert not fit(affine(X * 1e-9), Y, steps=500).converged


@pytest.mark.parametrize("steps", [1, 5, 1000])
def test_a_bounded_loss_that_ends_uphill_has_diverged(steps):
    phi = affine(X + 0.5)
    for fit in (
        partial(perceptron.fit_cross_entropy, phi, Y, epochs=steps),
        partial(binary.fit_descent, phi, Y, steps=steps),
        partial(mlp.fit, X + 0.5, Y, (), output="sigmoid", epochs=steps),
    ):
        with pytest.warns(DivergenceWarning, match="lower learning_rate"):
            model = fit(learning_rate=100)
        assert model.diverged and not model.converged
        assert model.history.objective[-1] > model.history.objective[0]


@given(powers, st.integers(1, 12))
def test_ending_uphill_is_seen_in_any_units(scale, steps):
    phi, y = affine(U), U * scale
    with pytest.warns(DivergenceWarning):
        assert perceptron.fit_delta(phi, y, learning_rate=10, epochs=steps).diverged
    with pytest.warns(DivergenceWarning):
        fit = laplace.fit_subgradient(phi, y, learning_rate=1e3 * scale, steps=1)
    assert fit.diverged


@given(st.integers(0, 15), st.sampled_from([-2, 2, 3.3]))
def test_an_objective_that_falls_fast_has_not_diverged(power, factor):
    best = factor * 10.0**power
    run = descent.steepest_descent(
        lambda w: 2 * (w - best), lambda w: w[0] ** 2 - 2 * best * w[0], [0]
    )
    assert run.converged and not run.diverged
    assert_allclose(run.parameters, [best], rtol=1e-8)


@pytest.mark.parametrize("rate", [1e-4, 1e-30])
def test_descent_that_uses_up_its_default_steps_warns(rate):
    with pytest.warns(ConvergenceWarning, match="raise learning_rate"):
        run = descent.steepest_descent(lambda w: w, sum, [1], learning_rate=rate)
    assert not run.converged


@pytest.mark.parametrize(
    ("x", "y", "name"),
    [
        (U / 2000, U, "x"),
        (7 + U / 8, U, "x"),
        (3 + U / 3, np.sin(3 * U), "x"),
        (np.column_stack([np.cos(40 * U), U / 2000]), U, "x"),
        (U, U / 2000, "y"),
        (U, 2000 + U, "y"),
    ],
)
def test_a_network_names_the_data_whose_scale_defeats_it(x, y, name):
    with pytest.warns(ConditioningWarning, match=rf"standardise\({name}\)") as caught:
        assert not mlp.fit(x, y).converged
    assert len(caught) == 1


def test_several_runs_warn_of_doing_worse_than_a_constant_only_if_all_do():
    good, bad = (mlp.Network([[[w]]], [[0]]) for w in (1, -1))
    options = {"runs": 2, "learning_rate": 1e-9, "batch_size": 5}
    assert not mlp.fit_many(U, U, start=[good, bad], **options)[1].converged
    with pytest.warns(ConvergenceWarning, match="worse than a constant"):
        mlp.fit_many(U, U, start=bad, **options)


def test_a_network_is_silent_once_the_remedy_is_taken():
    x, y = standardise(7 + U / 8), standardise(U / 2000)
    assert_allclose(mlp.fit(x, y).predict(x), y, atol=0.05)


def test_noise_and_a_rare_category_are_not_blamed_on_the_scale():
    x = np.column_stack([U, np.arange(50) == 7, np.full(50, 0.3)])
    fit = mlp.fit(x, U + np.random.default_rng(0).normal(size=50))
    assert 0.2 < fit.history.objective[-1] < 0.5


@pytest.mark.parametrize(("step_sd", "remedy"), [(1e-4, "raise"), (1e3, "lower")])
def test_a_chain_that_has_hardly_moved_warns(step_sd, remedy):
    with pytest.warns(ConvergenceWarning, match=f"{remedy} step_sd"):
        bayes.sample(IMAGES, 1, sweeps=100, step_sd=step_sd)


NETWORK, ONES = mlp.initialise((1, 1), output="sigmoid"), np.ones((1, 1))
WORDS = [
    *(
        (partial(function, NETWORK, first, ONES), "loss")
        for function, first in (
            (mlp.gradient, ONES),
            (mlp.error, ONES),
            (mlp.backward, [ONES, ONES]),
        )
    ),
    (partial(mlp.output_delta, ONES, ONES, loss="quadratic"), "output"),
    (partial(mlp.fit_stream, [(X, Y)], NETWORK), "loss"),
    *((partial(mlp.initialise, (1, 1)), word) for word in ("output", "activation")),
    *(
        (partial(fit, X, Y), word)
        for fit in (mlp.fit, mlp.fit_many)
        for word in ("output", "activation", "loss", "l1_step", "replace", "progress")
    ),
    *((partial(rbm.fit, IMAGES, 1), w) for w in ("method", "decay", "activations")),
    *((partial(dbn.fit, IMAGES, [1]), w) for w in ("method", "decay", "activations")),
    (partial(em.fit, IMAGES, 1), "method"),
    (partial(em.fit_sampled, IMAGES, 1), "decay"),
]


@pytest.mark.parametrize(("call", "option"), WORDS)
def test_an_unknown_word_is_refused(call, option):
    with pytest.raises(ValueError, match=f"{option}.* is 'cross_entropy'"):
        call(**{option: "cross_entropy"})


def test_a_softmax_over_a_quantity_is_refused():
    with pytest.raises(ValueError, match='40,000 classes.*output="linear"'):
        mlp.fit(np.zeros(40_000), np.arange(40_000), output="softmax")


@given(st.integers(1, 2000), st.integers(1, 300))
def test_a_history_keeps_within_its_bytes(width, steps):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(descent, "_HISTORY_BYTES", 50_000)
        run = descent.iterate(lambda w, _: w - 1, np.mean, np.zeros(width), steps=steps)
    past = run.history
    assert past.parameters.nbytes <= 50_000
    assert past.steps[0] == 0 and past.steps[-1] == steps
    assert (np.diff(past.steps) > 0).all()
    assert_array_equal(past.objective, -past.steps)
    assert_array_equal(past.parameters[:, 0], -past.steps)
