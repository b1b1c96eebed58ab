"""Chapter 2's live figure descends to scikit-learn's fit, and counts as it does."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, precision_score, recall_score

from lecture_code import datasets

TABLE, ROWS = datasets.biopsies(), np.random.default_rng(0).permutation(569)[:30]
RADIUS, LABELS = TABLE["mean_radius"][ROWS, None], TABLE["malignant"][ROWS]


def counts(alarm):
    """The cancers found, all the cancers, and the recall and precision per cent."""
    shares = [100 * score(LABELS, alarm) for score in (recall_score, precision_score)]
    return pytest.approx([LABELS[alarm].sum(), LABELS.sum(), *shares], abs=0.51)


def place(radius, height):
    return (radius + 3) / 7, (height + 0.25) / 1.5


def act(live):
    best = LogisticRegression(C=1e9, tol=1e-9).fit(RADIUS, LABELS)
    p = best.predict_proba(RADIUS)[:, 1]
    assert live.numbers == [0, 0.693, 0, LABELS.sum(), 0]
    live.set("Learning rate", 15)
    live.run_until(f"loss is {log_loss(LABELS, p):.3f}")
    assert live.numbers[2:] == counts(p > 0.5)

    assert np.any((p > 0.1) != (p > 0.5))
    live.drag(place(3, 0.5), place(3, 0.1))
    assert live.numbers[2:] == counts(p > 0.1)

    live.press("Clear")
    live.drag(place(1, 1.1))
    assert "both classes" in live.says
    live.drag(place(-1, -0.1))
    live.set("Learning rate", 1)
    live.press("Step")  # The slope becomes a half.
    assert live.numbers[1] == pytest.approx(np.log1p(np.exp(-0.5)), abs=0.01)

    live.edit("w - eta * gradient", "w + eta * gradient")
    live.press("Step")
    assert live.numbers[1] == pytest.approx(np.log1p(np.exp(0.5)), abs=0.01)
