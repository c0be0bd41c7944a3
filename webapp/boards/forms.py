"""Reads a board's form."""

from itertools import cycle, islice
from typing import Annotated

from pydantic import BaseModel, Field, FiniteFloat
from werkzeug.datastructures import MultiDict

from game import Refusal
from game.records import Bits, Move
from game.search.plans import flags
from webapp.web.parsing import parsed
from webapp.web.typed_numbers import TypedWholeNumber

Count = Annotated[int, Field(ge=0, le=1_000_000)]
MOST_MOVES = 100  # in one request
GROUP = "among-"  # among-0.3.5=2 means that the first two of experts 0, 3 and 5 say up


class Group(BaseModel):
    members: list[Count]
    count: Annotated[TypedWholeNumber, Field(ge=0)]


class Fields(BaseModel):
    choice: int | None = None
    label: int | None = None
    up: list[Count]
    groups: list[Group]
    cost: list[FiniteFloat]
    jamming: bool = False  # in place of costs, `jam` lists the roads that are not clear
    jam: list[Count]
    point: int | None = None
    extra: list[FiniteFloat]


class Routine(BaseModel):
    round: Count
    routine: str = Field(pattern=r"^[0-9]{1,10}( [0-9]{1,10}){0,2}$")


def routine_of(form: MultiDict[str, str], rounds: int) -> list[int]:
    """The numbers of its moves, to the end of the game or as far as one request may go."""
    asked = parsed(Routine, form.to_dict())
    count = max(1, min(MOST_MOVES, rounds - asked.round + 1))
    return list(islice(cycle(map(int, asked.routine.split())), count))


def move_in(form: MultiDict[str, str], experts: int) -> Move:
    groups = [
        {"members": name.removeprefix(GROUP).split("."), "count": count}
        for name, count in form.items()
        if name.startswith(GROUP)
    ]
    lists = {name: form.getlist(name) for name in ("up", "cost", "jam", "extra")}
    fields = parsed(Fields, form.to_dict() | lists | {"groups": groups})
    for group in fields.groups:
        if group.count > len(group.members):
            raise Refusal(f"That group has only {len(group.members)} advisors.")
        fields.up += group.members[: group.count]
    advice, costs = marked(fields.up, experts), tuple(fields.cost)
    if fields.jamming or fields.jam:
        costs = marked(fields.jam, experts)
    return Move(
        fields.choice, fields.label, advice, costs, point=fields.point, extra=tuple(fields.extra)
    )


def marked(members: list[int], experts: int) -> Bits:
    if max(members, default=0) >= experts:
        raise Refusal(f"This game has only {experts} experts.")
    return flags(members, experts)
