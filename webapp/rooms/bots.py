"""Bot students, so that one person can rehearse. They move by the same paths as people."""

import contextlib
import random
import time

from sqlalchemy import Connection

from game import Refusal
from game.boards import board_of
from game.competition import GAMES, Rules, Score, built_in_players, played_by
from webapp.exercises import work
from webapp.exercises.lines import Refuting
from webapp.play import actions
from webapp.play.actions import NamedPosition
from webapp.rooms import attendance
from webapp.rooms.activities import activity_of, screens_of
from webapp.rooms.activities.competition import Competition, Entrant
from webapp.rooms.activities.exercise import InClass
from webapp.rooms.activities.selfpaced import SelfPaced
from webapp.storage import rooms
from webapp.storage.games import Game
from webapp.storage.keys import new_token
from webapp.storage.rooms import Student
from webapp.web.database import store
from webapp.web.submissions import Arrival

GAMES_AT_ONCE, ENTRIES_AT_ONCE = 30, 3
PAUSE_SECONDS = 0.3

luck = random.Random()


def add(db: Connection, code: str, count: int) -> None:
    """Top the room up to this many bots."""
    for _ in range(count - rooms.STUDENTS.count(db, room=code, bot=True)):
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
        if not waiting or activity.now.next_step is None:
            return None
        picker = screens_of(activity).bot_picker(db, luck) if activity.now.open_round else None
    if isinstance(activity, SelfPaced):
        for bot in waiting[:GAMES_AT_ONCE]:
            move_in_own_game(store().write(activity.game_for, student=bot), bot)
    elif isinstance(activity, Competition):
        for bot in waiting[:ENTRIES_AT_ONCE]:
            store().write(
                activity.finish, bot, Entrant(begun=1), score_of_a_bot(activity.plan.rules)
            )
    elif isinstance(activity, InClass) and not activity.state.stage:
        for bot in waiting[:GAMES_AT_ONCE]:
            store().write(answer_once, activity, bot)
    elif picker and (number := activity.now.open_round):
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
    """Each bot has a skill of its own."""
    board, skill = board_of(game.setup), random.Random(bot.id).random()
    position = store().fetch(actions.current_position, game)
    moment = NamedPosition(round=game.played + 1)
    for _ in range(20):  # a move at random may break the rules
        with contextlib.suppress(Refusal):
            moves = board.bot_moves(position, luck, skill)
            store().write(
                store().fetch(actions.judged, game, moment, moves, Arrival(time.time())).commit
            )
            return


def score_of_a_bot(rules: Rules) -> Score:
    """It enters one of the built-in programs."""
    player = luck.choice(list(built_in_players(rules, GAMES).values()))
    return played_by(player, rules, luck.getrandbits(63))


def answer_once(db: Connection, activity: InClass, bot: Student) -> None:
    now, skill = Arrival(time.time()), random.Random(bot.id).uniform(0.4, 1)
    attempt = activity.latest(db, bot) or work.begin(
        db, work.dealt(db, activity.blank_attempt(bot, new_token())), now, resume=True
    )
    question = work.question_in(attempt)
    if isinstance(question, Refuting):
        work.record(db, attempt, question.refuted(), now)
    else:
        given = question.key() if luck.random() < skill else question.guess(luck)
        work.store_answer(db, attempt, attempt.answered, work.marked(attempt, given), now)
