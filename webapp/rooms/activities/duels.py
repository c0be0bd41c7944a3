"""The room in pairs, each in a duel of its own, with one reveal for all: see game.boards.duel."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from markupsafe import Markup
from pydantic import BaseModel

from game.boards.duel import Bout, DuelTurn
from game.levels import LEVELS
from game.records import Move
from game.referee import Referee
from webapp.boards.duel import ending_of, told
from webapp.drawing import charts
from webapp.drawing.stencils import stencil
from webapp.play import actions
from webapp.rooms.activities.base import MovesOf, PhoneDrawer, Progress
from webapp.rooms.activities.results import MoveRow, Outcome
from webapp.rooms.activities.rounds import RoundByRound, RoundsState
from webapp.rooms.activities.screens import Screens
from webapp.rooms.distribution import histogram
from webapp.storage import picks, rooms
from webapp.storage.schema import Student
from webapp.web.addresses import qr_code
from webapp.web.pages import macro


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
    """One student's side of a duel."""

    partner: str = ""  # or else the algorithm
    drives_first: bool = True
    bout: Bout | None = None  # once a round has been played


class Duels(RoundByRound[Duellist]):
    state: Paired
    kind, title = "duel", "The duel"
    offer = "Duel", "In pairs, one drives and the other jams"
    nobody = Duellist()
    own_level = LEVELS["duel"]

    @property
    def now(self) -> Progress:
        return super().now if self.state.paired else Progress("Not paired yet", "Pair everyone")

    def begin(self, entrant: str = "") -> None:
        """Do nothing: each duel is kept in its two seats, so the class has no game of its own."""

    def bout(self, seat: Duellist) -> Bout:
        return seat.bout or Bout(self.plan.setup.experts)

    def numbered_turns(self, seat: Duellist) -> Iterator[tuple[int, DuelTurn]]:
        """A seat's turns, each with its round. A latecomer's do not start at round 1."""
        turns = self.bout(seat).turns
        return enumerate(turns, self.state.played - len(turns) + 1)

    def drives(self, seat: Duellist) -> bool:
        """Whether this seat drives in the open round."""
        return seat.drives_first == (self.state.played < self.plan.setup.rounds // 2)

    def has_everyone_moved(self) -> bool:
        away = self.state.away
        return bool(self.done() - {away}) if away else super().has_everyone_moved()

    def advance(self, hands: int | None) -> None:
        if self.state.paired:
            super().advance(hands)
            return
        ids = [student.id for student in rooms.present(self.db, self.room.code)]
        actions.chance.shuffle(ids)
        seats = dict.fromkeys(ids, self.nobody)
        for first, second in zip(ids[::2], ids[1::2], strict=False):
            seats[first] = Duellist(partner=second)
            seats[second] = Duellist(partner=first, drives_first=False)
        picks.save_standings(self.db, self.id, seats)
        self.state.paired = True

    def bouts_after(self, seats: dict[str, Duellist], chosen: dict[str, int]) -> dict[str, Bout]:
        """Have the referee settle the open round of each duel. An empty seat gets the algorithm."""
        referee, chance = Referee(self.plan.setup), actions.chance
        position = replace(referee.begin(chance), played=self.state.played)
        first_half = self.drives(self.nobody)

        @cache
        def turn_after(learner: Move, adversary: Move) -> DuelTurn:
            # It depends only on the two moves, and a hall's duels share a few pairs of them.
            bout: Bout = referee.play_round(position, chance, (), learner, adversary)[1].state
            return bout.turns[-1]

        def move_of(who: str, bout: Bout, drives: bool) -> Move:
            return Move(chosen[who]) if who in chosen else bout.robots_move(drives, chance)

        bouts: dict[str, Bout] = {}
        for who, seat in seats.items():
            if who in bouts:
                continue
            first, second, bout = who, seat.partner, self.bout(seat)
            if not seat.drives_first:
                first, second, bout = second, first, bout.flipped
            turn = turn_after(
                move_of(first, bout, first_half), move_of(second, bout.flipped, not first_half)
            )
            bouts[first] = bout.after(turn)
            bouts[second] = bouts[first].flipped
        return bouts

    def settle(self, chosen: dict[str, int], hands: int | None) -> dict[str, Duellist]:
        """Whoever came too late to be paired faces the algorithm."""
        state, seats = self.state, dict.fromkeys(chosen, self.nobody) | self.every_standing
        bouts = self.bouts_after(seats, chosen)
        drivers = {who: road for who, road in chosen.items() if self.drives(seats[who])}
        jammed = {who: bouts[who].theirs[-1] for who in drivers}
        caught = sum(drivers[who] == road for who, road in jammed.items())
        risk = sum(self.bout(seats[who]).robots_odds(True)[road] for who, road in jammed.items())
        state.days += (DuelRound(len(drivers), caught, round(risk, 6)),)
        state.driven = self.split_of(drivers)
        state.jammed = self.split_of({who: chosen[who] for who in chosen.keys() - drivers.keys()})
        state.away = "" if state.away in chosen else state.away
        return {who: seat.model_copy(update={"bout": bouts[who]}) for who, seat in seats.items()}

    def outcome(self, mine: Duellist) -> Outcome:
        bout = self.bout(mine)
        own, theirs = bout.jams
        # Without this condition, the robot would earn their place.
        score = own - theirs if 2 * bout.own_moves > len(bout.mine) else None
        return Outcome(bout.own_moves, own, score=score, merit=score, sentence=ending_of(bout).what)

    def moves(self) -> MovesOf:
        return lambda who: (
            MoveRow(
                number,
                f"{'take' if turn.drives else 'jam'} {self.choices[turn.mine]}",
                int(turn.drives and turn.is_caught),
                int(turn.robot_for_me),
            )
            for number, turn in self.numbered_turns(self.every_standing.get(who, self.nobody))
        )

    def phones(self) -> PhoneDrawer:
        screens = self.shown()
        if not self.state.paired:
            link = f"{self.room.address}/duel/{self.room.code}"
            waiting = (
                screens.invitation(link, qr_code(link)) if self.room.host else screens.unpaired()
            )
            return lambda student: waiting
        names = {each.id: each.shown_in(self.room) for each in self.students}
        jams, is_over = stencil(macro("boards/duel.html", "jams"), 4), not self.now.open_round

        def draw(student: Student) -> Markup:
            seat = self.mine(student.id)
            bout, other = self.bout(seat), names.get(seat.partner, "the robot")
            eager = {student.id: "you", seat.partner: "friend", "": ""}.get(self.state.eager, "")
            return screens.stencil(bout.latest, self.drives(seat), eager)(
                jams(*map(str, bout.jams), "Stuck: you", f"Stuck: {other}"),
                screens.ending(bout, ending_of(bout), bool(seat.partner)) if is_over else "",
            )

        return draw

    def shown(self) -> Screens:
        days = self.state.days

        def totals(label: str, colour: str, jams: list[float], dashed: bool) -> charts.Line:
            points = list(enumerate(accumulate(jams, initial=0.0)))
            return charts.Line(label, colour, points, dashed=dashed)

        return self.screens(
            goal=self.presenter.goal(),
            told=told,
            days=days,
            driven=self.state.driven,
            jammed=self.state.jammed,
            traffic=[count / max(*self.state.jammed, 1) for count in self.state.jammed],
            foresight=self.foresight,
            chart=self.race(
                totals("Randomized, expected", "violet", [day.risk for day in days], True),
                totals("The class", "learner", [day.caught for day in days], False),
            ),
        )

    def foresight(self) -> tuple[float, Markup] | None:
        """The share of the class's moves that a watching learner foresaw, and its spread."""
        bouts = map(self.bout, self.standings.values())
        if not (shares := [each.predictability() for each in bouts if each.own_moves]):
            return None
        percents = [100 * share for share in shares]
        return fmean(shares), histogram(percents, "students, by moves foreseen (%)", 190, places=0)

    def api_history(self, student: Student, since: int) -> list[dict[str, object]]:
        return [
            {
                "round": number,
                "choice": None if turn.robot_for_me else turn.mine,
                "drives": turn.drives,
                "opponent": turn.theirs,
            }
            for number, turn in self.numbered_turns(self.standing_of(student))
            if number >= since
        ]

    def api_standing(self, student: Student) -> dict[str, object]:
        return {"experts": self.choices, "drives": self.drives(self.standing_of(student))}
