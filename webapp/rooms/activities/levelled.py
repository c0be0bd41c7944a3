"""What activities that play a level have in common."""

from collections.abc import Mapping
from typing import Any

from flask import get_template_attribute
from markupsafe import Markup
from pydantic import BaseModel

from game.levels import LEVELS, LIMITS, Level, level_of
from game.records import Setup
from game.vocabulary import BadField
from webapp.play.settings import settings_in
from webapp.rooms.activities.base import Activity, State


class LevelPlan(BaseModel):
    level: str
    setup: Setup


class OfLevel(Activity[LevelPlan, State]):
    plan_shape = LevelPlan
    asks = ("level", *LIMITS)

    @classmethod
    def suits(cls, level: Level) -> bool:
        return True

    @classmethod
    def offered(cls) -> list[Level]:
        return [level for level in LEVELS.values() if cls.suits(level)]

    @classmethod
    def plan_in(cls, fields: Mapping[str, Any]) -> LevelPlan:
        level = LEVELS.get(str(fields.get("level")))
        if level is None or not cls.suits(level):
            slugs = ", ".join(each.slug for each in cls.offered())
            given = f", not “{str(fields['level'])[:40]}”" if "level" in fields else ""
            raise BadField(f"The level must be one of {slugs}{given}.", "level")
        stale = fields.get("settings_of", level.slug) != level.slug  # they are another level's
        settings = {} if stale else settings_in(fields, LIMITS)
        return LevelPlan(level=level.slug, setup=level.customised(**settings))

    @classmethod
    def starter(cls, given: Mapping[str, Any]) -> Markup:
        picker = get_template_attribute("rooms/level_picker.html", "picker")
        drawn: Markup = picker(cls.kind, cls.offered(), LIMITS, given)
        return drawn

    @property
    def level(self) -> Level:
        return level_of(self.plan.level, self.plan.setup)

    @property
    def title(self) -> str:
        return self.level.title
