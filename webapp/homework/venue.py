"""The house rules for a homework game."""

from flask import url_for
from sqlalchemy import Connection

from webapp.homework import deadlines, grading
from webapp.homework.progress import progress_of
from webapp.homework.tasks import by_level, tasks_of
from webapp.homework.visits import entrance_to
from webapp.identity import staff
from webapp.play.venues import Venue
from webapp.storage import games, homework
from webapp.storage.games import Game
from webapp.storage.homework import Assignment, Student


def setting_of(db: Connection, game: Game) -> tuple[Assignment, Student]:
    code = game.venue_id
    return homework.assignment_at(db, code), homework.student_called(db, code, game.entrant)


def may_study(assignment: Assignment, student: Student) -> bool:
    """A review names better moves, and a replay link would pass them on."""
    return assignment.hints or deadlines.is_closed(assignment, student)


class HomeworkVenue(Venue):
    name = homework.VENUE
    label = "homework"
    template = "homework/venue.html"
    deletable = False

    def is_player(self, db: Connection, game: Game, player: str) -> bool:
        student = homework.student_on(db, game.venue_id, player)
        return student is not None and student.id == game.entrant

    def entrance(self, db: Connection, game: Game) -> str:
        return entrance_to(game.venue_id, self.address(db, game))

    def admit(self, db: Connection, game: Game, arrived: float) -> None:
        """The game is read again, because its sheet may have been merged since it was judged."""
        deadlines.require_open(*setting_of(db, games.by_id(db, game.id) or game), arrived)

    def finished(self, db: Connection, game: Game) -> None:
        ended = games.by_id(db, game.id) or game
        assignment, student = setting_of(db, ended)
        _, challenge = by_level(tasks_of(db, assignment))[game.level]
        if challenge.mark(ended).reached:
            grading.credit(db, assignment, student, challenge.slug, deadlines.handed_in())

    def allows_undo(self, game: Game) -> bool:
        """Not once a game is over: that would take its credit back."""
        return super().allows_undo(game) and not game.over

    def allows_hints(self, db: Connection, game: Game) -> bool:
        return homework.assignment_at(db, game.venue_id).hints

    def allows_study(self, db: Connection, game: Game) -> bool:
        assignment, student = setting_of(db, game)
        return bool(staff.current(db).rank_in(assignment.course)) or may_study(assignment, student)

    def explains(self, db: Connection, game: Game) -> bool:
        """The reasons are the answers to the written questions."""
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

    def address(self, db: Connection, game: Game) -> str:
        return url_for("homework.task_pages.game", code=game.venue_id, game_id=game.id)
