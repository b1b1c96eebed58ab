"""Trains the network that reads a drawn digit in chapter 9. `make weights` runs this.

It has 80 and then 64 ReLUs. It never sees the test images, which are every fifth.
"""

import numpy as np

from lecture_code import datasets
from lecture_code.networks import mlp

STEPS, BATCH = 16_000, 50
PLACES = np.indices((28, 28)).reshape(2, -1) - 14.0


def distorted(images, rng):
    """The images, all shifted, slanted and stretched a little in one random way."""
    stretch = np.eye(2) + rng.normal(0, [[0.06, 0.15], [0.2, 0.15]])
    source = np.clip(stretch @ PLACES + 14 + rng.normal(0, 0.8, (2, 1)), 0, 26.999)
    (row, column), (down, across) = source.astype(int), source % 1
    corner = 28 * row + column
    upper = (1 - across) * images[:, corner] + across * images[:, corner + 1]
    lower = (1 - across) * images[:, corner + 28] + across * images[:, corner + 29]
    return (1 - down) * upper + down * lower


def batches(rng):
    images, labels = datasets.mnist()
    training = np.flatnonzero(np.arange(5000) % 5 != 0)
    while True:
        rows = rng.choice(training, BATCH)
        yield distorted(images[rows] / 255, rng), np.eye(10)[labels[rows]]


network = mlp.fit_stream(
    batches(np.random.default_rng(0)),
    mlp.initialise([784, 80, 64, 10], output="softmax", activation="relu", rng=0),
    steps=STEPS,
    learning_rate=lambda t: 0.05 * (1 - t / STEPS),
    momentum=0.9,
    l2=5e-5,
).network
arrays = {}
for layer, (W, b) in enumerate(zip(network.weights, network.biases, strict=True), 1):
    arrays |= {f"W{layer}": W.astype(np.float16), f"b{layer}": b.astype(np.float16)}
np.savez_compressed("lecture_code/datasets/files/weights/digit_reader.npz", **arrays)
