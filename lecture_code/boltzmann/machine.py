"""The Boltzmann machine, the model of (13.2): P(v, h) = exp(-E(v, h)) / Z.

`images` holds the visible units v, and `x` the hidden units h: 0 or 1, with a row for
each example. Exact sums run over the 2^hidden states. They are refused past 20 hidden
units, or past 2^25 pairs of a state with an image or a pixel. `Machine`,
`random_machine`, `log_likelihood` and `sample` check their input; the other
functions are the book's equations, and take arrays as they come.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_code import _checks, _tables, descent
from lecture_code._types import Array, Matrix, Seed, Vector
from lecture_code.special import log_sum_exp, sigmoid, softmax, softplus


@dataclass(frozen=True, init=False, eq=False)
class Machine:
    """The weights and biases of (13.1). An RBM is a machine with theta = 0."""

    T: Matrix
    """The weights W between the layers, shape (hidden, visible)."""
    theta: Matrix
    """The weights J among the hidden units: symmetric, with a zero diagonal."""
    hidden_bias: Vector
    """The biases c, shape (hidden,)."""
    visible_bias: Vector
    """The biases b, shape (visible,)."""
    _columns: _tables.Columns = field(default=None, init=False, repr=False)

    def __init__(
        self,
        T: ArrayLike,
        theta: ArrayLike = 0,
        hidden_bias: ArrayLike = 0,
        visible_bias: ArrayLike = 0,
    ) -> None:
        shape = _checks.numbers("T", T).shape
        if len(shape) != 2:
            raise ValueError(f"T has shape {shape}; it needs shape (hidden, visible).")
        theta = _part("theta", theta, (shape[0], shape[0]))
        if theta.diagonal().any() or (theta != theta.T).any():
            raise ValueError(
                "theta is not symmetric with a zero diagonal; to make it so, take "
                "upper = np.triu(theta, 1) and pass upper + upper.T."
            )
        vars(self).update(
            T=_part("T", T, shape),
            theta=theta,
            hidden_bias=_part("hidden_bias", hidden_bias, shape[:1]),
            visible_bias=_part("visible_bias", visible_bias, shape[1:]),
        )

    @property
    def hidden(self) -> int:
        """The number of hidden units."""
        return len(self.hidden_bias)

    @property
    def visible(self) -> int:
        """The number of visible units."""
        return len(self.visible_bias)

    def _checked(self, name: str, images: ArrayLike) -> Array:
        """The caller's images, if they have the pixels that this machine knows."""
        _tables.in_order(name, images, self._columns)
        return _checks.units(name, images, self.visible)

    def _with(self, weights: Vector) -> "Machine":
        """The machine with the same units as this one, and this lambda."""
        m = unflatten(weights, self.hidden, self.visible)
        vars(m)["_columns"] = self._columns
        return m


@dataclass(frozen=True)
class Fit:
    """A trained machine."""

    machine: Machine
    """Where training ended."""
    history: descent.History
    """The negative log-likelihood, summed over the images, and lambda, step by step.
    Where that sum is too costly it holds the reconstruction error: see `measure`."""
    converged: bool = False
    """Whether the objective had levelled off, as `descent.Run` describes."""
    diverged: bool = False
    """Whether the run blew up, or went far uphill."""

    def machine_at(self, step: int) -> Machine:
        """The machine at the last recorded step that is not after `step`."""
        return self.machine._with(self.history.at(step))


def random_machine(
    hidden: int, visible: int, *, sd: float = 0.1, theta_sd: float = 0, rng: Seed = 0
) -> Machine:
    """Gaussian weights, of deviation `sd` in T and `theta_sd` in theta; zero biases.

    theta is stored in full, so there can be at most 4,096 hidden units.
    """
    hidden = _checks.count("hidden", hidden, maximum=_checks.MAX_LAYER)
    visible = _checks.count("visible", visible)
    sd = _checks.positive("sd", sd, or_zero=True)
    theta_sd = _checks.positive("theta_sd", theta_sd, or_zero=True)
    rng = _checks.generator(rng)
    T = rng.normal(0, sd, (hidden, visible))
    if not theta_sd:
        return Machine(T)
    upper = np.triu(rng.normal(0, theta_sd, (hidden, hidden)), 1)
    return Machine(T, upper + upper.T)


