"""The house rules for a game or an exercise that is part of a homework."""

from flask import url_for
from sqlalchemy import Connection

from game import Refusal
from webapp.courses import deadlines, grading
from webapp.courses.progress import progress_of
from webapp.courses.tasks import by_level, part_in, tasks_of
from webapp.courses.tries import MOST_TRIES
from webapp.courses.visits import entrance_to
from webapp.drawing.numbers import counted, percent
from webapp.people import staff
from webapp.people.persons import DROPPED
from webapp.play.venues import Link, Surroundings, Venue, Work
from webapp.storage import attempts, games, homework
from webapp.storage.attempts import Attempt
from webapp.storage.games import Game
from webapp.storage.grades import HAND_INS, HandIn
from webapp.storage.homework import Assignment, Sheet
from webapp.web.submissions import Arrival


def setting_of(db: Connection, work: Work) -> tuple[Assignment, Sheet]:
    code = work.venue_id
    return homework.assignment_at(db, code), homework.sheet_called(db, code, work.entrant)


def as_stored(db: Connection, work: Work) -> Work:
    """Reads a game again, because it was judged outside the transaction."""
    return (games.by_id(db, work.id) or work) if isinstance(work, Game) else work


def may_study(assignment: Assignment, student: Sheet) -> bool:
    """Whether replays open. A review names better moves, and its link would pass them on."""
    return assignment.hints or deadlines.is_closed(assignment, student)


class HomeworkVenue(Venue):
    name = homework.VENUE
    label = "homework"
    template = "courses/venue.html"
    deletable = False
    most_tries = MOST_TRIES

    def entrance(self, db: Connection, work: Work) -> str:
        page = self.address(db, work) or url_for("exercises.show", attempt_id=work.id)
        return entrance_to(work.venue_id, page)

    def address(self, db: Connection, work: Work) -> str | None:
        if isinstance(work, Attempt):
            return None
        return url_for("homework.task_pages.game", code=work.venue_id, game_id=work.id)

    def admit(self, db: Connection, work: Work, arrived: Arrival) -> None:
        entered = deadlines.time_entered(arrived)
        work = as_stored(db, work)
        if not (sheet := homework.sheet_on(db, work.venue_id, work.player)):
            raise Refusal(DROPPED)
        deadlines.require_open(homework.assignment_at(db, work.venue_id), sheet, entered)

    def finished(self, db: Connection, work: Work, arrived: Arrival) -> None:
        ended = as_stored(db, work)
        assignment, student = setting_of(db, ended)
        if part := grading.part_earned(tasks_of(db, assignment), ended):
            hand_in = HandIn(student.id, part, deadlines.time_entered(arrived))
            if isinstance(ended, Attempt):
                hand_in = hand_in._replace(slips=attempts.slips_at(db, ended), share=ended.share)
            grading.credit(db, assignment, student, hand_in)

    def allows_hints(self, db: Connection, work: Work) -> bool:
        return homework.assignment_at(db, work.venue_id).hints

    def checks_allowed(self, db: Connection, attempt: Attempt) -> int:
        _, part = part_in(db, attempt.venue_id, attempt.exercise)
        return homework.assignment_at(db, attempt.venue_id).checks if part.has_slips else 0

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        assignment, student = setting_of(db, attempt)
        task, part = part_in(db, assignment.code, attempt.exercise)
        page = url_for("homework.task_pages.show", code=assignment.code, slug=task.slug)
        due = deadlines.due(assignment, student)
        is_closed, back = deadlines.is_closed(assignment, student), Link("Back to the task", page)
        handed_in = HAND_INS.first(db, sheet=student.id, part=part.slug)
        slips = handed_in.slips if handed_in else attempts.slips_at(db, attempt)
        kept = percent(assignment.kept_after(slips) * (handed_in.share if handed_in else 1))
        worth = f"You can still earn {kept} of this part."
        if handed_in:
            worth = f"✓ You have earned {kept} of this part, with {counted(slips, 'slip')} in all."
        return Surroundings(
            back,
            back,
            worth if attempt.share else f"This try earns no credit. {worth}",
            f"{due}. No more answers count." if is_closed else "",
            due if assignment.deadline and not is_closed else "",
            worth if part.has_slips and assignment.slip_cost and not is_closed else "",
        )

    def allows_undo(self, game: Game) -> bool:
        # Undoing a finished game would take its credit back.
        return super().allows_undo(game) and not game.over

    def allows_study(self, db: Connection, game: Game) -> bool:
        assignment, student = setting_of(db, game)
        return bool(staff.current(db).rank_in(assignment.course)) or may_study(assignment, student)

    def explains(self, db: Connection, game: Game) -> bool:
        # The reasons answer the written questions, so they wait for the deadline.
        return deadlines.is_closed(*setting_of(db, game))

    def details(self, db: Connection, game: Game) -> dict[str, object]:
        assignment, student = setting_of(db, game)
        task, challenge = by_level(tasks_of(db, assignment))[game.level]
        return {
            "assignment": assignment,
            "task": task,
            "part": challenge.slug,
            "sheet": student.id,
            "aim": challenge.aim_in(game.setup),
            "due": deadlines.due(assignment, student),
            "closed": deadlines.is_closed(assignment, student),
            "may_study": may_study(assignment, student),
            "reached": game.over and challenge.mark(game).reached,
            "credited": game.over and progress_of(db, student).reached(challenge),
        }
