"""A program against hidden opponents, in many games that are played side by side.

Every entry meets the same mix of opponents with fresh luck. So its mean regret estimates the same
number as anybody else's does, and the scatter of its games says how well.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.learners import Chooser
from game.learners.adahedge import AdaHedge
from game.learners.base import weighted_sum
from game.learners.doubling import Doubling
from game.learners.fixed_share import FixedShare
from game.learners.follow_the_leader import FollowTheLeader
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.quantities import epsilon_for
from game.simulation.eligibility import own_copy
from game.simulation.stepping import ODDS_TOLERANCE, Stepper
from game.vocabulary import Feedback, Refusal, Vector, added

STEADY, SHIFTING, COINS, JAMMER = KINDS = range(4)  # of traffic
HIDDEN_LEARNERS = (RandomizedWeightedMajority(), AdaHedge(), FixedShare(), Doubling())
GAMES, BASELINE_GAMES = 60, 1200  # each a multiple of the kinds
FEWEST_ROADS, MOST_ROADS, FEWEST_ROUNDS, MOST_ROUNDS = 2, 8, 20, 200
WARM_UP = 7  # rounds of coin flips that a hidden learner has met already, and that are not scored
STUDENTS_T = 2.145  # for 95%, with the 14 degrees of freedom of a single kind
LUCK = 1.5  # margins, or about three standard deviations of one entry's score


@dataclass(frozen=True)
class Rules:
    seat: Literal["learner", "adversary"] = "learner"  # the entrants'
    experts: int = 4
    rounds: int = 100


class MeanRegret(NamedTuple):
    """The mean regret, and how far from it the true mean may lie, with 95% confidence."""

    regret: float
    margin: float


class Adversary(ABC):
    """Sets the traffic against a learner. One is made for each game, so it may remember things."""

    @abstractmethod
    def costs(self, odds: Vector) -> ArrayLike:
        """Each road's cost, from 0 to 1, given the learner's odds in this round."""


@dataclass(frozen=True)
class CompetitionEntry:
    """An entrant's games under way, one to a row. They must never see it: it holds the seed."""

    rules: Rules
    seed: int
    totals: Vector  # each expert's
    paid: Vector  # the learner's expected total
    costs: Vector  # of the latest round
    memories: list[Vector] = field(default_factory=list)  # of each kind of hidden learner
    played: int = 0

    @classmethod
    def begun(cls, rules: Rules, seed: int, games: int = GAMES) -> Self:
        nothing = np.zeros((games, rules.experts))
        entry = cls(rules, seed, nothing, np.zeros(games), nothing)
        if rules.seat == "learner":
            return entry
        starts = (each.start(rules.experts) for each in HIDDEN_LEARNERS)
        entry = replace(entry, memories=[np.tile(s, (games // len(KINDS), 1)) for s in starts])
        for costs in entry.chance(0, 1).integers(2, size=(WARM_UP, *nothing.shape)):
            entry = replace(entry, memories=entry.learnt(costs))
        return entry

    def chance(self, *subject: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, *subject])

    @property
    def is_over(self) -> bool:
        return self.played == self.rules.rounds

    def secrets(self) -> tuple[NDArray[np.int64], Vector]:
        """Each game's kind, and three numbers in [0, 1) that stay the same all game."""
        drawn = self.chance(0).random((4, len(self.paid)))
        return drawn[0].argsort() % len(KINDS), drawn[1:]

    def traffic(self, odds: Vector) -> Vector:
        kinds, (first, second, when) = self.secrets()
        experts, rounds = self.rules.experts, self.rules.rounds
        best = (first * experts).astype(int)
        has_shifted = (kinds == SHIFTING) & (self.played >= rounds * (0.25 + when / 2))
        best += has_shifted * (1 + (second * (experts - 1)).astype(int))
        roads = np.arange(experts)
        noise = self.chance(self.played + 1).random(odds.shape)
        risks = np.where(roads == best[:, None] % experts, 0.3, 0.55)
        jammed = np.where(roads == odds.argmax(axis=1, keepdims=True), 0.75, 0.25)
        costs = np.where(kinds[:, None] == JAMMER, jammed, risks) + (noise - 0.5) / 2
        return np.where(kinds[:, None] == COINS, noise < 0.5, costs.round(2))

    def odds(self) -> Vector:
        """The hidden learners' odds for the coming round."""
        kinds, _ = self.secrets()
        odds = np.empty_like(self.totals)
        for kind, learner, memory in zip(KINDS, HIDDEN_LEARNERS, self.memories, strict=True):
            odds[kinds == kind] = learner.odds(memory)
        return odds

    def learnt(self, costs: Vector) -> list[Vector]:
        kinds, _ = self.secrets()
        each = zip(KINDS, HIDDEN_LEARNERS, self.memories, strict=True)
        return [learner.learn(was, Feedback(costs[kinds == kind])) for kind, learner, was in each]

    def after(self, move: ArrayLike) -> Self:
        """The entry after a round, in which a learner moves with odds and an adversary costs."""
        rows = self.checked(move)
        if self.rules.seat == "learner":
            odds, costs, memories = rows, self.traffic(rows), []
        else:
            odds, costs, memories = self.odds(), rows, self.learnt(rows)
        totals, paid = added(self.totals, costs), self.paid + weighted_sum(odds, costs)
        return type(self)(self.rules, self.seed, totals, paid, costs, memories, self.played + 1)

    def checked(self, move: ArrayLike) -> Vector:
        what = "odds" if self.rules.seat == "learner" else "costs"
        try:
            rows = np.array(move, dtype=float)
        except (TypeError, ValueError):
            rows = np.empty(0)
        if rows.shape != self.totals.shape:
            games, experts = self.totals.shape
            raise Refusal(f"Give the {what} of {experts} roads in each of the {games} games.")
        if not ((rows >= 0) & (rows <= 1)).all():
            raise Refusal(f"All the {what} must be from 0 to 1.")
        if what == "costs":
            return rows
        sums = rows.sum(axis=1, keepdims=True)
        if (abs(sums - 1) > ODDS_TOLERANCE).any():
            raise Refusal("The odds in each game must add up to 1.")
        odds: Vector = rows / sums
        return odds

    def score(self) -> MeanRegret:
        kinds, _ = self.secrets()
        regrets = self.paid - self.totals.min(axis=1)
        # The mix of kinds is fixed, so only the scatter within each kind is uncertainty.
        variance = np.mean([regrets[kinds == kind].var(ddof=1) for kind in KINDS])
        return MeanRegret(float(regrets.mean()), STUDENTS_T * math.sqrt(variance / len(regrets)))


# Given the latest costs (None before round 1), and any hidden learners' odds: the next move.
Player = Callable[[Vector | None, Any], ArrayLike]


def played_by(player: Player, rules: Rules, seed: int, games: int = GAMES) -> MeanRegret:
    entry = CompetitionEntry.begun(rules, seed, games)
    while not entry.is_over:
        odds = entry.odds() if entry.memories else None
        entry = entry.after(player(entry.costs if entry.played else None, odds))
    return entry.score()


def as_player(entrant: Chooser | type[Adversary], rules: Rules) -> Player:
    """A player made of a student's class, which plays each game apart and is not trusted."""
    if isinstance(entrant, type):
        adversaries = [own_copy(entrant()) for _ in range(GAMES)]
        return lambda _, odds: [
            np.asarray(each.costs(row))
            for each, row in zip(adversaries, np.array(odds), strict=True)
        ]
    learners = (own_copy(entrant).for_horizon(rules.rounds) for _ in range(GAMES))
    games = [Stepper(learner, rules.experts, seed) for seed, learner in enumerate(learners)]
    followed = list[int]()

    def move(costs: Vector | None, _: Vector | None) -> ArrayLike:
        for game, row, road in zip(games, np.array(costs, ndmin=2), followed, strict=False):
            game.learn(row, None, road)
        odds = [game.odds() for game in games]
        followed[:] = map(Stepper.draw, games, odds)
        return odds

    return move


def side_by_side(learner: Chooser, experts: int, games: int) -> Player:
    """A player made of a built-in learner, which plays all the games in one call."""
    memory = np.tile(learner.start(experts), (games, 1))

    def move(costs: Vector | None, _: Vector | None) -> ArrayLike:
        nonlocal memory
        memory = memory if costs is None else learner.learn(memory, Feedback(costs))
        return learner.odds(memory)

    return move


def built_in_players(rules: Rules, games: int) -> dict[str, Player]:
    if rules.seat == "learner":
        tuned = RandomizedWeightedMajority(epsilon_for(rules.experts, rules.rounds))
        learners = {each.title: each for each in (FollowTheLeader(), *HIDDEN_LEARNERS)}
        learners[f"{tuned.title}, tuned"] = tuned
        return {name: side_by_side(each, rules.experts, games) for name, each in learners.items()}
    roads, coins = np.arange(rules.experts), np.random.default_rng([0, 0, 2])  # no entry's
    return {
        "Coin flips": lambda _, odds: coins.integers(2, size=odds.shape),
        "Jam all but the first road": lambda _, odds: np.broadcast_to(roads > 0, odds.shape),
        "Jam the likeliest road": lambda _, odds: roads == odds.argmax(axis=1, keepdims=True),
        "Jam all but the least likely": lambda _, odds: roads != odds.argmin(axis=1, keepdims=True),
    }


def baselines(rules: Rules) -> dict[str, MeanRegret]:
    """The scores of the built-in entrants, each over twenty entries' worth of games."""
    players = built_in_players(rules, BASELINE_GAMES)
    return {name: played_by(each, rules, 0, BASELINE_GAMES) for name, each in players.items()}


def merit(score: MeanRegret, rules: Rules) -> float:
    """The score as a number to rank by. Lower is better in either seat."""
    return score.regret if rules.seat == "learner" else -score.regret


def targets(built_in: Iterable[MeanRegret], rules: Rules) -> dict[str, MeanRegret]:
    """The mean regrets that beat "most" and "all" of the built-in entrants by more than luck.

    They are the same for every entry, so a better place on the board never earns less.
    """
    ranked = sorted(built_in, key=lambda score: merit(score, rules))
    sign = 1 if rules.seat == "learner" else -1

    def beyond(other: MeanRegret) -> float:
        return merit(other, rules) - LUCK * other.margin * math.sqrt(BASELINE_GAMES / GAMES)

    best, middle = ranked[0], ranked[(len(ranked) - 1) // 2]
    merits = {"most": max(beyond(middle), merit(best, rules)), "all": beyond(best)}
    return {name: MeanRegret(round(sign * each, 2), 0) for name, each in merits.items()}
