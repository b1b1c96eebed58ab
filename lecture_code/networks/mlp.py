"""Multilayer perceptrons: the forward pass, the backward pass and the update.

The short functions are the book's equations and do not check their arrays: `x`
has shape (N, inputs), `y` has shape (N, outputs), and `loss` is "quadratic" or
"cross-entropy". The three `fit` functions check their input, and also take labels.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_code import _checks, _sgd, descent
from lecture_code._sgd import power_schedule
from lecture_code._types import Array, Matrix, Schedule, Seed, Vector
from lecture_code.descent import momentum_step
from lecture_code.networks import _diagnosis, _network, _problem
from lecture_code.networks._network import RESPONSE, SLOPE, Network, flatten, initialise
from lecture_code.special import log_sum_exp, sigmoid, softplus

__all__ = [
    "Fit",
    "Network",
    "backward",
    "equation_6",
    "equation_7",
    "error",
    "fit",
    "fit_many",
    "fit_stream",
    "flatten",
    "forward",
    "gradient",
    "initialise",
    "output_delta",
    "penalty",
    "penalty_gradient",
    "power_schedule",
    "shrink",
]


def forward(network: Network, x: Array) -> list[Array]:
    """Equation (8.8): each layer's activity, [x, z, ..., y_hat], shape (N, units)."""
    kinds = [network.activation] * (len(network.weights) - 1) + [network.output]
    activities = [x]
    for w, b, kind in zip(network.weights, network.biases, kinds, strict=True):
        a = activities[-1] @ w.mT + b[..., None, :]
        activities.append(RESPONSE[kind](a))
    return activities


def output_delta(y_hat: Array, y: Array, output: str, loss: str) -> Array:
    """Equation (9.9), or (9.6) for cross-entropy: the outputs' dE/da, (N, K)."""
    r, loss = y - y_hat, _network.loss_for(output, loss)
    if output == "linear" or loss == "cross-entropy":
        return -r
    if output == "sigmoid":
        return -r * y_hat * (1 - y_hat)
    # Through Z, the input to one softmax unit moves the outputs of them all.
    return y_hat * (np.sum(r * y_hat, axis=-1, keepdims=True) - r)


def backward(
    network: Network, activities: list[Array], y: Array, loss: str
) -> list[Array]:
    """Equation (9.3): each example's delta = dE/da in every layer, lowest first."""
    slope = SLOPE[network.activation]
    deltas = [output_delta(activities[-1], y, network.output, loss)]
    for layer in range(len(network.weights) - 1, 0, -1):
        blame = deltas[0] @ network.weights[layer]
        deltas.insert(0, blame * slope(activities[layer]))
    return deltas


def gradient(
    network: Network, x: Array, y: Array, loss: str
) -> tuple[list[Array], list[Array]]:
    """The mean of (9.3): dE/dW is delta above times activity below. Then dE/db."""
    activities = forward(network, x)
    deltas = [delta / x.shape[-2] for delta in backward(network, activities, y, loss)]
    weights = [delta.mT @ z for delta, z in zip(deltas, activities, strict=False)]
    # A bias is a weight from a unit whose activity is always one.
    ones = np.ones(x.shape[-2])
    return weights, [ones @ delta for delta in deltas]


def error(network: Network, x: Array, y: Array, loss: str) -> Array:
    """The mean of |y - y_hat|^2 / 2, as in (9.7), or of the cross-entropy (8.5)."""
    if _network.loss_for(network.output, loss) == "quadratic":
        y_hat = forward(network, x)[-1]
        return np.sum((y - y_hat) ** 2, axis=-1).mean(axis=-1) / 2
    # y_hat can round to 0 or 1, so its logarithm is taken from the summed input.
    a = forward(replace(network, output="linear"), x)[-1]
    log_z = log_sum_exp(a) if network.output == "softmax" else softplus(a).sum(axis=-1)
    return np.mean(log_z - np.sum(y * a, axis=-1), axis=-1)


