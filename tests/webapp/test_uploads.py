import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from game import Refusal
from game.learners import LEARNERS
from tests.classroom import Instructor, field
from tests.lab import numbers, settled
from tests.quotas import lower_quota
from tests.support import Visitor, words
from webapp.lab import uploads
from webapp.storage import tables
from webapp.web import quotas

MINUTES = "day,Bus,Bike\nMon,31,25\nTue,28,26\nWed,35,24\n"
CALLS = "outcome,Ann,Bo\nup,up,down\ndown,down,up\nup,down,up\n"


def sent(visitor, **fields):
    """The new table's token."""
    response = visitor.post("/lab/tables", **fields)
    assert response.status_code == 303, words(response.text)
    return response.location.rpartition("/")[2]


def test_a_table_is_shown_then_run(visitor):
    token = sent(visitor, text=MINUTES)
    page = words(visitor.get(f"/lab/tables/{token}").text)
    assert "3 rounds; 2 experts; each cell is a cost" in page
    assert "Wed 35 24 Total cost 94 75" in page
    query = f"source=table:{token}&learner=follow-the-leader&learner=weighted-majority"
    assert "cannot play plain costs" in settled(visitor, query).text
    assert float(numbers(visitor, query)[-1]["follow-the-leader: regret"]) == 6


def test_calls_are_shown_as_calls(visitor):
    token = sent(visitor, file=(io.BytesIO(CALLS.encode("utf-16")), "calls.csv"))
    assert "3 up down up Total cost 1 2" in words(visitor.get(f"/lab/tables/{token}").text)


def test_any_window_of_a_large_file(app, visitor):
    costs = np.random.default_rng(0).random((5000, 3)).round(4)
    text = "day,A,B,C\n" + "".join(f"d{i},{a},{b},{c}\n" for i, (a, b, c) in enumerate(costs))
    token = sent(visitor, file=(io.BytesIO(text.encode()), "large.csv"))
    assert "4,994 more rounds d4999" in words(visitor.get(f"/lab/tables/{token}").text)
    with app.extensions["store"].read() as db:
        stored = tables.by_link(db, token)
        for start, rounds in ((0, 1), (2047, 2), (2048, 2048), (4990, 50), (0, 5000)):
            window = tables.window(db, stored, start, rounds)
            assert window.labels[0] == f"d{start}"
            assert np.array_equal(window.costs, costs[start : start + rounds])
        with pytest.raises(Refusal):
            tables.window(db, stored, 5000, 1)


def test_a_link_shares_a_table_but_only_its_sender_deletes_it(app, visitor):
    token, other = sent(visitor, text=MINUTES, title="Commute"), Visitor(app)
    assert "Commute" in visitor.get("/lab/tables").text
    assert token not in other.get("/lab/tables").text
    assert settled(other, f"source=table:{token}").status_code == 200
    assert other.post(f"/lab/tables/{token}/delete").status_code == 403
    assert visitor.post(f"/lab/tables/{token}/delete").status_code == 303
    assert other.get(f"/lab/tables/{token}").status_code == 404
    assert settled(other, f"source=table:{token}").status_code == 422


def test_names_stay_text(visitor):
    name = "<i>a&b</i>"
    token = sent(visitor, text=f"{name},=SUM(A1)\n0.1,0.2\n0.3,0.5\n", title=name)
    query = f"source=table:{token}&view=weights"
    pages = [settled(visitor, query), settled(visitor, f"source=table:{token}")]
    pages += [visitor.get(f"/lab/tables/{token}"), visitor.get("/lab/tables")]
    assert all("&lt;i&gt;" in page.text and "<i>a" not in page.text for page in pages)
    assert name in ElementTree.fromstring(visitor.get(f"/lab/1.svg?{query}").data).itertext()
    assert "adahedge: odds on =SUM(A1)" in numbers(visitor, query)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (MINUTES.replace("26", "soon"), "Bike"),
        (f"{'x' * 201},b\n1,2\n3,5\n", "over 200 characters"),
        ("", "Choose a file"),
    ],
)
def test_a_refusal_keeps_what_was_pasted(visitor, text, expected):
    response = visitor.post("/lab/tables", text=text, title="Mine")
    assert response.status_code == 422
    assert expected in words(response.text.partition('class="complaint"')[2])
    assert f">\n{text}</textarea>" in response.text
    assert 'value="Mine"' in response.text


def test_only_this_route_takes_a_large_body_and_it_checks_the_token(visitor, monkeypatch):
    assert visitor.post("/lab/cancel", text="x" * 100_000).status_code == 413
    assert visitor.post("/lab/tables", text=MINUTES, csrf_token="wrong").status_code == 400
    monkeypatch.setattr(uploads, "MAX_BYTES", 10)
    monkeypatch.setattr(uploads, "MOST_PASTED", 10)
    assert "too large" in visitor.post("/lab/tables", text="x" * 100_000).text


