"""Chapter 5's live figure gives the slopes that scikit-learn and NumPy give."""

import numpy as np
import pytest
from sklearn.linear_model import QuantileRegressor

X = np.arange(11.0)
Y = 2 + 0.5 * X + np.random.default_rng(2).normal(0, 0.5, 11)


def slopes(star):
    """Those of L1 regression and of least squares."""
    x, y = np.append(X, star[0]), np.append(Y, star[1])
    absolute = QuantileRegressor(alpha=0).fit(x[:, None], y).coef_[0]
    return pytest.approx([absolute, np.polyfit(x, y, 1)[0]], abs=0.02)


def shown(live):
    return live.numbers[1:]  # The first is the 1 of "L1".


def place(point):
    return np.add(point, [1, 10]) / [42, 40]


def act(live):
    absolute, squared = shown(live)
    assert [absolute, squared] == slopes((10, 15))
    live.drag(place((10, 15)), place((10, 28)))
    assert shown(live) == slopes((10, 28)) and shown(live)[0] == absolute
    live.drag(place((10, 28)), place((39, -5)))  # Leverage.
    assert shown(live) == slopes((39, -5)) and shown(live)[0] < 0

    live.choose("erases")
    for point in zip(X, Y, strict=True):
        live.drag(place(point))
    assert "two points" in live.says

    live.press("Start again")
    live.choose("from scratch")
    assert shown(live) == slopes((10, 15))
    live.edit("np.sign(r)", "r")
    assert shown(live) == [squared, squared]
