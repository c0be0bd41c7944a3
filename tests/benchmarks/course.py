"""A course's pages, by size of class: python -m tests.benchmarks.course

There are ten assignments of ten tasks, and twenty rooms. Each student has up to four tries at most
parts, and a marked answer to most questions. It prints the median time of each request.
"""

import os
import random
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.homework import ANSWER, game_row
from tests.classroom import Instructor
from tests.courses import CANVAS, Assignment, Course, as_file
from tests.forms import submit
from tests.support import KEY
from webapp.courses.first_lecture import USUAL
from webapp.courses.grading import credit_stored_work
from webapp.courses.tasks import tasks_of
from webapp.server.app import create_app
from webapp.storage import Store, homework, schema
from webapp.storage.answers import Slip
from webapp.storage.attempts import Attempt
from webapp.storage.grades import RUBRIC_ITEMS, Mark
from webapp.storage.keys import new_token

SIZES = (30, 1000)
TEN_TASKS = [each for each in USUAL if each != "rule-own"]


def attempt_row(sheet, part, chance):
    slips = tuple(Slip(f"Slip {each}") for each in chance.sample(range(12), chance.randrange(3)))
    done = {"sheet_id": sheet.id, "over": True, "slips": slips, "misses": len(slips)}
    return Attempt(
        new_token(),
        sheet.id,
        part.exercise_for(sheet.lot),
        homework.VENUE,
        sheet.assignment,
        problem="x" * 2000,
        **done,
    )._asdict()


def fill(db, assignment):
    chance, tasks = random.Random(0), tasks_of(db, assignment)
    makers = {
        "game": (schema.games, game_row),
        "exercise": (schema.attempts, attempt_row),
    }
    rows = {table: [] for table in (schema.games, schema.attempts, schema.answers, schema.marks)}
    rubric = {each.task: each.id for each in RUBRIC_ITEMS.all(db, assignment=assignment.code)}
    for sheet in homework.SHEETS.all(db, assignment=assignment.code):
        for task in (task for task in tasks if chance.random() < 0.9):
            if task.question:
                rows[schema.answers].append(
                    homework.WrittenAnswer(sheet.id, task.slug, ANSWER)._asdict()
                )
            if task.question and chance.random() < 0.8:
                rows[schema.marks].append(
                    Mark(sheet.id, task.slug, rubric[task.slug], "", "Grace", "1")._asdict()
                )
            for part in task.parts * (chance.randint(1, 4) if task.question else 1):
                table, make = makers[part.kind]
                rows[table].append(make(sheet, part, chance))
    for table, some in rows.items():
        chance.shuffle(some)  # students work at the same time
        db.execute(table.insert(), some)
    credit_stored_work(db, assignment)


def roster_of(size):
    rows = [f'"S{n:04}, A",{n},0{n},s{n},Section {n % 9},,,,' for n in range(size)]
    return "\n".join(CANVAS.splitlines()[:3] + rows)


def furnish(store, size):
    """A term's course. Returns its last assignment."""
    course = Course(Instructor(create_app(store)), roster_of(size))
    for _ in range(10):
        store.write(fill, (last := Assignment(course, *TEN_TASKS)).stored)
    for code in [course.open_room() for _ in range(20)]:
        seats = [
            {
                "id": new_token(),
                "name": m.id,
                "joined": 0,
                "room": code,
                "player": m.id,
                "alias": "A",
            }
            for m in course.members
        ]
        flags = {"bot": False, "removed": False, "origin": ""}
        flags |= {"name_fixed": False, "seen": True, "away": False}
        store.write(
            lambda db, seats=seats, flags=flags: db.execute(
                schema.students.insert().values(flags), seats
            )
        )
    return last


def timings(folder, size):
    store = Store(str(Path(folder) / f"{size}.sqlite3"))
    last, export = furnish(store, size), roster_of(size)
    course, teacher = last.course, last.teacher
    student, answer = last.pupil("S0001"), last.next_answer(teacher, "dice")
    at, own = course.page, last.page
    pages = {
        **{
            "the course": at,
            "students": f"{at}/students",
            "grades": f"{at}/grades",
            "attendance": f"{at}/attendance",
        },
        **{
            "slips to print": f"{at}/roster/slips",
            "one student": f"{at}/students/{course.member('S0001').id}",
        },
        **{"an assignment": own, "its tasks": last.tasks, "one sheet": last.sheet("S0001")},
        **{
            "all answers": f"{own}/marking/dice",
            "one answer": answer,
            "mistakes": f"{own}/mistakes",
        },
        **{
            "grades.csv": f"{at}/grades.csv",
            "grades.xlsx": f"{at}/grades.xlsx",
            "work.csv": f"{own}/work.csv",
        },
    }
    asked = {name: partial(teacher.get, page) for name, page in pages.items()}
    asked |= {
        "a student's course": partial(student.get, "/me"),
        "a student's tasks": partial(student.get, last.link),
        "reading the roster": lambda: teacher.post(f"{at}/roster", file=as_file(export)),
        "reading Canvas's file": lambda: teacher.post(f"{at}/grades", file=as_file(export)),
        "an answer, and its mark": lambda: submit(teacher, answer, comment="Good."),
        "a change of rubric": lambda: submit(
            teacher, f"{own}/marking/dice", f"{own}/marking/dice/rubric"
        ),
    }
    found = {name: timed(ask) for name, ask in asked.items()}
    found["the whole export"] = timed(partial(teacher.get, f"{at}/export.zip"), times=1)
    store.close()
    return found


def timed(ask, times=3):
    spans = []
    for _ in range(times):
        began = time.perf_counter()
        assert ask().status_code < 400
        spans.append(1000 * (time.perf_counter() - began))
    return statistics.median(spans)


if __name__ == "__main__":
    os.environ["REGRET_ARENA_KEY"] = KEY
    with tempfile.TemporaryDirectory() as folder:
        columns = [timings(folder, size) for size in SIZES]
    print(f"{'students':26}", *(f"{size:10,}" for size in SIZES))
    for name in columns[0]:
        print(f"{name:26}", *(f"{column[name]:7.0f} ms" for column in columns))
