"""e^(−x) for wide tables, where numpy's own would take as long as all the other work."""

import numpy as np

from game.vocabulary import Vector

FEWEST_TO_LOOK_UP = 1200  # experts; with fewer, the extra calls cost more than they save
STEPS = 2048  # to a unit of x
POWERS = np.exp(np.arange(48 * STEPS) / -STEPS) / (2 * STEPS**2)
POWERS[-1] = 0  # from here on, a weight is lost in any sum with the leader's
WHOLE = 2.0**52  # a float this large has no fraction, and its bits count in ones
WHOLE_BITS = np.array(WHOLE).view(np.int64)


def decay(rate: float | Vector, amounts: Vector) -> Vector:
    """e^(−rate × amount), to 11 digits, where neither is negative.

    It looks up the nearest step. What is left, r, is so small that e^(−r) = ((r − 1)² + 1)/2.
    """
    if amounts.shape[-1] < FEWEST_TO_LOOK_UP:
        return np.exp(-rate * amounts)
    steps = amounts * (rate * STEPS)
    nearest = steps + WHOLE
    weights = nearest - (WHOLE - STEPS)
    steps -= weights
    places = nearest.view(np.int64)
    places -= WHOLE_BITS
    POWERS.take(places, out=weights, mode="clip")
    steps *= steps
    steps += STEPS**2
    weights *= steps
    return weights
