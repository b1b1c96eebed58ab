"""The bookkeeping behind `mlp.fit`: its checked settings, and its progress bar."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from lecture_code import _checks, _sgd
from lecture_code._build import BUILD_VARIABLE
from lecture_code._types import Array, Schedule
from lecture_code.networks._network import Network, flatten, loss_for


class State:
    """A run's settings, as in `mlp.fit`, and its network: a view of `parameters`."""

    def __init__(
        self,
        start: Network,
        epochs: int | None = None,
        batch_size: int | None = 32,
        learning_rate: float | Schedule | None = None,
        loss: str | None = None,
        momentum: float | None = None,
        l2: float = 0,
        l1: float = 0,
        l1_step: str = "shrink",
        replace: bool = False,
        connections: Sequence[Array] | None = None,
        progress: bool = False,
    ) -> None:
        self.epochs, self.batch_size = epochs, batch_size
        self.replace = _checks.flag("replace", replace)
        self.progress = _checks.flag("progress", progress)
        self.automatic = learning_rate is None
        self.rates = _sgd.rates(1 if learning_rate is None else learning_rate)
        momentum = 0.9 * self.automatic if momentum is None else momentum
        self.momentum = _checks.positive("momentum", momentum, or_zero=True)
        if self.momentum >= 1:
            raise ValueError(f"momentum is {momentum!r}; it must be below 1, like 0.9.")
        self.l2 = _checks.positive("l2", l2, or_zero=True)
        self.l1 = _checks.positive("l1", l1, or_zero=True)
        l1_step = _checks.choice("l1_step", l1_step, ("shrink", "subgradient"))
        self.shrinks = l1_step == "shrink" and self.l1 > 0
        self.loss = loss_for(start.output, loss)
        self.measure = f"mean {self.loss} error{' plus penalty' if l2 or l1 else ''}"
        self.parameters, self.velocity = start.parameters, 0 * start.parameters
        self.network = start.with_parameters(self.parameters)
        # The index of the weights among the parameters, which end with the biases.
        self.weights = np.s_[..., : -sum(start.sizes[1:])]
        self.present = None
        if connections is not None:
            masks = [_checks.numbers("connections", mask) for mask in connections]
            wanted = [w.shape[-2:] for w in start.weights]
            if (found := [m.shape for m in masks]) != wanted:
                raise ValueError(
                    f"connections has shapes {found}; give one matrix of zeros and "
                    f"ones for each layer, with shapes {wanted}."
                )
            self.present = flatten(masks, []) != 0
            self.parameters[self.weights] *= self.present

    def choose_rates(self, activities: list[Array], size: int, updates: int) -> None:
        """Take a rate that is safe at first, and falls to zero in the second half."""
        # The curvature in a layer's weights grows with the squared activity below it.
        below = max(np.sum(z**2, axis=-1).mean() for z in activities[:-1])
        # Momentum piles up the noise of small batches, and other units are steeper.
        rate = min(1, (1 - self.momentum) * size / 4) / (1 + 2 * self.l2 + below)
        rate /= 1 if self.network.activation == "sigmoid" else 4
        self.rates = (float(rate) * min(1, 2 * left) for left in _sgd.rates(1, updates))


@contextmanager
def progress_bar(shown: bool, total: int, unit: str) -> Iterator[Callable[[], object]]:
    """A function to call after each step. A book that is being built shows no bar."""
    if not shown or os.environ.get(BUILD_VARIABLE):
        yield lambda: None
        return
    from tqdm.auto import tqdm

    with tqdm(total=total, unit=unit, leave=False) as bar:
        yield bar.update
