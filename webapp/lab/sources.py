"""Where rounds come from: a script, real data, a finished game or an upload."""

from functools import cache
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection
from werkzeug.exceptions import HTTPException

from game import Refusal
from game.adversaries import ADVERSARIES
from game.experiments import scripted_table
from game.levels import level_of
from game.records import outcomes_of
from webapp.boards import presenter_for
from webapp.boards.data import DATA_SETS
from webapp.lab.experiment import Experiment
from webapp.lab.settings import LabSettings
from webapp.play.review.finished import finished_game
from webapp.storage import games, tables
from webapp.storage.database import open_backend
from webapp.storage.schema import TableRow

backend_at = cache(open_backend)  # a Store would take the writers' lock to check the schema


class SourceSummary(NamedTuple):
    """What can be said of a source without reading its rounds."""

    title: str
    about: str
    credit: str = ""
    cells: int = 0  # 0 where there are always few
    edition: str = ""  # changes when the source does, so that no old report is shown
    link: str = ""  # of an uploaded table
    notes: tuple[str, ...] = ()  # on how it was read


def summary_of(db: Connection, settings: LabSettings) -> SourceSummary:
    """Describe the source, or refuse one that does not exist."""
    name, cells = settings.source, settings.rounds * settings.experts
    if settings.view == "tournament":
        about = f"Each match has {settings.rounds:,} rounds and {settings.experts:,} experts."
        return SourceSummary("Everyone against everyone", about, cells=cells)
    if script := ADVERSARIES.get(name):
        return SourceSummary(script.title, script.method, cells=cells)
    if data := DATA_SETS.get(name):
        return SourceSummary(data.source.title, data.rule, data.credit)
    if name.startswith("game:"):
        try:
            game = finished_game(db, name.removeprefix("game:"))
        except HTTPException as error:
            raise Refusal(error.description) from None
        about = "These are the rounds of a finished game. They stay the same for every learner."
        if (units := presenter_for(game.setup).units)[:2] != (0, 1):
            low, high = units.total(0, 1), units.total(1, 1)
            about += f" Costs are scaled: {low} counts as 0, and {high} as 1."
        cells = game.played * game.setup.experts
        return SourceSummary(game_title(game), about, presenter_for(game.setup).credit, cells)
    stored = uploaded(db, name)
    outline, cells = stored.outline, stored.rounds * stored.experts
    about = outline.summary or "Costs and regret are in this uploaded table’s own units."
    return SourceSummary(stored.title, about, "", cells, stored.token, stored.link, outline.notes)


def loaded(settings: LabSettings, database: str, seconds: float) -> Experiment:
    """In a worker: read the rounds. That way no table passes through the server."""
    name, count = settings.source, settings.experts
    if name in ADVERSARIES:
        marks = ascii_uppercase[:count] if count <= len(ascii_uppercase) else range(1, count + 1)
        is_fixed = not settings.reacts and settings.view != "tournament"
        dealt = scripted_table(name, **settings.game) if is_fixed else (None, None)
        return Experiment(settings, seconds, tuple(f"Expert {mark}" for mark in marks), *dealt)
    if name in DATA_SETS:
        table = DATA_SETS[name].table
    else:
        backend = backend_at(database)
        with backend.transaction(backend.begin_read) as db:
            if name.startswith("game:"):
                return Experiment(settings, seconds, *replayed(db, name.removeprefix("game:")))
            stored = uploaded(db, name)
            table = tables.window(db, stored, 0, stored.rounds)
    return Experiment(settings, seconds, table.experts, table.costs, table.outcomes, table=table)


def replayed(db: Connection, replay: str) -> tuple[Any, ...]:
    """A finished game's experts, costs, outcomes and running total."""
    if not (found := games.matching(db, replay=replay)):
        raise Refusal("That game has just been deleted.")
    game = found[0]
    rounds = games.rounds_of(db, game)
    if (source := game.setup.source) and rounds[0].label is None:
        # A stored cost is rounded, and the errors would add up to make a tie look like a win.
        costs = np.array([list(map(source.cost_of, each.amounts or ())) for each in rounds])
        as_played = (costs * [each.odds for each in rounds]).sum(axis=1).cumsum()
    else:
        costs = np.array([each.costs for each in rounds], dtype=float)
        as_played = np.array([position.cost for position in games.positions_of(db, game)[1:]])
    return presenter_for(game.setup).names, costs, outcomes_of(rounds), as_played


def uploaded(db: Connection, source: str) -> TableRow:
    if not source.startswith("table:"):
        raise Refusal(f"There is no source called “{source}”. Choose one from the list.")
    if not (stored := tables.by_link(db, source.removeprefix("table:"))):
        raise Refusal(tables.GONE)
    tables.require_rounds(stored)
    return stored


def game_title(game: games.Game) -> str:
    return level_of(game.level, game.setup).title
