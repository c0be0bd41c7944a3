"""Which of a student's self-paced games counts, and how it is ranked."""

from functools import lru_cache

from game.boards.abilities import WithChance
from game.records import Setup
from game.referee import Referee
from webapp.play.scoring import has_hidden_sequence, score_of
from webapp.storage.games import Game


@lru_cache(maxsize=64)
def has_chance(setup: Setup) -> bool:
    """Whether a score depends on anything but the player's moves."""
    referee = Referee(setup)
    drawn = (
        setup.peek
        or referee.board.sealed
        or isinstance(referee.board, WithChance)
        or referee.learner.bandit
    )
    return drawn or has_hidden_sequence(setup)


def is_ranked(setup: Setup) -> bool:
    """Whether there are places. Not on recorded rounds: whoever finishes could tell the rest."""
    return setup.source is None


def rank_key(game: Game) -> float:
    """The score that a game is ranked on, where lower is better."""
    score = score_of(game)
    return round(-score.value if score.higher_is_better else score.value, 6)


def counted_games(tries: list[Game]) -> dict[str, Game]:
    """The finished game that each student is ranked on, from all the class's, newest first.

    With chance in a level, trying again would be fishing for luck, so the first game counts.
    With none there is nothing to have seen, and the best game counts.
    """
    counted: dict[str, Game] = {}
    for game in reversed(tries):
        if game.over:
            earlier = counted.setdefault(game.entrant, game)
            if not has_chance(game.setup) and rank_key(game) < rank_key(earlier):
                counted[game.entrant] = game
    return counted