@lru_cache(maxsize=8)
def _pairs(hidden: int) -> NDArray[np.bool_]:
    """A mask that picks each pair i < j of hidden units once."""
    return ~np.tri(hidden, dtype=bool)


def flatten(m: Machine) -> Vector:
    """lambda, the book's theta in (14.13): W by rows, c, b, then J (i < j)."""
    theta = m.theta[_pairs(m.hidden)]
    return np.concatenate([m.T.ravel(), m.hidden_bias, m.visible_bias, theta])


def unflatten(weights: ArrayLike, hidden: int, visible: int) -> Machine:
    """The machine that views this lambda. An RBM's lambda may stop before J."""
    weights = np.asarray(weights, dtype=np.float64).view()
    a, b, c = hidden * visible, hidden * (visible + 1), hidden * (visible + 1) + visible
    full = c + hidden * (hidden - 1) // 2
    if weights.shape not in ((c,), (full,)):
        raise ValueError(
            f"weights has shape {weights.shape}; {hidden} hidden and {visible} visible "
            f"units need {full} weights, or {c} for an RBM."
        )
    theta = np.zeros((hidden, hidden))
    if len(weights) > c:
        theta[_pairs(hidden)] = theta.T[_pairs(hidden)] = weights[c:]
    weights.flags.writeable = theta.flags.writeable = False
    # Fits come here at every step, and these parts agree by construction.
    m, T = object.__new__(Machine), weights[:a].reshape(hidden, visible)
    vars(m).update(
        T=T, theta=theta, hidden_bias=weights[a:b], visible_bias=weights[b:c]
    )
    return m


def features(x: Vector, image: Vector) -> Vector:
    """The phi of (14.13) for one state, ordered like `flatten`: E = -lambda . phi."""
    pairs = np.outer(x, x)[_pairs(len(x))]
    return np.concatenate([np.outer(x, image).ravel(), x, image, pairs])


def mean_features(x: Matrix, images: Matrix, p: Vector | None = None) -> Vector:
    """The mean of phi over the rows of x and images, with probabilities p or equal."""
    p = np.full(len(x), 1 / len(x)) if p is None else p
    px = p * x.T
    pairs = (px @ x)[_pairs(len(px))]
    return np.concatenate([(px @ images).ravel(), p @ x, p @ images, pairs])


def energy(m: Machine, x: Array, images: Array) -> Array:
    """Equation (13.1): the energy E(v, h) of each row."""
    drive = images @ m.T.T + x @ m.theta / 2 + m.hidden_bias
    return -(x * drive).sum(axis=-1) - images @ m.visible_bias


@lru_cache(maxsize=8)
def states(units: int) -> Matrix:
    """All 2^units states, one in each row, counting up in binary. Read-only."""
    units = _checks.count("units", units)
    _checks.enumerable(units)
    table = (np.arange(2**units)[:, None] >> np.arange(units)[::-1] & 1).astype(float)
    table.flags.writeable = False
    return table


def hidden_field(m: Machine, images: Array) -> Array:
    """What each hidden unit receives from the image and from its own bias."""
    _tables.in_order("images", images, m._columns)
    return images @ m.T.T + m.hidden_bias


def visible_probability(m: Machine, x: Array) -> Array:
    """Equation (15.3): P(v_j = 1 | h). Given h, the visible units are independent."""
    return sigmoid(x @ m.T + m.visible_bias)


