"""The instructor's homework pages, by size of class: python -m tests.benchmarks.homework

Each student has up to four tries at most parts, and 300 characters of answer to most tasks.
It prints the median CPU time of each request.
"""

import os
import random
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from game.claims import allowed_by
from tests.classroom import Instructor
from tests.furnishing import join_by_link
from tests.homework import Homework
from tests.support import KEY
from webapp.courses.first_lecture import FALSE_BOUND
from webapp.courses.grading import credit_stored_work
from webapp.courses.parts import FindingEpsilon
from webapp.courses.tasks import tasks_of
from webapp.exercises.tuning import question_for
from webapp.people.persons import MOST_FROM_ONE_ORIGIN
from webapp.server.app import create_app
from webapp.storage import Store, homework, schema
from webapp.storage.attempts import Attempt
from webapp.storage.games import Game
from webapp.storage.keys import new_token

SIZES = (30, 1000, MOST_FROM_ONE_ORIGIN)
ANSWER = "Each mistake removes half of the advisors, and one is left. " * 5


def game_row(student, part, chance):
    level, setup = part.variant_for(student.lot)
    best = chance.randrange(3) if setup.board == "traffic" or setup.claim else 0
    # Expected costs seldom repeat, which is the hard case.
    short = chance.uniform(-0.2, 0.2) if part.slug == "dice" else chance.choice((0, 0, 1, 2))
    allowed = allowed_by(setup.claim, setup.experts, best) if part is FALSE_BOUND else best
    score = {"cost": allowed + part.target(setup) - short, "best": best, "over": True}
    game = Game(student.member, level, setup, **score, **homework.games_of(student))
    return {column.name: getattr(game, column.name) for column in schema.games.c}


def trial_row(student, part, chance):
    place = part.exercise_for(student.lot), homework.VENUE, student.assignment
    question = question_for(part.rounds(student.lot))
    answer = question.mark(question.guess(chance))
    done = {"sheet_id": student.id, "over": answer.right, "answers": (answer,)}
    return Attempt(new_token(), student.member, *place, **done)._asdict()


def fill(db, code, size):
    chance, tasks = random.Random(0), tasks_of(db, homework.assignment_at(db, code))
    for number in range(size):
        join_by_link(db, code, f"s{number:07}")
    rows = {schema.games: [], schema.attempts: [], schema.answers: []}
    for student in homework.SHEETS.all(db, assignment=code):
        for task in (task for task in tasks if chance.random() < 0.9):
            rows[schema.answers].append(
                homework.WrittenAnswer(student.id, task.slug, ANSWER)._asdict()
            )
            for part in task.parts * chance.randint(1, 4):
                if isinstance(part, FindingEpsilon):
                    rows[schema.attempts].append(trial_row(student, part, chance))
                else:
                    rows[schema.games].append(game_row(student, part, chance))
    for table, some in rows.items():
        chance.shuffle(some)  # students work at the same time
        db.execute(table.insert(), some)
    credit_stored_work(db, homework.assignment_at(db, code))


def timings(folder, size):
    store = Store(str(Path(folder) / f"{size}.sqlite3"))
    assignment = Homework(teacher := Instructor(create_app(store)))
    student = assignment.admit("ada")
    store.write(partial(fill, code=assignment.code, size=size - 1))
    asked = {
        "overview": partial(teacher.get, assignment.page),
        "gradebook": partial(teacher.get, f"{assignment.page}/gradebook.csv"),
        "one task's answers": partial(teacher.get, f"{assignment.page}/answers/dice"),
        "one student": partial(teacher.get, assignment.sheet("s0000001")),
        "a student's tasks": partial(student.get, assignment.link),
        "a student's task": partial(student.get, f"{assignment.link}/tasks/dice"),
    }
    found = {name: timed(ask) for name, ask in asked.items()}
    store.close()
    return found


def timed(ask):
    spans = []
    for _ in range(5):
        began = time.process_time()
        assert ask().status_code == 200
        spans.append(1000 * (time.process_time() - began))
    return statistics.median(spans)


if __name__ == "__main__":
    os.environ["REGRET_ARENA_KEY"] = KEY
    with tempfile.TemporaryDirectory() as folder:
        columns = [timings(folder, size) for size in SIZES]
    print(f"{'students':20}", *(f"{size:10,}" for size in SIZES))
    for name in columns[0]:
        print(f"{name:20}", *(f"{column[name]:7.1f} ms" for column in columns))
