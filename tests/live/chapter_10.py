"""Chapter 10's live figure ends each race where scikit-learn's optimisers end it."""

import numpy as np
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

RATES = np.geomspace(1e-4, 10, 101)
CURVATURES = np.array([1, 100])


def finish(kind, start, **settings):
    """The mean of the last ten losses at the best rate, and that rate."""
    w = np.outer(start, np.ones_like(RATES))
    optimiser, losses = kind([w], **settings), []
    optimiser.learning_rate = optimiser.learning_rate_init = RATES
    with np.errstate(all="ignore"):
        for _ in range(100):
            optimiser.update_params([w], [CURVATURES[:, None] * w])
            losses.append(CURVATURES @ w**2 / 2)
    recent = np.mean(losses[-10:], axis=0)
    return np.nanmin(recent), RATES[np.nanargmin(recent)]


def race(start):
    return [
        *finish(SGDOptimizer, start, momentum=0),
        *finish(SGDOptimizer, start, momentum=0.9, nesterov=False),
        *finish(AdamOptimizer, start),
    ]


def act(live):
    live.press("Reset")
    live.run_until("update 100")
    assert np.allclose(live.numbers[1:], race([-4, 1]), rtol=0.05, atol=1e-4)
    live.drag((0.8, 0.3))
    assert np.allclose(live.numbers[1::2], race([3, -1])[::2], rtol=0.15, atol=1e-4)

    live.set("Times the best rate", 5)
    assert "plain diverges" in live.says
    assert "Adam diverges" not in live.says

    live.set("Times the best rate", 1)
    live.edit("beta * v - eta * g", "-eta * g")
    live.choose("round")
    assert live.numbers[1:3] == live.numbers[3:5] == [0, 1]  # Both are now plain.
