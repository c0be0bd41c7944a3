"""The room in pairs, each in a duel of its own, with one reveal for all: see game.boards.duel."""

from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel
from sqlalchemy import Connection

from game.boards.duel import Bout, DuelTurn, turn_of
from game.levels import LEVELS
from webapp.boards.duel import ending_of
from webapp.play import actions
from webapp.rooms.activities.flow import Progress
from webapp.rooms.activities.results import MoveRow, Outcome
from webapp.rooms.activities.rounds import CrowdGame, RoundResults, RoundsState
from webapp.storage import rooms
from webapp.storage.rooms import Student


class DuelRound(NamedTuple):
    """One round, over the drivers who moved for themselves."""

    drivers: int
    caught: int
    risk: float  # the jams that the algorithm would have expected in their places


class Paired(RoundsState):
    paired: bool = False
    days: tuple[DuelRound, ...] = ()
    driven: tuple[int, ...] = ()  # how many people took each road in the latest round
    jammed: tuple[int, ...] = ()
    away: str = ""  # a friend for whom the other has stopped waiting, until they move again
    eager: str = ""  # a friend who has asked to play again


class Duellist(BaseModel):
    partner: str = ""  # or else the algorithm
    drives_first: bool = True
    turns: tuple[int, ...] = ()  # their codes


class Duels(CrowdGame[Paired, Duellist]):
    kind = "duel"
    title = "The duel"
    state_shape, standing_shape = Paired, Duellist
    own_level = LEVELS["duel"]
    asks = own_level.settings

    @property
    def now(self) -> Progress:
        return super().now if self.state.paired else Progress("Not paired yet", "Pair everyone")

    def begin(self, db: Connection, entrant: str = "") -> None:
        """Each duel is kept in its two seats, so the class has no game of its own."""

    def bout(self, seat: Duellist) -> Bout:
        return Bout(self.plan.setup.experts, tuple(map(turn_of, seat.turns)))

    def drives(self, seat: Duellist) -> bool:
        """In the open round."""
        return seat.drives_first == (self.state.played < self.plan.setup.rounds // 2)

    def has_everyone_moved(self, db: Connection) -> bool:
        if self.state.away:
            return bool(self.done(db) - {self.state.away})
        return super().has_everyone_moved(db)

    def advance(self, db: Connection, hands: int | None = None) -> None:
        if self.state.paired:
            self.reveal(db)
        else:
            self.pair(db)

    def pair(self, db: Connection) -> None:
        ids = [student.id for student in rooms.present(db, self.row.room)]
        actions.chance.shuffle(ids)
        seats = dict.fromkeys(ids, Duellist())
        for first, second in zip(ids[::2], ids[1::2], strict=False):
            seats[first], seats[second] = (
                Duellist(partner=second),
                Duellist(partner=first, drives_first=False),
            )
        self.save_standings(db, seats)
        self.state = Paired(paired=True)

    def reveal(self, db: Connection) -> None:
        """The algorithm moves for whoever has not, and faces whoever came too late to be paired."""
        chosen = self.chosen(db)
        seats = dict.fromkeys(chosen, Duellist()) | self.standings(db)
        turns: dict[str, DuelTurn] = {}
        risk = 0.0
        for who, seat in seats.items():
            bout, drives, partner = self.bout(seat), self.drives(seat), seat.partner
            if partner in turns:
                turns[who] = turns[partner].flipped
            else:
                mine, theirs = chosen.get(who), chosen.get(partner)
                turns[who] = DuelTurn(
                    drives,
                    bout.robots_road(drives, actions.chance) if mine is None else mine,
                    bout.flipped.robots_road(not drives, actions.chance)
                    if theirs is None
                    else theirs,
                    robot_for_me=mine is None,
                    robot_for_them=theirs is None,
                )
            if drives and who in chosen:
                risk += bout.robots_odds(drives)[turns[who].theirs]
        self.save_standings(
            db,
            {
                who: Duellist(
                    partner=seat.partner,
                    drives_first=seat.drives_first,
                    turns=(*seat.turns, turns[who].code),
                )
                for who, seat in seats.items()
            },
        )
        drivers = {who: road for who, road in chosen.items() if turns[who].drives}
        caught = sum(turns[who].is_caught for who in drivers)
        self.state = Paired(
            played=self.state.played + 1,
            paired=True,
            days=(*self.state.days, DuelRound(len(drivers), caught, round(risk, 6))),
            driven=self.split_of(drivers),
            jammed=self.split_of({who: chosen[who] for who in chosen.keys() - drivers.keys()}),
            away="" if self.state.away in chosen else self.state.away,
        )


class DuelResults(RoundResults[Duels, Duellist]):
    def outcome(self, mine: Duellist) -> Outcome:
        bout = self.activity.bout(mine)
        own, theirs = bout.jams
        played = bout.own_moves
        sentence = ending_of(bout).what
        is_theirs = 2 * played > len(bout.turns)  # or else the robot would earn their place
        return Outcome(played, own, score=own - theirs if is_theirs else None, sentence=sentence)

    def outcomes(self, db: Connection, students: list[Student]) -> dict[str, Outcome]:
        return {who: each for who, each in super().outcomes(db, students).items() if each.played}

    def moves(self, db: Connection, students: list[Student]) -> Iterator[tuple[Student, MoveRow]]:
        seats = self.activity.standings(db)
        for student in students:
            turns = self.activity.bout(seats.get(student.id, Duellist())).turns
            for number, turn in enumerate(turns, self.activity.state.played - len(turns) + 1):
                choice = f"{'take' if turn.drives else 'jam'} {self.activity.choices[turn.mine]}"
                yield (
                    student,
                    MoveRow(number, choice, turn.drives * turn.is_caught, turn.robot_for_me),
                )
