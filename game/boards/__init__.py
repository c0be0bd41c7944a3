"""The kinds of game, one to a file: who supplies what, which moves are legal, and the score."""

from game.boards.base import Board, History
from game.catalogue import classes_in
from game.learners import Learner
from game.records import Setup
from game.search.optimal import learner_for

__all__ = ["BOARDS", "Board", "History", "board_of"]

FILES = (
    "switches",
    "advice",
    "thresholds",
    "labels",
    "traffic",
    "taps",
    "routes",
    "market",
    "flights",
    "columns",
    "congestion",
    "panel",
    "duel",
    "coins",
    "phases",
    "wall",
    "penalties",
    "cuts",
)
BOARDS = classes_in(__name__, FILES, Board)


def board_of(setup: Setup, learner: Learner | None = None) -> Board:
    """The board of this game, with the learner that it names unless another is given."""
    return BOARDS[setup.board](setup, learner or learner_for(setup, setup.learner))
