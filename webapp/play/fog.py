"""What is left of a round when its player sees only the road taken."""

from dataclasses import replace
from typing import cast

from game.records import Numbers, Round
from webapp.storage.games import Game


def in_fog(game: Game) -> bool:
    return game.setup.fog and not game.over


def veiled(played: Round) -> Round:
    """The round with None for each cost that was not paid. Templates draw that as fog."""
    costs = (cost if road == played.choice else None for road, cost in enumerate(played.costs))
    return replace(played, costs=cast(Numbers, tuple(costs)), amounts=None)
