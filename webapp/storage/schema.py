"""Each kind of row, and the table that is made from it. Every change needs a migration."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from secrets import randbits
from typing import Literal, NamedTuple

import sqlalchemy as sa
from sqlalchemy import Index

from game.recordings import Recording
from game.records import Position, Round, Setup
from webapp.storage.answers import Answer, Slip
from webapp.storage.columns import Big, Derived, Indexed, Key, Shared, Unique, metadata, table_of
from webapp.storage.keys import new_token
from webapp.storage.plans import SavedStep, TaskPlan
from webapp.storage.table_pieces import TableOutline

Condition = sa.ColumnElement[bool]
Role = Literal["guest", "student", "assistant", "instructor"]

COUNTEREXAMPLE = "counterexample"  # a venue


revision = sa.Table(
    "alembic_version", metadata, sa.Column("version_num", sa.String(32), primary_key=True)
)


class Secret(NamedTuple):
    name: Key[str]
    value: str


secrets = table_of(Secret, "secrets")


class Announcement(NamedTuple):
    """The latest announcement of a topic. Server processes hear of each other's changes by it."""

    name: Key[str]
    number: Indexed[Big[int]]
    sender: str


topics = table_of(Announcement, "topics")


# Rooms


class Room(NamedTuple):
    code: Key[str]
    created: float
    version: int = 0  # counts changes to what phones show
    step: int = 0  # counts moves of the class on; a command names the step that it is for
    locked: bool = False
    paused: bool = False
    leaderboard: bool = False
    own_names: bool = False
    auto_reveal: bool = False
    reached: bool = False  # another device has joined
    timer: int = 0  # seconds a round, or 0 for none
    spotlight_round: int = 0
    spotlight: str | None = None  # the student whose game the projector replays
    deadline: float | None = None
    activity_id: str | None = None
    address: str | None = None
    ticked: float | None = None  # when the server last showed that it could take moves
    name: str = ""
    course: str = ""
    host: str = ""  # the visitor who opened it, for a duel with a friend

    @property
    def seconds_left(self) -> float | None:
        return max(0, round(self.deadline - time.time(), 1)) if self.deadline else None


rooms = table_of(Room, "rooms")


class Student(NamedTuple):
    id: Key[str]
    name: str  # unique in the room
    joined: float
    origin: str
    room: str
    player: str  # the person in this seat. A guest's id is the seat's own
    alias: str  # what the projector calls them, until the instructor allows chosen names
    bot: bool = False
    removed: bool = False
    name_fixed: bool = False  # the instructor or the roster gave it
    seen: bool = False  # a phone has listened to the room from it
    away: bool = False  # no device is in it, and the room does not wait for it
    personal_code: Derived[str | None] = None  # a guest's. It is read from the person

    @property
    def member(self) -> str:
        """The person's id if they are in the room's course, and otherwise empty."""
        return "" if self.player == self.id else self.player

    def shown_in(self, room: Room) -> str:
        return self.name if room.own_names and not (self.member or self.name_fixed) else self.alias


students = table_of(
    Student,
    "students",
    Index("students_by_person", "player"),
    Index("students_by_origin", "room", "origin"),
    Index("students_by_player", "room", "player", unique=True),
    Index("students_by_name", "room", "name", unique=True),
    room=rooms,
)


class ActivityRow(NamedTuple):
    id: Key[str]
    room: str
    kind: str
    plan: str
    state: str
    started: float
    ended: float | None = None
    lesson_step: int | None = None


activities = table_of(
    ActivityRow, "activities", Index("activities_by_room", "room", "started"), room=rooms
)


class Pick(NamedTuple):
    activity_id: Key[str]
    round: Key[int]
    student_id: Key[str]
    value: float
    stamp: Big[int | None]  # the order in which one browser's picks were made


picks = table_of(
    Pick,
    "picks",
    Index("picks_by_student", "student_id", "activity_id", "round", "value"),
    activity_id=activities,
    student_id=students,
)
picks.dialect_kwargs["sqlite_with_rowid"] = False


class Standing(NamedTuple):
    activity_id: Key[str]
    student_id: Indexed[Key[str]]
    standing: str


standings = table_of(Standing, "standings", activity_id=activities, student_id=students)


class StoredLesson(NamedTuple):
    """A room's lesson: the text that was loaded, and the room's place in it."""

    room: Key[str]
    text: str
    step: int
    began: float
    saved: str = ""  # the saved lesson whose changes it follows
    step_ids: str = ""  # in that lesson, with spaces between


