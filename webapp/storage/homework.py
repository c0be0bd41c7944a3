"""Stored assignments and their students' work. The games themselves are in `games`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa

from webapp.storage.deleting import in_portions, remaining
from webapp.storage.errors import Missing
from webapp.storage.games import delete_all, delete_each
from webapp.storage.plans import TaskPlan
from webapp.storage.prepared import Prepared
from webapp.storage.rows import Rows
from webapp.storage.schema import (
    answers,
    assignments,
    attempts,
    devices,
    games,
    members,
    sheets,
)

Query = TypeVar("Query", bound="sa.Select[*tuple[Any, ...]]")

VENUE = "homework"
NO_ASSIGNMENT = "There is no homework at this link. Check it against your course page."


class Assignment(NamedTuple):
    code: str
    title: str
    asks_for: str  # what students are told to type as their name
    tasks: tuple[str, ...]
    zone: str  # empty for the server's own
    hints: bool
    created: float
    deadline: float | None
    # The rest are for an assignment in a course.
    course: str = ""
    lineage: str = ""  # the code of the first of its copies, by which a link in the LMS finds it
    line_item: str = ""  # the address of its column in the LMS
    plans: Mapping[str, TaskPlan] = {}  # by task
    opens: float | None = None  # none for a draft
    late_days: int = 0  # for which late work is taken
    penalty: float = 0  # per cent, for each day begun
    released: bool = False  # students see their marks

    def has_opened(self, now: float) -> bool:
        return not self.course or (self.opens is not None and self.opens <= now)


class Student(NamedTuple):
    """One claim to a name. Anyone can type any name, so several may share a `name_key`."""

    id: str
    name: str
    personal_code: str
    joined: float
    origin: str
    merged_codes: str
    assignment: str
    name_key: str
    lot: str  # decides this student's settings
    extension: float | None = None  # the same on all sheets with this name
    member: str = ""  # in a course, a sheet without one is a preview


class Device(NamedTuple):
    assignment: str
    player: str
    student_id: str
    sheet: str  # the `student_id` that it signed in to, which its open pages and queue still use


class Answer(NamedTuple):
    """One that is emptied keeps its row, so that a late copy cannot bring the text back."""

    student_id: str
    task: str
    text: str
    sender: str = ""  # this and `stamp` are those of webapp.web.submissions.Delivery
    stamp: int = 0


class Result(NamedTuple):
    """All the games of a class that stand at the same totals."""

    level: str
    setup: str  # as JSON: thousands of games share a few, so they are not parsed one by one
    over: bool
    best: float
    cost: float
    hints: int  # in each game
    entrants: str  # each game's student, with spaces between
    paid: float = 0
    played: int = 0


ASSIGNMENTS = Rows(assignments, Assignment, assignments.c.created.desc())
SHEETS = Rows(sheets, Student, sheets.c.joined)
DEVICES = Rows(devices, Device)
ANSWERS = Rows(answers, Answer)

_WRITTEN = answers.c.text != ""
_others = sheets.alias("others")
_SAME_NAME = (
    _others.c.assignment == sheets.c.assignment,
    _others.c.name_key == sheets.c.name_key,
)
_HAS_EARLIER = sa.exists().where(*_SAME_NAME, _others.c.joined < sheets.c.joined)
_HAS_LATER = sa.exists().where(*_SAME_NAME, _others.c.joined > sheets.c.joined)
_CODE, _PLAYER = sa.bindparam("code", type_=sa.Text), sa.bindparam("player", type_=sa.Text)
_ON_DEVICE = Prepared(
    sa.select(sheets)
    .join(devices)
    .where(devices.c.assignment == _CODE, devices.c.player == _PLAYER)
)
_OF_MEMBER = Prepared(
    sa.select(sheets)
    .join(members, members.c.id == sheets.c.member)
    .where(sheets.c.assignment == _CODE, members.c.player == _PLAYER, ~members.c.dropped)
)


def assignment_at(db: sa.Connection, code: str) -> Assignment:
    if not (found := ASSIGNMENTS.first(db, code=code)):
        raise Missing(NO_ASSIGNMENT)
    return found


def head_counts(db: sa.Connection) -> dict[str, int]:
    """Different names, by assignment."""
    query = sa.select(sheets.c.assignment, sa.func.count(sheets.c.name_key.distinct()))
    return dict(db.execute(query.group_by(sheets.c.assignment)).all())


def students_of(db: sa.Connection, code: str, **columns: object) -> list[Student]:
    """In order of arrival."""
    return SHEETS.all(db, assignment=code, **columns)


def student_called(db: sa.Connection, code: str, student_id: str) -> Student:
    if not (found := SHEETS.first(db, assignment=code, id=student_id)):
        raise Missing("That student has gone.")
    return found


def student_on(db: sa.Connection, code: str, player: str) -> Student | None:
    """Who is signed in to this assignment on that browser."""
    if row := _ON_DEVICE.rows(db, code=code, player=player) or _OF_MEMBER.rows(
        db, code=code, player=player
    ):
        return Student(*row[0])
    return None


def sheet_on(db: sa.Connection, code: str, player: str) -> str | None:
    if device := DEVICES.first(db, assignment=code, player=player):
        return device.sheet
    student = student_on(db, code, player)
    return student.id if student else None


def empty_sheets(
    db: sa.Connection, code: str, most: int | None = None, **columns: object
) -> Sequence[str]:
    """Oldest first. Not the first of several under a name: its row would pass to another."""
    theirs = games.c.venue == VENUE, games.c.venue_id == code, games.c.entrant == sheets.c.id
    query = sa.select(sheets.c.id).filter_by(assignment=code, extension=None, **columns)
    query = query.where(
        ~sa.exists().where(answers.c.student_id == sheets.c.id, _WRITTEN),
        ~sa.exists().where(attempts.c.sheet_id == sheets.c.id),
        ~sa.exists().where(*theirs),
        _HAS_EARLIER | ~_HAS_LATER,
    )
    return db.scalars(query.order_by(sheets.c.joined).limit(most)).all()


def whose(query: Query, code: str, only: Collection[str] | None) -> Query:
    """Narrows a query of rows that belong to sheets."""
    among = sheets.c.assignment == code if only is None else sheets.c.id.in_(only)
    return query.join(sheets).where(among)


def _listed(ids: sa.ColumnElement[str]) -> sa.ColumnElement[str]:
    """A group's IDs as one string, which costs far less to fetch than a row for each."""
    return sa.func.aggregate_strings(ids, " ")


