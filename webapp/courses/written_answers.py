"""Saving a written answer, of which several pages may each send many copies in any order."""

import zlib
from typing import NamedTuple

from sqlalchemy import Connection

from game import Refusal
from webapp.courses import deadlines, grading
from webapp.storage import homework
from webapp.storage.errors import Stale
from webapp.storage.homework import ANSWERS, Assignment, Sheet, WrittenAnswer

LONGEST_ANSWER = 10_000


class Edited(Stale):
    """Raised when the answer was changed elsewhere. The student may go on to replace it."""

    def __init__(self, stored: str) -> None:
        super().__init__("Not saved: your answer was changed in another tab or on another device.")
        self.stored = stored


class TypedAnswer(NamedTuple):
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
    """The text with one character for a line break, and no NUL, which PostgreSQL refuses."""
    return typed.replace("\r\n", "\n").replace("\0", "")


def version_of(text: str) -> str:
    return str(zlib.crc32(text.encode()))


def save(db: Connection, assignment: Assignment, student: Sheet, draft: TypedAnswer) -> str:
    """A write job: save the draft, unless it was overtaken. Returns the text that is stored."""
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
    ANSWERS.put(db, WrittenAnswer(student.id, draft.task, text, draft.sender, draft.stamp))
    if text != stored.text:
        grading.note_edit(db, assignment, student, draft.task, draft.entered)
    return text
