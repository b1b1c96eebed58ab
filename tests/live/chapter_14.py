"""Chapter 14's live figure: EM from starting means that the reader drags."""

import numpy as np
from pytest import approx
from sklearn.mixture import GaussianMixture

from lecture_code import datasets


def best_score(covariance_type):
    birds = datasets.penguins()
    both = np.column_stack([birds["flipper_length_mm"], birds["bill_length_mm"]])
    both = both[~np.isnan(both[:, 0])]
    mixture = GaussianMixture(
        3, covariance_type=covariance_type, tol=1e-8, max_iter=500, random_state=0
    )
    return mixture.fit(both).score(both)


def place(flipper, bill):
    return (flipper - 161) / 82, (bill - 30) / 32


def act(live):
    before = live.numbers[1]
    live.drag(place(205, 55), place(217, 47))
    assert live.numbers[1] > before
    live.run_until("settled")
    assert live.numbers[1] == approx(best_score("full"), abs=0.001)

    live.edit("axis=0), mu, Sigma", "axis=0), mu, Sigma * np.eye(2)")
    live.run_until("settled")
    assert live.numbers[1] == approx(best_score("diag"), abs=0.001)

    # Past the corner, both means are held at the same point.
    live.drag(place(180, 50), (-0.05, -0.05))
    live.drag(place(200, 35), (-0.05, -0.05))
    assert "stay alike" in live.says
