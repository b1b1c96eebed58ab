import numpy as np

from lecture_code import datasets
from lecture_code import notebook as nb
from lecture_code.networks import mlp

SEVEN = [(0.3, 0.85), (0.75, 0.85), (0.45, 0.2)]


def act(live):
    stored = datasets.weights("digit_reader")
    weights, biases = ([stored[f"{kind}{k}"] for k in (1, 2, 3)] for kind in "Wb")
    network = mlp.Network(weights, biases, "softmax", activation="relu")
    chances = mlp.forward(network, nb.Pad(SEVEN).digit()[None])[-1][0]
    live.drag(*SEVEN)
    assert live.numbers[0] == 7
    assert np.isclose(live.numbers[1], chances[7], atol=0.03)

    live.press("Clear")
    assert "empty" in live.says

    # With the sums negated, the softmax prefers the least likely digit.
    live.drag(*SEVEN)
    live.edit("np.exp(a - a.max(axis=0))", "np.exp(a.min(axis=0) - a)")
    assert live.numbers[0] in np.argsort(chances)[:3]
