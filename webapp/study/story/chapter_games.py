"""A chapter's game: an ordinary one, in the path's own venue."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from flask import render_template
from sqlalchemy import Connection

from game import Learner
from game.levels import LEVELS
from game.records import Position, Round, Setup
from game.simulation import simulate
from webapp.people.browser import current_device
from webapp.play import actions
from webapp.play.screen import screen_of
from webapp.play.solving import built_in_par
from webapp.storage import games, schema
from webapp.storage.games import Game
from webapp.storage.people import held_by
from webapp.web import quotas
from webapp.web.caller import current_person
from webapp.web.database import store

VENUE = "path"


def latest(db: Connection, slug: str, /, **columns: Any) -> Game | None:
    # The entrant is the player too, so that the venue's index finds the game at once.
    own = held_by(schema.games.c.entrant, current_device())
    return next(iter(games.matching(db, own, limit=1, venue=VENUE, venue_id=slug, **columns)), None)


class FinishedGame(NamedTuple):
    game: Game
    rounds: list[Round]
    positions: list[Position]  # the opening one, then one after each round

    @property
    def par(self) -> float:
        return built_in_par(self.game.setup).value or 0

    @property
    def bound(self) -> float:
        return actions.referee_of(self.game).bound(self.positions[-1]) or 0

    def memory(self, position: Position) -> tuple[float, ...]:
        return position.algorithms[self.game.setup.learner].memory

    def at_mistakes(self, measure: Callable[[Position], float]) -> list[float]:
        """A measure of the opening position, and of the one after each mistake."""
        numbers = [0, *(each.number for each in self.rounds if each.paid)]
        return [measure(self.positions[number]) for number in numbers]

    def cost_to(self, learner: Learner) -> float:
        """What another learner pays on the same advice and outcomes."""
        costs = [each.costs for each in self.rounds]
        labels = [each.label or 0 for each in self.rounds]
        return simulate(learner, costs, outcomes=labels).learner_cost


@dataclass(frozen=True)
class LevelPlay:
    """A chapter's play that is one game of a level."""

    level: str
    nudge: str  # stands in for the board's own first sentence
    settings: dict[str, int] = field(default_factory=dict)
    first_goal: str | None = None  # a shorter goal, until the first move

    @property
    def setup(self) -> Setup:
        return LEVELS[self.level].customised(**self.settings)

    def begin(self, slug: str) -> None:
        newest = store().fetch(latest, slug)
        if newest and not newest.played and not newest.hints:
            return  # a double click, or a change of mind
        player = current_person()
        game = Game(player, self.level, self.setup, VENUE, slug, entrant=player)
        quotas.charge_moves(quotas.size_of_rounds(self.setup, 2))
        store().write(actions.begin, game)

    def under_way(self, slug: str) -> bool:
        game = store().fetch(latest, slug)
        return game is not None and not game.over

    def record(self, slug: str) -> FinishedGame | None:
        with store().read() as db:
            game = latest(db, slug, over=True)
            if game is None:
                return None
            return FinishedGame(game, games.rounds_of(db, game), games.positions_of(db, game))

    def page(self, slug: str) -> str | None:
        with store().read() as db:
            game = latest(db, slug)
            if game is None:
                return None
            screen = screen_of(db, game)
        if not game.played:
            goal = self.first_goal or screen.view.goal
            screen = screen._replace(view=replace(screen.view, goal=goal, sentence=self.nudge))
        return render_template("study/story/play.html", screen=screen)
