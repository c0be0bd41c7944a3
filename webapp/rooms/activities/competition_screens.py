"""A competition's board, and how to enter it."""

from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup
from sqlalchemy import Connection

from game.competition import GAMES, Score, merit
from webapp.drawing.numbers import amount, rounded
from webapp.rooms.activities.competition import Asked, Competition, Entrant, latest_scores, written
from webapp.rooms.activities.screens import PhoneDrawer, Screens
from webapp.rooms.distribution import Ranking
from webapp.storage import rooms
from webapp.storage.rooms import Room, Student
from webapp.web.addresses import site_of
from webapp.web.pages import macro

ROWS = 13  # that the projector holds


class Line(NamedTuple):
    place: int | None  # among the students
    name: str
    score: Score
    text: str


class CompetitionScreens(Screens[Competition]):
    offer = "Competition", "Students enter programs that they have written"

    @classmethod
    def starter(cls, flow: type[Competition], given: Mapping[str, str]) -> Markup:
        return macro("rooms/activities/competition.html", "fields")(
            Asked.model_validate({}).model_dump() | dict(given.items())
        )

    def lines(
        self, entrants: Mapping[str, Entrant], students: list[Student], room: Room
    ) -> dict[str, Line]:
        """By student, the best first."""
        rules = self.activity.plan.rules
        scores = latest_scores(entrants, students)
        ranking = Ranking(merit(score, rules) for score in scores.values())
        ranked = sorted(scores.items(), key=lambda each: merit(each[1], rules))
        return {
            s.id: Line(ranking.place(merit(score, rules)), s.shown_in(room), score, written(score))
            for s, score in ranked
        }

    def board(self, lines: Mapping[str, Line], room: Room, rows: int) -> Markup:
        """The leading students, among all the built-in entrants and a course's targets."""
        rules, baselines = self.activity.plan.rules, self.activity.plan.baselines
        shown = [Line(None, name, score, written(score)) for name, score in baselines.items()]
        if room.course:
            shown += [
                Line(None, f"Target: beat {name}", score, amount(score.regret))
                for name, score in self.activity.targets.items()
            ]
        shown = [*list(lines.values())[: rows - len(shown)], *shown]
        # As a target is reached: by the score that is shown, and a tie is enough.
        shown.sort(key=lambda line: rounded(merit(line.score, rules)))
        return self.macro("board")(shown, rules)

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        activity, entrants = self.activity, self.activity.entrants(db)
        lines = self.lines(entrants, rooms.students_of(db, room.code, removed=False), room)
        shared = (
            activity.title,
            activity.plan.rules,
            GAMES,
            site_of(room),
            room.code,
            bool(room.course),
            activity.state.closed,
        )
        screen = self.phone_stencils(room, *shared, self.board(lines, room, ROWS), holes=2)(None)
        own = self.macro("own")

        def draw(student: Student, pick: float | None) -> Markup:
            if room.course and not student.member:
                return self.macro("guest")(activity.title, room.code)
            left = activity.plan.entries - entrants.get(student.id, Entrant()).begun
            code = "YOUR-PERSONAL-CODE" if student.member else student.personal_code
            return screen(own(lines.get(student.id), len(lines), left), code)

        return draw

    def projector(self, db: Connection, students: list[Student], rows: int = ROWS) -> Markup:
        room = rooms.situation(db, self.activity.row.room).room
        board = self.board(self.lines(self.activity.entrants(db), students, room), room, rows)
        return self.macro("projector")(board, GAMES, self.activity.plan.rules)

    def report(self, db: Connection, students: list[Student]) -> Markup:
        unnamed = [each._replace(name=each.alias) for each in students]
        return self.projector(db, unnamed, ROWS + len(students))

    def api_view(self, db: Connection, student: Student, since: int) -> dict[str, object]:
        return self.entry_view(self.activity.entrant(db, student))

    def entry_view(self, mine: Entrant) -> dict[str, object]:
        """All but the seed."""
        terms, underway = self.activity.plan, mine.underway
        rules, score = terms.rules, mine.scores.get(mine.begun)
        hidden = underway.entry(rules).odds().tolist() if underway and underway.memories else None
        return {
            "seat": rules.seat,
            "experts": [f"Road {each + 1}" for each in range(rules.experts)],
            "rounds": rules.rounds,
            "games": GAMES,
            "entry": mine.begun or None,
            "entries_left": terms.entries - mine.begun,
            "round": underway.played + 1 if underway else None,
            "costs": underway.costs if underway and underway.played else None,
            "odds": hidden,
            "score": score._asdict() if score else None,
            "baselines": None
            if underway
            else {name: each._asdict() for name, each in terms.baselines.items()},
        }