lessons = table_of(StoredLesson, "lessons", room=rooms)


class Pairing(NamedTuple):
    """A phone's right to one room's console. It has a `token` until a `player` takes it up."""

    room: Key[str]
    member: str
    token: str
    player: str
    until: float


pairings = table_of(Pairing, "pairings", room=rooms)


# People


class Particulars(NamedTuple):
    """What a roster says of somebody. Any of it may be empty."""

    name: str = ""
    number: str = ""  # the student ID
    login: str = ""
    email: str = ""
    canvas_id: str = ""
    lms_user: str = ""  # the ID that a launch gives
    section: str = ""


class Person(NamedTuple):
    """A member of one course, or the guest in one seat. Their code opens nothing beyond that."""

    id: Key[str]
    course: str  # empty for a guest
    role: Role
    code: Unique[str]  # signs them in
    name: str = ""
    number: str = ""
    login: str = ""
    email: str = ""
    canvas_id: str = ""
    lms_user: str = ""
    section: str = ""
    dropped: bool = False  # they cannot sign in, and their work is kept
    name_key: str = ""  # see webapp.people.names.key_of
    joined: float = 0
    origin: str = ""  # the network of somebody who joined by a link
    secret: str = ""  # for staff, what their cookies prove. It changes with the code
    seat: Indexed[str | None] = None  # a guest's, which has the same id

    @property
    def particulars(self) -> Particulars:
        return Particulars(*(getattr(self, name) for name in Particulars._fields))

    @property
    def label(self) -> str:
        """An ID or address that tells them from a namesake."""
        return self.number or self.login or self.email

    @property
    def sections(self) -> set[str]:
        """Their section as it is written, and each of several. Canvas writes "A, B, and C"."""
        return {self.section, *re.split(r",? and |, ", self.section)} - {""}


people = table_of(
    Person,
    "people",
    Index("people_by_name", "course", "name_key"),
    Index("people_by_origin", "course", "origin"),
    seat=students,
)


class Identifier(NamedTuple):
    """A further code, ID or address from a merge, or a roster's row that is known as theirs."""

    person: Key[str]
    kind: Key[str]  # the name of a field of `Person`
    value: Indexed[Key[str]]


identifiers = table_of(Identifier, "identifiers", person=people)


class Double(NamedTuple):
    """Says that a newcomer may be a student who was there before, until an instructor decides."""

    person: Key[str]
    other: Indexed[Key[str]]


doubles = table_of(Double, "doubles", person=people, other=people)


class Device(NamedTuple):
    """Says that a browser, or a program's token, is signed in to a person."""

    device: Key[str]
    person: Indexed[Key[str]]
    signed_in_as: str  # a merge leaves this the same, so that open pages go on working


devices = table_of(Device, "devices", person=people)


class Milestone(NamedTuple):
    """What a person has reached outside an assignment: a chapter, or a step of a competition."""

    person: Key[str]  # may be a visitor, who has no row
    name: Key[str]
    value: str  # as JSON, such as the chapter's bet
    at: float


milestones = table_of(Milestone, "milestones")


# Courses


class Course(NamedTuple):
    id: Key[str]
    title: str
    zone: str
    created: float
    platform: str = ""
    context: str = ""  # the platform's ID for its own course
    members_url: str = ""
    line_items_url: str = ""
    asks_for: str = ""  # what students type to join by a link. If empty, only a roster admits them


courses = table_of(Course, "courses")


class SavedLesson(NamedTuple):
    id: Key[str]
    course: str | None  # or else it is offered in every course
    title: str
    steps: list[SavedStep]
    changed: float = 0

    @property
    def ticked(self) -> list[SavedStep]:
        return [step for step in self.steps if step.ticked]


saved_lessons = table_of(SavedLesson, "saved_lessons", course=courses)


class Presence(NamedTuple):
    """What no seat shows: a correction, a name given by a guest, or a seat in a deleted room."""

    person: Key[str]
    room: Key[str]
    name: str  # this and `created` are the room's, which may be deleted
    created: float
    came: bool = True
    seat: str = ""  # of the guest who said that they are this person


attendance = table_of(Presence, "attendance", person=people)


