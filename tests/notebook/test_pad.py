"""A drawing must reach a network in the form that MNIST's real images have."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lecture_code import datasets
from lecture_code import notebook as nb
from lecture_code.networks import mlp

GAP = [(np.nan, np.nan)]


def arc(x, y, wide, tall, start=0, end=360):
    angles = np.radians(np.linspace(start, end, 25))
    return [*zip(x + wide * np.cos(angles), y + tall * np.sin(angles), strict=True)]


# Simulated pen strokes for 0 to 9, each about 1 tall.
STROKES = [
    arc(0.3, 0.5, 0.33, 0.5),
    [(0.3, 1), (0.3, 0)],
    [*arc(0.3, 0.73, 0.3, 0.27, 170, -30), (0, 0), (0.7, 0)],
    [*arc(0.3, 0.76, 0.3, 0.24, 160, -90), *arc(0.3, 0.26, 0.35, 0.26, 90, -160)],
    [(0.1, 1), (0, 0.45), (0.7, 0.45), *GAP, (0.55, 1), (0.55, 0)],
    [(0.65, 1), (0.1, 1), *arc(0.3, 0.3, 0.35, 0.3, 130, -150)],
    [*arc(0.55, 0.3, 0.55, 0.7, 95, 180), *arc(0.3, 0.27, 0.3, 0.27, -180, 180)],
    [(0, 1), (0.7, 1), (0.25, 0)],
    [*arc(0.3, 0.77, 0.25, 0.23, -90, 270), *arc(0.3, 0.27, 0.3, 0.27, 90, 450)],
    [*arc(0.3, 0.75, 0.28, 0.25), (0.52, 0)],
]


def measures(rows):
    """For each image: its box's longer side, its centre of mass, and its total ink."""
    images = np.reshape(rows, (-1, 28, 28))
    boxes = [np.ptp(np.argwhere(image > 0), axis=0).max() + 1 for image in images]
    ink = images.sum(axis=(1, 2))
    centres = np.einsum("nij,kij->nk", images, np.indices((28, 28))) / ink[:, None]
    return np.array(boxes), centres, ink


def read(rows):
    stored = datasets.weights("digit_reader")
    weights, biases = ([stored[f"{kind}{k}"] for k in (1, 2, 3)] for kind in "Wb")
    network = mlp.Network(weights, biases, "softmax", activation="relu")
    return mlp.forward(network, np.array(rows))[-1].argmax(axis=1).tolist()


def test_a_drawing_has_the_box_the_centre_and_the_ink_of_a_real_digit():
    real_boxes, real_centres, real_ink = measures(datasets.mnist()[0][::5] / 255)
    boxes, centres, ink = measures([nb.Pad(line).digit() for line in STROKES])
    assert_allclose(boxes, np.median(real_boxes), atol=1)
    # MNIST moved its images by whole pixels, so each is up to half a pixel out.
    assert np.all(real_centres.min(axis=0) < centres)
    assert np.all(centres < real_centres.max(axis=0))
    assert_allclose(centres.mean(axis=0), real_centres.mean(axis=0), atol=0.1)
    assert ink.mean() == pytest.approx(real_ink.mean(), rel=0.2)


@pytest.mark.parametrize(
    ("size", "corner"),
    [(0.9, (0.2, 0.05)), (0.1, (0.45, 0.45)), (0.3, (0.7, 0.02))],
    ids=["large", "small", "off centre"],
)
def test_the_stored_network_reads_every_digit_wherever_it_is_drawn(size, corner):
    rows = [nb.Pad(size * np.array(line) + corner).digit() for line in STROKES]
    assert read(rows) == list(range(10))


def test_the_stored_network_reads_slanted_narrow_and_wide_writing():
    changes = np.eye(2) + np.random.default_rng(0).uniform(-1, 1, (10, 2, 2)) * [
        [0.3, 0.1],
        [0.3, 0],
    ]
    answers = [read([nb.Pad(line @ c).digit() for line in STROKES]) for c in changes]
    assert np.mean(np.equal(answers, range(10))) >= 0.95


def test_the_pen_leaves_no_ink_between_two_strokes():
    image = nb.Pad([(0, 0), (0, 1), *GAP, (1, 1), (1, 0)]).digit().reshape(28, 28)
    assert image.max() == 1 and not image[:, 10:19].any()


def test_an_empty_pad_is_blank_and_a_tap_is_a_dot_in_the_middle():
    assert not nb.Pad().digit().any()
    assert nb.Pad([(0.9, 0.2)]).digit().argmax() == 14 * 28 + 14
