"""What the activities that play a level have in common."""

from collections.abc import Callable, Mapping

from pydantic import BaseModel
from werkzeug.utils import cached_property

from game.levels import LEVELS, LIMITS, Level, level_of
from game.records import Setup
from webapp.boards import presenter_for
from webapp.boards.base import Presenter
from webapp.play.settings import settings_in
from webapp.play.view import SeatView
from webapp.rooms.activities.base import Activity, Menu
from webapp.rooms.activities.screens import Screens
from webapp.storage.games import Game
from webapp.web.parsing import one_of


class LevelPlan(BaseModel):
    level: str
    setup: Setup
    algorithms: str = "shown"  # those that play alongside


class LevelAsked(BaseModel):
    level: str


def levels_where(suits: Callable[[Level], object]) -> dict[str, Menu]:
    """The `options` of an activity that offers these levels."""
    levels = filter(suits, LEVELS.values())
    return {"level": {each.slug: (each.title, f"As the {each.seat}") for each in levels}}


class OfLevel(Activity):
    plan: LevelPlan
    own_level: Level | None = None  # of a game that only a crowd can play

    @classmethod
    def level_in(cls, fields: Mapping[str, object]) -> Level:
        if cls.own_level:
            return cls.own_level
        offered = cls.options["level"]
        return LEVELS[one_of(offered, "level", fields.get("level", next(iter(offered))))]

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> LevelPlan:
        asked, level = super().plan_in(fields).model_dump(), cls.level_in(fields)
        stale = fields.get("settings_of", level.slug) != level.slug  # they are another level's
        settings = {} if stale else settings_in(fields, LIMITS)
        return LevelPlan(**asked | {"level": level.slug}, setup=level.customised(**settings))

    @property
    def level(self) -> Level:
        return self.own_level or level_of(self.plan.level, self.plan.setup)

    @cached_property
    def presenter(self) -> Presenter:
        return presenter_for(self.plan.setup)

    @property
    def title(self) -> str:
        return self.level.title

    def screens(self, **facts: object) -> Screens:
        return super().screens(level=self.level, units=self.presenter.units, **facts)

    def strongest_attack(self) -> Game | None:
        """The game on which a proof is best shown."""

    def replay_length(self, student_id: str) -> int:
        raise NotImplementedError

    def replay(self, student_id: str, at: int) -> SeatView:
        """One student's game after round `at`, without their name."""
        raise NotImplementedError

    def check_replay(self) -> None:
        """Refuse to put a student's game on the projector, if that would spoil the others'."""
