"""Asks for every page and API call, as an instructor and a student would, at a given size."""

import io
import re
from functools import partial
from typing import NamedTuple
from unittest import mock

import numpy as np

from game import AdaHedge
from game.levels import LEVELS
from tests import furnishing
from tests.classroom import Instructor, field
from tests.exercises import Work
from tests.homework import Homework, turn_dial
from tests.lab import settled
from tests.path import BEST_PLAY
from tests.remote import Program, Room
from tests.support import HTMX, KEY, Visitor
from webapp.exercises.catalogue import built_in
from webapp.exercises.puzzles import ready_text
from webapp.rooms import friends
from webapp.storage import games


class Size(NamedTuple):
    students: int
    class_rounds: int
    experts: int
    rounds: int
    table: tuple[int, int]
    other_rooms: int  # each of 96 students and 50 rounds


def look_at(visitor, *pages):
    for page in pages:
        visitor.get(page)


def alone(app, size):
    write, visitor = app.extensions["store"].write, Visitor(app)
    player = furnishing.player_of(visitor)
    for slug, move in [("commute", "choice"), ("market-maker", "label"), ("flights", "choice")]:
        level = LEVELS[slug]
        wanted = {"experts": size.experts, "rounds": size.rounds}
        wanted = {name: value for name, value in wanted.items() if name in level.settings}
        setup = level.customised(**wanted) if slug != "flights" else level.setup
        game = write(
            partial(
                furnishing.played_game,
                player=player,
                level=slug,
                setup=setup,
                rounds=setup.rounds - 2,
            )
        )
        own, replay = f"/games/{game.id}", f"/replays/{game.replay}"
        for number in (setup.rounds - 1, setup.rounds):
            visitor.move(own, number, **{move: 1})
        look_at(visitor, own, f"{own}/history", f"/levels/{slug}", replay, f"{replay}?round=3")
        look_at(visitor, f"{replay}/rounds.csv", f"{replay}/against")
        if move == "label":
            look_at(visitor, f"{replay}/proof", f"{replay}/proof?round=2")
        if slug == "commute":
            visitor.get(f"{replay}/review")
        visitor.post(f"{replay}/rerun")
        visitor.post(f"{own}/again")
        visitor.post(f"{own}/delete")
    own = visitor.start("weighted-majority")
    for step in ("preview", "hint", "moves"):
        visitor.post(f"{own}/{step}", HTMX, round=1, up=[0, 1], label=1)
    visitor.post(f"{own}/undo", HTMX, round=2)
    game = write(lambda db: furnishing.play_on(db, games.by_id(db, own.rpartition("/")[2])))
    look_at(visitor, f"{own}/par", f"/replays/{game.replay}/review")
    visitor.post(f"/replays/{game.replay}/play-on", round=2)
    own = visitor.start("optimist-pessimist")
    game = write(lambda db: furnishing.play_on(db, games.by_id(db, own.rpartition("/")[2])))
    look_at(visitor, f"/replays/{game.replay}/fast-forward", "/", "/games", "/healthz")


def on_the_path(app, size):
    visitor, chapter = Visitor(app), "/learn/weighted-majority"
    look_at(visitor, "/learn", "/learn/free-play", chapter)
    page = visitor.get(visitor.post(chapter).location).text
    game = re.search(r'action="(/games/[^/]+)/moves"', page)[1]
    for number, (up, label) in enumerate(BEST_PLAY["weighted-majority"], 1):
        visitor.move(game, number, up=list(up), label=label)
    visitor.get(f"{chapter}/bet")
    visitor.post(f"{chapter}/bet", option=0)
    look_at(visitor, *(f"{chapter}/{step}" for step in ("reveal/1", "theorem", "proof")))
    turn_dial(visitor, 0.1)
    visitor.get(f"{chapter}/your-turn")
    Work(visitor, visitor.post(f"{chapter}/your-turn/fill-weighted-majority").location).solve()


