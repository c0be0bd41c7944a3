"""Two learners play a table that the visitor can edit. All of it lives in the page's address."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Annotated, NamedTuple

import numpy as np
from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from game import Refusal, equilibrium
from game.boards.penalties import GOALS, KEEPERS, KICKERS, KICKS_SEEN
from game.levels import LEVELS
from game.vocabulary import Vector
from game.zero_sum import Play, Solution, solved
from webapp.boards.penalties import CREDIT, SIDES
from webapp.drawing.equilibrium import bounds_chart, orbit_chart
from webapp.play import solving
from webapp.play.routes import start_game
from webapp.web.pages import see_other
from webapp.web.parsing import parsed
from webapp.web.typed_numbers import TypedNumber, TypedWholeNumber

blueprint = Blueprint("two_learners", __name__, url_prefix="/two-learners")

MOST_CELLS, QUICK_ROUNDS = 16, 1000


class ReadyTable(NamedTuple):
    title: str
    choices: tuple[str, ...]
    cells: list[str]  # row by row, with a row and a column for every choice
    meaning: str = "what the row player pays the column player"
    players: tuple[str, str] = "Row player", "Column player"


PENALTIES = ReadyTable(
    "Penalty kicks",
    SIDES,
    [f"{100 * cell:g}" for cell in np.transpose(GOALS).flat],
    "the chance of a goal, in per cent",
    ("Keeper", "Kicker"),
)
GAMES = {
    "penalties": PENALTIES,
    "hands": ReadyTable(
        "Rock, paper, scissors",
        ("Rock", "Paper", "Scissors"),
        ["0", "1", "-2", "-1", "0", "1", "2", "-1", "0"],
        "what the row player pays the column player. Here a win with rock counts double",
    ),
    "own": ReadyTable("Your own", tuple("ABCD"), ["3", "0", "2", "", "1", "4", "0"] + [""] * 9),
}


class Numbers(BaseModel):
    cells: list[Annotated[TypedNumber, Field(ge=-1e6, le=1e6)]] = Field(title="the table")
    rounds: TypedWholeNumber = Field(ge=1, le=10_000, title="the number of rounds")


class TypedTable:
    """The request's table as it was typed, or else the ready one."""

    def __init__(self) -> None:
        self.game = request.values.get("game", "penalties")
        self.ready = GAMES.get(self.game) or abort(404, "There is no such game.")
        self.rounds = request.values.get("rounds", str(QUICK_ROUNDS))
        cells = [each.strip() for each in request.values.getlist("cell")]
        cells = cells if len(cells) == len(self.ready.cells) else self.ready.cells
        self.cells = np.array(cells, dtype=object).reshape(len(self.ready.choices), -1)
        self.used = [np.any(self.cells != "", axis) for axis in (1, 0)]  # rows, and columns

    def read(self) -> tuple[Vector, int]:
        """The numbers in the rows and columns that are not empty, and the rounds."""
        used = self.cells[np.ix_(*self.used)]
        if min(used.shape) < 2:
            raise Refusal("Fill in at least two rows and two columns.")
        if "" in used:
            raise Refusal("A cell is empty. Fill it in, or empty its whole row or column.")
        cells = [cell.removesuffix("%") for cell in used.flat]
        numbers = parsed(Numbers, {"cells": cells, "rounds": self.rounds})
        table = np.reshape(numbers.cells, used.shape)
        if self.ready is PENALTIES and not are_chances(table):
            raise Refusal("A chance must be from 0 to 100. For other numbers, choose “Your own”.")
        return table, numbers.rounds


def are_chances(table: Vector) -> bool:
    """Whether the table can be played as penalty kicks."""
    return table.shape == (2, 2) and 0 <= table.min() <= table.max() <= 100


def played_out(table: Vector, rounds: int) -> tuple[Play, Solution]:
    return equilibrium(table, rounds), solved(table)


@blueprint.get("")
def show() -> ResponseReturnValue:
    typed = TypedTable()
    page = partial(render_template, "study/free_play/two_learners.html", games=GAMES, typed=typed)
    try:
        table, rounds = typed.read()
    except Refusal as refusal:
        return page(complaint=str(refusal)), 422
    if rounds <= QUICK_ROUNDS:
        play, exact = played_out(table, rounds)
    else:
        play, exact = solving.solved_once(played_out, table, rounds, key=request.query_string)
    rows, columns = (
        [f"{player}: {choice}" for choice in compress(typed.ready.choices, used)]
        for player, used in zip(typed.ready.players, typed.used, strict=True)
    )
    shares = [[*play.row, *play.column], [*exact.row, *exact.column]]
    is_real = list(typed.cells.flat) == PENALTIES.cells
    shares += [[KEEPERS, 1 - KEEPERS, KICKERS, 1 - KICKERS]] * is_real
    which = int(len(columns) > 2)  # in a symmetric game, the same choices would draw a diagonal
    return page(
        play=play,
        exact=exact,
        rounds=rounds,
        shares=zip(rows + columns, *([f"{e:.1%}" for e in each] for each in shares), strict=True),
        credit=is_real and f"{CREDIT} He recorded {KICKS_SEEN:,} kicks.",
        orbit=orbit_chart(play, exact, rows[0], columns[which], which=which),
        bounds=bounds_chart(play, exact.value, "bounds on the value"),
        is_playable=are_chances(table),
    )


@blueprint.post("")
def submit() -> ResponseReturnValue:
    """Start penalty kicks with these chances, if asked and possible. Or else show their page."""
    with suppress(Refusal):
        if "shoot" in request.form and are_chances(table := TypedTable().read()[0]):
            goals = tuple(map(tuple, (table.T / 100).round(6).tolist()))
            return start_game("penalties", replace(LEVELS["penalties"].setup, table=goals))
    typed = {name: request.form.getlist(name)[:MOST_CELLS] for name in ("game", "rounds", "cell")}
    return see_other(".show", _anchor="orbit", **typed)