def clamped_scores(m: Machine, images: Array) -> Array:
    """-E(v, h), with a row for each image and a column for each of the `states`."""
    _checks.enumerable(m.hidden, images.size // m.visible)
    x = states(m.hidden)
    lateral = (x @ m.theta * x).sum(axis=1) / 2
    return hidden_field(m, images) @ x.T + lateral + images @ m.visible_bias[:, None]


def hidden_scores(m: Machine) -> Vector:
    """log Z P(h) for each of the `states`, with every pixel summed out on its own."""
    _checks.enumerable(m.hidden, m.visible)
    x = states(m.hidden)
    pixels = softplus(x @ m.T + m.visible_bias).sum(axis=1)
    return (x * (x @ m.theta / 2 + m.hidden_bias)).sum(axis=1) + pixels


def log_partition(m: Machine) -> float:
    """log Z, from (14.19): Z is the sum of exp(-E) over every h and every v."""
    return float(log_sum_exp(hidden_scores(m)))


def free_energy(m: Machine, images: Array) -> Array:
    """F(v) = -log of the sum over h of exp(-E(v, h)), so that P(v) = exp(-F) / Z."""
    if m.theta.any():
        return -log_sum_exp(clamped_scores(m, images))
    # In an RBM the sum factorises, one hidden unit at a time, which gives (15.7).
    return -images @ m.visible_bias - softplus(hidden_field(m, images)).sum(axis=-1)


def log_likelihood(m: Machine, images: ArrayLike) -> float:
    """N times (14.2): the sum over the images of log P(v)."""
    images = m._checked("images", images)
    return float(np.sum(-log_partition(m) - free_energy(m, images)))


def model_statistics(m: Machine) -> Vector:
    """Equation (14.17): the machine's mean of phi, which is the gradient of log Z."""
    p, x = softmax(hidden_scores(m)), states(m.hidden)
    # phi is linear in v, so each pixel can be replaced by its mean given h.
    return mean_features(x, visible_probability(m, x), p)


def draw(p: Array, rng: np.random.Generator) -> Array:
    """Independent units, each of which is 1 with its probability p and otherwise 0."""
    return (rng.random(p.shape) < p).astype(np.float64)


def sample(m: Machine, count: int, *, rng: Seed = 0) -> tuple[Matrix, Matrix]:
    """Exact, independent samples (x, images): h by enumeration, then v given h."""
    count, rng = _checks.count("count", count), _checks.generator(rng)
    _checks.storable("count", count * (m.hidden + m.visible))
    x = rng.choice(states(m.hidden), count, p=softmax(hidden_scores(m)))
    return x, draw(visible_probability(m, x), rng)


def _part(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Array:
    """A read-only copy of one of a machine's arrays; a single number fills it."""
    array = _checks.numbers(name, value)
    if array.shape not in ((), shape):
        raise ValueError(
            f"{name} has shape {array.shape}; to agree with T, whose shape is "
            f"(hidden, visible), it needs shape {shape}."
        )
    array = np.full(shape, array)
    array.flags.writeable = False
    return array


def _start(
    table: ArrayLike,
    hidden: int,
    start: Machine | None,
    rng: Seed,
    sd: float = 0.1,
    soft: bool = False,
) -> tuple[Matrix, Machine]:
    """A fit's images, and the machine to start from: a given one, or a random one."""
    images = _checks.units("images", table, soft=soft)
    shape = _checks.count("hidden", hidden), images.shape[1]
    start = random_machine(*shape, sd=sd, rng=rng) if start is None else start
    if not isinstance(start, Machine):
        raise ValueError(
            f"start is a {type(start).__name__}; pass a Machine, such as fit.machine."
        )
    if start.T.shape != shape:
        raise ValueError(
            f"start has T of shape {start.T.shape}; to agree with hidden and images, "
            f"it needs shape {shape}."
        )
    _tables.in_order("images", table, start._columns)
    vars(m := copy(start))["_columns"] = start._columns or _tables.columns(table)
    return images, m


def _wrecked(values: Vector) -> bool:
    """Whether a sampled run went far uphill. Its bounded statistics never overflow."""
    floor = values[0] + 0.01
    return bool(values[-1] > 1.5 * floor or values.max() > 5 * floor)


def _learn(
    update: Callable[[Vector, int], Vector],
    m: Machine,
    weights: Vector,
    images: Matrix,
    steps: int,
    stand_in: Callable[[Machine], float] | None = None,
    worse: Callable[[Vector], bool] = _wrecked,
) -> Fit:
    """Update m's `weights`, and record the likelihood or a reconstruction error."""
    cost = stand_in or (lambda m: -log_likelihood(m, images))
    measure = "reconstruction error" if stand_in else "negative log-likelihood"
    run = descent.iterate(
        update, lambda w: cost(m._with(w)), weights, steps=steps, measure=measure
    )
    # A reconstruction error is not what is minimised, so it may end a little higher.
    size, past = np.inf if stand_in else 1, run.history
    run = descent._judge(run, descent._levelled(past), size, worse(past.objective))
    return Fit(m._with(run.parameters), past, run.converged, run.diverged)