def at_practice(app, size):
    teacher, file = Instructor(app), (io.BytesIO(ready_text("randomized").encode()), "a.toml")
    for slug in built_in():
        Work.on(teacher, slug).solve()
    work = Work.on(teacher, "break-halving")
    work.answer(work.question.key())
    teacher.post(f"{work.address}/board", HTMX)
    teacher.post(f"{work.address}/again")
    teacher.post("/teach/puzzles", file=file)
    teacher.post("/teach/puzzles/own-randomized-weighted-majority/remove")
    look_at(teacher, work.address, "/practice", "/teach/puzzles", "/teach/puzzles/halving.toml")
    look_at(teacher, "/manual/", "/manual/revision", "/manual/pictures/game.png")


def in_class(app, size):
    write, teacher = app.extensions["store"].write, Instructor(app)
    room, code = teacher.room, teacher.code
    write(partial(furnishing.seat_students, code=code, count=size.students - 1))
    (student,) = teacher.admit()

    def every_screen():
        look_at(teacher, room, f"{room}/projector", f"{room}/roster")
        look_at(student, student.room)

    teacher.do("settings", leaderboard=1, own_names=1)
    for kind, rounds, settings in [
        ("lockstep", size.class_rounds, {"level": "commute"}),
        ("experts", 10, {}),
        ("congestion", 10, {}),
        ("jury", 10, {"level": "optimist-pessimist"}),
    ]:
        teacher.begin(kind, rounds=rounds + 1, **settings)
        write(partial(furnishing.everyone_picks, code=code, rounds=rounds))
        student.pick(1)
        teacher.press()
        every_screen()
    teacher.begin("duel", rounds=12), teacher.press()
    write(partial(furnishing.everyone_picks, code=code, rounds=11))
    student.pick(1), teacher.press(), every_screen()
    teacher.press("restart")
    teacher.begin("bet", question="How many?")
    write(partial(furnishing.everyone_picks, code=code))
    teacher.press()
    every_screen()
    teacher.press("repeat")
    teacher.begin("exercise", exercise="build-halving")
    write(partial(furnishing.everyone_answers, code=code, but=[furnishing.player_of(student)]))
    Work.in_class(student).solve()
    teacher.press()
    every_screen()
    teacher.begin("selfpaced", level="commute")
    write(partial(furnishing.everyone_plays, code=code, but=[furnishing.player_of(student)]))
    game = student.own_game()
    for number in range(1, 11):
        student.move(game, number, choice=0)
    student.get(f"/places/{game.rpartition('/')[2]}")
    every_screen()
    teacher.do("replay")
    for command in ("next", "back", "end-replay", "next"):
        teacher.press(command)
    every_screen()
    student.post(f"{student.room}/seat", name="Ada")
    look_at(student, f"/join/{code}", f"{student.room}/seat", f"{student.room}/results")
    look_at(teacher, *(f"{room}/{page}" for page in ("report", "moves.csv", "summary.csv")))
    somebody = teacher.student_ids()[0]
    for action in ("rename", "remove", "readmit", "delete"):
        teacher.do(f"students/{somebody}/{action}", name="Grace")
    teacher.do("lesson", ready="full")
    teacher.press("jump", to=3)
    lesson = teacher.post("/teach/lessons", ready="full").location.removesuffix("/edit")
    look_at(teacher, "/teach", f"{room}/lesson.toml", f"{lesson}/edit", f"{lesson}/lesson.toml")
    teacher.post(f"{lesson}/steps", HTMX, kind="slide")
    teacher.post(f"{lesson}/steps/new", HTMX, kind="slide", title="Mine", basis=" form")
    teacher.post(f"{lesson}/title", HTMX, title="Mine"), teacher.post(f"{lesson}/delete")
    look_at(teacher, "/teach/level-settings?level=commute", "/sign-in")
    teacher.do("groups/idle/delete")
    teacher.do("delete")
    teacher = Instructor(app)
    for count in (min(size.students, 1000), 0):
        teacher.do("bots", count=count)
    teacher.post("/sign-out")


