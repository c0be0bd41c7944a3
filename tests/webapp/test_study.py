"""Par, hints, stars, and the pages about a finished game."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from game.levels import LEVELS
from tests.classroom import rows_of
from tests.support import HTMX, Visitor, shown, words
from webapp.play import solving
from webapp.play.scoring import has_hidden_sequence, score_of
from webapp.play.venues import Venue
from webapp.rooms.activities.selfpaced import has_chance
from webapp.storage.games import Game

PERFECT_HALVING = [[0, 1, 2, 3], [0, 1], [0]]


def fooled(visitor, game, advice, first=1):
    for number, up in enumerate(advice, first):
        page = visitor.move(game, number, label=1, up=up).text
    return page


def replay_of(page):
    return re.search(r'href="(/replays/[\w-]+)"', page)[1]


def stars_on(page):
    return [int(count) for count in re.findall(r'aria-label="(\d) of 3 stars"', page)]


def test_par_without_a_hint_earns_three_stars_everywhere(visitor):
    game = visitor.start("halving")
    assert shown(visitor.get(game).text, "par") == "Par: 3"
    assert stars_on(fooled(visitor, game, PERFECT_HALVING)) == [3]
    assert stars_on(visitor.get("/games").text) == [3]
    assert sum(stars_on(visitor.get("/").text)) == 3


def test_easier_settings_earn_nothing_on_the_home_page(visitor):
    assert stars_on(fooled(visitor, visitor.start("halving", experts=2), [[0]])) == [3]
    assert sum(stars_on(visitor.get("/").text)) == 0


def test_a_hint_outlasts_undo(visitor):
    game = visitor.start("halving")
    hinted = visitor.post(f"{game}/hint", HTMX, round=1).text
    assert (hinted.count(" checked"), 'data-played="0"' in hinted) == (4, True)
    assert visitor.post(f"{game}/hint", HTMX, round=2).status_code == 409
    fooled(visitor, game, [[0]])
    game = visitor.post(f"{game}/undo", round=2).location
    page = fooled(visitor, game, PERFECT_HALVING)
    assert (stars_on(page), shown(page, "hints")) == ([2], "with 1 hint")


def test_a_position_has_one_hint_and_it_goes_with_the_next_move(visitor):
    game = visitor.start("halving")
    for _ in range(3):
        assert "Hint:" in visitor.post(f"{game}/hint", HTMX, round=1).text
    assert not re.search("Hint:|data-hinted", fooled(visitor, game, PERFECT_HALVING[:1]))
    visitor.post(f"{game}/hint", HTMX, round=2)
    assert shown(fooled(visitor, game, PERFECT_HALVING[1:], first=2), "hints") == "with 2 hints"


def test_undo_leaves_a_finished_game_with_its_stars_and_its_link(app, visitor):
    game = visitor.start("halving")
    replay = replay_of(fooled(visitor, game, PERFECT_HALVING))
    rounds = visitor.get(f"{replay}/rounds.csv").text
    fresh, twice = (visitor.post(f"{game}/undo", round=4, once="x").location for _ in range(2))
    assert game != fresh == twice
    assert replay_of(fooled(visitor, fresh, [[0, 1]], first=3) + fooled(visitor, fresh, [[0]], 4))
    assert Visitor(app).get(f"{replay}/rounds.csv").text == rounds
    assert stars_on(visitor.get(game).text) == [3]


@pytest.mark.parametrize("level", ["commute", "flights"])
def test_a_shared_game_can_be_played_again_on_the_same_rounds_and_unranked(app, visitor, level):
    def costs(player, game, road):
        page = [player.move(game, number, choice=road) for number in (1, 2, 3)][-1].text
        rows = rows_of(player.get(f"{replay_of(page)}/rounds.csv"))
        return page, [[row[name] for name in row if name.startswith("cost:")] for row in rows]

    page, first = costs(visitor, visitor.start(level, rounds=3), 0)
    friend = Visitor(app)
    assert f'action="{replay_of(page)}/rerun"' in friend.get(replay_of(page)).text
    page, second = costs(friend, friend.post(f"{replay_of(page)}/rerun").location, 1)
    assert first == second and len(first) == 3


def test_playing_a_shared_game_again_earns_no_stars(app, visitor):
    replay, friend = replay_of(fooled(visitor, visitor.start("halving"), [[0]])), Visitor(app)
    page = fooled(friend, friend.post(f"{replay}/rerun").location, PERFECT_HALVING)
    assert (shown(page, "cost"), stars_on(page)) == ("3", [])
    assert sum(stars_on(friend.get("/").text) + stars_on(friend.get("/games").text)) == 0


def test_review_finds_the_slip_and_playing_on_counts_as_hinted(app, visitor):
    replay = replay_of(fooled(visitor, visitor.start("halving"), [[0, 1, 2, 3], [0]]))
    review = words(visitor.get(f"{replay}/review").text)
    assert "Round 2 gave away 1 Played: Have only Newspaper say up" in review
    friend = Visitor(app)
    assert "/games/" not in friend.get(f"{replay}/review").text
    assert friend.post(f"{replay}/play-on", round=3).status_code == 422
    game = friend.post(f"{replay}/play-on", round=2).location
    page = fooled(friend, game, PERFECT_HALVING[1:], first=2)
    assert (shown(page, "cost"), stars_on(page)) == ("3", [2])


@pytest.mark.parametrize(("read", "stars"), [("/review", 2), ("", 3)])
def test_undoing_after_the_review_counts_as_hinted(visitor, read, stars):
    game = visitor.start("halving")
    visitor.get(replay_of(fooled(visitor, game, [[0]])) + read)
    game = visitor.post(f"{game}/undo", round=2).location
    assert stars_on(fooled(visitor, game, PERFECT_HALVING)) == [stars]


def test_a_venue_can_forbid_hints_and_study(visitor, monkeypatch):
    game = visitor.start("halving")
    replay = replay_of(fooled(visitor, visitor.start("halving"), [[0]]))
    monkeypatch.setattr(Venue, "allows_hints", lambda *_: False)
    monkeypatch.setattr(Venue, "allows_study", lambda *_: False)
    assert 'id="hint"' not in visitor.get(game).text
    assert visitor.post(f"{game}/hint", round=1).status_code == 422
    assert "/replays/" not in fooled(visitor, game, [[0]])
    for page in ("", "/review", "/proof", "/fast-forward", "/against", "/rounds.csv"):
        assert visitor.get(replay + page).status_code == 403
    assert visitor.post(f"{replay}/play-on", round=1).status_code == 403


@pytest.mark.parametrize(
    ("settings", "said"),
    [({"experts": 8}, "Par: 10"), ({"experts": 32, "epsilon": 0.1}, "too large to solve")],
)
def test_custom_settings_are_solved_in_the_worker(visitor, settings, said):
    game = visitor.start("weighted-majority", **settings)
    assert 'id="par-pending"' in visitor.get(game).text
    assert visitor.move(game, 1, label=1).status_code == 200
    setup = LEVELS["weighted-majority"].customised(**settings)
    solving.solved_once(solving.found_par, setup, key=setup)
    assert said in visitor.get(f"{game}/par").text
    assert ("Hint:" in visitor.post(f"{game}/hint", round=2).text) == (said == "Par: 10")


@pytest.mark.parametrize(
    ("level", "settings", "in_worker"),
    [
        ("weighted-majority", {}, False),
        ("halving", {"experts": 32}, False),
        ("iterated-majority", {"budget": 20}, False),
        ("jam-leader", {"experts": 5}, False),
        ("commute", {"rounds": 30}, False),
        ("halving", {"rounds": 1000}, True),
        ("elimination", {"experts": 32}, True),
    ],
)
def test_only_a_search_or_a_long_game_waits_for_the_worker(monkeypatch, level, settings, in_worker):
    monkeypatch.setattr(solving.jobs, "start", lambda *_: SimpleNamespace(result=lambda _: True))
    assert solving.solved(lambda _: False, LEVELS[level].customised(**settings)) == in_worker


def test_free_play_has_no_stars_and_does_not_say_par(visitor):
    game = visitor.start("traffic-leader")
    for number in range(1, 11):
        page = visitor.move(game, number, cost=[0.5, 0]).text
    assert (shown(page, "par"), stars_on(page)) == ("The best with clear or jammed roads: 5", [])
    assert "Set the traffic to 0.50 and 0" in visitor.get(f"{replay_of(page)}/review").text


def test_a_learners_review_adds_up(visitor):
    game = visitor.start("commute-adaptive")
    for number in range(1, 21):
        page = visitor.move(game, number, choice=0).text
    replay = replay_of(page)
    review = visitor.get(f"{replay}/review").text
    luck, predictable, choices, regret = (
        float(shown(review, part).replace("−", "-").replace(",", ""))
        for part in ("luck", "predictable", "choices", "regret")
    )
    assert luck + predictable + choices == pytest.approx(regret, abs=2)
    assert predictable > 500
    assert visitor.post(f"{replay}/play-on", round=1).status_code == 422
    assert visitor.get(f"{replay}/fast-forward").status_code == 404


def test_the_proof_and_the_fast_forward_use_the_games_numbers(visitor):
    game = visitor.start("optimist-pessimist", rounds=4)
    for number in range(1, 5):
        page = visitor.move(game, number, label=number % 2).text
    replay = replay_of(page)
    proof = visitor.get(f"{replay}/proof?round=2").text
    assert "1 ≤ 1.125" in words(proof)
    assert "2 ≤ 4.82" in words(proof)
    assert "style=" not in proof.replace("displaystyle=", "")
    assert "1,000 1,000 500 1,207.41" in words(visitor.get(f"{replay}/fast-forward").text)
    for bad in ("proof?round=5", "proof?round=x", "fast-forward?epsilon=7"):
        assert visitor.get(f"{replay}/{bad}").status_code == 422


@pytest.mark.parametrize("traffic", ["two-phase", "alternating", "steady"])
def test_the_old_page_about_epsilon_leads_to_the_labs_sweep(visitor, traffic):
    page = visitor.get(f"/epsilon?sequence={traffic}&rounds=100", follow_redirects=True)
    asked = page.request.args
    assert (asked["view"], asked["source"], asked["rounds"]) == ("sweep", traffic, "100")
    assert "The best ε tried is" in page.text


def test_the_mind_reader_shows_nothing_of_its_next_guess(visitor):
    games = [visitor.start("mind-reader") for _ in range(8)]
    pages = {
        re.sub(r'value="[^"]{40,}"', "", visitor.get(game, headers=HTMX).text.replace(game, ""))
        for game in games
    }
    assert len(pages) == 1
    page = visitor.move(games[0], 1, taps="0101").text
    assert not re.search("Its odds|Switcher|Undo", page)
    assert visitor.move(games[0], 1, taps="0111").status_code == 409
    page = visitor.move(games[0], 5, taps="01" * 40).text
    assert "You tend to switch sides" in page
    for path in ("", "?round=0", "?round=7", "/proof", "/against", "/rounds.csv"):
        assert visitor.get(replay_of(page) + path).status_code == 200


@pytest.mark.parametrize(
    ("level", "fields"),
    [
        ("mind-reader", {"taps": "012"}),
        ("mind-reader", {"taps": "0" * 101}),
        ("optimist-pessimist", {"taps": "01"}),
        ("thresholds", {"label": 1}),
        ("thresholds", {"label": 1, "point": -4}),
        ("jam-dice", {"jam": 3}),
        ("jam-dice", {"cost": [0.5, 0, 0]}),
        ("peek", {}),
        ("halving", {"label": 1, "among-0.1.2.3.4.5.6.7": "0,4"}),
    ],
)
def test_a_bad_move_gets_a_message(visitor, level, fields):
    game = visitor.start(level)
    assert visitor.move(game, 1, **fields).status_code == 422
    assert 'data-played="0"' in visitor.get(game).text


@pytest.mark.parametrize(
    ("level", "score", "hidden", "chancy"),
    [
        ("commute", (4, "regret", False), True, True),
        ("boss", (6, "mistakes forced", True), False, False),
        ("market-maker", (4, "regret forced", True), True, True),
        ("jam-dice", (4, "regret forced", True), False, False),
        ("mind-reader", (0.75, "share guessed", False), False, True),
        ("break-iterated", (3, "mistakes beyond the claim", True), False, False),
    ],
)
def test_a_row_alone_gives_the_score(level, score, hidden, chancy):
    setup = LEVELS[level].setup
    game = replace(Game("someone", level, setup), played=20, cost=6, paid=5, best=2, over=True)
    assert score_of(game)[:3] == score
    assert (has_hidden_sequence(setup), has_chance(setup)) == (hidden, chancy)


@pytest.mark.parametrize(
    ("level", "key"),
    [
        ("elimination", "M counts its mistakes. There are d = 6 switches."),
        ("thresholds", "M counts its mistakes. There are n = 16 thresholds."),
        ("jam-exp3", "OPT is the best road’s total. There are n = 3 roads. T counts the rounds."),
        ("boss", "There are n = 8 advisors. K = 2 is the budget"),
    ],
)
def test_a_guarantee_comes_with_its_letters_explained(visitor, level, key):
    assert key in visitor.get(visitor.start(level)).text
