"""Chapter 7's live figure makes the updates that the package makes."""

import numpy as np
import pytest

from lecture_code import features
from lecture_code.networks import perceptron

ACROSS = [1.5, -1.5, 2, 0.5, 0.9, 0.1, 1.1, -1.2]
UP = [1, 0.5, -0.5, -1.2, 1.5, 1.1, 0.1, -1]


def act(live):
    fit = perceptron.fit(features.affine(np.transpose([ACROSS, UP])), [1, 0] * 4)
    path, wrong = fit.history.parameters, fit.history.objective
    for update, row in enumerate(fit.rows[:2]):
        live.press("Step")
        assert live.numbers == pytest.approx([*path[update], ACROSS[row], UP[row]])
        assert ("subtract" if row % 2 else "add") in live.says
        live.press("Step")
        after = [*path[update + 1], update + 1, wrong[update + 1], 8]
        assert live.numbers == pytest.approx(after)
    live.set("Steps a second", 60)
    live.run_until("gets 0 of")
    assert live.numbers == pytest.approx([*fit.weights, fit.mistakes, 0, 8])

    live.press("Clear")
    assert "add some points" in live.says
    live.drag((0.75, 0.75))
    assert "other class" in live.says

    live.edit("(target - y_hat)", "(y_hat - target)")
    live.press("Step")
    live.press("Step")
    assert live.numbers == pytest.approx([-1, -1.3, -1, 1, 1, 1], abs=0.11)