def by_script(app, size):
    write, room = app.extensions["store"].write, Room(app.test_client(), rounds=999)
    write(partial(furnishing.seat_students, code=room.code, count=size.students - 1))
    token = room.join()
    write(partial(furnishing.everyone_picks, code=room.code, rounds=size.class_rounds))
    room.post("moves", token, round=size.class_rounds, choice=0)
    room.post("reveal", KEY, round=size.class_rounds)
    room.state(token)
    room.export()
    room.http.get(f"{room.path}/summary.csv", headers={"Authorization": f"Bearer {KEY}"})


def in_a_competition(app, size):
    teacher = Instructor(app)
    (student,) = teacher.admit()
    teacher.begin("competition", rounds=20)
    app.extensions["store"].write(
        partial(furnishing.everyone_enters, code=teacher.code, count=size.students - 2)
    )
    Program(app, teacher.code).enter(AdaHedge())
    look_at(teacher, teacher.room, f"{teacher.room}/projector", f"{teacher.room}/summary.csv")
    student.get(student.room)


def with_a_friend(app, size):
    host, guest = Visitor(app), Visitor(app)
    room = host.post("/duel", rounds=2).location
    link = room.replace("rooms", "duel")
    guest.get(link), guest.post(link)
    with mock.patch.object(friends, "PATIENCE_SECONDS", 0):
        page = host.get(room).text
        host.post(f"{room}/moves", HTMX, activity=field(page, "activity"), round=1, choice=0)
        host.post(f"{link}/robot", step=field(page, "step"))
    host.post(f"{link}/again")
    look_at(host, room, "/duel", "/two-learners", "/two-learners?game=hands&rounds=10000")
    host.post("/two-learners", shoot="")


def at_home(app, size):
    teacher = Instructor(app)
    assignment = Homework(teacher)
    app.extensions["store"].write(
        partial(furnishing.hand_in, code=assignment.code, count=size.students - 2)
    )
    page, link, pupil = assignment.page, assignment.link, assignment.admit("Ada")
    game = pupil.solve("halving")
    pupil.try_epsilon("long", 0.02)
    pupil.post(f"{link}/parts/short/try", epsilon=0.1)
    pupil.answer("halving", "It halves.")
    look_at(pupil, link, link + game, f"{link}/tasks/halving", f"{link}/tasks/epsilon")
    first, person = assignment.sheet("Ada"), assignment.person("Ada")
    merging = f"{person}/merge/{assignment.admit('ada', afresh=1).student.member}"
    pupil.post(f"{link}/leave")
    look_at(teacher, "/teach/homework/new", page, first, f"{person}/merge", merging)
    look_at(teacher, *(f"{page}/{end}" for end in ("gradebook.csv", "answers/halving")))
    look_at(teacher, "/epsilon", "/teach/homework", f"/teach/homework/{assignment.code}")
    assignment.change(title="Week 4")
    teacher.post(merging), assignment.reset(person)
    for address in (person, f"{assignment.course}/idle-students", page):
        teacher.post(f"{address}/delete", sure=1)


def in_the_lab(app, size):
    """The sums themselves run in a worker, and tests.benchmarks.lab times them."""
    teacher, text = Instructor(app), io.BytesIO()
    names = ",".join(f"Road {number}" for number in range(size.table[1]))
    costs = np.random.default_rng(0).random(size.table)
    np.savetxt(text, costs, "%.2f", ",", header=names, comments="")
    text.seek(0)
    table = teacher.post("/lab/tables", file=(text, "roads.csv")).location
    query = f"source=table:{table.rpartition('/')[2]}&learner=adahedge"
    settled(teacher, query)
    look_at(teacher, "/lab/tables", table, f"/lab/1.svg?{query}", f"/lab/1.csv?{query}")
    teacher.post("/lab/cancel")
    teacher.post(table, cells="gains", layout="None None")
    teacher.post(f"{table}/play", rounds=min(size.rounds, size.table[0]))
    teacher.post(f"{table}/give", rounds=10, kind="lockstep")
    teacher.post(f"{table}/delete")


TOURS = (
    alone,
    on_the_path,
    at_practice,
    in_class,
    by_script,
    in_a_competition,
    with_a_friend,
    at_home,
    in_the_lab,
)
