"""A student's tries at each part, as their own page and their instructor's show them."""

from typing import NamedTuple

from markupsafe import Markup
from sqlalchemy import Connection

from game import make_learner, simulate
from game.boards.level import RWM
from webapp.courses.homework.parts import Challenge, FindingEpsilon, Mark, Milestone, Part, Solving
from webapp.courses.homework.work import games_at
from webapp.drawing import charts
from webapp.drawing.numbers import amount, counted
from webapp.exercises.tuning import values_tried
from webapp.storage import attempts, games
from webapp.storage.homework import Student


class Try(NamedTuple):
    mark: Mark
    aim: str  # after a merge, this may not be the sheet's own
    replay: str | None = None
    hints: int = 0


class Rematch(NamedTuple):
    """A game's costs, faced by Randomized Weighted Majority instead."""

    regret: float
    dice_regret: float
    epsilon: float
    chart: Markup


def tries_at(db: Connection, student: Student, part: Part) -> list[Try]:
    """Newest first."""
    if isinstance(part, Milestone):
        return []
    if isinstance(part, FindingEpsilon):
        return [
            Try(
                Mark(each.right, -regret, f"ε = {epsilon}, regret: {amount(regret)}"),
                part.aim(student.lot),
            )
            for attempt in attempts.ATTEMPTS.all(db, sheet_id=student.id)
            if attempt.exercise in part.exercises
            for each in reversed(attempt.answers)
            for epsilon, regret in values_tried([each])
        ]
    if isinstance(part, Solving):
        tries = attempts.summaries(db, sheet_id=student.id, exercise=part.slug, over=True)
        return [Try(mark_of(each), part.aim(student.lot), hints=each.hints) for each in tries]
    return [
        Try(part.mark(game), part.aim_in(game.setup), replay=game.replay, hints=game.hints)
        for game in games_at(db, student, part, over=True)
    ]


def mark_of(attempt: attempts.Summary) -> Mark:
    slips = f"after {counted(attempt.misses, 'slip')}" if attempt.misses else "without a slip"
    text = "Finished with “Show me”" if attempt.helped else f"Solved {slips}"
    return Mark(not attempt.helped, -attempt.misses, text)


def rematch(db: Connection, student: Student, challenge: Challenge) -> Rematch:
    """Of the student's best game."""
    game = max(games_at(db, student, challenge, over=True), key=challenge.mark)
    costs = [each.costs for each in games.rounds_of(db, game)]
    dice = simulate(make_learner(RWM, game.setup.epsilon, game.played), costs)
    curve = games.curve(db, game, game.played)
    lines = [
        charts.Line("Best road", "best", [(p.number, p.best) for p in curve]),
        charts.Line("Leader", "learner", [(p.number, p.cost) for p in curve]),
        charts.Line("Dice", "violet", [(0, 0), *enumerate(dice.learner_curve.tolist(), 1)]),
    ]
    summary = f"Total cost. Leader: {amount(game.cost)}. Dice: {amount(dice.learner_cost)}."
    axis = charts.covering(lines, "total cost")
    chart = charts.line_chart(lines, charts.rounds_axis(game.played), axis, summary)
    return Rematch(game.regret, dice.regret, game.setup.epsilon, chart)
