"""The waits of a hall and of deadline night, against a real server on loopback.

python -m tests.benchmarks.waits results exercise deadline export delete

Prints one line of JSON for each finding. `cpu_ms` is the server's time for each request.
"""

import argparse
import asyncio
import json
import os
import random
import re
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
from uvicorn import Config

from tests import furnishing
from tests.benchmarks import course
from tests.benchmarks.crowd import Browser, fill_room, open_room
from tests.courses import Assignment
from tests.exercises import address_in
from tests.forms import form_on
from tests.homework import fields_of, next_move
from tests.support import KEY, Server
from webapp.courses.tasks import tasks_of
from webapp.exercises.work import question_in
from webapp.rooms.attendance import join
from webapp.server.serving import allow_many_connections
from webapp.storage import Store, attempts, courses, homework

now = time.perf_counter
ACT_SECONDS, MARK_SECONDS = 3, 2
EXERCISES = "drill-regret", "drill-vote", "build-halving", "break-weighted-majority"


def report(work, waits, **more):
    median, p95 = statistics.median(waits), sorted(waits)[int(0.95 * len(waits))]
    figures = {"median_s": median, "p95_s": p95, "worst_s": max(waits)} | more
    rounded = {name: round(value, 3) for name, value in figures.items()}
    print(json.dumps({"work": work, "count": len(waits), **rounded}), flush=True)


@contextmanager
def measured(server, work, workers=True):
    """Gives a list for the waits, and then reports them with the server's CPU time."""

    def spent():
        main = psutil.Process(server.process.pid)
        return sum(sum(each.cpu_times()[:2]) for each in [main, *main.children(True) * workers])

    waits, before = [], spent()
    yield waits
    report(work, waits, cpu_ms=1000 * (spent() - before) / len(waits))


async def timed(waits, request, delay=0):
    await asyncio.sleep(delay)
    began = now()
    page = await request
    waits.append(now() - began)
    return page


async def all_at(server, work, options, requests):
    """Each request is made at a random moment within the spread."""
    with measured(server, work) as waits:
        return await asyncio.gather(
            *(timed(waits, each, random.uniform(0, options.spread)) for each in requests)
        )


async def hall(server, options):
    console, _, code = await open_room(server.port)
    phones = [Browser(server.port, brief=True) for _ in range(options.students)]
    await fill_room(phones, code)
    return console, code, phones


async def results(server, store, options):
    console, code, phones = await hall(server, options)
    await console.post(f"/teach/{code}/start", kind="duel", rounds=20)
    await console.sees("Pair everyone")
    await console.post(f"/teach/{code}/next", step=console.field("step"))
    store.write(furnishing.everyone_picks, code, 11)
    await asyncio.gather(*(phone.sees('name="round" value="11"') for phone in phones))
    pages = (phone.request("GET", f"/rooms/{code}/results") for phone in phones)
    assert all("The duel" in page for page in await all_at(server, "results", options, pages))


def some_answer(store, address):
    """The fields of an answer, most often the right one. None if no question can be typed."""
    attempt = store.fetch(attempts.by_id, address.rpartition("/")[2])
    if attempt.over or attempt.game_id:
        return None
    question = question_in(attempt)
    given = question.key() if random.random() < 0.7 else question.guess(random.Random())
    return {"turn": attempt.answered, "given": list(given)}


async def exercise(server, store, options):
    console, code, phones = await hall(server, options)
    for slug in options.exercises:
        for phone in phones:
            phone.frame = b""
        await console.post(f"/teach/{code}/start", kind="exercise", exercise=slug)
        await asyncio.gather(*(phone.sees('id="begin"') for phone in phones))
        activity = phones[0].field("activity")
        starts = (phone.post(f"/rooms/{code}/work", activity=activity) for phone in phones)
        addresses = map(address_in, await all_at(server, f"start {slug}", options, starts))
        answers = [
            phone.post(f"{address}/moves", **some_answer(store, address))
            for phone, address in zip(phones, addresses, strict=True)
        ]
        await all_at(server, f"answer {slug}", options, answers)


async def instructor(server):
    browser = Browser(server.port)
    await browser.get("/sign-in")
    await browser.post("/sign-in", htmx=False, key=KEY)
    return browser


def homework_acts(store, link, tasks):
    """Yields the name, address and any fields of each act of a student, and gets its page."""
    for task in random.sample(tasks, len(tasks)) * 9:
        yield "the list of tasks", link, None
        yield "a task", f"{link}/tasks/{task.slug}", None
        for part in task.parts:
            page = yield f"start: {part.kind}", f"{link}/parts/{part.slug}/play", {"htmx": False}
            found = re.search(r'action="(\S+)/moves"', page)
            if part.kind == "game":
                number = int(re.search(r'data-played="(\d+)"', page)[1])
                while move := next_move(store, found[1]):
                    number += 1
                    yield "a move", f"{found[1]}/moves", {"round": number, **fields_of(move)}
            while part.kind == "exercise" and found and (said := some_answer(store, found[1])):
                yield "an answer", f"{found[1]}/moves", said
            yield "a task", f"{link}/tasks/{task.slug}", None
        for length in range(1, 4) if task.question else ():
            written = {"answer": course.ANSWER * length}
            yield "writing", f"{link}/tasks/{task.slug}/answer", written


