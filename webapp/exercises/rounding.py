"""How far a student's number may be from the exact one."""

from collections.abc import Callable

from webapp.drawing.numbers import rounded

NOISE = 1e-9
SHARE = 0.01  # of the answer, by which any number that is not whole may be out


def is_whole(number: float) -> bool:
    return abs(number - round(number)) < NOISE


def allowance(answer: float) -> float:
    """The error that rounding may leave: to two places, or to three below 0.1."""
    size = abs(answer)
    last_place = 0.0
    if size >= 0.1:
        last_place = 0.00501
    elif size >= 0.01:
        last_place = 0.000501
    return max(last_place, NOISE if is_whole(answer) else SHARE * size)


def is_near(mine: float, answer: float, slack: float = 0) -> bool:
    """Whether `mine` is the answer, rounded. Another whole number never stands for a whole one.

    >>> is_near(0.33, 1 / 3), is_near(0.038, 1 / 26), is_near(0.3, 1 / 3), is_near(101, 100, 2)
    (True, True, False, False)
    """
    if is_whole(mine) and is_whole(answer):
        return round(mine) == round(answer)
    return abs(mine - answer) <= allowance(answer) + slack


def is_rounded_too_far(mine: float, answer: float) -> bool:
    """Whether `mine` is the answer with too few digits. A 0 or a 1 is more likely a wrong idea."""
    return mine not in (0, 1) and mine in (rounded(answer, places) for places in range(4))


def slack_of(calculation: Callable[..., float], *numbers: float) -> float:
    """How far a result can move when a student goes on with these numbers rounded.

    >>> round(slack_of(lambda a, b: a + b, 1 / 3, 0.25), 3)
    0.005
    """
    exact, slack = calculation(*numbers), 0.0
    for at, number in enumerate(numbers):
        if not is_whole(100 * number):
            moved = (*numbers[:at], number + allowance(number), *numbers[at + 1 :])
            slack += abs(calculation(*moved) - exact)
    return slack
