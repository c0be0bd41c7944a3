"""What the activities that play a level have in common."""

from collections.abc import Mapping

from markupsafe import Markup
from pydantic import BaseModel

from game.levels import LEVELS, LIMITS, Level, level_of
from game.records import Setup
from webapp.boards import presenter_for
from webapp.boards.base import Presenter
from webapp.play.settings import settings_in
from webapp.rooms.activities.base import Activity, State, one_of
from webapp.rooms.activities.screens import Screens
from webapp.web.pages import macro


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
    def plan_in(cls, fields: Mapping[str, object]) -> LevelPlan:
        level = LEVELS[one_of([each.slug for each in cls.offered()], "level", fields.get("level"))]
        stale = fields.get("settings_of", level.slug) != level.slug  # they are another level's
        settings = {} if stale else settings_in(fields, LIMITS)
        return LevelPlan(level=level.slug, setup=level.customised(**settings))

    @classmethod
    def starter(cls, given: Mapping[str, str]) -> Markup:
        return macro("rooms/level_picker.html", "picker")(cls.kind, cls.offered(), given)

    @property
    def level(self) -> Level:
        return level_of(self.plan.level, self.plan.setup)

    @property
    def presenter(self) -> Presenter:
        return presenter_for(self.plan.setup)

    @property
    def title(self) -> str:
        return self.level.title

    def screens(self, **facts: object) -> Screens:
        return super().screens(level=self.level, units=self.presenter.units, **facts)
