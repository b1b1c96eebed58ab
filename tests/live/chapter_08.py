"""Chapter 8's live network, against the package's own training."""

import numpy as np

from lecture_code import datasets
from lecture_code.networks import mlp


def loss_by_package(epochs):
    """Two hidden layers of eight tanh units, from the figure's start."""
    rng = np.random.default_rng(1)
    first, biases = rng.normal(0, 3, (8, 2)), rng.normal(0, 3, 8)
    start = mlp.Network(
        [first, rng.normal(0, 8**-0.5, (8, 8)), np.zeros((2, 8))],
        [biases, np.zeros(8), np.zeros(2)],
        "softmax",
        activation="tanh",
    )
    settings = {"epochs": epochs, "batch_size": None, "learning_rate": 0.1}
    fit = mlp.fit(*datasets.spirals(200), start=start, **settings)
    return fit.history.objective[-1]


def act(live):
    live.set("Learning rate", 0.1)
    live.run_until(r"epoch [\d,]{3,} ")
    epochs, loss = live.numbers[:2]
    assert abs(loss - loss_by_package(int(epochs))) < 0.001

    live.choose("none")
    assert "no points" in live.says
    live.drag((0.2, 0.2), (0.2, 0.3))
    assert "other class" in live.says
    live.choose("paints ▲")
    live.drag((0.8, 0.8), (0.8, 0.7))
    live.run_until("100% of these")

    # Going uphill raises the loss above its start, which is log 2.
    live.edit("w - eta * slope", "w + eta * slope")
    live.press("Step")
    assert live.numbers[1] > 0.7
    assert "finite differences" not in live.says

    live.edit("W.T + b", "W.T")
    assert "finite differences" in live.says
