"""One presenter for each kind of game: its form, its names, its sentences and its ending.

A presenter's file, like its template in templates/boards, has the name of its board's file.
"""

from functools import lru_cache

from game.boards import BOARDS
from game.catalogue import classes_in
from game.records import Move, Setup
from game.referee import Referee
from webapp.boards.base import Presenter
from webapp.boards.cast import YOU, PlayerWords

PRESENTERS = classes_in(__name__, BOARDS, Presenter)


def presenter_of(
    referee: Referee, player: PlayerWords = YOU, draft: Move | None = None
) -> Presenter:
    usual, rules = PRESENTERS[referee.setup.board], vars(referee.setup)
    variants = (each for each in usual.__subclasses__() if rules.get(each.only_with))
    return next(variants, usual)(referee, player, draft)


@lru_cache(maxsize=256)
def presenter_for(setup: Setup) -> Presenter:
    """A shared presenter, for what all games with these rules have in common."""
    return presenter_of(Referee(setup))
