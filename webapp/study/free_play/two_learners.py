"""Two learners play a table that the visitor can edit. All of it lives in the page's address."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from game import Refusal, equilibrium
from game.boards.penalties import GOALS, KEEPERS, KICKERS, KICKS_SEEN
from game.levels import LEVELS
from game.records import Numbers
from game.zero_sum import Play, Solution, solved
from webapp.boards.penalties import CREDIT, SIDES
from webapp.drawing.equilibrium import bounds_chart, orbit_chart
from webapp.play import solving
from webapp.play.routes import start_game
from webapp.web.pages import see_other
from webapp.web.parsing import parsed
from webapp.web.typed_numbers import TypedNumber, TypedWholeNumber

blueprint = Blueprint("two_learners", __name__, url_prefix="/two-learners")

MOST_CHOICES, LARGEST_CELL, QUICK_ROUNDS = 4, 1e6, 1000
LENGTHS = (100, 1000, 10_000)
Cells = tuple[Numbers, ...]


class ReadyTable(NamedTuple):
    title: str
    cells: str  # what they are
    players: tuple[str, str]  # the one who pays, and the one who is paid
    choices: tuple[str, ...]
    table: Cells


PAYS = "what the row player pays the column player"
GAMES = {
    "penalties": ReadyTable(
        "Penalty kicks",
        "the chance of a goal, in per cent",
        ("Keeper", "Kicker"),
        SIDES,
        tuple(tuple(round(100 * cell, 2) for cell in dive) for dive in zip(*GOALS, strict=True)),
    ),
    "hands": ReadyTable(
        "Rock, paper, scissors",
        f"{PAYS}. Here a win with rock counts double",
        ("Row player", "Column player"),
        ("Rock", "Paper", "Scissors"),
        ((0, 1, -2), (-1, 0, 1), (2, -1, 0)),
    ),
    "own": ReadyTable(
        "Your own", PAYS, ("Row player", "Column player"), tuple("ABCD"), ((3, 0, 2), (1, 4, 0))
    ),
}


class TableRequest(BaseModel):
    game: str = Field("penalties", pattern=f"^({'|'.join(GAMES)})$")
    rounds: TypedWholeNumber = Field(1000, ge=1, le=max(LENGTHS), title="the number of rounds")


class TypedCell(BaseModel):
    cell: Annotated[TypedNumber, Field(ge=-LARGEST_CELL, le=LARGEST_CELL, title="each cell")]


def typed_cells(known: ReadyTable) -> list[list[str]]:
    """The form's cells, or else the ready table's, with a row and a column for every choice."""
    size, given = len(known.choices), request.values.getlist("cell")
    if len(given) == size * size:
        return [
            [each.strip() for each in given[at : at + size]] for at in range(0, len(given), size)
        ]
    rows = [[f"{cell:g}" for cell in row] for row in known.table]
    return [row + [""] * (size - len(row)) for row in rows + [[]] * (size - len(rows))]


def used(cells: list[list[str]]) -> tuple[list[int], list[int]]:
    """The rows and the columns that are not empty."""
    rows = [at for at, row in enumerate(cells) if any(row)]
    return rows, [at for at, column in enumerate(zip(*cells, strict=True)) if any(column)]


def are_chances(table: Cells) -> bool:
    """Whether the table can be played as penalty kicks."""
    return np.shape(table) == (2, 2) and all(0 <= cell <= 100 for row in table for cell in row)


def table_in(game: str, cells: list[list[str]]) -> Cells:
    rows, columns = used(cells)
    if min(len(rows), len(columns)) < 2:
        raise Refusal("Fill in at least two rows and two columns.")
    if not all(cells[row][column] for row in rows for column in columns):
        raise Refusal("A cell is empty. Fill it in, or empty its whole row or column.")
    typed = ([cells[row][column].removesuffix("%") for column in columns] for row in rows)
    table = tuple(tuple(parsed(TypedCell, {"cell": cell}).cell for cell in row) for row in typed)
    if game == "penalties" and not are_chances(table):
        raise Refusal("A chance must be from 0 to 100. For other numbers, choose “Your own”.")
    return table


def played_out(table: Cells, rounds: int) -> tuple[Play, Solution]:
    return equilibrium(table, rounds), solved(table)


@blueprint.get("")
def show() -> ResponseReturnValue:
    game = parsed(TableRequest, {"game": request.args.get("game", "penalties")}).game
    known = GAMES[game]
    cells = typed_cells(known)
    page = partial(
        render_template,
        "study/free_play/two_learners.html",
        games=GAMES,
        game=game,
        known=known,
        cells=cells,
        lengths=LENGTHS,
        rounds=request.args.get("rounds", str(QUICK_ROUNDS)),
    )
    try:
        table, rounds = table_in(game, cells), parsed(TableRequest, request.args.to_dict()).rounds
    except Refusal as refusal:
        return page(complaint=str(refusal)), 422
    if rounds <= QUICK_ROUNDS:
        play, exact = played_out(table, rounds)
    else:
        play, exact = solving.solved_once(played_out, table, rounds, key=(table, rounds))
    names = [
        [
            f"{player}: {known.choices[at].lower() if game != 'own' else known.choices[at]}"
            for at in side
        ]
        for player, side in zip(known.players, used(cells), strict=True)
    ]
    which = int(len(names[1]) > 2)  # in a symmetric game, the same choices would draw a diagonal
    is_real = game == "penalties" and table == known.table
    return page(
        complaint=None,
        play=play,
        exact=exact,
        played=rounds,
        shares=zip(
            [*names[0], *names[1]],
            np.append(play.row, play.column),
            np.append(exact.row, exact.column),
            (KEEPERS, 1 - KEEPERS, KICKERS, 1 - KICKERS) if is_real else [None] * 2 * MOST_CHOICES,
            strict=False,
        ),
        credit=f"{CREDIT} He recorded {KICKS_SEEN:,} kicks." if is_real else "",
        orbit=orbit_chart(play, exact, names[0][0], names[1][which], which=which),
        bounds=bounds_chart(play, exact.value, "bounds on the value"),
        is_playable=are_chances(table),
    )


@blueprint.post("")
def submit() -> ResponseReturnValue:
    """Start penalty kicks with these chances, if asked and possible. Or else show their page."""
    if "shoot" in request.form:
        with suppress(Refusal):
            game = parsed(TableRequest, request.form.to_dict()).game
            table = table_in(game, typed_cells(GAMES[game]))
            if are_chances(table):
                kicks, level = zip(*table, strict=True), LEVELS["penalties"]
                goals = tuple(tuple(round(cell / 100, 6) for cell in kick) for kick in kicks)
                return start_game(level.slug, replace(level.setup, table=goals))
    typed = {
        name: request.form.getlist(name)[: MOST_CHOICES**2] for name in ("game", "rounds", "cell")
    }
    return see_other(".show", _anchor="orbit", **typed)
