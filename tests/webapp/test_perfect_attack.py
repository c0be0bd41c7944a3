"""A player who falls short of par may watch a perfect game, unless the work is graded."""

import pytest

from game.levels import LEVELS
from game.solver import par, score
from game.solver.solutions import perfect_game
from tests.homework import Homework, fields_of
from tests.path import BEST_PLAY, GENTLEST_PLAY
from tests.support import shown, words
from webapp.play.scoring import is_starred

STARRED = [slug for slug, level in LEVELS.items() if is_starred(level.setup)]


def play(visitor, game, moves):
    for number, (up, label) in enumerate(moves, 1):
        visitor.move(game, number, up=list(up), label=label)
    return visitor.get(game, follow_redirects=True).text


@pytest.mark.parametrize("slug", STARRED)
def test_the_perfect_game_reaches_par_and_needs_no_other(visitor, slug):
    setup = LEVELS[slug].setup
    moves, _, positions = perfect_game(setup, seed=1)
    assert score(setup, positions[-1]) == pytest.approx(par(setup))
    game = visitor.start(slug)
    for number, move in enumerate(moves, 1):
        visitor.move(game, number, **fields_of(move))
    assert 'id="ending"' in (page := visitor.get(game).text) and 'id="watch"' not in page
    assert visitor.get(f"{game}/perfect").status_code == 403


def test_a_weak_game_leads_to_each_move_and_then_to_another_try(visitor):
    game = visitor.start("weighted-majority")
    assert visitor.get(f"{game}/perfect").status_code == 403
    assert f"{game}/perfect" in play(visitor, game, GENTLEST_PLAY["weighted-majority"])
    pages = [visitor.get(f"{game}/perfect?round={at}").text for at in range(8)]
    assert [shown(page, "cost") for page in pages] == list("01234567")
    assert all("of the weight" in shown(page, "sentence") for page in pages[:-1])
    assert f"{game}/again" in pages[-1]


def test_in_the_story_another_try_stays_in_the_chapter(visitor):
    visitor.post("/learn/halving")
    page = visitor.get("/learn/halving/play").text
    game = "/games/" + page.partition('action="/games/')[2].partition("/")[0]
    assert 'id="watch"' in play(visitor, game, GENTLEST_PLAY["halving"])
    assert 'action="/learn/halving"' in visitor.get(f"{game}/perfect").text


def test_par_with_a_hint_needs_no_perfect_game(visitor):
    visitor.post(f"{(game := visitor.start('halving'))}/hint", round=1)
    assert 'id="watch"' not in play(visitor, game, BEST_PLAY["halving"])


def test_graded_work_never_shows_it(teacher):
    ada = Homework(teacher).admit("Ada")
    game = "/games/" + ada.open("halving").rpartition("/")[2]
    page = play(ada, game, [([0], 1)])
    assert "You forced 1 mistake" in words(page) and 'id="watch"' not in page
    assert ada.get(f"{game}/perfect").status_code == 403
