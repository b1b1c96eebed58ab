"""Chapter 17's convolutional network against multilayer perceptrons, tuned alike.

Of the 5,000 digits, 3,000 train, 1,000 validate and 1,000 test. The validation set
chooses the rate and then the weight decay, by the mean of three seeds, since one seed
may be lucky at an unstable rate. That pair is tested on five other seeds. Each network
is then trained three times as long, with the decay chosen afresh on one seed.
"""

import functools
import itertools

import numpy as np

from lecture_code import autodiff, datasets
from lecture_code.autodiff import convolve, cross_entropy, linear, max_pool, relu

RATES, DECAYS = (0.1, 0.2, 0.5, 1), (0, 0.002, 0.01)
# The shapes of W1 and b1, the number of activities, and the number of epochs.
NETWORKS = {
    "Convolutional, 16 filters": ((16, 1, 5, 5), (16, 1, 1), 576, 5),
    "Multilayer, 8 hidden units": ((8, 784), 8, 8, 15),
    "Multilayer, 64 hidden units": ((64, 784), 64, 64, 15),
}


def initialise(first, biases, hidden, rng):
    return {
        "W1": rng.normal(0, np.prod(first[1:]) ** -0.5, first),
        "b1": np.zeros(biases),
        "W2": rng.normal(0, hidden**-0.5, (10, hidden)),
        "b2": np.zeros(10),
    }


def sums(w, x):
    if len(w["W1"].shape) == 4:
        a = max_pool(convolve(x[:, None], w["W1"]), 4) + w["b1"]
    else:
        a = linear(x.reshape(len(x), -1), w["W1"], w["b1"])
    return linear(relu(a).reshape(len(x), -1), w["W2"], w["b2"])


def accuracy(w, x, labels):
    found = [sums(w, part).value for part in np.split(x, len(x) // 20)]
    return np.mean(np.vstack(found).argmax(axis=1) == labels)


def moved(images, moves):
    """Each image, moved down and across, with blank paper coming in behind it."""
    paper = np.pad(images, [(0, 0), (4, 4), (4, 4)])
    corners = zip(paper, 4 - np.asarray(moves), strict=True)
    return np.array([x[i : i + 28, j : j + 28] for x, (i, j) in corners])


def digit_sets(kind):
    """The training, validation and test sets, each as images and labels."""
    images, labels = datasets.mnist()
    rng, part = np.random.default_rng(0), np.arange(5000) % 5
    images = images.reshape(-1, 28, 28) / 255
    if kind == "shifted":
        images = moved(images, rng.integers(-4, 5, (5000, 2)))
    return [(images[rows], labels[rows]) for rows in (part > 1, part == 1, part == 0)]


def train(shapes, x, labels, rate, decay, epochs, seed):
    rng = np.random.default_rng(seed)
    w = initialise(*shapes, rng)
    gradient = autodiff.grad(lambda w, x, labels: cross_entropy(sums(w, x), labels))
    batches = np.vstack(
        [rng.permutation(len(x)).reshape(-1, 50) for _ in range(epochs)]
    )
    for t, batch in enumerate(batches):
        g, eta = gradient(w, x[batch], labels[batch]), rate * (1 - t / len(batches))
        w = {k: w[k] - eta * (g[k] + decay * w[k]) for k in w}
    return w


def tune(shapes, training, validation, rates, epochs, seeds):
    @functools.cache
    def score(rate, decay):
        runs = [train(shapes, *training, rate, decay, epochs, seed) for seed in seeds]
        return np.mean([accuracy(w, *validation) for w in runs])

    rate = max(rates, key=lambda rate: score(rate, 0))
    return rate, max(DECAYS, key=lambda decay: score(rate, decay))


def spread(scores):
    return f"{np.mean(scores):.1%} ({min(scores):.1%} to {max(scores):.1%})"


def rows():
    yield "Digits", "Network", "Weights", "Epochs", "Rate", "Decay", "Test digits right"
    rates = {}
    for factor, seeds in (1, (5, 6, 7)), (3, (5,)):
        for kind, name in itertools.product(("plain", "shifted"), NETWORKS):
            training, validation, test = digit_sets(kind)
            shapes, epochs = NETWORKS[name][:3], factor * NETWORKS[name][3]
            tried = rates.get((kind, name), RATES)
            rate, decay = tune(shapes, training, validation, tried, epochs, seeds)
            rates[kind, name] = [rate]
            runs = [train(shapes, *training, rate, decay, epochs, s) for s in range(5)]
            size = sum(array.size for array in runs[0].values())
            score = spread([accuracy(w, *test) for w in runs])
            yield kind, name, f"{size:,}", *map(str, (epochs, rate, decay)), score
