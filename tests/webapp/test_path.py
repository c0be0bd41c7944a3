"""The guided path: its order, its memory, and replies that are true however the game went."""

import ast
import math
import re

import numpy as np
import pytest

from game import Halving, IteratedMajority, RandomizedWeightedMajority, WeightedMajority
from game.experiments import duel
from game.learners.winnow import mistake_bound
from game.records import Move, Position, Round
from game.referee import Playthrough
from tests.homework import turn_dial
from tests.path import BEST_PLAY, DOWN, GENTLEST_PLAY, UP
from tests.support import Visitor, words
from webapp.exercises import tuning
from webapp.storage import games
from webapp.storage.games import Game
from webapp.study.story.chapter import FinishedGame, prose
from webapp.study.story.chapters import CHAPTERS, dice
from webapp.web.files import ROOT

WON = "✓ You win"


def begin(visitor, slug):
    """Begins a chapter's game and returns that game's own address."""
    page = visitor.get(visitor.post(f"/learn/{slug}").location).text
    return re.search(r'action="(/games/[^/]+)/moves"', page)[1]


def play(visitor, slug, moves):
    game = begin(visitor, slug)
    for number, (up, outcome) in enumerate(moves, 1):
        reply = visitor.post(f"{game}/moves", round=number, up=list(up), label=outcome)
        assert reply.status_code == 303, words(reply.text)
    return game


def told(visitor, slug, option=0):
    """Bets, then returns all that the chapter says afterwards."""
    assert visitor.post(f"/learn/{slug}/bet", option=option).location.endswith("/reveal/1")
    pages = [visitor.get(f"/learn/{slug}/{step}") for step in ("reveal/1", "reveal/2", "theorem")]
    assert [page.status_code for page in pages] == [200] * 3
    assert visitor.get(f"/learn/{slug}/proof", follow_redirects=True).status_code == 200
    return words(" ".join(page.text for page in pages))


def option_for(slug, answer):
    return [label for label, _ in CHAPTERS[slug].options].index(answer)


def carry_on(visitor):
    return re.search(r'id="guided" href="([^"]+)"', visitor.get("/").text)[1]


@pytest.mark.parametrize(
    ("slug", "answer", "at_best", "at_gentlest"),
    [
        ("elimination", "100", "6 start 5 1 4 2 3 3 2 4 1 5 0 6", "forced none of a possible"),
        ("halving", "19", "8 start 4 1 2 2 1 3", "is 3. You forced M = 0"),
        ("iterated-majority", "120", "that is 3 + 3 + 2", "never made me start afresh"),
        ("weighted-majority", "At most 48", "you forced all 7", "You never made that happen"),
        ("factor-of-two", "No, none could", "I lost to a coin", "today, 0 to 10"),
        ("randomize", "20", "makes 20 mistakes, and I expect 11.67", "I did not need it"),
        ("tempting-bound", "Hardly any", "with M = 3 where you allowed 2", "It survived"),
    ],
)
def test_replies_follow_the_play_and_the_bet(app, visitor, slug, answer, at_best, at_gentlest):
    right = option_for(slug, answer)
    play(visitor, slug, BEST_PLAY[slug])
    said = told(visitor, slug, right)
    assert WON in said and at_best in said and at_gentlest not in said

    play(visitor := Visitor(app), slug, GENTLEST_PLAY[slug])
    wrong = (right + 1) % 3
    said = told(visitor, slug, wrong)
    assert at_gentlest in said and at_best not in said
    assert f"{CHAPTERS[slug].options[wrong][1]} The answer is “{answer}”" in said


def test_the_bets_that_rest_on_a_simulation_have_its_answer():
    assert dice.best_stop(10_000) < dice.best_stop(1000)


def test_five_of_the_pundits_thousand_games_break_his_bound():
    setup, chance = CHAPTERS["tempting-bound"].setup, np.random.default_rng(0)
    games = [Playthrough(setup) for _ in range(1000)]
    for _ in range(setup.rounds):
        advice, labels = chance.integers(2, size=(1000, 4)), chance.integers(2, size=1000)
        for game, calls, label in zip(games, advice.tolist(), labels.tolist(), strict=True):
            moves = [None, Move(advice=tuple(calls), label=label)]
            game.play(lambda _, moves=moves: moves.pop())
    assert sum(game.board.score(game.position) > 0 for game in games) == 5


@pytest.mark.parametrize(
    ("slug", "bound"),
    [
        ("halving", Halving().bound(10**6, 0, 10**6)),
        ("iterated-majority", IteratedMajority().bound(1024, 10, 1024)),
        ("weighted-majority", WeightedMajority().bound(1024, 10, 1024)),
        ("winnow", mistake_bound(10**6, 1)),
    ],
)
def test_a_bet_on_a_bound_is_won_by_the_learner_s_own_bound(slug, bound):
    [right] = (label for label, retort in CHAPTERS[slug].options if not retort)
    assert right.split()[-1] == str(math.floor(bound))


