"""Gives a stored round or position back the types that its own board declares."""

from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from game.boards import BOARDS
from game.records import Deal, Position, Round, Setup

Detailed = TypeVar("Detailed", Deal, Round)


@cache
def adapter_for(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def typed_detail(setup: Setup, stored: Detailed) -> Detailed:
    if stored.detail is None:
        return stored
    detail = adapter_for(BOARDS[setup.board].Detail).validate_python(stored.detail)
    return replace(stored, detail=detail)


def typed_position(setup: Setup, stored: Position) -> Position:
    state = stored.state
    if state is None and stored.deal.detail is None:
        return stored
    if state is not None:
        state = adapter_for(BOARDS[setup.board].State).validate_python(state)
    return replace(stored, state=state, deal=typed_detail(setup, stored.deal))
