"""A finished game's review, in words and a chart."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from game.records import Round
from game.solver.review import Review
from webapp.boards.base import Presenter, SolvablePresenter
from webapp.boards.cast import PlayerWords
from webapp.drawing import charts
from webapp.drawing.numbers import amount

MOST_SLIPS = 20


class WeakMove(NamedTuple):
    number: int
    given_away: float
    played: str
    better: str


def slips_of(review: Review, presenter: Presenter, rounds: Sequence[Round]) -> list[WeakMove]:
    """The costliest slips, in the order of play."""
    assert isinstance(presenter, SolvablePresenter)
    worst = sorted(review.slips, key=lambda slip: -slip.given_away)[:MOST_SLIPS]
    return sorted(
        WeakMove(
            slip.number,
            slip.given_away,
            presenter.instruction(presenter.board.move_in(rounds[slip.number - 1])),
            presenter.instruction(slip.better),
        )
        for slip in worst
        if slip.better
    )


def reach_chart(review: Review, player: PlayerWords) -> Markup:
    """The final score that was still within reach after each round. A slip is a step down."""
    last = len(review.verdicts)
    reach = [(0, review.par), *((each.number, each.after) for each in review.verdicts)]
    lines = [
        charts.Line("Par", "muted", [(0, review.par), (last, review.par)], dashed=True),
        charts.Line(player.label, "adversary", reach),
    ]
    summary = f"The score within reach went from {amount(review.par)} to {amount(review.score)}."
    axis = charts.covering(lines, "the best final score still within reach")
    return charts.line_chart(lines, charts.rounds_axis(last), axis, summary, height=160)
