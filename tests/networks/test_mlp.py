from itertools import product, repeat

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso, Ridge

from lecture_code import (
    ConditioningWarning,
    DivergenceWarning,
    datasets,
    features,
    validation,
)
from lecture_code.networks import mlp

RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 4))
Y = X @ [2, -1, 0, 0] + 0.5 + RNG.normal(0, 0.1, 40)
LABELS = (Y > 0).astype(int)
BATCH = {"batch_size": None, "learning_rate": 0.2, "epochs": 400}


@pytest.mark.parametrize("seed", range(3))
def test_the_defaults_get_96_percent_of_held_out_digits(seed):
    x, y = datasets.digits()
    train, test = validation.split(len(x), rng=seed)
    fit = mlp.fit(x[train] / 16, y[train], 32, output="softmax", rng=seed)
    assert np.mean(fit.predict(x[test] / 16) == y[test]) >= 0.96


@pytest.mark.parametrize(
    ("hidden", "activation"),
    [(None, None), (200, None), ((8, 8), None), (16, "relu"), (16, "tanh")],
)
def test_the_defaults_learn_a_standardised_sine(hidden, activation):
    x, y = map(features.standardise, datasets.noisy_sine(100, noise_sd=0.1))
    fit = mlp.fit(x, y, hidden, activation=activation)
    # The noise alone has a variance of about 0.02.
    assert np.mean((fit.predict(x) - y) ** 2) < 0.03


def test_two_hidden_units_detect_symmetry_with_mirrored_weights():
    x = np.array(list(product([0, 1], repeat=6)))
    y = (x == x[:, ::-1]).all(axis=1)
    fits = mlp.fit_many(
        x,
        y,
        2,
        output="sigmoid",
        loss="quadratic",
        batch_size=None,
        learning_rate=0.1 * 64,
        momentum=0.9,
        scale=0.3,
        epochs=3000,
    )
    solved = [fit for fit in fits if ((fit.predict(x) > 0.5) == y).all()]
    assert len(solved) >= 5
    for fit in solved:
        w = fit.network.weights[0]
        assert_allclose(w, -w[:, ::-1], atol=0.05 * np.abs(w).max())


@pytest.mark.parametrize("momentum", [0, 0.8])
def test_with_no_hidden_layer_l1_is_the_lasso_and_l2_is_ridge(momentum):
    for ours, peer, zeros in [
        ({"l1": 0.1}, Lasso(0.1, tol=1e-12), 2),
        ({"l2": 0.1}, Ridge(2 * 0.1 * len(X)), 0),
    ]:
        network = mlp.fit(X, Y, (), momentum=momentum, **BATCH, **ours).network
        peer.fit(X, Y)
        assert_allclose(network.parameters, [*peer.coef_, peer.intercept_], atol=1e-8)
        assert np.sum(network.weights[0] == 0) == zeros


def test_a_subgradient_only_hovers_near_zero():
    fit = mlp.fit(X, Y, (), l1=0.1, l1_step="subgradient", **BATCH)
    idle = np.abs(fit.network.weights[0][0, 2:])
    assert (idle > 0).all() and (idle < 0.05).all()


def test_momentum_repeats_a_share_of_the_last_step():
    start = mlp.initialise((4, 3, 1))
    point, velocity = start.parameters, 0
    for t in range(5):
        slope = mlp.gradient(start.with_parameters(point), X, Y[:, None], "quadratic")
        velocity = 0.5 * velocity - 0.1 / (1 + t) * mlp.flatten(*slope)
        point = point + velocity
    fit = mlp.fit(
        X,
        Y,
        start=start,
        batch_size=None,
        epochs=5,
        momentum=0.5,
        learning_rate=mlp.power_schedule(0.1),
    )
    assert_allclose(fit.network.parameters, point)


@pytest.mark.parametrize("replace", [False, True])
def test_a_decaying_step_converges_where_a_fixed_one_hovers(replace):
    best = np.linalg.lstsq(np.c_[X, np.ones(40)], Y)[0]

    def distance(rate):
        fits = mlp.fit_many(
            X, Y, (), epochs=60, batch_size=1, learning_rate=rate, replace=replace
        )
        return np.mean([np.linalg.norm(f.network.parameters - best) for f in fits])

    assert distance(mlp.power_schedule(0.1, delay=20)) < distance(0.1) / 5


