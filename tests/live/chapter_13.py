"""Chapter 13's live figure settles on the posterior that the package computes."""

import numpy as np
import pytest

from lecture_code.boltzmann import inference, machine

RING = np.roll(np.eye(4), 1, axis=0) + np.roll(np.eye(4), -1, axis=0)
EDGES = np.block([[RING, -np.eye(4)], [-np.eye(4), RING]])
DOTS = [1, 0, 1, 0, 0, 1, 0, 0]
CORNER_1 = (0.3 / 1.6, 0.12 / 1.2)


def readings(coupling, dots=DOTS):
    """The probabilities of A and B, in per cent."""
    links = coupling * EDGES
    cube = machine.Machine(0.7 * np.eye(8), links, -links.sum(axis=1) / 2)
    return 100 * inference.posterior(cube, dots)[[0b11110000, 0b00001111]]


def act(live):
    assert live.numbers == [*readings(2).round(), 0]
    live.drag(CORNER_1)
    assert live.numbers[2] == 1

    live.set("Sweeps a second", 1000)
    live.run_until(r"sweep ([2-9]|\d\d+),\d{3},")
    assert live.numbers[3:] == pytest.approx(readings(2), abs=8)

    live.choose("its dot")
    live.drag(CORNER_1)  # Each reading now has one dot.
    assert live.numbers[:2] == [*readings(2, [0, *DOTS[1:]]).round()]

    live.set("Coupling κ", 0)  # With no links, mean field is exact.
    live.choose("mean field")
    live.press("Step")
    assert live.numbers[3:] == live.numbers[:2]
    live.set("Coupling κ", 6)
    live.press("Reset")
    live.press("Step")
    assert live.numbers == [50, 50, 1, 0, 100]

    live.choose("Gibbs")
    live.set("Coupling κ", 2)
    live.edit("rng.random() <", "0.5 <")  # With no noise, it never leaves B.
    live.run_until(r"sweep (\d{3}|\d+,\d{3}),")
    assert live.numbers[3:] == [0, 100]
