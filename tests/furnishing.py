"""Fills a database quickly with games and classes, played at random by the real rules."""

import random
from dataclasses import replace

from game import Refusal
from game.boards import Board
from game.competition import MeanRegret
from game.records import Move
from game.trials import moves_by_bot
from webapp.courses import enrolment, grading, tries
from webapp.courses.tasks import by_level, tasks_of
from webapp.play import actions
from webapp.rooms import attendance, controls
from webapp.rooms.competition.activity import Entrant
from webapp.rooms.kinds import current
from webapp.storage import games, homework, people, rooms, schema
from webapp.storage.games import Game
from webapp.storage.keys import new_token
from webapp.storage.people import Person


def any_move(experts, luck):
    bits = tuple(luck.randrange(2) for _ in range(experts))
    return Move(luck.randrange(2), luck.randrange(2), bits, bits, point=sum(bits))


def play_on(db, game, rounds=1000):
    """Legal moves at random, until the game is over or has this many rounds."""
    referee, position = actions.referee_of(game), games.position_at(db, game, game.played)
    luck = random.Random(game.entrant)
    while not game.over and game.played < rounds:
        move, history = any_move(game.setup.experts, luck), games.History(db, game)
        if type(referee.board).bot_moves is not Board.bot_moves:
            move = moves_by_bot(referee.board, position, history, luck, 0.5)[0]
        try:
            latest, position = referee.play(position, move, actions.chance, history)
        except Refusal:
            continue
        games.append(db, game, (latest, position))
        game = replace(game, **games.progress_at(position))
    return game


def played_game(db, player, level, setup, rounds=1000):
    return play_on(db, actions.begin(db, Game(player, level, setup)), rounds)


def player_of(visitor):
    with visitor.client.session_transaction() as session:
        return session.setdefault("player", "a-player")


def seat_students(db, code, count):
    for number in range(count):
        attendance.join(db, code, f"player-{number}")


def everyone_picks(db, code, rounds=1):
    """In each of these rounds but the last, the instructor then reveals."""
    students, luck = rooms.STUDENTS.all(db, room=code), random.Random(0)
    for left in reversed(range(rounds)):
        activity = current(db, code)
        moment = {"activity_id": activity.id, "round": activity.now.open_round}
        picks = [{**moment, "student_id": each.id, "value": luck.randrange(2)} for each in students]
        db.execute(schema.picks.insert(), picks)
        if left:
            controls.advance(activity)


def is_held(db, student, devices):
    return any(people.holds(db, device, student.player) for device in devices)


def everyone_plays(db, code, but=()):
    """Each student finishes their own game of a self-paced activity."""
    activity = current(db, code)
    for student in rooms.STUDENTS.all(db, room=code):
        if not is_held(db, student, but):
            play_on(db, activity.api_start(student))


def everyone_answers(db, code, but=()):
    """Each student finishes the room's exercise, most with a slip or two."""
    activity = current(db, code)
    for student in rooms.STUDENTS.all(db, room=code):
        while not is_held(db, student, but) and not getattr(activity.latest(student), "over", 0):
            activity.answer_as_bot(student)


def class_does_it_all(db, code):
    """Takes the room's activity, whatever it is, to its last screen."""
    while (activity := current(db, code)).now.next_step:
        if activity.kind == "selfpaced":
            everyone_plays(db, code)
        elif activity.kind == "exercise" and activity.is_fresh:
            everyone_answers(db, code)
        elif activity.now.open_round:
            everyone_picks(db, code)
        controls.advance(current(db, code))


def join_by_link(db, code, name):
    """A new student's sheet."""
    asked = Person(new_token(), "", "student", "", name, origin="a network")
    student = enrolment.join(db, homework.assignment_at(db, code), asked, "", afresh=True)
    return homework.SHEETS.first(db, assignment=code, member=student.id)


def hand_in(db, code, count):
    """Each of these students has a game at every part, and has written every answer."""
    samples, tasks = {}, tasks_of(db, homework.assignment_at(db, code))
    challenges = dict.fromkeys(challenge for _, challenge in by_level(tasks).values())
    for number in range(count):
        pupil = join_by_link(db, code, f"Pupil {number}")
        for challenge in challenges:
            game = tries.game_to_play(db, pupil, challenge, afresh=False)
            if sample := samples.get((game.level, game.setup)):
                games.copy_opening(db, sample, game, sample.played)
            else:
                samples[game.level, game.setup] = play_on(db, game)
        for task in tasks:
            homework.ANSWERS.put(
                db, homework.WrittenAnswer(pupil.id, task.slug, "Because the weight shrinks. " * 10)
            )
    grading.credit_stored_work(db, homework.assignment_at(db, code))


def everyone_enters(db, code, count):
    """New students, each with a finished entry of the room's competition."""
    seat_students(db, code, count)
    activity = current(db, code)
    for number, student in enumerate(rooms.STUDENTS.all(db, room=code)[-count:]):
        mine = Entrant(begun=1, scores={1: MeanRegret(2 + number / 997, 0.2)})
        activity.keep(student, mine, None)