def test_runs_side_by_side_equal_runs_made_alone():
    starts = [mlp.initialise((4, 3, 1), rng=seed) for seed in range(2)]
    xs, ys = X.reshape(2, 20, 4), Y.reshape(2, 20)
    options = {"epochs": 30, "learning_rate": 0.1, "momentum": 0.5, "l1": 0.01}
    fits = mlp.fit_many(xs, ys, runs=2, start=starts, **options)
    for fit, x, y, start in zip(fits, xs, ys, starts, strict=True):
        alone = mlp.fit(x, y, start=start, **options)
        assert_allclose(fit.history.objective, alone.history.objective)
        assert_allclose(fit.predict(X), alone.predict(X))


def test_a_recorded_step_is_the_fit_that_stopped_there():
    long, short = (mlp.fit(X, Y, 3, epochs=n, learning_rate=0.1) for n in (20, 7))
    assert_array_equal(long.at(7).predict(X), short.predict(X))
    assert_array_equal(long.at(7).history.objective, short.history.objective)


def test_an_absent_connection_stays_at_zero():
    mask = np.eye(2, 4)
    fit = mlp.fit(X, Y, 2, connections=[mask, np.ones((1, 2))], epochs=20, l2=0.01)
    assert_array_equal(fit.network.weights[0] != 0, mask)


def test_a_stream_is_followed_as_it_drifts_and_no_pair_is_lost():
    def drifting():
        for t, x in enumerate(np.random.default_rng(1).normal(size=1000)):
            yield x, x * (1 if t < 300 else -2)

    stream = drifting()
    fit = mlp.fit_stream(stream, mlp.initialise((1, 1)), steps=600)
    assert_allclose(fit.at(299).network.parameters, [1, 0], atol=1e-4)
    assert_allclose(fit.network.parameters, [-2, 0], atol=1e-4)
    assert len(list(stream)) == 400


@pytest.mark.parametrize(("output", "units"), [("sigmoid", 1), ("softmax", 2)])
def test_a_stream_may_end_and_may_bring_one_class_at_a_time(output, units):
    stream = [(X[[i]], LABELS[i]) for i in range(40)] * 5
    fit = mlp.fit_stream(stream, mlp.initialise((4, units), output=output))
    assert fit.history.steps[-1] == 200
    assert np.mean(fit.predict(X).round() == LABELS) > 0.9


def test_a_given_network_keeps_its_units_for_classes_that_the_sample_lacks():
    start = mlp.initialise((4, 5), output="softmax")
    fit = mlp.fit(X, 3 * LABELS, start=start, epochs=50)
    assert set(fit.predict(X)) == {0, 3}
    assert fit.outputs(X).shape == (40, 5)


def test_the_form_of_the_input_does_not_change_the_answer():
    x, y = np.arange(-4, 4), np.array([0, 0, 1, 0, 1, 1, 0, 1])

    def answer(x, y, hidden=(3,)):
        return mlp.fit(x, y, hidden, output="sigmoid", epochs=5).predict(2)

    expected = answer(x.astype(float), y.astype(float))
    for other in [
        (x.tolist(), y.tolist(), 3),
        (x.astype(np.int8), y.astype(bool)),
        (x.astype(np.float32)[:, None], 2 * y - 1),
        (pd.DataFrame(x), pd.Series(y)),
    ]:
        assert_array_equal(answer(*other), expected, strict=True)
    assert_array_equal(answer(x, y[:, None]), expected[:, None], strict=True)