def equation_6(tau: Matrix, omega: Matrix, x: Matrix, y: Matrix) -> Matrix:
    """Equation (9.16): dE/dOmega, which corrects Yuille and Kersten's sixth.

    Their network has sigmoid outputs and no biases, and their E has no factor of a
    half, so this is twice what `gradient` gives.
    """
    total = np.zeros(omega.shape)
    for mu in range(len(x)):
        h = sigmoid(tau @ x[mu])
        y_hat = sigmoid(omega @ h)
        for alpha, c in np.ndindex(omega.shape):
            r = y[mu, alpha] - y_hat[alpha]
            total[alpha, c] += r * y_hat[alpha] * (1 - y_hat[alpha]) * h[c]
    return -2 / len(x) * total


def equation_7(tau: Matrix, omega: Matrix, x: Matrix, y: Matrix) -> Matrix:
    """Equation (9.17): dE/dtau, which corrects Yuille and Kersten's seventh."""
    total = np.zeros(tau.shape)
    for mu in range(len(x)):
        h = sigmoid(tau @ x[mu])
        y_hat = sigmoid(omega @ h)
        for alpha, (c, j) in product(range(len(y_hat)), np.ndindex(tau.shape)):
            above = (y[mu, alpha] - y_hat[alpha]) * y_hat[alpha] * (1 - y_hat[alpha])
            total[c, j] += above * omega[alpha, c] * h[c] * (1 - h[c]) * x[mu, j]
    return -2 / len(x) * total


def penalty(weights: Array, l2: float, l1: float) -> Array:
    """The penalty in (11.3), for a vector of weights: l2 sum(w^2) + l1 sum(|w|)."""
    return np.sum(l2 * weights**2 + l1 * np.abs(weights), axis=-1)


def penalty_gradient(weights: Array, l2: float, l1: float) -> Array:
    """Gradient of `penalty`; at the kink of |w| it takes the subgradient zero."""
    return 2 * l2 * weights + l1 * np.sign(weights)


def shrink(weights: Array, amount: float) -> Array:
    """Equation (11.6): move towards zero by `amount`, and stop there."""
    return np.sign(weights) * np.maximum(np.abs(weights) - amount, 0.0)


@dataclass(frozen=True)
class Fit:
    """A trained network."""

    network: Network
    """Where training ended."""
    history: descent.History
    """The error plus the penalty, and `network.parameters`, epoch by epoch."""
    diverged: bool
    """Whether the run blew up, or ended worse than it began."""
    _coding: _checks.Coding = field(repr=False)
    _stalled: bool = field(default=False, repr=False)

    @property
    def converged(self) -> bool:
        """Whether the objective had levelled off, as `descent.Run` describes.

        It is false if the network does worse than a constant, or has left some of its
        error on data that are badly scaled.
        """
        return not (self.diverged or self._stalled) and descent._levelled(self.history)

    @_checks.may_overflow
    def outputs(self, x: ArrayLike) -> Matrix:
        """The output activity, shape (N, K); for classes, their probabilities."""
        x = _checks.inputs("x", x, self.network.sizes[0], self.network._columns)
        return _checks.within_range(forward(self.network, x)[-1])

    def predict(self, x: ArrayLike) -> NDArray[Any]:
        """The outputs, shaped like the training targets.

        A sigmoid network gives probabilities. A softmax network that was trained on
        labels gives the likeliest label.
        """
        if len(self._coding.classes):
            return self._coding.decode(self.outputs(x).argmax(axis=1))
        return self._coding.shaped(self.outputs(x))

    def at(self, step: int) -> "Fit":
        """The fit as it stood at the last recorded step that is not after `step`."""
        network = self.network.with_parameters(self.history.at(step))
        past, kept = self.history, int(np.sum(self.history.steps <= step))
        rows = past.steps[:kept], past.objective[:kept], past.parameters[:kept]
        diverged = self.diverged and kept == len(past.steps)
        history = descent.History(*rows, past.measure)
        return Fit(network, history, diverged, self._coding, self._stalled)


