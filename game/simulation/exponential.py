"""e^x for wide tables, where numpy's own would take as long as all the other work."""

import numpy as np

from game.vocabulary import Vector

FEWEST_TO_LOOK_UP = 1200  # experts; with fewer, the extra calls cost more than they save
STEP = 2**-12
HALVED_POWERS = np.exp(-np.arange(0, 48, STEP)) / 2
HALVED_POWERS[-1] = 0  # from here on, a weight is lost in any sum with the leader's
COARSE = 2**52 * STEP  # floats this large are a step apart, so their bits count steps
COARSE_BITS = np.array(COARSE).view(np.int64)


def exp_in_place(x: Vector) -> Vector:
    """Turns each x ≤ 0 into e^x, to 12 digits.

    It looks up the nearest step. What is left, r, is so small that e^r = ((r + 1)² + 1)/2.
    """
    if x.shape[-1] < FEWEST_TO_LOOK_UP:
        return np.exp(x, out=x)
    nearest = COARSE - x
    spare = nearest - (COARSE - 1)
    x += spare  # r + 1
    x *= x
    x += 1
    steps = nearest.view(np.int64)
    steps -= COARSE_BITS
    x *= HALVED_POWERS.take(steps, out=spare, mode="clip")
    return x
