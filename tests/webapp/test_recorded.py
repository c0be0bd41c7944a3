"""Real data and uploaded tables as levels, alone and in a room."""

import re
import time
from dataclasses import replace
from datetime import date

import pytest

from game.levels import LEVELS
from tests.classroom import field, rows_of
from tests.support import HTMX, KEY, shown, words
from webapp.boards.data import DATA_SETS
from webapp.lab.importing import blank_entry
from webapp.lab.reader.steps import read_table
from webapp.play import dealing
from webapp.storage import schema, snapshots, tables
from webapp.storage.keys import new_token
from webapp.storage.table_pieces import outline_of, packed

A_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d+ [A-Z][a-z]+ (199|20[01])\d")
TRIPS = "day,Bus,Train\n" + "".join(f"d{day},{10 + day},{30 - 2 * day}\n" for day in range(1, 7))


def uploaded(app, text):
    """A table's address. It is stored directly, since an upload would start a worker."""
    table = read_table(text.encode())
    outline = outline_of(table)
    stored = blank_entry("somebody", "Trips")._replace(
        token=new_token(),
        rounds=table.rounds,
        experts=len(table.experts),
        outline=outline,
        created=time.time(),
    )
    tables.save(app.extensions["store"], stored, enumerate(packed(table, outline)))
    return f"/lab/tables/{stored.link}"


def delete(app, table):
    store = app.extensions["store"]
    tables.delete(store, store.fetch(tables.by_link, table.rpartition("/")[2]).token)


def finish(visitor, game, rounds, first=1):
    return [visitor.move(game, number, choice=0).text for number in range(first, rounds + 1)][-1]


def csv_of(visitor, ending):
    return rows_of(visitor.get(re.search(r'href="([^"]+rounds.csv)"', ending)[1]))


@pytest.mark.parametrize("slug", DATA_SETS)
def test_real_days_are_dealt_in_order_and_dated_only_at_the_end(visitor, slug):
    data, level = DATA_SETS[slug], LEVELS[slug]
    assert level.setup.source.names == data.table.experts
    assert level.limits["rounds"].high <= data.table.rounds
    game = visitor.start(slug, rounds=3)
    for page in (finish(visitor, game, 2), visitor.get(f"{game}/history").text):
        assert not A_DATE.search(page)
    assert data.credit in words(visitor.get(game).text)
    ending = finish(visitor, game, 3, first=3)
    assert A_DATE.search(ending)
    rows = csv_of(visitor, ending)
    days = data.table.window(data.table.labels.index(rows[0]["label"]), 3)
    assert tuple(row["label"] for row in rows) == days.labels
    first = date.fromisoformat(days.labels[0])
    assert f"This really happened: {first.day} {first:%B %Y} to " in words(ending)
    for row, costs in zip(rows, days.costs, strict=True):
        assert [float(row[f"cost: {name}"]) for name in days.experts] == pytest.approx(costs)


def test_a_game_keeps_its_days_when_the_shipped_data_changes(visitor, monkeypatch):
    game, real = visitor.start("flights", rounds=2), DATA_SETS["flights"].recorded
    changed = dealing.snapshot_of(replace(real, costs=real.costs * 0 + 500), "flights")
    monkeypatch.setattr(dealing, "shipped", lambda name: changed)
    snapshots.by_id.cache_clear()
    assert shown(finish(visitor, visitor.start("flights", rounds=2), 2), "best") == "240"
    row = csv_of(visitor, finish(visitor, game, 2))[1]
    minutes = [float(row[f"amount: {name}"]) for name in real.experts]
    assert minutes == real.costs[real.labels.index(row["label"])].tolist()


def test_a_table_is_scaled_as_a_whole_and_its_game_outlives_it(app, visitor, monkeypatch):
    table = uploaded(app, TRIPS)
    game = visitor.post(f"{table}/play", first=3, rounds=2).location
    assert visitor.post(f"{table}/play", first=6, rounds=2).status_code == 422
    delete(app, table)
    snapshots.by_id.cache_clear()
    ending = finish(visitor, game, 2)
    assert [float(row["cost: Bus"]) for row in csv_of(visitor, ending)] == pytest.approx(
        [(13 - 11) / 17, (14 - 11) / 17]
    )
    assert "“d3” to “d4”" in ending
    replay = re.search(r'href="(/replays/[\w-]+)"', ending)[1]
    for page in ("/games", replay, f"{replay}/against"):
        assert visitor.get(page).status_code == 200
    assert visitor.post(f"{game}/again").status_code == 303


