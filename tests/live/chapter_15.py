"""Chapter 15's live figure completes a drawing as the package's chain does."""

import numpy as np

from lecture_code import datasets
from lecture_code.boltzmann import machine, rbm

ROWS, COLUMNS = np.indices((28, 28)).reshape(2, -1)
# The pen is 2.6 pixels wide, so a stroke between two columns inks both.
STROKE = np.isin(COLUMNS, [13, 14]) & (ROWS >= 4) & (ROWS < 14)


def ink_added(seed):
    stored = datasets.weights("digit_dreamer")
    m = machine.Machine(stored["W"], 0, stored["c"], stored["b"])
    chain = rbm.chain(m, STROKE[None], known=ROWS < 14, steps=100, rng=seed)
    return chain[1:, 0, ROWS >= 14].sum() / 100


def act(live):
    assert "empty" in live.says
    live.drag((0.5, 23 / 28), (0.5, 0.3))  # What strays into the grey is ignored.
    assert live.numbers[:2] == [STROKE.sum(), 100]
    assert abs(live.numbers[2] - ink_added(0)) < 0.6
    live.press("Guess again")
    assert abs(live.numbers[2] - ink_added(1)) < 0.6

    live.edit("sigmoid(h @ W + b)", "sigmoid(h @ W)")
    assert live.numbers[2] > 3 * ink_added(1)  # The biases kept the margins blank.

    live.choose("the bottom")
    live.drag((0.5, 0.9))
    assert "empty" in live.says
