"""What a game came to, from its row alone."""

from game.adversaries import Reactive
from game.records import Setup
from game.referee import Referee
from game.solver import has_par
from game.solver.review import stars
from webapp.boards import presenter_for
from webapp.boards.base import ShownScore
from webapp.play.solving import par_of
from webapp.play.venues import venue_of
from webapp.storage.games import Game


def score_of(game: Game) -> ShownScore:
    """The score, what it is called, and whether higher is better."""
    return presenter_for(game.setup).score(game)


def has_hidden_sequence(setup: Setup) -> bool:
    """Whether chance picks the rounds to come, so that seeing one game gives away its twin."""
    script = Referee(setup).script
    seeded = script is not None and not getattr(script, "seedless", False)
    return seeded or setup.source is not None


def has_fixed_rounds(setup: Setup) -> bool:
    """Whether the seed or the recording settles every round, whatever moves are made."""
    referee = Referee(setup)
    is_dealt = setup.source is not None or referee.script is not None
    return referee.board.seat == "learner" and is_dealt and not isinstance(referee.script, Reactive)


def is_starred(setup: Setup) -> bool:
    """Whether the game has a par that cannot be beaten, as costs between 0 and 1 might do."""
    has_sliders = "costs" in presenter_for(setup).board.move_fields and not setup.whole_costs
    return has_par(setup) and not has_sliders


def stars_of(game: Game) -> int | None:
    """The stars that a game earned, or None unless it is over and has a known par."""
    starred = game.over and venue_of(game).starred and is_starred(game.setup)
    par = par_of(game.setup) if starred else None
    if par is None or par.value is None or par.is_endless:
        return None
    return stars(score_of(game).value, par.value, hinted=game.hints > 0)