async def keep_working(browser, acts, waits, until):
    await asyncio.sleep(random.uniform(0, ACT_SECONDS))
    page = None
    while (began := now()) < until:
        name, address, fields = acts.send(page)
        request = browser.get(address) if fields is None else browser.post(address, **fields)
        page = await timed(waits[name], request)
        await asyncio.sleep(began + ACT_SECONDS - now())


async def keep_marking(browser, pile, waits, until):
    while now() < until:
        page = await timed(waits, browser.get(f"{pile}/next"))
        action = re.search(rf'action="({pile}/answers/[^"?]+)', page)[1]
        await timed(waits, browser.post(action, **form_on(page, action) | {"comment": "Good."}))
        await asyncio.sleep(MARK_SECONDS)


async def deadline(server, store, options):
    """Half of the course works on a new assignment, while two people mark and one exports."""
    tonight, marked, *_ = store.fetch(homework.ASSIGNMENTS.all)
    tasks, link = store.fetch(tasks_of, tonight), f"/homework/{tonight.code}"
    students = [
        (Browser(server.port, brief=random.random() < 0.5), each.code)
        for each in store.fetch(courses.students_of, tonight.course)[::2]
    ]
    for browser, code in students:
        await browser.get("/me")
        await browser.post("/me", htmx=False, key=code)
    exporter, *markers = [await instructor(server) for _ in range(3)]
    page, waits, exports = f"/teach/courses/{tonight.course}", defaultdict(list), []
    piles = (f"{page}/assignments/{marked.code}/marking/{task}" for task in ("dice", "halving"))
    until = now() + options.seconds
    with measured(server, "deadline night", workers=False) as every:
        await asyncio.gather(
            *(
                keep_working(b, homework_acts(store, link, tasks), waits, until)
                for b, _ in students
            ),
            *(
                keep_marking(*each, waits["marking"], until)
                for each in zip(markers, piles, strict=True)
            ),
            timed(exports, download(exporter, f"{page}/export.zip"), options.seconds / 3),
        )
        every += [wait for some in waits.values() for wait in some]
    for name, some in (waits | {"the export meanwhile": exports}).items():
        report(name, some)


async def download(browser, address):
    """Returns the size. A `Browser` would spend longer on gathering the file than the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", browser.port, limit=2**22)
    writer.write(browser.written("GET", address, "Connection: close\r\n"))
    assert b" 200 " in await reader.readline()
    size = 0
    while chunk := await reader.read(2**22):
        size += len(chunk)
    writer.close()
    return size


async def export(server, store, options):
    browser, (stored,) = await instructor(server), store.fetch(courses.COURSES.all)
    for work in ("export, with a worker to start", "export"):
        with measured(server, work) as waits:
            await timed(waits, download(browser, f"/teach/courses/{stored.id}/export.zip"))


async def delete(server, store, options):
    """A room after a lecture: 90 rounds of picks, an exercise and a game of each student's own."""
    console, _, code = await open_room(server.port)
    store.write(lambda db: [join(db, code, f"phone-{n}") for n in range(options.students)])
    for plan in (
        {"kind": "lockstep", "level": "commute", "rounds": 50},
        {"kind": "experts", "rounds": 20},
        {"kind": "congestion", "rounds": 20},
        {"kind": "exercise", "exercise": "build-halving"},
        {"kind": "selfpaced", "level": "commute"},
    ):
        await console.post(f"/teach/{code}/start", **plan)
        store.write(furnishing.class_does_it_all, code)
    console.connection = None  # the server has closed it by now
    with measured(server, "deleting a room") as waits:
        await timed(waits, console.post(f"/teach/{code}/delete", htmx=False))


def lay_course(file, students):
    """The course of tests.benchmarks.course, and an assignment that nobody has begun."""
    with closing(Store(str(file))) as store:
        due = time.strftime("%Y-%m-%dT%H:%M", time.gmtime(time.time() + 10**6))
        Assignment(course.furnish(store, students).course, *course.TEN_TASKS, deadline=due)


WORKS = {each.__name__: each for each in (results, exercise, deadline, export, delete)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="+", choices=WORKS)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--spread", type=float, default=2, help="seconds in which all press")
    parser.add_argument("--seconds", type=float, default=45, help="of deadline night")
    parser.add_argument("--exercises", nargs="+", default=EXERCISES)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--course", type=Path, help="a file that keeps the course between runs")
    options = parser.parse_args()
    os.environ["REGRET_ARENA_KEY"] = KEY
    allow_many_connections()
    with tempfile.TemporaryDirectory() as folder:
        kept = options.course or Path(folder) / "course.sqlite3"
        for name in options.works:
            file = Path(folder) / f"{name}.sqlite3"
            if name in ("deadline", "export"):
                if not kept.exists():
                    lay_course(kept, options.students)
                shutil.copy(kept, file)
            with (
                Server(file, "--processes", options.processes) as server,
                closing(Store(str(file))) as store,
                asyncio.Runner(loop_factory=Config(None).get_loop_factory()) as runner,
            ):
                runner.run(asyncio.wait_for(WORKS[name](server, store, options), 600))
