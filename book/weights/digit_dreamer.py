"""Trains the machine that completes a digit in chapter 15. `make weights` runs this.

It has 200 hidden units, and learns with persistent chains, as the chapter's own loop
does. It never sees the test images, which are every fifth.
"""

import numpy as np

from lecture_code import datasets
from lecture_code.boltzmann import rbm

EPOCHS, BATCH = 100, 50

images = np.delete(datasets.mnist()[0] > 127, np.s_[::5], axis=0)
updates = EPOCHS * len(images) // BATCH
m = rbm.fit(
    images,
    200,
    epochs=EPOCHS,
    batch_size=BATCH,
    learning_rate=lambda t: 0.1 * (1 - t / updates) ** 2,
).machine
np.savez_compressed(
    "lecture_code/datasets/files/weights/digit_dreamer.npz",
    # Multiples of 1/32 compress to under half the size.
    W=(np.round(32 * m.T) / 32).astype(np.float16),
    b=m.visible_bias.astype(np.float16),
    c=m.hidden_bias.astype(np.float16),
)
