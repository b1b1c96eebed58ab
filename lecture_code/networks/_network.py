"""A layered network, and the random weights that training starts from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from lecture_code import _checks
from lecture_code._tables import Columns
from lecture_code._types import Array, Seed
from lecture_code.special import sigmoid, softmax

RESPONSE: dict[str, Callable[[Array], Array]] = {
    "linear": lambda a: a,
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "relu": lambda a: np.maximum(a, 0.0),
    "softmax": softmax,
}
"""A unit's activity z = f(a), from its summed input a."""

SLOPE: dict[str, Callable[[Array], Array]] = {
    "linear": np.ones_like,
    "sigmoid": lambda z: z * (1 - z),
    "tanh": lambda z: 1 - z**2,
    "relu": np.sign,
}
"""The derivative f'(a), written in terms of the activity z = f(a)."""

OUTPUTS = ("linear", "sigmoid", "softmax")


@dataclass(frozen=True)
class Network:
    """The multilayer perceptron of (8.8); lists may stand for arrays.

    If every array has an extra first axis, this is a stack of independent networks,
    which `forward`, `backward`, `gradient` and `error` handle all at once.
    """

    weights: Sequence[Array]
    """A matrix W, of shape (units, units below), for each layer."""
    biases: Sequence[Array]
    """A vector b, of shape (units,), for each layer."""
    output: str = "linear"
    """The last layer's units: "linear", "sigmoid" or "softmax"."""
    activation: str = "sigmoid"
    """The hidden units: "sigmoid", "tanh", "relu" or "linear"."""
    _columns: Columns = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        _checks.choice("output", self.output, OUTPUTS)
        _checks.choice("activation", self.activation, tuple(SLOPE))
        for name in ("weights", "biases"):
            named = ((f"{name}[{k}]", a) for k, a in enumerate(getattr(self, name)))
            vars(self)[name] = tuple(_checks.numbers(*layer) for layer in named)
        weights, biases = self.weights, self.biases
        if not 0 < len(weights) == len(biases):
            raise ValueError(
                f"weights has {len(weights)} layer(s) and biases has {len(biases)}; "
                "give one matrix and one vector for each layer above the input."
            )
        for k, (w, b) in enumerate(zip(weights, biases, strict=True)):
            if w.ndim < 2 or b.shape != w.shape[:-1]:
                raise ValueError(
                    f"weights[{k}] has shape {w.shape} and biases[{k}] has {b.shape}; "
                    "they need shapes (units, units below) and (units,)."
                )
            if k and (*w.shape[:-2], w.shape[-1]) != biases[k - 1].shape:
                raise ValueError(
                    f"weights[{k}] has shape {w.shape}; give it a column for each of "
                    f"the {biases[k - 1].shape[-1]} unit(s) in the layer below."
                )

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of units in each layer, from the input to the output."""
        return (self.weights[0].shape[-1], *(b.shape[-1] for b in self.biases))

    @property
    def parameters(self) -> Array:
        """All the weights and then all the biases, as one vector."""
        return flatten(self.weights, self.biases)

    def with_parameters(self, parameters: Array) -> "Network":
        """A network of this shape, from a vector laid out like `parameters`."""
        parameters = np.atleast_1d(_checks.numbers("parameters", parameters))
        shapes = [w.shape[-2:] for w in self.weights] + [(n,) for n in self.sizes[1:]]
        *cuts, total = np.cumsum([np.prod(shape) for shape in shapes])
        if parameters.shape[-1] != total:
            raise ValueError(
                f"parameters has shape {parameters.shape}; give one number for each "
                f"of the network's {total} weights and biases."
            )
        parts = [
            part.reshape(parameters.shape[:-1] + shape)
            for part, shape in zip(np.split(parameters, cuts, -1), shapes, strict=True)
        ]
        depth = len(self.weights)
        return replace(self, weights=parts[:depth], biases=parts[depth:])


def loss_for(output: str, loss: str | None) -> str:
    """A loss that suits the output; by default, its negative log-likelihood."""
    _checks.choice("output", output, OUTPUTS)
    suited = ("quadratic",) if output == "linear" else ("cross-entropy", "quadratic")
    name = f"loss for a {output} output"
    return _checks.choice(name, suited[0] if loss is None else loss, suited)


def flatten(weights: Sequence[Array], biases: Sequence[Array]) -> Array:
    """Weights and biases, or their gradients, laid out like `Network.parameters`."""
    rows = [w.reshape(w.shape[:-2] + (-1,)) for w in weights]
    return np.concatenate([*rows, *biases], axis=-1)


def initialise(
    sizes: Iterable[int],
    *,
    output: str = "linear",
    activation: str = "sigmoid",
    scale: float | None = None,
    rng: Seed = 0,
) -> Network:
    """A random network with these layer sizes, the input and the output included.

    Weights and biases are Gaussian with standard deviation `scale`. By default that
    is 1 / sqrt(units below), doubled for hidden sigmoids, whose slope is shallow.
    """
    sizes, rng = _checks.sizes("sizes", sizes), _checks.generator(rng)
    if len(sizes) < 2:
        raise ValueError(f"sizes is {sizes}; include the input and the output layer.")
    total = sum(a * b for a, b in pairwise(sizes))
    _checks.at_most(_checks.MAX_TABLE, total, "The count of weights", "use fewer units")
    if scale is not None:
        scale = _checks.positive("scale", scale, or_zero=True)
    weights, biases = [], []
    for layer, (below, units) in enumerate(pairwise(sizes), start=2):
        gain = 2 if activation == "sigmoid" and layer < len(sizes) else 1
        sd = gain / np.sqrt(below) if scale is None else scale
        weights.append(rng.normal(0, sd, (units, below)))
        biases.append(rng.normal(0, sd, units))
    return Network(weights, biases, output, activation)
