"""Chapter 12's live figure keeps the support vectors that scikit-learn keeps."""

import numpy as np
from sklearn.svm import SVC

CLASSES = np.tile([-1, 1, 1, -1], 10)
CORNERS = np.tile([[1, 1], [1, -1], [-1, 1], [-1, -1]], (10, 1))
POINTS = CORNERS + np.random.default_rng(0).normal(0, 0.6, (40, 2))


def counts(points=POINTS, **settings):
    """The numbers of support vectors, of points and of mistakes."""
    model = SVC(tol=1e-8, **settings).fit(points, CLASSES)
    return [len(model.support_), len(points), np.sum(model.predict(points) != CLASSES)]


def place(point):
    return 0.5 + np.divide(point, [7.5, 5.8])


def act(live):
    assert live.numbers == counts(C=10, gamma=0.5)
    live.set("Penalty C", 1)
    live.set("gamma", 2)
    assert live.numbers == counts(C=1, gamma=2)

    moved = np.vstack([[-1, 1], POINTS[1:]])  # A circle, among the triangles.
    assert counts(moved, C=1, gamma=2) != live.numbers
    live.drag(place(POINTS[0]), place(moved[0]))
    assert live.numbers[2] == counts(moved, C=1, gamma=2)[2]

    live.edit("np.exp(-gamma * np.sum(differences**2, axis=2))", "A @ B.T")
    assert live.numbers[2] > 10  # No straight line suits these clusters.

    live.press("Clear")
    live.choose("adds ●")
    live.drag((0.3, 0.5))
    assert "both classes" in live.says
    live.choose("adds ▲")
    live.drag((0.7, 0.5))
    assert live.numbers == [2, 2, 0]
