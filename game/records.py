"""What a game is made of. These records are stored as JSON, so a new field needs a default."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from game.vocabulary import DECIMALS

Bits = tuple[int, ...]
Numbers = tuple[float, ...]
Seat = Literal["adversary", "learner"]
Updates = Literal["always", "mistakes", "misses"]

RIGHT_OR_WRONG = ((0.0, 1.0), (1.0, 0.0))  # what each call costs, for each label


@dataclass(frozen=True)
class Source:
    """What a player may know of recorded rounds before they are played."""

    key: str  # by which the host finds the rounds: see game.recordings
    title: str
    names: tuple[str, ...]  # of the experts
    faces: tuple[str, ...] = ()
    low: float = 0.0
    span: float = 1.0

    def cost_of(self, amount: float) -> float:
        return min(1.0, (amount - self.low) / self.span)


@dataclass(frozen=True)
class Claim:
    """Something said of every game. Its formulas are in game.notation."""

    formula: str
    when: str = ""  # true at the moments that it is about
    assumes: str = ""  # true throughout the games that it is about
    planned: bool = False  # T is the length that the game is to have, not the rounds so far
    says: str = ""  # the claim in words
    flaw: str = ""  # why it is false
    hint: str = ""  # how to break it
    scored: bool = False  # it limits M by n and OPT alone, and the score is M less that limit


@dataclass(frozen=True)
class Setup:
    """The rules of one game."""

    board: str  # see game.boards
    learner: str  # the adversary's opponent, or the algorithm that sets a human learner's pace
    experts: int
    rounds: int
    epsilon: float = 0.5
    script: str | None = None  # who supplies what the player does not: advisors or an adversary
    budget: int | None = None  # some expert must make at most this many mistakes
    whole_costs: bool = False  # a cost is 0 or 1, with nothing in between
    rivals: tuple[str, ...] = ()  # more algorithms that play the same rounds
    peek: bool = False  # the adversary sees the draw, and the drawn cost is what counts
    fog: bool = False  # a human learner sees only the cost of the road taken
    alpha: float = 0.01  # the part of the weight that Fixed Share hands back
    switches: int = 0  # if any, a second benchmark may change experts this many times
    source: Source | None = None  # recorded rounds, in place of a script
    claim: Claim | None = None  # the adversary's task is to break it, which ends the game
    relevant: int = 0  # how many of the switches are wired, where the rules fix that
    table: tuple[Numbers, ...] = ()  # whatever one board alone is played on
    # Weighted Majority's other rules: see game.ChangedMajority.
    threshold: float = 0.5
    prior: Numbers = ()
    updates: Updates = "always"
    floor: float = 0.0
    endless: bool = False  # mistakes that could repeat for ever end the game, and par may be inf

    @property
    def changes_a_rule(self) -> bool:
        return (self.threshold, self.prior, self.updates, self.floor) != (0.5, (), "always", 0)


@dataclass(frozen=True)
class Move:
    """What one seat supplies, whoever sits in it. Each board takes its own few fields."""

    choice: int | None = None
    label: int | None = None
    advice: Bits | None = None
    costs: Numbers | None = None
    odds: Numbers | None = None  # of each choice: an algorithm's, or how a crowd has split
    point: int | None = None  # on a number line
    extra: Numbers = ()  # numbers from a form or the API that only this board reads


@dataclass(frozen=True)
class Deal:
    """A round's advice, label and costs, or as much of them as is fixed so far."""

    advice: Bits | None = None
    label: int | None = None
    costs: Numbers | None = None
    amounts: Numbers | None = None  # recorded costs, in their own units
    detail: Any = None  # of the board's own type `Detail`


@dataclass(frozen=True)
class Round:
    """One round as it happened. A choice is an expert, or in a prediction game a call of 0 or 1."""

    number: int
    advice: Bits | None
    label: int | None
    costs: Numbers  # per expert
    odds: Numbers  # per choice
    choice: int
    expected: float
    paid: float
    amounts: Numbers | None = None  # recorded costs, in their own units
    call_costs: Numbers = ()  # per call, in a prediction game
    detail: Any = None  # of the board's own type `Detail`

    @property
    def choice_costs(self) -> Numbers:
        """What each of the learner's choices would have cost."""
        return self.call_costs or self.costs


@dataclass(frozen=True)
class Tally:
    """One algorithm's memory, and its expected total so far."""

    memory: Numbers
    expected: float = 0.0


@dataclass(frozen=True)
class Position:
    """All that is needed to play on. It does not grow as the game goes on."""

    totals: Numbers  # per expert
    algorithms: dict[str, Tally]
    played: int = 0
    cost: float = 0.0  # the learner's score: expected, unless the adversary peeks
    paid: float = 0.0  # the learner's drawn total
    best: float = 0.0  # OPT
    deal: Deal = field(default_factory=Deal)  # secret, but for the advice
    peeked: int | None = None  # the coming draw, if made early: secret, unless `Setup.peek`
    followed: tuple[Bits, ...] = ()  # per recent round, the experts that the learner sided with
    labels: Bits = ()  # the recent ones
    over: bool = False
    # [k][i] is the least total of a sequence of experts with at most k switches that ends on i.
    cheapest: tuple[Numbers, ...] = ()
    recent: Bits = ()  # the player's latest moves, by number, on a board with routines
    state: Any = None  # of the board's own type `State`, once the board has set it
    quantities: dict[str, float] | None = None  # in a game with a claim: see game.quantities

    @property
    def switching(self) -> float | None:
        """The total of the best sequence of experts, in a game with that benchmark."""
        return min(self.cheapest[-1]) if self.cheapest else None

    @property
    def regret(self) -> float:
        return round(self.cost - self.best, DECIMALS)


class Totals(Protocol):
    """As much of a position as a score depends on."""

    @property
    def played(self) -> int: ...
    @property
    def cost(self) -> float: ...
    @property
    def paid(self) -> float: ...
    @property
    def best(self) -> float: ...


def outcomes_of(rounds: Sequence[Round]) -> list[int] | None:
    """The labels of rounds in which a wrong call cost 1 and a right one 0, as a voter needs."""
    labels = [
        each.label
        for each in rounds
        if each.label is not None and each.call_costs == RIGHT_OR_WRONG[each.label]
    ]
    return labels if labels and len(labels) == len(rounds) else None
