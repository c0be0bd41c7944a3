"""Where rounds come from: a script, real data, a finished game or an upload."""

from dataclasses import dataclass
from functools import cache, partial
from string import ascii_uppercase

import numpy as np
import sqlalchemy as sa
from numpy.typing import ArrayLike
from werkzeug.exceptions import HTTPException

from game import Learner, Refusal, duel, simulate
from game.adversaries import ADVERSARIES
from game.experiments import scripted_table
from game.levels import level_of
from game.records import outcomes_of
from game.simulation import Progress, Result
from game.vocabulary import Vector
from webapp.boards import presenter_for
from webapp.boards.data import DATA_SETS, credit_for
from webapp.lab.settings import LabSettings
from webapp.play.review.finished import finished_game
from webapp.storage import games, tables
from webapp.storage.backend import Backend
from webapp.storage.database import open_backend
from webapp.storage.table_rounds import Table

POINTS = 333  # on a curve; a round number would always catch an alternation on the same foot


@dataclass(frozen=True)
class SourceSummary:
    """What can be said of a source without reading its rounds."""

    title: str
    about: str
    credit: str = ""
    cells: int = 0  # 0 where there are always few
    edition: str = ""  # changes when the source does, so that no old report is shown
    link: str = ""  # of an uploaded table
    notes: tuple[str, ...] = ()  # on how it was read


@dataclass(frozen=True, eq=False)
class LoadedSource:
    """A source's rounds, ready for learners to play."""

    settings: LabSettings
    experts: tuple[str, ...]
    costs: Vector | None = None  # None if an adversary makes them up in answer to each learner
    outcomes: ArrayLike | None = None
    as_played: Vector | None = None  # a finished game's own running total
    table: Table | None = None  # if the rounds come from one

    @property
    def rounds(self) -> int:
        return self.settings.rounds if self.costs is None else len(self.costs)

    def play(
        self, learner: Learner, progress: Progress, points: int = POINTS
    ) -> tuple[Result, Vector]:
        """Play a learner. Returns the result, and the costs that it met."""
        settings = self.settings
        if self.costs is None:
            played = duel(
                learner, settings.source, **settings.game, points=points, progress=progress
            )
            return played.result, played.costs
        run = partial(simulate, seed=settings.seed, points=points, progress=progress)
        errors = self.table.errors if self.table else None
        return run(learner, self.costs, outcomes=self.outcomes, errors=errors), self.costs


def summary_of(db: sa.Connection, settings: LabSettings) -> SourceSummary:
    """Describe the source, or refuse one that does not exist."""
    name, cells = settings.source, settings.rounds * settings.experts
    size = f"{settings.rounds:,} rounds, {settings.experts:,} experts"
    if settings.view == "tournament":
        return SourceSummary("Everyone against everyone", f"Each match has {size}.", cells=cells)
    if name in ADVERSARIES:
        return SourceSummary(ADVERSARIES[name].title, ADVERSARIES[name].method, cells=cells)
    if name in DATA_SETS:
        return SourceSummary(DATA_SETS[name].title, DATA_SETS[name].rule, DATA_SETS[name].credit)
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
        return SourceSummary(game_title(game), about, credit_for(game.setup), cells)
    stored = uploaded(db, name)
    outline, cells = tables.outline(db, stored), stored.rounds * stored.experts
    about = outline.summary or "Costs and regret are in this uploaded table’s own units."
    return SourceSummary(stored.title, about, "", cells, stored.token, stored.link, outline.notes)


def loaded(settings: LabSettings, database: str) -> LoadedSource:
    """In a worker: read the rounds. That way no table passes through the server."""
    name = settings.source
    if name in ADVERSARIES:
        experts = expert_names(settings.experts)
        if settings.reacts or settings.view == "tournament":
            return LoadedSource(settings, experts)
        return LoadedSource(settings, experts, *scripted_table(name, **settings.game))
    if name in DATA_SETS:
        table = DATA_SETS[name].table
    else:
        backend = backend_at(database)
        with backend.transaction(backend.begin_read) as db:
            if name.startswith("game:"):
                return replayed(db, settings)
            stored = uploaded(db, name)
            table = tables.window(db, stored, 0, stored.rounds)
    return LoadedSource(settings, table.experts, table.costs, table.outcomes, table=table)


def replayed(db: sa.Connection, settings: LabSettings) -> LoadedSource:
    if not (found := games.matching(db, replay=settings.source.removeprefix("game:"))):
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
    names = tuple(character.name for character in presenter_for(game.setup).cast)
    return LoadedSource(settings, names, costs, outcomes_of(rounds), as_played)


def uploaded(db: sa.Connection, source: str) -> tables.Stored:
    if not source.startswith("table:"):
        raise Refusal(f"There is no source called “{source}”. Choose one from the list.")
    if not (stored := tables.by_link(db, source.removeprefix("table:"))):
        raise Refusal(tables.GONE)
    tables.require_rounds(stored)
    return stored


def game_title(game: games.Game) -> str:
    return level_of(game.level, game.setup).title


def expert_names(count: int) -> tuple[str, ...]:
    marks = ascii_uppercase[:count] if count <= len(ascii_uppercase) else range(1, count + 1)
    return tuple(f"Expert {mark}" for mark in marks)


@cache
def backend_at(database: str) -> Backend:
    """Open the database to read it. A Store would take the writers' lock to check the schema."""
    return open_backend(database)