def test_the_copy_of_a_table_goes_with_its_last_game(app, visitor):
    table = uploaded(app, "Secret,Other\n0.125,0.375\n0.5,0.625\n")

    def copies():
        with app.extensions["store"].read() as db:
            return sum("0.375" in row.snapshot for row in db.execute(schema.snapshots.select()))

    for game in [visitor.post(f"{table}/play", rounds=2).location for _ in range(2)]:
        assert copies() == 1
        visitor.post(f"{game}/delete")
    assert copies() == 0


@pytest.mark.parametrize(
    ("rows", "cost"),
    [("up,down,up\ndown,down,up\nup,up,up", "2"), ("10,14,12\n20,20,28\n30,31,36", "5")],
    ids=["calls", "forecasts"],
)
def test_advice_is_played_under_its_authors_names(app, visitor, rows, cost):
    table = uploaded(app, f"outcome,<b>Ann</b>,{'Long' * 40}\n{rows}\n")
    game = visitor.post(f"{table}/play", rounds=3).location
    page = visitor.get(game).text
    assert "&lt;b&gt;Ann" in page
    assert "<b>Ann" not in page
    assert "Long" * 6 not in page
    assert shown(finish(visitor, game, 3), "cost") == cost


def test_a_wide_table_says_that_it_plays_its_first_32_experts(app, visitor):
    names, costs = ",".join(f"e{i}" for i in range(40)), ",".join(["0.5"] * 40)
    table = uploaded(app, f"{names}\n{costs}\n{costs}\n")
    assert "the first 32 of your 40" in words(visitor.get(table).text)
    page = visitor.get(visitor.post(f"{table}/play", rounds=2).location).text
    assert page.count('name="choice"') == 32


def test_a_room_is_never_dealt_a_row_twice(app, teacher, visitor):
    table, gift = uploaded(app, TRIPS), {"room": teacher.code, "kind": "lockstep", "rounds": 2}
    assert visitor.post(f"{table}/give", **gift).status_code == 403
    teacher.post(f"{table}/give", **gift)
    delete(app, table)
    (student,) = teacher.admit()
    for bus in (11, 13, 15):
        student.pick(0)
        teacher.press()
        assert f"Bus cost you {bus}." in student.screen
        assert shown(student.screen, "cost") == shown(teacher.projector, "cost") == str(bus)
        restarted = teacher.do("restart", step=teacher.step)
    assert restarted.status_code == 422
    assert [float(row["cost"]) for row in teacher.export()] == [11, 13, 15]
    gift["ending"] = field(student.screen, "activity")
    assert teacher.post(f"{uploaded(app, TRIPS)}/give", **gift).status_code == 422


def test_self_paced_rounds_are_shared_unranked_and_closed_until_the_end(app, teacher):
    teacher.post(f"{uploaded(app, TRIPS)}/give", room=teacher.code, kind="selfpaced", rounds=2)
    quick, slow = teacher.admit(2)
    game = quick.own_game()
    assert quick.post(f"{game}/again").status_code == 422
    ending = finish(quick, game, 2)
    assert "/replays/" not in ending
    assert 'id="place"' not in ending
    assert shown(finish(slow, slow.own_game(), 2), "cost") == shown(ending, "cost")
    assert "Trips" in teacher.projector
    teacher.press()
    assert [row["place"] for row in teacher.export("summary")] == ["", ""]
    assert len(csv_of(quick, quick.get(game, headers=HTMX).text)) == 2


@pytest.mark.parametrize("slug", DATA_SETS)
def test_a_class_learns_the_date_only_at_the_end(teacher, slug):
    teacher.begin("lockstep", level=slug, rounds=2)
    (student,), api = teacher.admit(), f"/api/rooms/{teacher.code}"
    token = student.client.post(f"{api}/players", json={}).json["token"]
    student.pick(0)
    teacher.press()
    answers = [
        student.get(path, headers={"Authorization": f"Bearer {bearer}"}).text
        for path, bearer in ((api, token), (f"{api}/export.csv", KEY))
    ]
    assert '"history"' in answers[0] and student.name in answers[1]
    assert not A_DATE.search(" ".join([student.screen, teacher.projector, *answers]))
    assert DATA_SETS[slug].credit in words(teacher.projector)
    teacher.press()
    assert A_DATE.search(student.screen)
