"""Every page and API call at three sizes: python -m tests.benchmarks.term [--postgres] [SIZE …]

It prints each route's slowest request in milliseconds, in one process and without the network.
The larger two sizes have a term's data stored: 200 rooms and a million moves.
"""

import atexit
import os
import re
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

from flask import g, request

from tests import furnishing
from tests.benchmarks.tour import TOURS, Size
from tests.postgres import Cluster
from tests.support import KEY, words
from webapp import jobs
from webapp.rooms import controls
from webapp.rooms.activities.lockstep import LockStep
from webapp.rooms.kinds import current
from webapp.server.app import create_app
from webapp.storage import Store

SIZES = {
    "seminar": Size(30, 10, 4, 20, (500, 4), other_rooms=0),
    "hall": Size(1000, 50, 32, 200, (100_000, 16), other_rooms=199),
    "limit": Size(5000, 50, 32, 1000, (1_000_000, 10), other_rooms=199),
}
# Streams are in tests.benchmarks.classroom, and the key cannot be replaced while it is set.
OF_A_COURSE = ("courses", "me", "lti", "pairing")  # see tests.benchmarks.course
UNTIMED = {"console.rename", "static", "phone.stream", "console.stream", "instructor.replace"}


def earlier_class(db):
    room = controls.open_room(db)
    plan = LockStep.plan_in({"level": "commute", "rounds": 99})
    controls.start(current(db, room.code), "lockstep", plan)
    furnishing.seat_students(db, room.code, 96)
    furnishing.everyone_picks(db, room.code, 50)


def timings(size, cluster):
    with tempfile.TemporaryDirectory() as folder:
        store = Store(cluster.new_database() if cluster else str(Path(folder) / "arena.sqlite3"))
        app, spans, reached = create_app(store), defaultdict(float), set()
        for name in app.jinja_env.list_templates():
            app.jinja_env.get_template(name)
        app.url_value_preprocessor(lambda *_: g.setdefault("began", time.perf_counter()))
        app.after_request_funcs[None].insert(0, partial(note, spans, reached))  # runs last
        for _ in range(size.other_rooms):
            store.write(earlier_class)
        for tour in TOURS:
            tour(app, size)
        store.close()
    others = {each for each in app.view_functions if each.split(".")[0] not in OF_A_COURSE}
    assert not (missed := others - reached - UNTIMED), missed
    return spans


def note(spans, reached, response):
    if response.status_code >= 400:
        sys.exit(f"{request.path}: {words(response.get_data(as_text=True))}")

    def short(part):
        return str(request.view_args[part[2]]) if part[1].startswith("any") else "…"

    route = f"{request.method} " + re.sub(r"<([^>]*?):?(\w+)>", short, request.url_rule.rule)
    spans[route] = max(spans[route], 1000 * (time.perf_counter() - g.began))
    reached.add(request.endpoint)
    return response


if __name__ == "__main__":
    os.environ["REGRET_ARENA_KEY"] = KEY
    names = [each for each in sys.argv[1:] if each != "--postgres"] or SIZES
    cluster = Cluster() if "--postgres" in sys.argv else None
    if cluster:
        atexit.register(cluster.remove)
    timings(SIZES["seminar"], cluster)  # imports, and starts the workers
    found = {name: timings(SIZES[name], cluster) for name in names}
    jobs.stop_all()
    largest = list(found.values())[-1]
    print(" " * 50 + "".join(f"{name:>9}" for name in found))
    for route in sorted(largest, key=largest.get, reverse=True):
        print(f"{route:50}" + "".join(f"{spans[route]:9.0f}" for spans in found.values()))