def test_softmax_answers_in_the_coding_of_its_targets():
    def answer(y):
        return mlp.fit(X, y, 3, output="softmax", epochs=30).predict(X)

    plain = answer(LABELS)
    assert_array_equal(answer(5 * LABELS[:, None] - 7), 5 * plain[:, None] - 7)
    assert_array_equal(answer(LABELS == 1), plain == 1, strict=True)
    assert_array_equal(answer(np.eye(2)[LABELS]).argmax(axis=1), plain)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": np.where(np.arange(40)[:, None] == 7, np.nan, X)}, "NaN in row 7"),
        ({"x": X * 1e200}, "too large.*rescale"),
        ({"y": np.full(40, np.inf)}, "infinity"),
        ({"x": [], "y": []}, "no rows"),
        ({"y": Y[1:]}, "39 rows"),
        ({"x": X.astype(str)}, "text"),
        ({"x": np.ma.masked_less(X, 0)}, "masked"),
        ({"x": np.arange(40).astype("datetime64[D]")}, "dates"),
        ({"y": LABELS + 1, "output": "sigmoid"}, "1, 2"),
        ({"y": np.ones(40), "output": "sigmoid"}, "two classes"),
        ({"y": np.ones(40), "output": "softmax"}, "two or more classes"),
        ({"output": "sigmoid"}, "probabilities"),
        ({"output": "softmax"}, "classes"),
        ({"y": np.full((40, 2), 0.2), "output": "softmax"}, "probabilities"),
        ({"output": "relu"}, "output"),
        ({"loss": "cross-entropy"}, "linear output"),
        ({"hidden": (3, 0)}, "hidden"),
        ({"hidden": 2.5}, "hidden"),
        ({"epochs": -1}, "epochs"),
        ({"batch_size": 0}, "batch_size"),
        ({"learning_rate": 0}, "learning_rate"),
        ({"learning_rate": lambda t: -1}, "learning_rate"),
        ({"momentum": 1}, "momentum"),
        ({"l1": -1}, "l1"),
        ({"connections": [np.ones((2, 2))]}, "connections"),
        ({"start": mlp.initialise((3, 1))}, "takes 3 column"),
        ({"start": mlp.initialise((4, 2))}, "start has 2"),
        ({"start": mlp.initialise((4, 1)), "hidden": 3}, "leave hidden out"),
        ({"start": np.zeros(5)}, "Network"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, message):
    with pytest.raises(ValueError, match=message):
        mlp.fit(**{"x": X, "y": Y, **change})


def test_a_prediction_beyond_floating_point_is_refused():
    with pytest.raises(ValueError, match="rescale"):
        mlp.fit(X, Y, (), epochs=50).predict([[1e308, -1e308, 0, 0]])


def test_unstandardised_inputs_get_a_warning_from_the_default_rate():
    with pytest.warns(ConditioningWarning, match="standardise"):
        mlp.fit(X + 2000, Y, epochs=1)


def test_a_run_that_blows_up_stops_warns_and_keeps_its_history():
    with pytest.warns(DivergenceWarning):
        fit = mlp.fit(X, Y, learning_rate=50, epochs=100)
    assert fit.diverged and 0 < fit.history.steps[-1] < 100
    assert np.isfinite(fit.predict(X)).all() and not fit.at(0).diverged
    with pytest.warns(DivergenceWarning):
        mlp.fit_stream(repeat((X, Y)), mlp.initialise((4, 1)), learning_rate=50)


def test_a_wild_run_that_stays_finite_also_warns():
    with pytest.warns(DivergenceWarning):
        mlp.fit(X, LABELS, output="sigmoid", learning_rate=1e4, epochs=5)


def test_fitting_changes_neither_its_arguments_nor_the_global_random_state():
    start = mlp.initialise((4, 3, 1))
    x, y, parameters = X.copy(), Y.copy(), start.parameters
    state = str(np.random.get_state())  # noqa: NPY002
    mlp.fit(x, y, start=start, epochs=2, l1=0.1)
    mlp.fit_many(x, y, start=start, epochs=2)
    mlp.fit_stream([(x, y)], start)
    assert str(np.random.get_state()) == state  # noqa: NPY002
    for after, before in [(x, X), (y, Y), (start.parameters, parameters)]:
        assert_array_equal(after, before)


@pytest.mark.parametrize(("asked", "building"), list(product([False, True], repeat=2)))
def test_a_bar_shows_only_on_request_and_never_in_a_build(
    asked, building, capsys, monkeypatch
):
    monkeypatch.delenv("LECTURE_CODE_BUILD", raising=False)
    if building:
        monkeypatch.setenv("LECTURE_CODE_BUILD", "1")
    mlp.fit(X, Y, epochs=2, progress=asked)
    assert bool("".join(capsys.readouterr())) == (asked and not building)
