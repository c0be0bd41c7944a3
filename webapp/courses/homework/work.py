"""What a student can do towards a task. Those that take a connection run in a write job."""

from sqlalchemy import Connection

from game import Refusal
from webapp.courses.homework.parts import Challenge
from webapp.play import actions
from webapp.storage import games
from webapp.storage.games import Game
from webapp.storage.homework import Student, games_of

MOST_TRIES = 200  # at each part
OUT_OF_TRIES = f"You have used all {MOST_TRIES} tries at this part. Your best one still counts."


def games_at(db: Connection, student: Student, challenge: Challenge, *, over: bool) -> list[Game]:
    """Newest first. A merged sheet may hold games on any of the challenge's levels."""
    levels = {variant.level for variant in challenge.variants}
    found = (games.matching(db, level=level, over=over, **games_of(student)) for level in levels)
    return sorted((game for some in found for game in some), key=lambda game: -game.created)


def game_to_play(
    db: Connection, student: Student, challenge: Challenge, player: str, *, afresh: bool
) -> Game:
    """The game in progress, or else a new one.

    Starting `afresh` rewinds it, so it keeps its hints and stays open on another device.
    """
    for latest in games_at(db, student, challenge, over=False)[:1]:
        if afresh and latest.played:
            games.take_back(db, latest, games.position_at(db, latest, 0))
        games.hand_over(db, player, id=latest.id)
        return latest
    level, setup = challenge.variant_for(student.lot)
    if games.count(db, level=level, **games_of(student)) >= MOST_TRIES:
        raise Refusal(OUT_OF_TRIES)
    return actions.begin(db, Game(player, level, setup, **games_of(student)))
