"""A class of 1,000 in a duel with the imp, on a real server: python -m tests.benchmarks.duels

Everyone answers at the same moment, with bounds that differ, while one more student plays a game.
"""

import asyncio
import random
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.benchmarks.crowd import Browser
from tests.exercises import address_in
from tests.support import KEY, Server

STUDENTS = 1000
READING_SECONDS = 20  # between opening the exercise and answering
ANSWERS = {
    "conjecture-threshold": lambda luck: (
        f"{luck.randint(10, 50) / 10}*OPT + {luck.randint(1, 6)}*log2(n) + {luck.randint(0, 2)}"
    ),
    "conjecture-own": lambda luck: f"{luck.randint(10, 90) / 10}*(OPT + log2(n))",
    "prove-own": lambda luck: luck.choice(("n", "n", "1", "n/2", "2n", "15")),
}


async def timed(request):
    began = time.perf_counter()
    await request
    return time.perf_counter() - began


async def opened(student, code):
    page = await student.get(f"/rooms/{code}")
    activity = re.search(r'name="activity" value="([^"]+)"', page)[1]
    return address_in(await student.post(f"/rooms/{code}/work", activity=activity))


async def keep_moving(player, game, times):
    for number in range(1, 1001):
        times.append(await timed(player.post(f"{game}/moves", round=number, choice=0)))
        await asyncio.sleep(0.05)


async def main(server, slugs):
    teacher, player, luck = Browser(server.port), Browser(server.port), random.Random(0)
    await teacher.get("/join"), await player.get("/join")
    await teacher.post("/sign-in", htmx=False, key=KEY)
    code = re.search(r'id="code"[^>]*>\s*(\w+)', await teacher.post("/teach", htmx=False))[1]
    students = [Browser(server.port) for _ in range(STUDENTS)]
    for student in students:
        await student.get("/join")
        await student.post("/join", htmx=False, code=code)
    for slug in slugs:
        answer = ANSWERS[slug]
        await teacher.post(f"/teach/{code}/start", kind="exercise", exercise=slug)
        addresses = [await opened(student, code) for student in students]
        await asyncio.sleep(READING_SECONDS)
        for each in (teacher, player, *students):  # the server closes an idle connection
            each.connection = None
        page = await player.post("/levels/commute", htmx=False, rounds=1000)
        game, moves = re.search(r'action="([^"]+)/moves"', page)[1], []
        moving = asyncio.create_task(keep_moving(player, game, moves))
        before = sum(psutil.Process(server.process.pid).cpu_times()[:2])
        sent = (
            timed(student.post(f"{address}/moves", turn=0, box0=answer(luck)))
            for student, address in zip(students, addresses, strict=True)
        )
        waits = await asyncio.gather(*sent)
        spent = sum(psutil.Process(server.process.pid).cpu_times()[:2]) - before
        await asyncio.sleep(0.5)
        moving.cancel()
        print(
            f"{slug}: median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s, "
            f"server CPU {spent:.2f} s; the slowest move meanwhile {max(moves):.2f} s"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder) / "arena.sqlite3") as server:
        asyncio.run(main(server, sys.argv[1:] or ANSWERS))
