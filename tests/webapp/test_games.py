import csv
import io
import re
import time

import pytest

from tests.support import HTMX, Visitor, shown, words


def replay_of(page):
    return re.search(r'href="(/replays/[\w-]+)"', page)[1]


def test_nobody_can_see_or_move_in_anothers_game(app, visitor):
    game, stranger = visitor.start("optimist-pessimist"), Visitor(app)
    assert stranger.get(game).status_code == stranger.get(f"{game}/history").status_code == 404
    for action in ("moves", "undo", "preview", "again", "delete"):
        assert stranger.post(f"{game}/{action}", round=1, label=1).status_code == 404
    assert game not in stranger.get("/games").text
    assert game in visitor.get("/games").text


def test_a_repeated_move_counts_once(visitor):
    game = visitor.start("optimist-pessimist")
    assert visitor.move(game, 1, label=1).status_code == 200
    repeat = visitor.move(game, 1, label=1)
    assert (repeat.status_code, shown(repeat.text, "cost")) == (200, "1")


def test_undo_reopens_the_same_round_and_outdates_other_tabs(visitor):
    game = visitor.start("market-maker")
    advice = re.findall(r'class="says (\w+)', visitor.get(game).text)
    visitor.move(game, 1, label=1)
    undone = visitor.post(f"{game}/undo", HTMX, round=2, undos=0)
    assert re.findall(r'class="says (\w+)', undone.text) == advice
    assert visitor.post(f"{game}/undo", HTMX, round=2, undos=0).text == undone.text
    assert visitor.move(game, 1, undos=0, label=0).status_code == 409
    assert visitor.move(game, 1, undos=1, label=0).status_code == 200


def test_the_learner_cannot_undo(visitor):
    game = visitor.start("commute")
    visitor.move(game, 1, choice=0)
    assert visitor.post(f"{game}/undo", round=2).status_code == 422


def test_the_coming_traffic_is_not_on_the_page(visitor):
    first, second = visitor.start("commute"), visitor.start("commute")
    pages = [visitor.get(game, headers=HTMX).text.replace(game, "") for game in (first, second)]
    assert len({re.sub(r'value="[^"]{40,}"', "", page) for page in pages}) == 1


@pytest.mark.parametrize(
    "settings",
    [{"epsilon": "nan"}, {"epsilon": 1}, {"experts": 33}, {"rounds": 0}, {"experts": "<b>2"}],
)
def test_a_bad_setting_gets_a_message(visitor, settings):
    response = visitor.post("/levels/commute", **settings)
    assert response.status_code == 422
    assert 'class="complaint" role="alert"' in response.text
    assert "<b>2" not in response.text


@pytest.mark.parametrize(
    ("level", "fields"),
    [
        ("traffic-leader", {"cost": ["nan", "0"]}),
        ("traffic-leader", {"cost": ["1e308", "-1"]}),
        ("traffic-leader", {"cost": ["1"]}),
        ("commute", {"choice": 4}),
        ("commute", {"choice": "9" * 5000}),
        ("market", {}),
        ("halving", {"label": 2}),
        ("halving", {"label": 1, "up": [99]}),
        ("halving", {"label": 1, "among-0.x": 1}),
        ("halving", {"label": 1, "among-0.1": 3}),
    ],
)
def test_a_bad_move_gets_a_message_and_changes_nothing(visitor, level, fields):
    game = visitor.start(level)
    response = visitor.move(game, 1, **fields)
    assert (response.status_code, "complaint" in response.text) == (422, True)
    assert 'data-played="0"' in visitor.get(game).text


def test_a_huge_body_and_a_forged_post_are_refused(visitor):
    game = visitor.start("commute")
    huge = visitor.move(game, 1, choice="0" * 100_000)
    assert (huge.status_code, huge.headers["HX-Retarget"]) == (413, "#notice")
    forged = visitor.client.post(f"{game}/moves", data={"round": 1, "choice": 0})
    assert (forged.status_code, "expired" in forged.text) == (400, True)


def test_pages_carry_a_strict_policy(visitor):
    policy = visitor.get("/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_the_csv_holds_every_round(visitor):
    game = visitor.start("traffic-leader", rounds=3)
    for number, costs in enumerate([(0.1, 0.3), (0.2, 0), (1, 0)], 1):
        page = visitor.move(game, number, cost=list(costs)).text
    rows = list(csv.DictReader(io.StringIO(visitor.get(f"{replay_of(page)}/rounds.csv").text)))
    assert [row["choice"] for row in rows] == ["0", "0", "0"]
    assert [float(row["regret"]) for row in rows] == [0, 0, 1]
    assert [float(row["cost: Main Street"]) for row in rows] == [0.3, 0, 0]


def test_a_replay_never_shows_a_stranger_the_games_own_address(app, visitor):
    game = visitor.start("optimist-pessimist", rounds=1)
    replay = replay_of(visitor.move(game, 1, label=1).text)
    assert game not in Visitor(app).get(replay).text
    assert visitor.get(f"{replay}?round=2").status_code == 422


def test_your_games_shows_each_games_date_and_settings(visitor):
    visitor.start("weighted-majority", experts=5, epsilon=0.25)
    page = visitor.get("/games").text
    assert "5 advisors" in words(page) and "ε = 0.25" in words(page)
    assert time.strftime("%Y", time.gmtime()) in words(page)


def test_a_replay_gives_weights_and_shares_from_the_same_moment(visitor):
    game = visitor.start("optimist-pessimist", rounds=1)
    replay = replay_of(visitor.move(game, 1, label=1).text)
    assert re.search(r"★ 0 1 67% \D+ 1 0.5 33%", words(visitor.get(replay).text))


def test_a_long_game_has_a_thinned_chart_and_a_paged_history(visitor):
    game = visitor.start("optimist-pessimist", rounds=130)
    for number in range(1, 131):
        page = visitor.move(game, number, label=number % 2).text
    assert all(len(line.split()) <= 62 for line in re.findall(r'points="([^"]+)"', page))
    pages = [visitor.get(f"{game}/history?page={number}").text for number in (1, 2, 3)]
    numbers = re.findall(r'<th scope="row">(\d+)', "".join(pages))
    assert numbers == [str(number) for number in range(130, 0, -1)]
    assert "no learner could pass this limit" in words(page)


def test_a_deleted_game_is_gone(visitor):
    game = visitor.start("commute")
    visitor.post(f"{game}/delete")
    assert visitor.get(game).status_code == 404


def test_the_scoreboards_rounded_numbers_subtract_exactly(visitor):
    for costs, written in [
        ([0.5, 0.25], ["0.50", "0.25", "0.25"]),
        ([0.506, 0.254], ["0.51", "0.25", "0.26"]),
    ]:
        page = visitor.move(visitor.start("traffic-leader"), 1, cost=costs).text
        assert [shown(page, name) for name in ("cost", "best", "regret")] == written
        assert "scoreboard rounded" not in page


def test_elimination_ends_once_an_earlier_round_pins_the_last_suspect(visitor):
    game = visitor.start("elimination")
    page = visitor.move(game, 1, up=[0, 1], label=1).text
    for number in range(2, 7):
        assert 'id="ending"' not in page
        page = visitor.move(game, number, up=[number - 1], label=0).text
    assert "You forced 5 mistakes" in page