def fit(
    x: ArrayLike,
    y: ArrayLike,
    hidden: int | Iterable[int] | None = None,
    *,
    output: str | None = None,
    epochs: int | None = None,
    batch_size: int | None = 32,
    learning_rate: float | Schedule | None = None,
    rng: Seed = 0,
    loss: str | None = None,
    activation: str | None = None,
    momentum: float | None = None,
    l2: float = 0,
    l1: float = 0,
    l1_step: str = "shrink",
    replace: bool = False,
    scale: float | None = None,
    start: Network | None = None,
    connections: Sequence[Array] | None = None,
    progress: bool = False,
) -> Fit:
    """Minimise (11.3) by backpropagation. The defaults expect standardised data.

    - `hidden` (16 units by default), `output` ("linear"), `activation` ("sigmoid") and
      `scale` go to `initialise`. Leave them out to train a given network, `start`.
    - `loss` is by default quadratic for a linear output, and otherwise cross-entropy.
    - `batch_size` is 1 for online learning and None for batch learning. An epoch is N
      examples, shuffled, or drawn independently if `replace` is true. By default
      there are enough `epochs` for 5,000 updates, and at least 10. A run of that
      length or more warns if it learns too little, and the data's scale could be why.
    - `learning_rate` multiplies the gradient of the batch's mean loss. It is a number,
      or a function of the number of updates so far. Given one, descent is plain unless
      you ask for `momentum`. Left out, it is chosen from the data and falls to zero,
      with a momentum of 0.9.
    - `l2` and `l1` weigh the `penalty`, which spares the biases. L1 acts through
      `shrink`, which gives exact zeros, unless `l1_step` is "subgradient".
    - `connections` has a 0/1 matrix for each layer; a weight marked 0 stays at zero.
    - `progress` shows a bar, except while the book is being built.
    """
    rng = _checks.generator(rng)
    design = hidden, output, activation, scale, rng
    start, x, y, coding = _problem.single(x, y, start, *design)
    settings = epochs, batch_size, learning_rate, loss, momentum, l2, l1, l1_step
    state = _problem.State(start, *settings, replace, connections, progress)
    return _train(state, x, y, [coding], rng)[0]


def fit_many(
    x: ArrayLike,
    y: ArrayLike,
    hidden: int | Iterable[int] | None = None,
    *,
    runs: int = 20,
    output: str | None = None,
    activation: str | None = None,
    scale: float | None = None,
    start: Network | Sequence[Network] | None = None,
    rng: Seed = 0,
    **options: Any,  # noqa: ANN401
) -> list[Fit]:
    """`runs` independent fits, made side by side: for small networks, much faster.

    It takes every keyword of `fit`. Each run has its own random start and its own
    order of examples; the same `rng` gives the same starts under other settings.
    `start` may be one network or one for each run. For a data set each, pass x of
    shape (runs, N, d) and y of shape (runs, N) or (runs, N, K). If one run blows up,
    they all stop.
    """
    runs, rng = _checks.count("runs", runs), _checks.generator(rng)
    hidden = None if hidden is None else _checks.sizes("hidden", hidden)
    design = hidden, output, activation, scale, rng
    start, x, y, codings = _problem.stack(runs, x, y, start, *design)
    return _train(_problem.State(start, **options), x, y, codings, rng)


def fit_stream(
    stream: Iterable[tuple[ArrayLike, ArrayLike]],
    start: Network,
    *,
    steps: int = 1000,
    learning_rate: float | Schedule = 0.1,
    loss: str | None = None,
    momentum: float = 0,
    l2: float = 0,
    l1: float = 0,
    progress: bool = False,
) -> Fit:
    """Make one update from each pair (x, y) of a stream, which may be endless.

    A pair is a batch, with a row for each example, so one example has x of shape
    (1, d). The run ends after `steps` updates or with the stream. No example is kept,
    so the history holds the error on the latest batch, just after learning from it.
    """
    steps, source = _checks.count("steps", steps), iter(stream)
    if (first := next(source, None)) is None:
        raise ValueError("stream is empty; it must give at least one pair (x, y).")
    start, source = _problem.checked(start, first[0]), chain([first], source)
    state = _problem.State(
        start, loss=loss, momentum=momentum or 0, l2=l2, l1=l1, progress=progress
    )
    state.rates = _sgd.rates(learning_rate)
    x, y, coding = _problem.examples(*first, start.output, start, whole=False)

    def update(_: Vector, __: int) -> Vector | None:
        nonlocal x, y
        if (pair := next(source, None)) is None:
            return None
        x, y, _coding = _problem.examples(*pair, start.output, start, whole=False)
        _update(state, x, y)
        tick()
        return state.parameters.copy()

    with state.bar(steps, "update") as tick:
        run = descent.iterate(
            update,
            lambda parameters: float(_objective(state, parameters, x, y)),
            state.parameters,
            steps=steps,
            measure=f"{state.measure} on the latest batch",
        )
    return Fit(start.with_parameters(run.parameters), run.history, run.diverged, coding)