def test_the_numbers_that_the_story_spells_out_are_those_of_its_games(visitor):
    sizes = {slug: CHAPTERS[slug].setup for slug in ("lower-bound", "winnow", "tempting-bound")}
    assert (sizes["lower-bound"].experts, sizes["lower-bound"].rounds) == (8, 12)
    assert (sizes["winnow"].experts, sizes["tempting-bound"].rounds) == (64, 12)
    rounds = CHAPTERS["randomize"].setup.rounds
    attacked = duel(RandomizedWeightedMajority(), "alternating", rounds=rounds).result
    play(visitor, "randomize", GENTLEST_PLAY["randomize"])
    said = told(visitor, "randomize")
    assert f"all {rounds} times" in said and f"just {attacked.learner_cost:.2f} expected" in said
    assert f"best advisor makes {attacked.best_cost:g}." in said


def test_a_game_below_par_gets_a_tip(visitor):
    play(visitor, "elimination", [((0, 1, 2, 3, 4), DOWN), ((5,), DOWN)])
    said = told(visitor, "elimination")
    assert "2 of a possible 6" in said and "one suspect" in said


def test_a_tie_with_the_coin(visitor):
    play(visitor, "factor-of-two", [((), UP), ((), DOWN)] * 5 + [((), DOWN)] * 10)
    said = told(visitor, "factor-of-two")
    assert "just what a coin expects" in said and "M = 10, exactly twice OPT" in said


def test_the_mind_reader_names_a_habit(visitor):
    visitor.post(f"{begin(visitor, 'unpredictable')}/moves", round=1, taps="1" * 40)
    said = told(visitor, "unpredictable")
    assert "right 100%" in said and "more than luck" in said
    assert "favour the right ⚑ 100%" in said
    assert "i.i.d." in said


@pytest.mark.parametrize(("paid", "reply"), [(20, "exactly half"), (25, "just 15 of your 40")])
def test_escaping_the_mind_reader(app, paid, reply):
    setup = CHAPTERS["unpredictable"].setup
    game = Game("", "mind-reader", setup, played=40, paid=paid)
    end = Position((20.0,) * setup.experts, {}, played=40, over=True)
    with app.test_request_context():
        said = (
            CHAPTERS["unpredictable"]
            .reveal(FinishedGame(**vars(game), rounds=[], positions=[end]))
            .pages[0]
        )
    assert reply in said and "Luck could explain that" in said


@pytest.mark.parametrize(
    ("traffic", "cost", "answer", "reply"),
    [
        ([(0, 1), (1, 0)], 0, "Below zero", "yours is −100. You beat every road"),
        ([(0, 1), (1, 0)], 1, "Below zero", "yours is 0"),
        ([(0, 1), (0, 1)], 2, "Exactly zero", "yours is 200. That is what it cost"),
    ],
)
def test_regret_of_every_sign(traffic, cost, answer, reply):
    best = min(map(sum, zip(*traffic, strict=True)))
    game = Game("", "commute", CHAPTERS["regret"].setup, cost=cost, best=best)
    days = [Round(0, None, None, costs, (), 0, 0, 0) for costs in traffic]
    reveal = CHAPTERS["regret"].reveal(FinishedGame(**vars(game), rounds=days, positions=[]))
    assert reveal.answer == option_for("regret", answer)
    assert reply in prose(reveal.pages[0])


def test_tuning_by_hand(app, visitor):
    for epsilon in sorted(tuning.STOPS, key=lambda each: each == 0.1):
        remark = "too sleepy" if epsilon < 0.1 else "too jumpy" if epsilon > 0.1 else "stayed calm"
        page = turn_dial(visitor, epsilon).text
        assert remark in page and 'href="/learn/tune/bet"' in page
        assert (">formula<" in page) == (epsilon == 0.1)  # the curve is the player's to find
    assert "You found ε = 0.1" in told(visitor, "tune")
    turn_dial(visitor := Visitor(app), 0.9)
    said = told(visitor, "tune")
    assert "Your best try was ε = 0.9" in said and "0.03 that wins" in said
    assert WON in said


def test_opening_the_tuning_chapter_again_keeps_the_tries(visitor):
    for epsilon in (0.9, 0.01):
        turn_dial(visitor, epsilon)
    page = visitor.get(visitor.post("/learn/tune").location, follow_redirects=True).text
    assert re.findall(r"ε = ([\d.]+) gave", page) == ["0.9", "0.01"]


def test_the_first_answer_to_a_bet_stands(visitor):
    play(visitor, "halving", BEST_PLAY["halving"])
    right = option_for("halving", "19")
    for option in ((right + 1) % 3, right):
        assert WON not in told(visitor, "halving", option)
    assert "and lost. The first answer stands" in words(visitor.get("/learn/halving/bet").text)


