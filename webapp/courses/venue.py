"""The house rules for a game or an exercise that is part of a homework."""

import math

from flask import url_for
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import deadlines, grading
from webapp.courses.deadlines import Terms, time_entered
from webapp.courses.tasks import by_level, part_in, tasks_of
from webapp.courses.tries import MOST_TRIES
from webapp.drawing.numbers import counted, percent
from webapp.people import persons, staff
from webapp.play.venues import Link, Surroundings, Venue, Work
from webapp.storage import attempts, games, homework
from webapp.storage.grades import HAND_INS
from webapp.storage.schema import Attempt, Game, HandIn
from webapp.web.submissions import Arrival


def terms_of(db: Connection, work: Work) -> Terms:
    code = work.venue_id
    return Terms(homework.assignment_at(db, code), homework.sheet_called(db, code, work.entrant))


def as_stored(db: Connection, work: Work) -> Work:
    """Reads a game again, because it was judged outside the transaction."""
    return (games.by_id(db, work.id) or work) if isinstance(work, Game) else work


class HomeworkVenue(Venue):
    name = homework.VENUE
    label = "homework"
    template = "courses/venue.html"
    deletable = False
    most_tries = MOST_TRIES

    def entrance(self, db: Connection, work: Work) -> str:
        page = self.address(db, work) or url_for("exercises.show", attempt_id=work.id)
        return url_for("homework.entrance", code=work.venue_id, next=page)

    def address(self, db: Connection, work: Work) -> str | None:
        if isinstance(work, Attempt):
            return None
        return url_for("homework.game", code=work.venue_id, game_id=work.id)

    def admit(self, db: Connection, work: Work, arrived: Arrival) -> None:
        if not (sheet := homework.sheet_on(db, work.venue_id, as_stored(db, work).player)):
            raise Refusal(persons.DROPPED)
        Terms(homework.assignment_at(db, work.venue_id), sheet).require_open(time_entered(arrived))

    def finished(self, db: Connection, work: Work, arrived: Arrival) -> None:
        terms = terms_of(db, ended := as_stored(db, work))
        if part := grading.part_earned(tasks_of(db, terms.assignment), ended):
            hand_in = HandIn(ended.entrant, part, time_entered(arrived))
            if isinstance(ended, Attempt):
                hand_in = hand_in._replace(slips=attempts.slips_at(db, ended), share=ended.share)
            grading.credit(db, terms, hand_in)

    def allows_hints(self, db: Connection, work: Work) -> bool:
        # A game's hints are the moves themselves, so they would earn its credit for anybody.
        assignment = homework.assignment_at(db, work.venue_id)
        return assignment.hints and not (assignment.checks and isinstance(work, Game))

    def checks_allowed(self, db: Connection, attempt: Attempt) -> int:
        _, part = part_in(db, attempt.venue_id, attempt.exercise)
        return homework.assignment_at(db, attempt.venue_id).checks if part.has_slips else 0

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        terms, code = terms_of(db, attempt), attempt.venue_id
        task, part = part_in(db, code, attempt.exercise)
        back = Link("Back to the task", url_for("homework.task", code=code, slug=task.slug))
        if earned := HAND_INS.first(db, sheet=attempt.entrant, part=part.slug):
            kept, slips = percent(terms.share_kept(earned)), counted(earned.slips, "slip")
            worth = f"✓ You have earned {kept} of this part, with {slips} in all."
        else:
            strength = 1 if attempt.over else math.prod(each.share for each in attempt.answers)
            at_best = HandIn("", "", deadlines.now(), attempts.slips_at(db, attempt), strength)
            worth = f"You can still earn {percent(terms.share_kept(at_best))} of this part."
        note = worth if attempt.share else f"This try earns no credit. {worth}"
        if terms.is_closed:
            return Surroundings(back, back, note, closed=f"{terms.state}. No more answers count.")
        worth = worth if part.has_slips and terms.assignment.slip_cost else ""
        return Surroundings(back, back, note, "", terms.state if terms.deadline else "", worth)

    def allows_undo(self, game: Game) -> bool:
        # Undoing a finished game would take its credit back.
        return super().allows_undo(game) and not game.over

    def allows_study(self, db: Connection, game: Game) -> bool:
        terms = terms_of(db, game)
        return terms.may_study or bool(staff.current(db).rank_in(terms.assignment.course))

    def explains(self, db: Connection, game: Game) -> bool:
        # The reasons answer the written questions, so they wait for the deadline.
        return terms_of(db, game).is_closed

    def details(self, db: Connection, game: Game) -> dict[str, object]:
        terms, code = terms_of(db, game), game.venue_id
        task, challenge = by_level(tasks_of(db, terms.assignment))[game.level]
        return {
            "terms": terms,
            "title": task.title,
            "page": url_for("homework.task", code=code, slug=task.slug),
            "again": url_for("homework.play", code=code, name=challenge.slug),
            "aim": challenge.aim_in(game.setup),
            "reached": game.over and challenge.mark(game).reached,
            "credited": game.over and HAND_INS.count(db, sheet=game.entrant, part=challenge.slug),
        }