def _update(state: _problem.State, x: Array, y: Array) -> None:
    """Learn from one batch: a step of (10.5) down the penalised error (11.3)."""
    old, weights, rate = state.parameters, state.weights, next(state.rates)
    slope = flatten(*gradient(state.network, x, y, state.loss))
    if state.l2 or state.l1:
        l1 = 0 if state.shrinks else state.l1
        slope[weights] += penalty_gradient(old[weights], state.l2, l1)
    if state.present is not None:
        slope[weights] *= state.present
    new, velocity = momentum_step(old, state.velocity, slope, rate, state.momentum)
    if state.shrinks:
        new[weights] = shrink(new[weights], rate * state.l1)
        # Momentum must repeat the whole step, or it would weaken the penalty.
        velocity = new - old
    state.parameters[:], state.velocity = new, velocity


def _objective(state: _problem.State, parameters: Vector, x: Array, y: Array) -> Array:
    """Equation (11.3), after moving to these parameters: the error plus the penalty."""
    state.parameters[:] = parameters.reshape(state.parameters.shape)
    cost = penalty(state.parameters[state.weights], state.l2, state.l1)
    return error(state.network, x, y, state.loss) + cost


def _train(
    state: _problem.State,
    x: Array,
    y: Array,
    codings: Sequence[_checks.Coding],
    rng: np.random.Generator,
) -> list[Fit]:
    """Equation (10.2), epoch after epoch, for one network or for a stack of them."""
    start, n, epochs = state.network, x.shape[-2], state.epochs
    size, count = _sgd.batch_size(state.batch_size, n)
    usual, warned = max(10, -(-5000 // count)), None
    epochs = usual if epochs is None else _checks.count("epochs", epochs, minimum=0)
    done, recorded = 0, {}
    if state.automatic:
        if warned := _diagnosis.too_large(x=x, y=y):
            _diagnosis.warn(warned)
        sample = forward(state.network, x[..., :: 1 + n // 1000, :])
        state.choose_rates(sample, min(size, n), epochs * count)

    def epoch(_: Vector, t: int) -> Vector:
        nonlocal done
        for batch in _sgd.batches(x, y, size=size, rng=rng, replace=state.replace):
            _update(state, *batch)
        done = t + 1
        tick()
        return state.parameters.flatten()

    def worst(parameters: Vector) -> float:
        recorded[done] = np.ravel(_objective(state, parameters, x, y))
        return float(recorded[done].max())

    with state.bar(epochs, "epoch") as tick:
        first = state.parameters.ravel()
        run = descent.iterate(epoch, worst, first, steps=epochs, measure=state.measure)
    steps, runs = run.history.steps, len(codings)
    values = np.array([recorded[step] for step in steps])
    paths = run.history.parameters.reshape(len(steps), runs, -1)
    x, y = x.reshape(runs, n, -1), y.reshape(runs, n, -1)
    plain = _diagnosis.constant_loss(y, start.output, state.loss)
    left = values[-1] / np.where(plain > 0, plain, np.inf)
    causes = [
        _diagnosis.stalled(x[k], y[k], start.output, left[k]) for k in range(runs)
    ]
    worse = [descent._ended_worse(values[:, k], plain[k]) for k in range(runs)]
    judged = descent._judge(run, arrived=False, size=np.inf, worse=any(worse))
    if epochs >= usual and not (judged.diverged or warned):
        _diagnosis.warn(*causes)
    return [
        Fit(
            start.with_parameters(paths[-1, k].copy()),
            replace(run.history, objective=values[:, k], parameters=paths[:, k]),
            run.diverged or worse[k],
            coding,
            causes[k] is not None,
        )
        for k, coding in enumerate(codings)
    ]