@pytest.mark.parametrize("limit", ["MOST_TABLES", "MOST_MEGABYTES"])
def test_a_browser_keeps_only_so_many_tables(visitor, monkeypatch, limit):
    sent(visitor, text=MINUTES)
    monkeypatch.setattr(tables, limit, 1 if limit == "MOST_TABLES" else 0)
    monkeypatch.setattr(quotas, "charge_upload", pytest.fail)
    assert "There is no room" in visitor.post("/lab/tables", text=MINUTES).text


def visitor_at(app, address, kind=Visitor):
    visitor = kind(app)
    visitor.client.environ_base["REMOTE_ADDR"] = address
    return visitor


def test_an_address_that_has_sent_its_share_stops_nobody_else(app, monkeypatch):
    lower_quota(monkeypatch, "charge_upload", address=2000)
    answers = [visitor_at(app, "192.0.2.40").post("/lab/tables", text=MINUTES) for _ in range(9)]
    assert (answers[0].status_code, answers[-1].status_code) == (303, 429)
    assert f"{MINUTES}</textarea>" in answers[-1].text
    assert sent(visitor_at(app, "192.0.2.41"), text=MINUTES)
    assert sent(visitor_at(app, "192.0.2.40", Instructor), text=MINUTES)


def test_a_games_copy_of_a_table_is_charged_unless_it_is_stored_already(app, visitor, monkeypatch):
    play = f"/lab/tables/{sent(visitor, text=MINUTES.replace('31', '31.0625'))}/play"
    assert visitor.post(play, rounds=2).status_code == 303
    lower_quota(monkeypatch, "charge_upload", browser=0)
    assert Visitor(app).post(play, rounds=2).status_code == 303
    assert Visitor(app).post(play, rounds=3).status_code == 429
    lower_quota(monkeypatch, "charge_moves", browser=0)
    assert Visitor(app).post(play, rounds=2).status_code == 429


def test_a_double_click_begins_one_game_or_opens_one_room(teacher):
    table = f"/lab/tables/{sent(teacher, text=MINUTES)}"
    for action in ("play", "give"):
        form = teacher.get(table).text.partition('id="playing"')[2]
        fields = {"once": field(form, "once"), "rounds": 2, "kind": "lockstep"}
        first, second = (teacher.post(f"{table}/{action}", **fields) for _ in range(2))
        assert (second.status_code, second.location) == (303, first.location)


def test_giving_a_table_asks_about_the_very_game_that_it_would_end(teacher):
    give = f"/lab/tables/{sent(teacher, text=MINUTES, title='Timings')}/give"
    gift = {"room": teacher.code, "kind": "lockstep", "rounds": 2}
    teacher.begin("lockstep", level="commute")
    earlier = field(teacher.post(give, **gift).text, "ending")
    teacher.begin("congestion")
    asked = teacher.post(give, **gift, ending=earlier)
    assert (asked.status_code, "Timings" in teacher.projector) == (409, False)
    assert teacher.post(give, **gift, ending=field(asked.text, "ending")).status_code == 303
    assert "Timings" in teacher.projector


@pytest.mark.parametrize(
    "text",
    [
        "day,Alone\nMon,3\nTue,5\n",
        "A,B\n7,7\n7,7\n",
        "A,B\n1e90,-3e90\n2e90,5e89\n",
        "A,B\n1e-9,3e-9\n4e-9,1e-9\n",
        "A,B\n1e15,1000000000000001\n1000000000000002,1e15\n",
        "outcome,A,B\nup,up,down\n",
    ],
)
def test_odd_tables_draw_in_every_view(visitor, text):
    token = sent(visitor, text=text)
    assert visitor.get(f"/lab/tables/{token}").status_code == 200
    everyone = "&".join(f"learner={name}" for name in LEARNERS)
    for view in ("regret", "weights", "sweep", "luck"):
        response = settled(visitor, f"source=table:{token}&view={view}&seeds=9&{everyone}")
        assert response.status_code == 200, view
        assert not re.search(r"\b(nan|inf)\b", words(response.text))


def test_a_tie_on_a_table_is_a_tie_in_the_lab_which_says_how_it_is_scaled(visitor):
    table = visitor.post("/lab/tables", text="A,B\n11,10\n11,13\n11,10\n").location
    game = visitor.post(f"{table}/play", rounds=3).location
    page = [visitor.move(game, number, choice=0).text for number in (1, 2, 3)][-1]
    query = re.search(r'href="/lab\?(source[^"]+)"', page)[1].replace("&amp;", "&")
    assert query.endswith("&epsilon=0.5")
    shown = words(settled(visitor, query).text)
    assert "10 counts as 0, and 13 as 1" in shown
    assert "As played 1 0 " in shown