class Assignment(NamedTuple):
    code: Key[str]
    title: str
    tasks: tuple[str, ...]
    zone: str  # empty for the server's own
    hints: bool
    created: float
    deadline: float | None
    course: str
    lineage: str = ""  # the code of the first of its copies, by which a link in the LMS finds it
    line_item: str = ""  # the address of its column in the LMS
    plans: Shared[Mapping[str, TaskPlan]] = {}  # noqa: RUF012 (nothing changes it)
    opens: float | None = None  # none for a draft
    late_days: int = 0  # for which late work is taken
    penalty: float = 0  # per cent, for each day begun
    released: bool = False  # students see their marks
    checks: int = 3  # the slips at one question that end a try. With 0, it is dealt as in Practice
    slip_cost: float = 15  # per cent of what the part is still worth

    @property
    def out_of(self) -> float:
        return sum(plan.points + plan.answer_points for plan in self.plans.values())

    def has_opened(self, now: float) -> bool:
        return self.opens is not None and self.opens <= now

    def kept_after(self, slips: int) -> float:
        """The share of a part's points that is left after so many slips."""
        return (1 - self.slip_cost / 100) ** slips


assignments = table_of(Assignment, "assignments")


class Sheet(NamedTuple):
    """One person's work on one assignment."""

    id: Key[str]
    assignment: str
    lot: str  # decides this student's settings
    extension: float | None
    member: str  # the person
    preview: bool = False  # it is a member of staff's, and its person is their browser's visitor
    excused: bool = False  # it does not count in their total
    points: float = 0  # webapp.courses.grading works them out again whenever they could change
    shown: float = 0  # to the student and the LMS, who see marks only once they are released
    changes: int = 0  # to what is shown
    sent: int = 0  # how many of those the LMS has
    failures: int = 0  # to send it, in a row
    retry_at: float = 0
    trouble: str = ""
    submitted: float | None = None  # what the LMS was told of the work: see lti.scores
    graded: bool = True  # or else a migration made it, and its points are yet to be worked out


sheets = table_of(
    Sheet,
    "homework_students",
    Index("homework_by_member", "member", "assignment"),
    Index("homework_by_assignment", "assignment"),
    assignment=assignments,
)


class WrittenAnswer(NamedTuple):
    """A task's answer. One that is emptied keeps its row, so a late copy cannot bring it back."""

    student_id: Key[str]
    task: Key[str]
    text: str
    sender: str = ""  # this and `stamp` are those of webapp.web.submissions.Delivery
    stamp: Big[int] = 0


answers = table_of(WrittenAnswer, "homework_answers", student_id=sheets)


class HandIn(NamedTuple):
    """When a part was first reached, or a written answer last changed."""

    sheet: Key[str]
    part: Key[str]
    at: float
    slips: int = 0  # in all the tries up to then
    share: float = 1  # a true but weak proof earns less


hand_ins = table_of(HandIn, "homework_hand_ins", sheet=sheets)


class RubricItem(NamedTuple):
    id: Key[str]
    assignment: Indexed[str]
    task: str
    points: float
    comment: str
    position: int


rubric_items = table_of(RubricItem, "rubric_items", assignment=assignments)


class Mark(NamedTuple):
    """A marker's verdict on an answer. It holds no points, so a new rubric marks it again."""

    sheet: Key[str]
    task: Key[str]
    items: str  # their ids, with spaces between
    comment: str
    marker: str
    version: str  # new with each save
    outdated: bool = False  # the answer has changed since


marks = table_of(Mark, "marks", sheet=sheets)


class Override(NamedTuple):
    sheet: Key[str]
    task: Key[str]
    points: float
    reason: str
    author: str
    at: float


overrides = table_of(Override, "overrides", sheet=sheets)


class Platform(NamedTuple):
    id: Key[str]
    site: str  # the origin of its pages
    issuer: str
    client_id: str
    deployments: str  # with spaces between
    login_url: str
    token_url: str
    keys_url: str
    audience: str


platforms = table_of(Platform, "lti_platforms")


class Nonce(NamedTuple):
    nonce: Key[str]
    used: float


nonces = table_of(Nonce, "lti_nonces")


# Exercises and games


