"""What the phones and the projector show of a room's duels."""

from functools import cache
from itertools import accumulate
from statistics import fmean

from markupsafe import Markup
from sqlalchemy import Connection

from game.boards.duel import DuelTurn, turn_of
from webapp.boards.duel import ending_of, told
from webapp.drawing import charts
from webapp.drawing.numbers import amount
from webapp.drawing.stencils import stencil
from webapp.rooms.activities.duels import Duellist, Duels
from webapp.rooms.activities.rounds import RoundScreens
from webapp.rooms.activities.screens import PhoneDrawer, Stencils
from webapp.rooms.distribution import histogram
from webapp.storage import rooms
from webapp.storage.rooms import Room, Student
from webapp.web.addresses import qr_code
from webapp.web.pages import macro


class DuelScreens(RoundScreens[Duels]):
    offer = "Duel", "In pairs, one drives and the other jams"

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        activity, link = self.activity, f"{room.address}/duel/{room.code}"
        if not activity.state.paired:
            waiting = (
                self.macro("invitation")(link, qr_code(link))
                if room.host
                else self.macro("unpaired")()
            )
            return lambda student, pick: waiting
        seats, nobody, is_open = activity.standings(db), Duellist(), bool(activity.now.open_round)
        names = {each.id: each.shown_in(room) for each in rooms.students_of(db, room.code)}
        shared = room, activity.now.status, activity.presenter.goal(), activity.choices
        jams = stencil(macro("boards/duel.html", "jams"), 4)
        ending = self.macro("ending")

        @cache
        def screen(turn: DuelTurn | None, drives: bool, eager: str) -> Stencils:
            sentence = told(turn, drives if is_open else None)
            latest = turn, activity.state.played, drives, sentence, eager
            return self.phone_stencils(room, *shared, *latest, holes=2)

        def draw(student: Student, pick: float | None) -> Markup:
            seat = seats.get(student.id, nobody)
            bout, other = activity.bout(seat), names.get(seat.partner, "the robot")
            turn = turn_of(seat.turns[-1]) if seat.turns else None
            eager = {student.id: "you", seat.partner: "friend", "": ""}.get(
                activity.state.eager, ""
            )
            return screen(turn, activity.drives(seat), eager)(pick)(
                jams(*map(str, bout.jams), "Stuck: you", f"Stuck: {other}"),
                "" if is_open else ending(bout, ending_of(bout), bool(seat.partner)),
            )

        return draw

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        activity, state = self.activity, self.activity.state
        roads, spread, foreseen = activity.plan.setup.experts, None, None
        if activity.now.next_step is None:
            bouts = map(activity.bout, activity.standings(db, students).values())
            if shares := [each.predictability() for each in bouts if each.own_moves]:
                percents = [100 * share for share in shares]
                spread = histogram(percents, "students, by moves foreseen (%)", 190, places=0)
                foreseen = fmean(shares)
        return self.macro("projector")(
            state,
            goal=activity.presenter.goal(),
            names=activity.choices,
            drives=sum(day.drivers for day in state.days),
            caught=sum(day.caught for day in state.days),
            risk=sum(day.risk for day in state.days),
            chart=self.chart(),
            spread=spread,
            foreseen=foreseen,
            by_dice=1 / roads,
        )

    def chart(self) -> Markup:
        days, lines = self.activity.state.days, []
        for label, colour, jams in (
            ("Randomized, expected", "violet", [day.risk for day in days]),
            ("The class", "learner", [day.caught for day in days]),
        ):
            totals = list(enumerate(accumulate(jams, initial=0.0)))
            lines.append(charts.Line(label, colour, totals, dashed=colour == "violet"))
        summary = " ".join(f"{line.label}: {amount(line.points[-1][1])} jams." for line in lines)
        across = charts.rounds_axis(self.activity.plan.setup.rounds)
        return charts.line_chart(lines, across, charts.covering(lines, "jams"), summary, 200)

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, object]:
        activity = self.activity
        seat = activity.standing_of(db, student)
        turns = enumerate(activity.bout(seat).turns, activity.state.played - len(seat.turns) + 1)
        return {
            "round": activity.state.played + 1,
            "rounds": activity.plan.setup.rounds,
            "experts": activity.choices,
            "drives": activity.drives(seat),
            "history": [
                {
                    "round": number,
                    "choice": None if turn.robot_for_me else turn.mine,
                    "drives": turn.drives,
                    "opponent": turn.theirs,
                }
                for number, turn in turns
                if number >= since
            ],
        }
