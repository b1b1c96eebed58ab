"""Answers to set 3's 3c that give the right numbers on ordinary inputs."""

import numpy as np
import pytest

from lecture_code._course import _judging, _master
from tests.pages import MASTERS


@pytest.fixture(scope="module")
def exercise():
    return _judging.tests(_master.read(MASTERS[2]))[-1].exercise


def loss(network, x, labels):
    W1, b1, alpha, W2, b2 = network
    a = x @ W1.T + b1
    scores = np.where(a > 0, a, alpha * a) @ W2.T + b2
    return np.mean(np.log(np.exp(scores).sum(1)) - scores[range(len(x)), labels])


@pytest.mark.parametrize("steps", [(1e-6, -1e-6), (1e-8, 0), (0, -1e-8)])
def test_finite_differences_earn_nothing(exercise, steps):
    def gradient(network, x, labels):
        network = [np.array(part) for part in network]
        slopes = [np.zeros(part.shape) for part in network]
        for part, slope in zip(network, slopes, strict=True):
            for index, value in np.ndenumerate(part.copy()):
                for step, sign in zip(steps, (1, -1), strict=True):
                    part[index] = value + step
                    slope[index] += sign * loss(network, x, labels) / np.ptp(steps)
                part[index] = value
        return slopes

    (W1, b1, *rest), *data = exercise.cases(np.random.default_rng(0))
    case = (W1, b1 + 0.1, *rest), *data
    for theirs, ours in zip(gradient(*case), exercise.expected(*case), strict=True):
        np.testing.assert_allclose(theirs, ours, atol=1e-6)
    assert exercise.check(gradient).status == "wrong"


def test_the_number_of_classes_cannot_be_taken_from_the_batch(exercise):
    (part,) = (p for p in _master.parts(_master.read(MASTERS[2])) if p.name == "3c")
    right = _master.tagged(part.cells, "answer")[0].source
    for count, status in [("len(W2)", "right"), ("labels.max() + 1", "wrong")]:
        names = dict(exercise.expected.__globals__)
        exec(right.replace("len(W2)", count), names)
        assert exercise.check(names["gradient"]).status == status