class Attempt(NamedTuple):
    """One try at an exercise. It holds the right answers, so templates never get one."""

    id: Key[str]
    player: str  # the person whose it is
    exercise: str
    venue: str  # see webapp.play.venues
    venue_id: str = ""
    student_id: Indexed[str | None] = None  # in a room
    sheet_id: Indexed[str | None] = None  # in a homework
    created: float = 0
    answered: int = 0
    misses: int = 0
    over: bool = False
    helped: bool = False  # a solution was shown
    slips: Shared[tuple[Slip, ...]] = ()  # each kind once
    game_id: str | None = None  # the board that is open, for a counterexample
    answers: tuple[Answer, ...] = ()
    problem: str = ""  # as JSON, and as it was dealt: the exercise may have changed since
    checks: int = 0  # the slips at one question that end a graded try
    deal: str = ""  # the fingerprint of its problem, if it is graded

    @property
    def entrant(self) -> str:
        """Who its student is to the venue, as for a game."""
        return self.student_id or self.sheet_id or ""

    @property
    def share(self) -> float:
        """The share of its credit that it earns, before slips are counted."""
        if not self.over or self.helped or (self.checks and not self.answers[-1].right):
            return 0
        return math.prod(each.share for each in self.answers)


attempts = table_of(
    Attempt,
    "attempts",
    Index("attempts_by_deal", "deal", "venue_id"),
    Index("attempts_by_player", "player", "created"),
    Index("attempts_by_venue", "venue", "venue_id"),
    student_id=students,
    sheet_id=sheets,
)


class StoredPuzzle(NamedTuple):
    name: Key[str]
    text: str
    listed: bool  # one that was removed still serves the lessons and homework that name it
    created: float
    added_by: str = ""  # a member of staff, or nobody for the holder of the key


puzzles = table_of(StoredPuzzle, "puzzles")


@dataclass(frozen=True)
class Game:
    """A row of `games`. It holds the seed, so templates never get one."""

    player: str  # the person whose it is
    level: str
    setup: Shared[Setup]
    venue: str = "solo"  # see webapp.play.venues
    venue_id: str = ""
    entrant: str = ""  # who the player is to the venue
    id: Key[str] = field(default_factory=new_token)
    replay: Unique[str] = field(default_factory=new_token)
    seed: Big[int] = field(default_factory=lambda: randbits(63))
    created: float = field(default_factory=time.time)
    played: int = 0
    undos: int = 0
    hints: int = 0
    over: bool = False
    cost: float = 0.0
    paid: float = 0.0
    best: float = 0.0
    hint_shown: bool = False  # for the position that it is in now
    recording: Derived[Recording | None] = field(default=None, compare=False, repr=False)

    @property
    def regret(self) -> float:
        return self.cost - self.best

    @property
    def attempt_id(self) -> str | None:
        """The attempt that this game belongs to, and is deleted with."""
        return self.venue_id if self.venue == COUNTEREXAMPLE else None


games = table_of(
    Game,
    "games",
    sa.Column("attempt_id", sa.Text),
    Index("games_by_attempt_id", "attempt_id"),
    Index("games_by_player", "player", "created"),
    Index("games_by_venue", "venue", "venue_id", "entrant"),
    attempt_id=attempts,
)


class StoredRound(NamedTuple):
    """A round, and the position after it. Number 0 holds the opening position."""

    game_id: Key[str]
    number: Key[int]
    cost: float  # the totals stand beside the position so that charts are cheap
    best: float
    round: Round | None
    position: Position


rounds = table_of(StoredRound, "rounds", game_id=games)


# Uploaded tables, and the copies that games are dealt from


class TableRow(NamedTuple):
    token: Key[str]
    player: str
    title: str
    rounds: int  # none while a question about the file is open
    experts: int
    size: int
    created: float
    whole: bool
    outline: TableOutline
    link: str
    reading: str | None  # JSON, which the lab reads. None before 0.3.0, which kept no file


tables = table_of(
    TableRow,
    "tables",
    Index("tables_by_link", "link"),
    Index("tables_by_player", "player", "created"),
)


class Piece(NamedTuple):
    token: Key[str]
    number: Key[int]
    packed: bytes


pieces = table_of(Piece, "table_pieces", token=tables)


class Packed(NamedTuple):
    id: Key[str]  # a hash of the content
    size: int
    snapshot: str


snapshots = table_of(Packed, "snapshots")


class Excerpt(NamedTuple):
    """Some rounds of a snapshot, for one game or for an activity whose games all share them."""

    snapshot_id: Indexed[str]
    start: int
    rounds: int
    game_id: Unique[str | None] = None
    activity_id: Unique[str | None] = None


excerpts = table_of(
    Excerpt,
    "excerpts",
    sa.ForeignKeyConstraint(["snapshot_id"], [snapshots.c.id]),
    game_id=games,
    activity_id=activities,
)
