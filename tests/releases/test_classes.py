"""A class that each released version left in the middle of its work finds it all, and carries on.

Everything is checked by HTTP, so these tests hold however the data comes to be stored.
record_class.py says what a recording holds.
"""

import subprocess
import sys
from functools import cache
from pathlib import Path

import httpx
import pytest

from tests.classroom import rows_of
from tests.releases.browsing import Browser, reading
from tests.releases.killed_upgrade import KILLED, upgrade
from tests.support import CHECKOUT, Server, eventually
from webapp.courses.tasks import task_in
from webapp.storage.homework import ASSIGNMENTS

CLASSES = sorted(
    Path(__file__).with_name("classes").glob("*.zip"),
    key=lambda path: [int(number) for number in path.stem.split(".")],
)
DOCUMENTED = ("/", "/duel", "/lab", "/lab/tables", "/learn/halving", "/levels/halving?experts=16")
INTRUDERS = ("dev", "dev's rival", "signed out")
SERVE_ON_THE_DAY = """
import itsdangerous, runpy
itsdangerous.TimestampSigner.get_timestamp = lambda _: {}
runpy.run_module("webapp.commands", run_name="__main__")
"""


def check_finds(browser, who, old, owners, moment):
    for piece in (piece for owner in owners for piece in old.work[owner]):
        found = browser.read(piece["kind"], piece["address"])
        expected = piece[moment]
        if piece["kind"] == "points" and found:  # 2.5 may be written as 2.50
            found, expected = float(found), float(expected)
        assert found == expected, f"{who} has lost {piece}"


def check_is_kept_out(browser, who, old, owners, moment):
    """It tries each owner's last piece of each kind. Two students may have the same points."""
    page_at = cache(browser.get)
    for owner in owners:
        for kind, piece in {piece["kind"]: piece for piece in old.work[owner]}.items():
            found = reading(kind, page_at(piece["address"]), piece["address"])
            assert kind == "points" or not found or found != piece[moment], f"{who} opens {owner}"


def neighbours(old, owners):
    """Classmates, and the other work on these owners' browsers. With no owners, it is everybody."""
    places = tuple(owner[owner.index("/") :] for owner in owners)
    sharing = {each for held in old.holds.values() if set(held) & set(owners) for each in held}
    near = (each for each in old.work if not owners or each.endswith(places) or each in sharing)
    return [each for each in near if each not in owners]


def check_codes(old, moment, *, of_seats):
    """A code may also open the same person's other work. A seat's may sign its old browser out."""
    for each in old.codes:
        owners, browser = each["opens"], Browser(old.app)
        is_seat = each["place"].startswith("/join") and not any("/course" in x for x in owners)
        if is_seat == of_seats:
            browser.type_code(each["place"], each["code"])
            persons = tuple(owner.partition("/")[0] + "/" for owner in owners)
            others = [owner for owner in neighbours(old, owners) if not owner.startswith(persons)]
            check_finds(browser, each, old, owners, moment)
            check_is_kept_out(browser, each, old, others, moment)


def check_links(old, browsers):
    for name, address, text, is_there in old.links:
        page = browsers[name].get(address)
        assert (page.status_code == 200 and text in page.text) == is_there, (name, address, text)
    for address in DOCUMENTED:
        assert browsers["bea"].get(address).status_code in (200, 202), address


def check_downloads(old, moment):
    """There may be more rows and more columns, but the old columns come in their old order."""
    for address, before in old.downloads[moment].items():
        response = old.browser.get(address, follow_redirects=True)
        assert (response.status_code, response.mimetype) == (200, "text/csv"), address
        columns = {name for row in before for name in row}
        now = [[cell for cell in row.items() if cell[0] in columns] for row in rows_of(response)]
        for row in before:
            assert list(row.items()) in now, address
            now.remove(list(row.items()))


def try_to_move_for_others(old, browsers):
    """None of these moves may count, which the owners see when they next look."""
    next_moves = {step[2]: step[3] for step in reversed(old.steps) if step[1] == "move"}
    for name in INTRUDERS:
        own = {piece["address"] for owner in old.holds[name] for piece in old.work[owner]}
        for address in next_moves.keys() - own:
            assert browsers[name].move(address, next_moves[address]).status_code < 500


def carry_on(old, browsers):
    for name, method, *arguments in old.steps:
        response = getattr(browsers[name], method)(*arguments)
        assert response.status_code in (200, 204), (name, method, arguments)


def finish_the_friends_duel(old):
    """Only a real server reveals a round by itself."""
    command = [sys.executable, "-c", SERVE_ON_THE_DAY.format(old.made)]
    with Server(old.location, command=command) as server, httpx.Client(base_url=server.url) as http:
        for room, number, choices in old.friends:
            for name, choice in choices.items():
                http.cookies = {old.app.config["SESSION_COOKIE_NAME"]: old.cookies[name]}
                friend = Browser(old.app)
                friend.client = http
                assert friend.pick(room, {"choice": choice}).status_code == 200
            shown = f'data-played="{number}"'
            eventually(lambda room=room, shown=shown: shown in http.get(room).text)


def check_rules_of_homework(old):
    assignments = old.store.fetch(ASSIGNMENTS.all)
    assert {(each.checks, each.slip_cost) for each in assignments} == {(0, 0)}
    set_first = next(each for each in assignments if "halving" in each.tasks)
    task = old.store.fetch(task_in, set_first, "halving")
    assert task.question("any lot").text == "Why is one more mistake impossible?"


def check_class(old):
    check_rules_of_homework(old)
    browsers = {name: Browser(old.app, cookie) for name, cookie in old.cookies.items()}
    browsers["stranger"] = Browser(old.app)
    # These come first, since they must work before any old cookie has been seen again.
    check_downloads(old, "before")
    check_codes(old, "before", of_seats=False)
    try_to_move_for_others(old, browsers)
    for name, owners in old.holds.items():
        check_finds(browsers[name], name, old, owners, "before")
        check_is_kept_out(browsers[name], name, old, neighbours(old, owners), "before")
    check_links(old, browsers)

    carry_on(old, browsers)
    if old.friends:
        finish_the_friends_duel(old)
    for name, owners in old.holds.items():
        check_finds(browsers[name], name, old, owners, "after")
    check_downloads(old, "after")
    check_codes(old, "after", of_seats=True)


@pytest.mark.parametrize("archive", CLASSES[1:-1], ids=lambda path: path.stem)
def test_a_class_finds_its_work_and_carries_on(archive, unpack, reopen):
    """The oldest and the newest get the same checks below."""
    check_class(reopen(unpack(archive)))


@pytest.mark.parametrize("archive", [CLASSES[0], CLASSES[-1]], ids=lambda path: path.stem)
def test_an_upgrade_that_is_killed_loses_nothing(archive, unpack, reopen):
    """One database is killed again and again, the last time just before the final statement."""
    statements, old = upgrade(unpack(archive).location), unpack(archive)
    for last in (statements // 3, 2 * statements // 3, statements - 1):
        command = [sys.executable, "-m", "tests.releases.killed_upgrade", old.location, str(last)]
        assert subprocess.run(command, cwd=CHECKOUT, timeout=60).returncode == KILLED
    check_class(reopen(old))
