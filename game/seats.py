"""How an algorithm or a crowd makes its move. A person's comes from a form."""

from collections.abc import Sequence

import numpy as np

from game.learners import Chooser, Learner, Voter
from game.records import Bits, Move, Numbers
from game.vocabulary import Refusal, Vector


def odds_of_choices(learner: Learner, memory: Vector, advice: Bits | None) -> Numbers:
    """What the learner commits to: its odds on each road, or on down and up."""
    if isinstance(learner, Voter):
        up = float(learner.predict(memory, np.array(advice, dtype=float)))
        return 1 - up, up
    assert isinstance(learner, Chooser)
    return pooled(learner.odds(memory), advice)


def pooled(odds: Vector, advice: Bits | None) -> Numbers:
    if advice is None:
        return tuple(odds.tolist())
    down, up = np.bincount(advice, weights=odds, minlength=2).tolist()
    return down / (down + up), up / (down + up)


def by_algorithm(
    learner: Learner,
    memory: Vector,
    advice: Bits | None,
    chance: np.random.Generator,
    followed: int | None = None,
) -> tuple[Move, int | None]:
    """An algorithm's move, and the expert that it followed, who may have been drawn already."""
    if not isinstance(learner, Chooser):
        return Move(odds=odds_of_choices(learner, memory, advice)), None
    on_experts = learner.odds(memory)
    odds = pooled(on_experts, advice)
    expert = draw(on_experts, chance) if followed is None else followed
    return Move(expert if advice is None else advice[expert], odds=odds), expert


def by_crowd(split: Sequence[int]) -> Move:
    """A crowd's move as the learner. Its shares are its odds, so it pays its members' average.

    >>> by_crowd([1, 3]).odds
    (0.25, 0.75)
    """
    return Move(odds=tuple(count / (sum(split) or 1) for count in split))


def odds_and_choice(move: Move, choices: int) -> tuple[Numbers, int]:
    """Judge a learner's move. It has odds or a choice, and either one gives the other."""
    if move.odds:
        likeliest = move.odds.index(max(move.odds))
        return move.odds, likeliest if move.choice is None else move.choice
    if move.choice is None or move.choice not in range(choices):
        raise Refusal(f"Make one of the {choices} choices.")
    return tuple(float(each == move.choice) for each in range(choices)), move.choice


def front_runners(split: Sequence[int]) -> list[int]:
    """The choices with the most votes. With no votes, that is all of them.

    >>> front_runners([2, 0, 2]), front_runners([0, 0])
    ([0, 2], [0, 1])
    """
    return [choice for choice, votes in enumerate(split) if votes == max(split)]


def verdict_of(split: Sequence[int], chance: np.random.Generator) -> int:
    """The choice with the most votes, with a tie settled at random."""
    return int(chance.choice(front_runners(split)))


def draw(odds: Vector, chance: np.random.Generator) -> int:
    edges = odds.cumsum()
    return int(edges.searchsorted(chance.random() * edges[-1], side="right"))
