"""A lecture hall against a real server on loopback. Prints one line of JSON for each finding.

python -m tests.benchmarks.classroom --students 1000 --rounds 50
"""

import argparse
import asyncio
import gc
import json
import random
import re
import signal
import statistics
import sys
import tempfile
import time
from bisect import bisect
from pathlib import Path

import httpx
import psutil
from uvicorn import Config

from game.boards import board_of
from game.competition import GAMES
from game.levels import LEVELS
from tests.benchmarks.crowd import Browser, fill_room, open_room, received
from tests.benchmarks.link import Link
from tests.support import Server
from webapp.server.serving import allow_many_connections

now = time.perf_counter
TAPS, TAPS_A_SECOND = 30, 3
USUAL_WAIT, LONGEST_PAUSE = 0.1, 2


def report(**row):
    print(json.dumps(row), flush=True)


async def everyone(phones, seconds, move):
    """Each phone moves at a random moment within `seconds`. Returns (sent, answered) times."""

    async def one(phone):
        await asyncio.sleep(random.uniform(0, seconds))
        sent = now()
        await move(phone)
        return sent, now()

    received.clear()
    return await asyncio.gather(*map(one, phones))


class Usage:
    """What the server and its children use."""

    def __init__(self, server):
        self.first, self.spent = psutil.Process(server.process.pid), 0

    def processes(self):
        return [self.first, *self.first.children(recursive=True)]

    def seconds(self):
        """Processor time since this was last called."""
        before, self.spent = self.spent, sum(sum(p.cpu_times()[:2]) for p in self.processes())
        return self.spent - before

    def megabytes(self):
        return sum(each.memory_info().rss for each in self.processes()) >> 20


def figures(times, usage):
    waits = sorted(answered - sent for sent, answered in times)
    span = max(answered for _, answered in times) - min(sent for sent, _ in times)
    return {
        "moves_per_s": round(len(times) / span),
        "move_p50_ms": round(1000 * statistics.median(waits), 1),
        "move_p95_ms": round(1000 * waits[int(0.95 * len(waits))], 1),
        "bytes_a_move": received.total() // len(times),
        "cpu_ms_a_move": round(1000 * usage.seconds() / len(times), 2),
        "rss_mb": usage.megabytes(),
    }


async def lockstep(console, code, phones, spreads, usage, dropping, **start):
    """The room reveals by itself once all have moved, so the clock runs from the last move."""
    await console.post(f"/teach/{code}/settings", auto_reveal=1, leaderboard=1)
    await console.post(f"/teach/{code}/start", rounds=len(spreads), **start)
    if start["kind"] == "duel":
        await console.sees("Pair everyone")
        await console.post(f"/teach/{code}/next", step=console.field("step"))
    await asyncio.gather(*(phone.sees('name="round" value="1"') for phone in phones))
    activity = phones[0].field("activity")
    for number, spread in enumerate(spreads, 1):
        for phone in random.sample(phones, dropping):
            await phone.listen(f"/rooms/{code}/stream")

        async def move(phone, number=number):
            fields = {"activity": activity, "round": number, "choice": random.randrange(2)}
            assert "Saved" in await phone.post(f"/rooms/{code}/moves", **fields)

        times = await everyone(phones, spread, move)
        result = f'name="round" value="{number + 1}"' if number < len(spreads) else "Finished"
        held = await asyncio.gather(*(phone.sees(result) for phone in phones))
        if number <= 2 or number % 50 == 0 or number >= len(spreads) - 1:
            report(
                **start,
                round=number,
                spread_s=spread,
                last_move_to_last_result_s=round(max(held) - max(sent for sent, _ in times), 3),
                **figures(times, usage),
            )


async def begin_games(console, code, phones, level):
    await console.post(f"/teach/{code}/start", kind="selfpaced", level=level)
    await console.sees("At your own pace")

    async def begin(phone):
        while phone.field("activity") == getattr(phone, "activity", None):
            await asyncio.sleep(0.1)
        phone.activity = phone.field("activity")
        page = await phone.post(f"/rooms/{code}/play", activity=phone.activity)
        phone.moves = re.search(r'action="([^"]+/moves)"', page)[1]

    await asyncio.gather(*(phone.sees('id="begin"') for phone in phones))
    await everyone(phones, 3, begin)


async def selfpaced(console, code, phones, spreads, usage, level):
    await begin_games(console, code, phones, level)
    usage.seconds()
    for number, spread in enumerate(spreads, 1):

        async def move(phone, number=number):
            (field, *_) = board_of(LEVELS[level].setup).move_fields
            made = {field: random.randrange(2)}
            page = await phone.post(phone.moves, round=number, **made)
            assert f'data-played="{number}"' in page

        times = await everyone(phones, spread, move)
        report(kind="selfpaced", round=number, spread_s=spread, **figures(times, usage))


async def drum(phone, times):
    """Taps on a steady beat, which are sent as static/js/outbox.js sends them."""
    first, pause = now() + random.random(), 0
    due, done = [first + tap / TAPS_A_SECOND for tap in range(TAPS)], 0
    while done < TAPS:
        await asyncio.sleep(max(pause, due[done] - now()))
        waiting = due[done : max(done + 1, bisect(due, now()))]
        taps = "".join(random.choices("01", k=len(waiting)))
        page = await phone.post(phone.moves, round=done + 1, taps=taps)
        done += len(taps)
        waited = int(phone.connection.headers[b"waited"]) / 1000
        pause = min(max(0, 0.8 * pause + waited - USUAL_WAIT), LONGEST_PAUSE)
        assert f'data-played="{done}"' in page
        times += [(tapped, now()) for tapped in waiting]


