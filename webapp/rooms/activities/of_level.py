"""What the activities that play a level have in common."""

from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from game.levels import LEVELS, LIMITS, Level, level_of
from game.records import Setup
from webapp.boards import presenter_for
from webapp.boards.base import Presenter
from webapp.play.settings import settings_in
from webapp.rooms.activities.base import Activity, MenuItem, State, one_of
from webapp.rooms.activities.screens import Screens
from webapp.web.parsing import parsed


class LevelPlan(BaseModel):
    level: str
    setup: Setup
    algorithms: str = "shown"  # those that play alongside


class LevelAsked(BaseModel):
    level: str


class OfLevel(Activity[LevelPlan, State]):
    plan_shape = LevelPlan
    form_shape: type[BaseModel] = LevelAsked

    @classmethod
    def suits(cls, level: Level) -> bool:
        return True

    @classmethod
    def menus(cls) -> dict[str, list[MenuItem]]:
        return {"level": level_menu(filter(cls.suits, LEVELS.values()))}

    @classmethod
    def level_in(cls, fields: Mapping[str, object]) -> Level:
        offered = {slug: level for slug, level in LEVELS.items() if cls.suits(level)}
        return offered[one_of(offered, "level", fields.get("level", next(iter(offered))))]

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> LevelPlan:
        asked = parsed(cls.form_shape, fields).model_dump()
        level = cls.level_in(fields)
        stale = fields.get("settings_of", level.slug) != level.slug  # they are another level's
        settings = {} if stale else settings_in(fields, LIMITS)
        return LevelPlan(**asked | {"level": level.slug}, setup=level.customised(**settings))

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


def level_menu(levels: Iterable[Level]) -> list[MenuItem]:
    return [MenuItem(each.slug, each.title, f"As the {each.seat}") for each in levels]
