"""The room in pairs, each in a duel of its own, with one reveal for all: see game.boards.duel."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game.boards.duel import Bout, DuelTurn
from game.levels import LEVELS
from game.records import Move
from game.referee import Referee
from webapp.boards.duel import ending_of, told
from webapp.drawing import charts
from webapp.drawing.numbers import amount
from webapp.drawing.stencils import stencil
from webapp.play import actions
from webapp.rooms.activities.base import MovesOf, PhoneDrawer, Progress, to_all
from webapp.rooms.activities.results import MoveRow, Outcome
from webapp.rooms.activities.rounds import CrowdGame, RoundsState
from webapp.rooms.activities.screens import Screens
from webapp.rooms.distribution import histogram
from webapp.storage import picks, rooms
from webapp.storage.rooms import Room, Student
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


class Duels(CrowdGame[Paired, Duellist]):
    kind = "duel"
    title = "The duel"
    state_shape, standing_shape = Paired, Duellist
    own_level = LEVELS["duel"]
    offer = "Duel", "In pairs, one drives and the other jams"

    @property
    def now(self) -> Progress:
        return super().now if self.state.paired else Progress("Not paired yet", "Pair everyone")

    def begin(self, db: Connection, entrant: str = "") -> None:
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
            seats[first] = Duellist(partner=second)
            seats[second] = Duellist(partner=first, drives_first=False)
        picks.save_standings(db, self.id, seats)
        self.state = Paired(paired=True)

    def bouts_after(self, seats: dict[str, Duellist], chosen: dict[str, int]) -> dict[str, Bout]:
        """Have the referee settle the open round of each duel. An empty seat gets the algorithm."""
        referee, chance = Referee(self.plan.setup), actions.chance
        position = replace(referee.begin(chance), played=self.state.played)
        first_half = self.drives(Duellist())

        @cache
        def turn_after(learner: Move, adversary: Move) -> DuelTurn:
            # It depends only on the two moves, and a hall's duels share a few pairs of them.
            bout: Bout = referee.settle_round(position, chance, (), learner, adversary)[1].state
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

    def reveal(self, db: Connection) -> None:
        """Play the open round. Whoever came too late to be paired faces the algorithm."""
        chosen = self.chosen(db)
        seats = dict.fromkeys(chosen, Duellist()) | self.standings(db)
        bouts = self.bouts_after(seats, chosen)
        picks.save_standings(
            db,
            self.id,
            {who: seat.model_copy(update={"bout": bouts[who]}) for who, seat in seats.items()},
        )
        drivers = {who: road for who, road in chosen.items() if self.drives(seats[who])}
        jammed = {who: bouts[who].theirs[-1] for who in drivers}
        caught = sum(drivers[who] == road for who, road in jammed.items())
        risk = sum(self.bout(seats[who]).robots_odds(True)[road] for who, road in jammed.items())
        self.state = Paired(
            played=self.state.played + 1,
            paired=True,
            days=(*self.state.days, DuelRound(len(drivers), caught, round(risk, 6))),
            driven=self.split_of(drivers),
            jammed=self.split_of({who: chosen[who] for who in chosen.keys() - drivers.keys()}),
            away="" if self.state.away in chosen else self.state.away,
        )

    def outcome(self, mine: Duellist) -> Outcome:
        bout = self.bout(mine)
        own, theirs = bout.jams
        # Without this condition, the robot would earn their place.
        score = own - theirs if 2 * bout.own_moves > len(bout.mine) else None
        return Outcome(bout.own_moves, own, score=score, merit=score, sentence=ending_of(bout).what)

    def moves(self, db: Connection) -> MovesOf:
        seats = self.standings(db)
        return lambda who: (
            MoveRow(
                number,
                f"{'take' if turn.drives else 'jam'} {self.choices[turn.mine]}",
                int(turn.drives and turn.is_caught),
                turn.robot_for_me,
            )
            for number, turn in self.numbered_turns(seats.get(who, Duellist()))
        )

    def facts(self, db: Connection, standings: dict[str, Duellist]) -> dict[str, object]:
        return {"goal": self.presenter.goal(), "told": told}

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        if not self.state.paired:
            link, screens = f"{room.address}/duel/{room.code}", self.screens()
            return to_all(
                screens.invitation(link, qr_code(link)) if room.host else screens.unpaired()
            )
        seats, screens, phone = self.phone_parts(db, room)
        names = {each.id: each.shown_in(room) for each in rooms.students_of(db, room.code)}
        jams = stencil(macro("boards/duel.html", "jams"), 4)
        nobody, is_over = Duellist(), not self.now.open_round

        def draw(student: Student, pick: float | None) -> Markup:
            seat = seats.get(student.id, nobody)
            bout, other = self.bout(seat), names.get(seat.partner, "the robot")
            eager = {student.id: "you", seat.partner: "friend", "": ""}.get(self.state.eager, "")
            return phone(pick, bout.latest, self.drives(seat), eager)(
                jams(*map(str, bout.jams), "Stuck: you", f"Stuck: {other}"),
                screens.ending(bout, ending_of(bout), bool(seat.partner)) if is_over else "",
            )

        return draw

    def shown(self, db: Connection) -> Screens:
        state, foresight = self.state, None
        if self.now.next_step is None:
            bouts = map(self.bout, self.standings(db, removed=False).values())
            if shares := [each.predictability() for each in bouts if each.own_moves]:
                percents = [100 * share for share in shares]
                spread = histogram(percents, "students, by moves foreseen (%)", 190, places=0)
                foresight = fmean(shares), spread
        return self.screens(
            goal=self.presenter.goal(),
            driven=state.driven,
            jammed=state.jammed,
            traffic=[count / max(*state.jammed, 1) for count in state.jammed],
            drives=sum(day.drivers for day in state.days),
            caught=sum(day.caught for day in state.days),
            risk=sum(day.risk for day in state.days),
            chart=self.chart(),
            foresight=foresight,
        )

    def chart(self) -> Markup:
        days, lines = self.state.days, []
        for label, colour, jams in (
            ("Randomized, expected", "violet", [day.risk for day in days]),
            ("The class", "learner", [day.caught for day in days]),
        ):
            totals = list(enumerate(accumulate(jams, initial=0.0)))
            lines.append(charts.Line(label, colour, totals, dashed=colour == "violet"))
        summary = " ".join(f"{line.label}: {amount(line.points[-1][1])} jams." for line in lines)
        across = charts.rounds_axis(self.plan.setup.rounds)
        return charts.line_chart(lines, across, charts.covering(lines, "jams"), summary, 200)

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, object]:
        seat = self.standing_of(db, student)
        return {
            "round": self.state.played + 1,
            "rounds": self.plan.setup.rounds,
            "experts": self.choices,
            "drives": self.drives(seat),
            "history": [
                {
                    "round": number,
                    "choice": None if turn.robot_for_me else turn.mine,
                    "drives": turn.drives,
                    "opponent": turn.theirs,
                }
                for number, turn in self.numbered_turns(seat)
                if number >= since
            ],
        }
