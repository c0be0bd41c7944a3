"""A few words beside a figure that is drawn from this class's own games."""

import re
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from game.vocabulary import BadField, Refusal
from webapp.drawing.prose import passage
from webapp.rooms.activities.base import (
    Activity,
    MenuItem,
    PhoneDrawer,
    Progress,
    Still,
    one_of,
    to_all,
)
from webapp.rooms.activities.slide_figures import FIGURES, SlideFigure
from webapp.storage.rooms import Room
from webapp.web.parsing import parsed

MOST_PARAGRAPHS, MOST_SHOWN = 8, 400  # in half of the projector


class Words(BaseModel, str_strip_whitespace=True):
    title: str
    text: str = Field(
        "", max_length=3000, description="It takes *emphasis*, **bold**, lists and $LaTeX$."
    )
    figure: str = ""


class LessonSlide(Activity[Words, Still]):
    kind = "slide"
    plan_shape, state_shape = Words, Still
    form_shape = Words
    offer = "A slide", "Words and formulas, with a figure if you like"
    scored = False

    @classmethod
    def menus(cls) -> dict[str, list[MenuItem]]:
        return {"figure": [MenuItem(name, name or "none") for name in ("", *FIGURES, "join")]}

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> BaseModel:
        words = parsed(Words, fields)
        if words.figure:
            one_of(["join", *FIGURES], "figure", words.figure)
        return words

    @classmethod
    def check(cls, db: Connection, plan: Any) -> None:
        try:
            drawn = passage(plan.text, strict=True)
        except Refusal as refusal:
            raise BadField(str(refusal), "text") from None
        halves, such = (1, "A slide with a figure") if plan.figure else (2, "A slide")
        if len(re.findall(r'<p>|<li>(?!\s*<p>)|display="block"', drawn)) > MOST_PARAGRAPHS * halves:
            raise BadField(f"{such} holds up to {MOST_PARAGRAPHS * halves} paragraphs.", "text")
        # A formula's source is longer than the formula.
        if len(drawn.striptags()) > MOST_SHOWN * halves:
            raise BadField(f"{such} shows up to {MOST_SHOWN * halves} characters.", "text")

    @property
    def title(self) -> str:
        return self.plan.title

    @property
    def now(self) -> Progress:
        return Progress("Phones out" if self.plan.figure in ("join", "homework") else "Phones down")

    @property
    def is_lobby(self) -> bool:
        return self.plan.figure == "join"

    def figure(self, db: Connection) -> SlideFigure | None:
        return FIGURES[self.plan.figure](db, self.row) if self.plan.figure else None

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        if self.is_lobby:
            return to_all(Markup())
        figure = self.figure(db)
        is_parting = self.plan.figure == "homework"
        phone = self.screens(words=self.plan, figure=figure, room=room, is_parting=is_parting).phone
        return lambda student, pick: phone(figure and figure.own.get(student.id))

    def projector(self, db: Connection) -> Markup:
        return self.screens(words=self.plan, figure=self.figure(db)).projector()
