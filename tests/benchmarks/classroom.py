"""A lecture hall against a real server on loopback. Prints one line of JSON for each finding.

python -m tests.benchmarks.classroom --students 1000 --rounds 50
"""

import argparse
import asyncio
import json
import random
import re
import signal
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from tests.benchmarks.crowd import fill_room, open_room
from tests.support import Server
from webapp.server.serving import allow_many_connections

now = time.perf_counter


def report(**row):
    print(json.dumps(row), flush=True)


async def everyone(phones, seconds, move):
    """Each phone moves at a random moment within `seconds`. Returns (sent, answered) times."""

    async def one(phone):
        await asyncio.sleep(random.uniform(0, seconds))
        sent = now()
        await move(phone)
        return sent, now()

    return await asyncio.gather(*map(one, phones))


def figures(times, processes):
    waits = sorted(answered - sent for sent, answered in times)
    span = max(answered for _, answered in times) - min(sent for sent, _ in times)
    workers = [child for process in processes for child in process.children()]
    return {
        "moves_per_s": round(len(times) / span),
        "move_p50_ms": round(1000 * statistics.median(waits), 1),
        "move_p95_ms": round(1000 * waits[int(0.95 * len(waits))], 1),
        "rss_mb": sum(each.memory_info().rss for each in [*processes, *workers]) >> 20,
    }


async def lockstep(console, code, phones, spreads, processes, dropping, **start):
    """The room reveals by itself once all have moved, so the clock runs from the last move."""
    await console.post(f"/teach/{code}/settings", auto_reveal=1, leaderboard=1)
    await console.post(f"/teach/{code}/start", rounds=len(spreads) + 1, **start)
    await asyncio.gather(*(phone.sees('name="round" value="1"') for phone in phones))
    activity = phones[0].field("activity")
    for number, spread in enumerate(spreads, 1):
        for phone in random.sample(phones, dropping):
            phone.listener.cancel()
            await phone.listen(f"/rooms/{code}/stream")

        async def move(phone, number=number):
            fields = {"activity": activity, "round": number, "choice": random.randrange(2)}
            assert "Saved" in await phone.post(f"/rooms/{code}/moves", **fields)

        times = await everyone(phones, spread, move)
        result = f'name="round" value="{number + 1}"'
        held = await asyncio.gather(*(phone.sees(result) for phone in phones))
        if number <= 2 or number % 50 == 0 or number >= len(spreads) - 1:
            report(
                **start,
                round=number,
                spread_s=spread,
                last_move_to_last_result_s=round(max(held) - max(sent for sent, _ in times), 3),
                **figures(times, processes),
                fragment_bytes=len(phones[0].frame),
            )


async def selfpaced(console, code, phones, spreads, processes):
    await console.post(f"/teach/{code}/start", kind="selfpaced", level="commute")
    await asyncio.gather(*(phone.sees('id="begin"') for phone in phones))

    async def begin(phone):
        page = await phone.post(f"/rooms/{code}/play", activity=phone.field("activity"))
        phone.moves = re.search(r'action="([^"]+/moves)"', page)[1]

    await everyone(phones, 5, begin)
    for number, spread in enumerate(spreads, 1):

        async def move(phone, number=number):
            page = await phone.post(phone.moves, round=number, choice=random.randrange(4))
            assert f'data-played="{number}"' in page

        times = await everyone(phones, spread, move)
        report(kind="selfpaced", round=number, spread_s=spread, **figures(times, processes))


async def run(servers, options):
    server, processes = servers[0], [psutil.Process(each.process.pid) for each in servers]
    console, projector, code = await open_room(server.url)
    began = now()
    phones = await fill_room([each.url for each in servers], code, options.students)
    report(students=options.students, join_all_s=round(now() - began, 2))
    for phone in phones[: options.stalled]:
        phone.stalled = await phone.http.get(f"/rooms/{code}/stream")  # and never read
    spreads = [2] * options.rounds + [0]
    start = {"kind": options.kind, "level": options.level}
    await lockstep(console, code, phones, spreads, processes, options.dropping, **start)
    processes[0].cpu_percent()
    await asyncio.sleep(16)
    report(idle_cpu_percent=processes[0].cpu_percent())
    await selfpaced(console, code, phones, [5, 2, 0], processes)
    began = now()
    server.process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
    await asyncio.to_thread(server.process.wait)
    report(stop_s=round(now() - began, 2))
    await asyncio.gather(*(browser.close() for browser in [console, projector, *phones]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=2, help="of 2 s each, then one all at once")
    parser.add_argument("--kind", default="lockstep")
    parser.add_argument("--level", default="commute")
    parser.add_argument("--stalled", type=int, default=5, help="streams that nobody reads")
    parser.add_argument("--dropping", type=int, default=0, help="phones that reconnect each round")
    parser.add_argument("--database", help="a PostgreSQL URL, in place of a new SQLite file")
    parser.add_argument("--processes", type=int, default=1, help="servers that share the database")
    options = parser.parse_args()
    allow_many_connections()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        database = options.database or Path(folder) / "arena.sqlite3"
        servers = [running.enter_context(Server(database)) for _ in range(options.processes)]
        asyncio.run(asyncio.wait_for(run(servers, options), 300 + 10 * options.rounds))
