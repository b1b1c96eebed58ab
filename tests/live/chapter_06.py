"""Chapter 6's live figure has the errors that scikit-learn finds."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score

from lecture_code import datasets

X, Y = datasets.noisy_sine(25, rng=2)


def powers(x, k):
    return np.vander(2 * x - 1, k + 1)


def waves(x, k):
    return np.cos(np.pi * np.outer(x, range(k + 1)))


def errors(x, y, k, columns):
    """In training, and in cross-validation."""
    phi, model = columns(x, k), LinearRegression()
    folds = PredefinedSplit(np.arange(len(x)) % 5)
    scores = cross_val_score(model, phi, y, cv=folds, scoring="neg_mean_squared_error")
    return np.mean((y - model.fit(phi, y).predict(phi)) ** 2), -scores.mean()


def expected(x, y, k, columns=powers, within=1e-3):
    return pytest.approx([k, *errors(x, y, k, columns)], abs=within)


def place(x, y):
    return (x + 0.03) / 1.06, (y + 3) / 6


def act(live):
    assert live.numbers[:3] == expected(X, Y, 3)
    assert live.numbers[3] == np.argmin([errors(X, Y, k, powers)[1] for k in range(16)])

    live.drag(place(X[12], Y[12]), place(0.5, 1), place(0.5, 2))
    x, y = X.copy(), Y.copy()
    y[12] = 2
    assert live.numbers[:3] == expected(x, y, 3, within=0.01)
    live.choose("erases")
    live.drag(place(0.5, 2))
    x, y = np.delete(X, 12), np.delete(Y, 12)
    live.choose("five folds")
    live.set("Order k", 8)
    assert live.numbers[:3] == expected(x, y, 8)

    live.edit(
        "x[:, None] ** np.arange(k + 1)",
        "np.cos(np.pi * x[:, None] * np.arange(k + 1))",
    )
    assert live.numbers[:3] == expected(x, y, 8, waves)

    live.press("Clear")
    assert "Add some points" in live.says
    live.choose("adds or drags")
    live.drag((0.3, 0.5))
    assert "9 different inputs" in live.says
    live.press("Add 20 points")
    assert "Cross-validation chooses" in live.says
