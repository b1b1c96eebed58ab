"""Chapter 4's live figure finds the line and the R² that scikit-learn finds."""

import numpy as np
from pytest import approx
from sklearn.linear_model import LinearRegression

POINTS = np.array([[4.0, 3], [10, 7], [12, 5], [14, 9]])


def best(points, powers=(1,)):
    """The weights, the intercept, the area of the squares and R²."""
    x, y = points[:, :1] ** powers, points[:, 1]
    model = LinearRegression().fit(x, y)
    area = np.sum((y - model.predict(x)) ** 2)
    return [*model.coef_, model.intercept_, area, model.score(x, y)]


def place(point):
    return np.divide(point, [18, 14])


def act(live):
    assert live.numbers == [0.5, 0, 10]
    live.drag(place([7, 3.5]), place([7, 4.5]))  # Slide the line up.
    assert live.numbers == approx([0.5, 1, 6], abs=0.1)
    live.drag(place([16, 9]), place([16, 2]))  # Turn it until it is level.
    assert live.numbers[:2] == approx([0, 2], abs=0.1)

    live.choose("fits itself")
    assert live.numbers == approx(best(POINTS), abs=0.006)
    moved = np.vstack([POINTS[:3], [16, 2]])
    live.drag(place(POINTS[3]), place(moved[3]))
    assert live.numbers == approx(best(moved), rel=0.05, abs=0.02)

    live.choose("erases")
    live.drag(*place(moved[1:]))
    assert "Many lines" in live.says

    live.press("Start again")
    live.edit("[np.ones(len(x)), x]", "[np.ones(len(x)), x, x**2]")
    assert live.numbers == approx([3, *best(POINTS, (1, 2))[-2:]], abs=0.051)
