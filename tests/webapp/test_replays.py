"""Who a replay speaks of, and what it offers."""

import re

import pytest

from game.levels import LEVELS
from tests.furnishing import play_on
from tests.support import HTMX, Visitor
from webapp.play import actions
from webapp.storage import games
from webapp.storage.games import Game

SECOND_PERSON = re.compile(r"\byour?\b", re.IGNORECASE)


@pytest.mark.parametrize("level", ["commute", "market", "flights", "mind-reader"])
def test_a_replay_says_you_only_to_its_player(app, visitor, level):
    ending = visitor.move(visitor.start(level, rounds=1), 1, choice=0, label=0).text
    replay = re.search(r'href="(/replays/[\w-]+)"', ending)[1]
    assert SECOND_PERSON.search(visitor.get(replay, headers=HTMX).text)
    assert not SECOND_PERSON.search(Visitor(app).get(replay, headers=HTMX).text)


@pytest.mark.parametrize("kind", ["lockstep", "selfpaced"])
def test_a_replay_on_the_projector_speaks_of_a_student(teacher, kind):
    [student] = teacher.admit()
    teacher.begin(kind, level="commute", rounds=1)
    if kind == "lockstep":
        student.pick(0), teacher.press()
    else:
        student.move(student.own_game(), 1, choice=0)
    teacher.do("replay")
    before = teacher.projector
    teacher.press()
    assert "Lake Road cost the student" in teacher.projector
    assert not SECOND_PERSON.search(before + teacher.projector)


@pytest.mark.parametrize("slug", LEVELS)
def test_a_replay_offers_the_same_rounds_only_if_other_moves_get_them(app, visitor, slug):
    store, level = app.extensions["store"], LEVELS[slug]
    setup = level.customised(rounds=30) if "rounds" in level.settings else level.setup

    def played(db, entrant, like=None):
        game = Game("somebody", slug, setup, entrant=entrant, seed=1)  # which seeds its moves
        game = play_on(db, actions.begin(db, game, like))
        return game, [(each.advice, each.costs) for each in games.rounds_of(db, game)]

    first, rounds = store.write(played, "first")
    is_offered = "same rounds yourself" in visitor.get(f"/replays/{first.replay}").text
    are_same = level.seat == "learner" and store.write(played, "second", first)[1] == rounds
    assert is_offered == are_same
