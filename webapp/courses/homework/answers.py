"""Saving a written answer, of which several pages may each send many copies in any order."""

import zlib
from typing import NamedTuple

from sqlalchemy import Connection

from game import Refusal
from webapp.courses.homework import deadlines, grading
from webapp.storage import homework
from webapp.storage.errors import Stale
from webapp.storage.homework import Answer, Assignment, Student

LONGEST_ANSWER = 2000


class Edited(Stale):
    """The student may go on to replace the version that is stored."""

    def __init__(self, stored: str) -> None:
        super().__init__("Not saved: your answer was changed in another tab, device or sheet.")
        self.stored = stored


class Draft(NamedTuple):
    task: str
    typed: str
    basis: str  # the stored version that the student last saw
    sender: str
    stamp: int
    entered: float

    @property
    def text(self) -> str:
        return storable(self.typed).strip()


def storable(typed: str) -> str:
    """A line break counts as one character. PostgreSQL cannot store a NUL."""
    return typed.replace("\r\n", "\n").replace("\0", "")


def version_of(text: str) -> str:
    return str(zlib.crc32(text.encode()))


def save(db: Connection, assignment: Assignment, student: Student, draft: Draft) -> str:
    """A write job. Returns the stored text, which is not the draft's if that was overtaken."""
    stored, text = homework.answer_of(db, student, draft.task), draft.text
    same_page = bool(draft.sender) and draft.sender == stored.sender
    if same_page and draft.stamp <= stored.stamp:
        return stored.text
    if text != stored.text:
        deadlines.require_open(assignment, student, draft.entered)
        if len(text) > LONGEST_ANSWER:
            raise Refusal(
                f"Not saved: that is {len(text):,} characters, and the limit is {LONGEST_ANSWER:,}."
            )
        if not same_page and draft.basis not in ("", version_of(stored.text)):
            raise Edited(stored.text)
    homework.put_answer(db, Answer(student.id, draft.task, text, draft.sender, draft.stamp))
    if text != stored.text:
        grading.note_edit(db, assignment, student, draft.task, draft.entered)
    return text


def combine(db: Connection, kept: Student, other: Student) -> None:
    """A page may go on editing its own text. One that would overwrite the other's is asked."""
    for task, text in homework.answers_of(db, other).items():
        own = homework.answer_of(db, kept, task).text
        if not own:
            moved = homework.answer_of(db, other, task)._replace(student_id=kept.id)
            homework.put_answer(db, moved)
        elif own != text:
            homework.put_answer(db, Answer(kept.id, task, f"{own}\n\n{text}"))
