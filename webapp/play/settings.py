"""Reads a level's settings from a form, a lesson's step or the API."""

from collections.abc import Iterable, Mapping
from typing import Any

from flask import abort
from pydantic import BaseModel

from game.levels import LEVELS, Level
from webapp.web.parsing import parsed
from webapp.web.typed_numbers import TypedNumber, TypedWholeNumber


class LevelSettings(BaseModel):
    experts: TypedWholeNumber | None = None
    rounds: TypedWholeNumber | None = None
    budget: TypedWholeNumber | None = None
    relevant: TypedWholeNumber | None = None
    epsilon: TypedNumber | None = None


def level_called(slug: str) -> Level:
    return LEVELS.get(slug) or abort(404, "There is no such level.")


def settings_in(fields: Mapping[str, object], names: Iterable[str]) -> dict[str, Any]:
    """Those of these settings that are filled in, as numbers."""
    given = {name: fields[name] for name in names if fields.get(name, "") != ""}
    return parsed(LevelSettings, given).model_dump(exclude_none=True)
