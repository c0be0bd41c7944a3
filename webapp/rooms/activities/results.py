"""What an activity came to, for its places, exports and reports."""

from collections.abc import Mapping
from typing import NamedTuple

from webapp.boards.units import Units
from webapp.rooms.distribution import Ranking
from webapp.storage.rooms import Student


class MoveRow(NamedTuple):
    """One line of the export."""

    round: int
    choice: object
    cost: float | None = None
    missed: bool = False
    game: int | None = None  # which of the student's tries, where they may have several


class Outcome(NamedTuple):
    """How one student did."""

    played: int
    cost: float | None = None
    regret: float | None = None
    score: float | None = None  # what they are ranked on
    place: int | None = None
    words: str | None = None  # the score, where cost and regret are not the student's own
    finished: bool = True
    sentence: str = ""  # says it all, where the work was no game
    minutes: float = 0  # what a cost of 1 is on screen, if it is shown in minutes

    def write(self, cost: float) -> str:
        return Units(minutes=self.minutes).gap(cost)

    @property
    def shown_regret(self) -> str:
        """The regret as the game's scoreboard showed it."""
        assert self.cost is not None and self.regret is not None
        return Units(minutes=self.minutes).regret(self.cost, self.cost - self.regret)

    @property
    def shown(self) -> str:
        return self.words.split()[-1] if self.words else self.write(self.score or 0)

    @property
    def figures(self) -> tuple[float | None, ...]:
        return self.played, self.cost, self.regret, self.score, self.place


def count_placed(outcomes: Mapping[str, Outcome]) -> int:
    return sum(outcome.place is not None for outcome in outcomes.values())


def with_places(
    outcomes: dict[str, Outcome], merits: Mapping[str, float], students: list[Student]
) -> dict[str, Outcome]:
    """Give a place to each student who has a merit and has not been removed. Lower is better."""
    placed = [each.id for each in students if each.id in merits and not each.removed]
    ranking = Ranking(merits[who] for who in placed)
    return outcomes | {
        who: outcomes[who]._replace(place=ranking.place(merits[who])) for who in placed
    }


class OwnResults(NamedTuple):
    """One activity's section of a student's page of results."""

    title: str
    outcome: Outcome | None = None
    among: int = 0  # how many have a place
    game_ids: tuple[str, ...] = ()
    attempt_id: str | None = None
    bets: tuple[tuple[str, bool | None], ...] = ()  # each in words, and whether it was right
    answer: str | None = None