async def mind_reader(console, code, phones, usage):
    """While the class drums, latecomers join and the instructor steps another room on."""
    await begin_games(console, code, phones, "mind-reader")
    other, _, other_code = await open_room(console.port)
    await other.post(f"/teach/{other_code}/start", kind="lockstep", level="commute", rounds=200)
    await other.sees("Round 1/")
    times, joins, steps = [], [], []

    async def arrive(delay):
        await asyncio.sleep(delay)
        began = now()
        await Browser(phones[0].port, brief=True).join(code)
        joins.append(now() - began)

    async def step_on():
        for number in range(2, 20):
            await asyncio.sleep(0.4)
            began = now()
            await other.post(f"/teach/{other_code}/next", step=other.field("step"))
            steps.append(await other.sees(f"Round {number}/") - began)

    received.clear()
    usage.seconds()
    latecomers = [arrive(1 + late / 3) for late in range(24)]
    await asyncio.gather(step_on(), *latecomers, *(drum(phone, times) for phone in phones))
    worst = {"join_worst_s": round(max(joins), 2), "next_worst_s": round(max(steps), 2)}
    report(kind="mind reader", **figures(times, usage), **worst)


async def competition(console, code, usage):
    """Programs enter all at once, while every phone watches the board."""
    await console.post(f"/teach/{code}/start", kind="competition")
    await console.sees("A competition")
    address, times = f"http://127.0.0.1:{console.port}/api/rooms/{code}", []
    odds = [[0.25] * 4] * GAMES

    async def enter():
        async with httpx.AsyncClient(base_url=address, timeout=60, verify=False) as http:
            token = (await http.post("/players", json={})).json()["token"]
            http.headers["Authorization"] = f"Bearer {token}"
            began, state = now(), (await http.post("/games", json={})).json()
            while number := state["round"]:
                sent = now()
                state = (await http.post("/moves", json={"round": number, "odds": odds})).json()
                times.append((sent, now()))
            return now() - began

    for programs in (1, 50):
        times.clear()
        slowest = max(await asyncio.gather(*(enter() for _ in range(programs))))
        report(programs=programs, entry_s=round(slowest, 2), **figures(times, usage))


async def run(server, options):
    usage, port = Usage(server), server.port
    while usage.seconds() > 0.01:  # its other processes are still starting
        await asyncio.sleep(0.5)
    if options.link:
        port = await Link(options.link, options.delay / 1000).to(port)
    console, projector, code = await open_room(server.port)
    phones = [Browser(port, not options.laptops) for _ in range(options.students)]
    began = now()
    usage.seconds()
    await fill_room(phones, code)
    spent = {"join_all_s": round(now() - began, 2), "cpu_s": round(usage.seconds(), 2)}
    report(students=options.students, **spent, rss_mb=usage.megabytes())
    for phone in phones[: options.stalled]:
        phone.stalled = await phone.open_stream(f"/rooms/{code}/stream", len)
        phone.stalled.transport.pause_reading()
    gc.freeze()  # or the phones' own collector would pause in mid-reveal
    if "lockstep" in options.parts:
        spreads = [2] * options.rounds + [0, 2]  # the last brings the ending
        start = {"kind": options.kind, "level": options.level}
        await lockstep(console, code, phones, spreads, usage, options.dropping, **start)
    if "idle" in options.parts:
        usage.seconds()
        await asyncio.sleep(16)
        report(idle_cpu_percent=round(100 * usage.seconds() / 16, 1))
    if "selfpaced" in options.parts:
        await selfpaced(console, code, phones, [5, 2, 0, 0, 0], usage, options.level)
    if "competition" in options.parts:
        await competition(console, code, usage)
    if "taps" in options.parts:
        await mind_reader(console, code, phones, usage)
    began = now()
    server.process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
    await asyncio.to_thread(server.process.wait)
    report(stop_s=round(now() - began, 2))
    assert projector.frame


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument(
        "--rounds", type=int, default=2, help="of 2 s each; then one all at once, and the last"
    )
    parser.add_argument("--kind", default="lockstep")
    parser.add_argument("--level", default="commute")
    parser.add_argument("--stalled", type=int, default=5, help="streams that nobody reads")
    parser.add_argument("--dropping", type=int, default=0, help="phones that reconnect each round")
    parser.add_argument("--database", help="a PostgreSQL URL, in place of a new SQLite file")
    parser.add_argument("--processes", type=int, default=1, help="as for `serve`")
    parser.add_argument("--laptops", action="store_true", help="everyone has the sidebar in view")
    parser.add_argument("--link", type=float, help="Mbit/s, shared by all the students")
    parser.add_argument("--delay", type=float, default=40, help="of the link, in ms each way")
    parser.add_argument("--parts", nargs="+", default=["lockstep", "idle", "selfpaced", "taps"])
    options = parser.parse_args()
    allow_many_connections()
    with tempfile.TemporaryDirectory() as folder:
        database = options.database or Path(folder) / "arena.sqlite3"
        with (
            Server(database, "--processes", options.processes) as server,
            asyncio.Runner(loop_factory=Config(None).get_loop_factory()) as runner,
        ):
            runner.run(asyncio.wait_for(run(server, options), 300 + 10 * options.rounds))
