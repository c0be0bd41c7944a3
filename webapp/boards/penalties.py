from typing import NamedTuple

from game.boards.penalties import (
    GOALS,
    KEEPERS,
    KICKERS,
    PenaltiesBoard,
    is_goal,
    shootout_in,
    solution_of,
)
from game.records import Position, Round, Totals
from webapp.boards.base import Aim, Ending, Presenter, ShownScore
from webapp.boards.cast import Character, PlayerWords
from webapp.drawing.numbers import counted, percent, rounded

SIDES = ("Natural side", "Other side")
CREDIT = "The chances are from Palacios-Huerta, “Professionals Play Minimax” (2003)."


class ShootoutSoFar(NamedTuple):
    goals: int
    natural: float  # the share of the kicks that went to that side
    shares: dict[str, tuple[float, float]]  # of kicks and of dives to that side, by whose they are


class PenaltiesPresenter(Presenter):
    board: PenaltiesBoard
    noun = "dive"
    opening = "You see how likely each dive is, but not the dive. Where will you shoot?"
    cast = tuple(map(Character, SIDES))
    who = "Keeper lets in"
    chances_credit = CREDIT

    def goal(self) -> str:
        return "Make your kicks as likely to score as you can. The keeper learns from each one."

    def happened(self, latest: Round, position: Position) -> str:
        way = "guessed your side" if latest.choice == latest.detail.side else "went the other way"
        result = "Goal!" if is_goal(latest) else "No goal!"
        return (
            f"{result} The keeper {way}. Before the dive, that kick had a chance of "
            f"{percent(latest.expected)}."
        )

    def details(self, position: Position) -> ShootoutSoFar:
        kicks, odds, goals = shootout_in(position)
        played, solution = position.played or 1, solution_of(self.setup.table)
        shares = {
            "In this game": (kicks / played, odds / played),
            "At equilibrium": (solution.column[0], solution.row[0]),
        }
        if self.setup.table == GOALS:
            shares["Professionals"] = KICKERS, KEEPERS
        return ShootoutSoFar(goals, kicks / played, shares)

    def score(self, totals: Totals) -> ShownScore:
        value = rounded(100 * self.board.score(totals), 1)
        return ShownScore(value, "chance of a goal", True, in_percent(value), out_of=100)

    def aim(self) -> Aim:
        asks = "Their average chance of a goal must reach this percentage."
        return Aim(asks, 81, 100, "an average chance of {target} or more", in_percent)

    def ending(self, position: Position) -> Ending:
        value, score = 100 * solution_of(self.setup.table).value, self.score(position)
        goals = shootout_in(position).goals
        what = f"With luck added, {goals} of {counted(position.played, 'kick')} went in."
        why = (
            f"The right mix of sides scores {in_percent(value)} against any keeper. "
            "You can gain beyond that only as much as this one’s regret for each kick."
        )
        face = "trophy" if score.value >= rounded(value, 1) else "keeper"
        return Ending(face, f"You averaged {score.text}", what, why)

    def history(self, played: Round, player: PlayerWords) -> dict[str, object]:
        sides = "natural", "other"
        return {
            "Kick": sides[played.detail.side],
            "Chance": percent(played.expected),
            "Dive": sides[played.choice],
            "Goal": "yes" if is_goal(played) else "no",
        }

    def cells(self, played: Round) -> dict[str, object]:
        return {"kick": played.detail.side, "goal": int(is_goal(played))}


def in_percent(value: float) -> str:
    return f"{rounded(value, 1):.1f}%"
