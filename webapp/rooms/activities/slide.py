"""A few words beside a figure that is drawn from this class's own games."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from flask import url_for
from markupsafe import Markup
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from game.vocabulary import BadField, Refusal
from webapp.drawing.prose import passage
from webapp.rooms.activities.base import Activity, PhoneDrawer, Progress
from webapp.rooms.activities.slide_figures import FIGURES, SlideFigure
from webapp.storage.rooms import Room, Student
from webapp.web.parsing import parsed

MOST_PARAGRAPHS, MOST_SHOWN = 8, 400  # as much as the projector holds


class Words(BaseModel, str_strip_whitespace=True):
    title: str
    text: str = Field("", max_length=800)
    figure: str = "robot"

    @property
    def length(self) -> int:
        """The text's length as it shows, since a formula's source is longer than the formula."""
        return len(passage(self.text).striptags())


class Still(BaseModel):
    pass


class LessonSlide(Activity[Words, Still]):
    kind = "slide"
    plan_shape, state_shape = Words, Still
    asks = ("text", "figure")
    scored = False

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> BaseModel:
        words = parsed(Words, fields)
        if words.figure not in (*FIGURES, "join"):
            raise BadField(f"The figure must be one of join, {', '.join(FIGURES)}.", "figure")
        return words

    @classmethod
    def check(cls, db: Connection, plan: Any) -> None:
        try:
            drawn = passage(plan.text, strict=True)
        except Refusal as refusal:
            raise BadField(str(refusal), "text") from None
        if len(re.findall(r'<p>|<li>(?!\s*<p>)|display="block"', drawn)) > MOST_PARAGRAPHS:
            raise BadField(f"A slide holds up to {MOST_PARAGRAPHS} paragraphs or items.", "text")
        if plan.length > MOST_SHOWN:
            raise BadField(f"A slide shows up to {MOST_SHOWN} characters.", "text")

    @property
    def title(self) -> str:
        return self.plan.title

    @property
    def now(self) -> Progress:
        return Progress("Phones out" if self.plan.figure in ("join", "homework") else "Phones down")

    @property
    def is_lobby(self) -> bool:
        return self.plan.figure == "join"

    def figure(self, db: Connection, students: list[Student]) -> SlideFigure:
        return FIGURES[self.plan.figure](db, self.row, students)

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        if self.is_lobby:
            return lambda student, pick: Markup()
        figure = self.figure(db, self.students(db))
        parting = self.plan.figure == "homework"
        results = url_for("reports.of_student", code=room.code) if parting else None
        phone = partial(self.macro("phone"), self.title, self.plan.text)
        same = phone(figure, results)
        own = {who: phone(SlideFigure(picture), results) for who, picture in figure.own.items()}
        return lambda student, pick: own.get(student.id, same)

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        plan = self.plan
        return self.macro("projector")(plan.text, plan.length, self.figure(db, students))
