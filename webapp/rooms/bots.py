"""Bot students, so that one person can rehearse. They move by the same paths as people."""

import contextlib
import random
import time
from functools import partial
from itertools import accumulate

from sqlalchemy import Connection

from game import Refusal
from game.records import Move
from game.solver.attack import attack
from webapp.play import actions
from webapp.play.cast import choice_names
from webapp.play.forms import Moment
from webapp.rooms import attendance
from webapp.rooms.activities import activity_of
from webapp.rooms.activities.selfpaced import SelfPaced
from webapp.storage import games, rooms, store
from webapp.storage.games import Game
from webapp.storage.keys import new_token
from webapp.storage.rooms import Student

GAMES_AT_ONCE, TAPS_AT_ONCE = 30, 10
PAUSE_SECONDS = 0.3

luck = random.Random()


def add(db: Connection, code: str, count: int) -> None:
    """Top the room up to this many bots."""
    for _ in range(count - rooms.head_count(db, code, bot=True)):
        attendance.join(db, code, f"bot:{new_token()}", bot=True)


def play_a_little(code: str) -> float | None:
    """Move some of the bots that have yet to, so that the projector fills as it would in class."""
    with store().read() as db:
        room, row, _ = rooms.situation(db, code)
        bots = rooms.students_of(db, code, bot=True, removed=False)
        if row is None or room.paused or not bots:
            return None
        activity = activity_of(row)
        done = activity.done(db)
        waiting = [bot for bot in bots if bot.id not in done]
        if not waiting or activity.next_step is None:
            return None
        picker = activity.bot_picker(db, luck) if activity.open_round else None
    if isinstance(activity, SelfPaced):
        for bot in waiting[:GAMES_AT_ONCE]:
            move_in_own_game(store().write(partial(activity.game_for, student=bot)), bot)
    elif picker and (number := activity.open_round):
        some = luck.sample(waiting, min(len(waiting), len(bots) // 3 + 1))
        now = time.time()
        chosen = {
            bot.player: attendance.Pick(activity.id, number, picker(bot), now) for bot in some
        }
        store().write(lambda db: [attendance.pick(db, code, *each) for each in chosen.items()])
    else:
        return None
    return PAUSE_SECONDS


def move_in_own_game(game: Game, bot: Student) -> None:
    """Each bot has a skill: how often it makes the scripted attack rather than a move at random."""
    setup, referee = game.setup, actions.referee_of(game)
    skill = random.Random(bot.id).random()
    if referee.board.sealed:  # with nothing to attack, a bot only has a habit of switching sides
        switches = (luck.random() < 0.9 - 0.5 * skill for _ in range(TAPS_AT_ONCE))
        taps = [Move(label=count % 2) for count in accumulate(map(int, switches))]
        actions.play(game, Moment(round=game.played + 1), *taps)
        return
    for _ in range(20):  # a move at random may break the rules
        move = Move(
            choice=luck.randrange(len(choice_names(setup))),
            point=luck.randrange(setup.experts + 1),
            label=luck.randrange(2),
            advice=tuple(luck.randrange(2) for _ in range(setup.experts)),
            costs=tuple(float(luck.randrange(2)) for _ in range(setup.experts)),
        )
        with contextlib.suppress(Refusal):
            if referee.board.seat == "adversary" and luck.random() < skill:
                with store().read() as db:
                    move = attack(referee, games.position_at(db, game, game.played))
            actions.play(game, Moment(round=game.played + 1), move)
            return
