"""A few words beside a figure that is drawn from this class's own games."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection
from werkzeug.utils import cached_property

from game.vocabulary import BadField, Refusal
from webapp.drawing.prose import passage
from webapp.rooms.activities.base import Activity, Progress, Still
from webapp.rooms.activities.screens import Screens
from webapp.rooms.activities.slide_figures import FIGURES, SlideFigure

MOST_PARAGRAPHS, MOST_SHOWN = 8, 400  # in half of the projector
FIGURE_MENU = {"figure": {name: (name or "none", "") for name in ("", *FIGURES, "join")}}


class Words(BaseModel, str_strip_whitespace=True):
    title: str
    text: str = Field(
        "", max_length=3000, description="It takes *emphasis*, **bold**, lists and $LaTeX$."
    )
    figure: str = ""


class LessonSlide(Activity):
    plan: Words
    state: Still
    kind = "slide"
    offer = "A slide", "Words and formulas, with a figure if you like"
    form_shape, options = Words, FIGURE_MENU
    scored = False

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
        is_on_phones = self.plan.figure in ("join", "homework", "habits")
        return Progress("Phones out" if is_on_phones else "Phones down")

    @property
    def is_lobby(self) -> bool:
        return self.plan.figure == "join"

    @cached_property
    def figure(self) -> SlideFigure | None:
        return FIGURES[self.plan.figure](self) if self.plan.figure else None

    def shown(self) -> Screens:
        return self.screens(words=self.plan, figure=self.figure)

    def own_parts(self) -> Mapping[str, object]:
        return self.figure.own if self.figure else {}