def answers_of(db: sa.Connection, student: Student) -> dict[str, str]:
    """By task."""
    query = sa.select(answers.c.task, answers.c.text).filter_by(student_id=student.id)
    return dict(db.execute(query.where(_WRITTEN)).all())


def answer_of(db: sa.Connection, student: Student, task: str) -> Answer:
    return ANSWERS.first(db, student_id=student.id, task=task) or Answer(student.id, task, "")


def put_answer(db: sa.Connection, answer: Answer) -> None:
    ANSWERS.put(db, answer)


def all_answers(db: sa.Connection, code: str) -> dict[tuple[str, str], str]:
    """By student and task."""
    rows = db.execute(whose(sa.select(answers), code, None)).all()
    return {(student_id, task): text for student_id, task, text, *_ in rows}


def answers_to(
    db: sa.Connection, code: str, task: str, limit: int, offset: int
) -> Sequence[tuple[str, str, str, bool]]:
    """Student, name, text and whether the name has an earlier sheet, in order of name."""
    query = sa.select(sheets.c.id, sheets.c.name, answers.c.text, _HAS_EARLIER)
    query = whose(query.select_from(answers), code, None).where(answers.c.task == task, _WRITTEN)
    query = query.order_by(sheets.c.name_key, sheets.c.joined)
    return db.execute(query.limit(limit).offset(offset)).all()


def count_answers(db: sa.Connection, code: str, task: str) -> int:
    query = sa.select(sa.func.count()).select_from(answers).filter_by(task=task).where(_WRITTEN)
    return db.scalar(whose(query, code, None)) or 0


def writers(
    db: sa.Connection, code: str, only: Collection[str] | None
) -> Sequence[tuple[str, str]]:
    """Each task, and the students who have answered it, with spaces between."""
    query = sa.select(answers.c.task, _listed(answers.c.student_id)).where(_WRITTEN)
    return db.execute(whose(query, code, only).group_by(answers.c.task)).all()


def game_results(
    db: sa.Connection, code: str, only: Collection[str] | None, with_draws: bool
) -> list[Result]:
    """In order of their fields. Drawn costs seldom repeat, so they are fetched only if needed."""
    setup = sa.type_coerce(games.c.setup, sa.Text)
    # The database sorts to group, and numbers are quicker to compare than set-ups.
    alike = [games.c.cost, games.c.best, games.c.hints, games.c.over, games.c.level, setup]
    alike += [games.c.paid, games.c.played] if with_draws else []
    query = sa.select(_listed(games.c.entrant), *alike).group_by(*alike)
    query = query.where(games.c.venue == VENUE, games.c.venue_id == code)
    rows = db.execute(query if only is None else query.where(games.c.entrant.in_(only))).all()
    return sorted(
        Result(level, setup, over, best, cost, hints, entrants, *more)
        for entrants, cost, best, hints, over, level, setup, *more in rows
    )


def games_of(student: Student) -> dict[str, Any]:
    """The column values that pick out this student's games."""
    return {"venue": VENUE, "venue_id": student.assignment, "entrant": student.id}


def end_previews_of(db: sa.Connection, code: str) -> None:
    """For an assignment in a course."""
    for sheet in students_of(db, code, member=""):
        delete_student(db, sheet)


def end_previews_on(db: sa.Connection, player: str) -> None:
    """In a course, only a preview has a device."""
    in_courses = sa.select(assignments.c.code).where(assignments.c.course != "")
    for device in DEVICES.all(db, devices.c.assignment.in_(in_courses), player=player):
        delete_student(db, student_called(db, device.assignment, device.student_id))


def delete_student(db: sa.Connection, student: Student) -> None:
    delete_all(db, *(games.c[name] == value for name, value in games_of(student).items()))
    SHEETS.delete(db, id=student.id)


@in_portions
def delete_assignment(db: sa.Connection, code: str) -> Iterator[object]:
    yield from delete_each(db, games.c.venue == VENUE, games.c.venue_id == code)
    for student_id in remaining(db, sheets.c.id, sheets.c.assignment == code):
        SHEETS.delete(db, id=student_id)
        yield None
    ASSIGNMENTS.delete(db, code=code)
