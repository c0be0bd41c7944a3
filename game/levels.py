"""The levels that the boards bring, on the shelves of the home page."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from game.boards import BOARDS
from game.boards.level import LIMITS, WM, Level, recorded
from game.records import Setup, Source

__all__ = ["LEVELS", "LIMITS", "SHELVES", "TABLE", "Level", "Shelf", "level_of", "table_setup"]

TABLE = "table"  # the slug of every game on an uploaded table


class Shelf(NamedTuple):
    title: str
    blurb: str
    levels: tuple[Level, ...]

    @property
    def cards(self) -> list[dict[str, str]]:
        """The slugs on each card. The levels of one board that name an opponent share one."""
        cards = defaultdict[object, dict[str, str]](dict)
        for level in self.levels:
            card = BOARDS[level.setup.board] if level.opponent else level.slug
            cards[card][level.slug] = level.opponent
        return list(cards.values())


_unshelved = {
    level.slug: replace(level, seat=board.seat)
    for board in BOARDS.values()
    for level in board.levels
}


def shelf(title: str, blurb: str, slugs: str) -> Shelf:
    return Shelf(title, blurb, tuple(map(_unshelved.pop, slugs.split())))


SHELVES = (
    shelf(
        "Be the learner",
        "Keep up with the choice that proves best in hindsight.",
        "commute commute-shifting commute-crowded commute-adaptive "
        "market market-shifting market-adaptive",
    ),
    shelf(
        "Fool the vote",
        "You know just how Elimination, Halving and Weighted Majority think. Make them pay.",
        "elimination halving thresholds iterated-majority weighted-majority optimist-pessimist",
    ),
    shelf(
        "Beat the dice",
        "Follow the Leader is easy to predict, so Randomized Weighted Majority rolls dice.",
        "optimist-pessimist-randomized jam-leader jam-dice peek mind-reader",
    ),
    shelf(
        "Puzzles and bosses",
        "Break two false bounds, and face two perfect learners.",
        "break-iterated break-weighted boss minimax",
    ),
    shelf(
        "The second lecture",
        "Duel a friend, take penalties, and meet Winnow and AdaBoost.",
        "duel coin-flips jam-doubling winnow winnow-two penalties boosting boosting-island",
    ),
    shelf("The real world", "These rounds come from real data.", "flights sp500"),
    shelf(
        "Beyond the lectures",
        "AdaHedge tunes itself, Fixed Share follows a change, and Exp3 drives in fog.",
        "commute-adahedge jam-adahedge commute-switching jam-fixed-share fog jam-exp3",
    ),
    Shelf(
        "The sandbox",
        "There are no stars here. Try things, and see what happens.",
        tuple(_unshelved.values()),
    ),
)

LEVELS = {level.slug: level for each in SHELVES for level in each.levels}


def table_setup(source: Source, rounds: int, *, calls: bool) -> Setup:
    """A game on a table of up-or-down `calls`, or else of costs."""
    return recorded("market", source, rounds, WM) if calls else recorded("columns", source, rounds)


def level_of(slug: str, setup: Setup) -> Level:
    """The level of a game or an activity. A table's is on no shelf, and is made from its rules."""
    if slug != TABLE:
        return LEVELS[slug]
    assert setup.source
    blurb = "These rounds come from a table. Keep up with its best column."
    return Level(TABLE, "professor", setup.source.title, blurb, setup, settings=())
