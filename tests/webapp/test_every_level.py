"""What every level leaves behind, and the levels from beyond the lecture."""

import re
from itertools import product

import numpy as np
import pytest

import game as mathematics
from game.boards import BOARDS
from game.levels import LEVELS
from tests.classroom import rows_of
from tests.furnishing import played_game, player_of
from tests.support import HTMX, shown, words
from webapp.storage import games


def played_out(app, player, slug, rounds=4):
    """A finished game of legal moves at random."""
    level = LEVELS[slug]
    setup = level.customised(rounds=rounds) if "rounds" in level.settings else level.setup
    return app.extensions["store"].write(lambda db: played_game(db, player, slug, setup))


@pytest.mark.parametrize("slug", LEVELS)
def test_a_finished_game_can_be_looked_at_in_every_way(app, visitor, slug):
    game = played_out(app, player_of(visitor), slug)
    own, replay = f"/games/{game.id}", f"/replays/{game.replay}"
    has_regret = BOARDS[game.setup.board].has_regret
    assert (f"/lab?source=game:{game.replay}" in visitor.get(own).text) == has_regret
    for page in (f"{own}/history", replay, f"{replay}?round=0", f"{replay}?round=1"):
        assert visitor.get(page).status_code == 200
    rows = rows_of(visitor.get(f"{replay}/rounds.csv"))
    assert (len(rows), float(rows[-1]["learner_total"])) == (game.played, game.cost)
    if not has_regret:
        assert visitor.get(f"{replay}/against").status_code == 404 and "regret" not in rows[0]
        return
    assert shown(visitor.get(f"{replay}/against").text, "challenger")
    if game.setup.learner in mathematics.learners.LEARNERS and game.setup.learner != "exp3":
        # An algorithm that meets its own rounds again pays what it paid.
        again = visitor.get(f"{replay}/against?learner={game.setup.learner}").text
        with app.extensions["store"].read() as db:
            tally = games.position_at(db, game, game.played).algorithms[game.setup.learner]
        minutes = {"routes": 100, "flights": 120}.get(game.setup.board)
        expected = pytest.approx(tally.expected * (minutes or 1), abs=0.51 if minutes else 0.0051)
        assert float(shown(again, "challenger")) == expected


def test_the_switching_benchmark_is_the_best_of_all_plans(visitor):
    game = visitor.start("jam-fixed-share")
    jams = [(0, 1), (0, 1), (1, 2), (0, 2), (0, 2), (1, 2), (0, 1)]
    for number, jam in enumerate(jams, 1):
        page = visitor.move(game, number, jam=list(jam)).text
        best = min(
            sum(road in jam for road, jam in zip(plan, jams, strict=False))
            for plan in product(range(3), repeat=number)
            if np.count_nonzero(np.diff(plan)) <= 2
        )
        assert shown(page, "switching") == str(best)
    cap = best / 0.5 + (np.log(3) + 2 * np.log(3 / 0.1) + 7 * np.log(1 / 0.9)) / 0.5
    assert f"limits its expected cost to {cap:.2f}" in page


def test_exp3_promises_only_an_average(visitor):
    page = words(visitor.get(visitor.start("jam-exp3")).text)
    assert f"an average regret of {np.sqrt(2 * 20 * 3 * np.log(3)):.2f}" in page
    assert "does not cover traffic that you set" in page


def test_nothing_in_fog_depends_on_the_roads_not_taken(app, visitor, monkeypatch):
    steady, seen = mathematics.adversaries.ADVERSARIES["steady"], []
    for hidden in ((0.0, 0.1), (0.9, 1.0)):
        row = [0.5, *hidden]
        monkeypatch.setattr(steady, "traffic_table", lambda _, n, row=row: np.array([row] * n))
        game = visitor.start("fog", rounds=3)
        pages = [visitor.move(game, number, choice=0) for number in (1, 2)]
        pages += [visitor.get(game), visitor.get(f"{game}/history")]
        pages += [visitor.post(f"{game}/{each}", round=3) for each in ("preview", "hint", "undo")]
        text = " ".join(page.text for page in pages).replace(game, "")
        seen.append(re.sub(r'(csrf_token" value=|CSRFToken": )"[^"]+"', "", text))
    assert seen[0] == seen[1] and "50 · ? · ?" in seen[0]
    assert shown(visitor.move(game, 3, choice=0).text, "best") == "150"


def test_a_board_with_nothing_to_preview_answers_with_nothing(visitor):
    answer = visitor.post(f"{visitor.start('commute')}/preview", HTMX, choice=0)
    assert (answer.status_code, words(answer.text)) == (200, "")