def test_a_finished_game_has_its_review_replay_and_csv(visitor):
    play(visitor, "halving", BEST_PLAY["halving"])
    told(visitor, "halving")
    page = visitor.get("/learn/halving/play").text
    links = re.findall(r'href="(/replays/[^"]+)"[^>]*>(Review|Replay|CSV)<', page)
    assert {name: visitor.get(link).status_code for link, name in links} == dict.fromkeys(
        ("Review", "Replay", "CSV"), 200
    )


@pytest.mark.parametrize("rounds", [4, 100, 1000])
def test_the_square_root_theorem(rounds):
    result = tuning.run(math.sqrt(math.log(2) / rounds), rounds)
    assert result.regret <= result.bound - result.best_cost <= 3 * math.sqrt(rounds * math.log(2))


def test_any_page_can_be_linked_and_creates_nothing(app, visitor):
    def stored():
        with app.extensions["store"].read() as db:
            return games.count(db)

    before = stored()
    for slug in CHAPTERS:
        for step in ("", "/play", "/bet", "/reveal/1", "/theorem", "/proof"):
            assert visitor.get(f"/learn/{slug}{step}", follow_redirects=True).status_code == 200
    assert visitor.get("/learn").status_code == visitor.get("/learn/free-play").status_code == 200
    assert stored() == before
    assert "Carry on" not in visitor.get("/").text


def test_carrying_on(app, visitor):
    game = play(visitor, "halving", [])
    assert begin(visitor, "halving") == game
    assert carry_on(visitor) == visitor.get(game).location == "/learn/halving/play"
    assert visitor.post("/learn/halving/bet", option=0).location == "/learn/halving/play"
    play(visitor, "halving", BEST_PLAY["halving"])
    assert carry_on(visitor) == "/learn/halving/bet"
    assert visitor.get("/learn/halving/reveal/1").location == "/learn/halving/bet"
    told(visitor, "halving")
    assert carry_on(visitor) == "/learn/unpredictable"
    assert "finished 1 of 11 chapters and won 1 bet" in visitor.get("/learn/free-play").text
    assert Visitor(app).get("/learn/halving/reveal/1").location == "/learn/halving"

    assert begin(visitor, "halving") != game
    assert visitor.get(game).status_code == 200
    assert visitor.get("/learn").text.count("✓ Done") == 1


def test_bad_input_is_refused(visitor):
    for epsilon in ("1.1", "nan", "fast"):
        assert turn_dial(visitor, epsilon).status_code == 422
    turn_dial(visitor, 0.5)
    for option in (-1, 3, "all"):
        assert visitor.post("/learn/tune/bet", option=option).status_code == 422
    told(visitor, "tune")
    for address in ("/learn/nowhere", "/learn/tune/reveal/0", "/learn/tune/reveal/3"):
        assert visitor.get(address).status_code == 404


def test_a_game_gives_away_neither_its_bet_nor_a_later_chapter(visitor):
    play(visitor, "halving", BEST_PLAY["halving"])
    page = words(visitor.get("/learn/halving/play").text)
    assert "You forced 3" in page and "log₂" not in page and "half or more" not in page
    game = begin(visitor, "regret")
    for day in range(1, 11):
        visitor.post(f"{game}/moves", round=day, choice=0)
    page = words(visitor.get("/learn/regret/play").text)
    assert "Your regret is" in page and "Majority" not in page
    taps = visitor.move(begin(visitor, "unpredictable"), 1, taps="01" * 20).text
    assert "of your taps" in taps and "switch sides" not in taps


def test_a_chapter_s_chart_leaves_out_the_guarantee(visitor):
    assert "Guarantee" in visitor.get(visitor.start("halving")).text
    assert "Guarantee" not in visitor.get(visitor.post("/learn/halving").location).text


def test_every_speaker_and_exercise_that_a_chapter_names_exists():
    cast = re.findall(r'<symbol id="([\w-]+)"', (ROOT / "static/art/cast.svg").read_text("utf-8"))
    for path in (ROOT / "webapp/study/story/chapters").glob("*.py"):
        said = re.findall(r"@([\w-]+) ", path.read_text("utf-8"))
        assert set(said) <= set(cast), path.name
    for chapter in CHAPTERS.values():
        assert set(chapter.your_turn.split()) <= set(chapter.practice) and chapter.practice


def test_no_chapter_has_a_placeholder_outside_an_f_string():
    for path in (ROOT / "webapp/study/story/chapters").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                assert not re.search(r"\{\w+[.(]\w", node.value), node.value


@pytest.mark.parametrize("slug", CHAPTERS)
def test_the_main_button_leads_through_every_step_of_the_proof(visitor, slug):
    address, pages = f"/learn/{slug}/theorem", []
    while not address.endswith("your-turn"):
        pages.append(visitor.get(address).text)
        address = re.search(r'id="forward"[^>]* href="([^"]+)"', pages[-1])[1]
    assert len(pages) == 1 + len(CHAPTERS[slug].steps)
    assert any("its chord at" in page for page in pages) == (slug == "randomize")
    assert visitor.get(f"/learn/{slug}/theorem/{len(pages)}").status_code == 404
