"""What a game came to, from its row alone."""

from collections.abc import Callable
from functools import lru_cache

from game.records import Setup
from game.referee import Referee
from game.solver import has_par
from game.solver.review import stars
from webapp.play.solving import par_of
from webapp.play.stories import Score, story_of
from webapp.play.venues import VENUES
from webapp.storage.games import Game


def score_of(game: Game) -> Score:
    """The score, what it is called, and whether higher is better."""
    return scorer(game.setup)(game)


@lru_cache(maxsize=64)
def scorer(setup: Setup) -> Callable[[Game], Score]:
    """A whole class shares one set-up."""
    return story_of(Referee(setup)).score


def has_hidden_sequence(setup: Setup) -> bool:
    """Whether chance picks the rounds to come, so that seeing one game gives away its twin."""
    script = Referee(setup).script
    seeded = script is not None and not getattr(script, "seedless", False)
    return seeded or setup.source is not None


def is_starred(setup: Setup) -> bool:
    """Traffic between clear and jammed can beat par, so games that allow it earn no stars."""
    return has_par(setup) and (setup.board != "traffic" or setup.whole_costs)


def stars_of(game: Game) -> int | None:
    """None, unless the game is over and has a known par to earn stars against."""
    starred = game.over and VENUES[game.venue].starred and is_starred(game.setup)
    par = par_of(game.setup) if starred else None
    if par is None or par.value is None:
        return None
    return stars(score_of(game).value, par.value, hinted=game.hints > 0)
