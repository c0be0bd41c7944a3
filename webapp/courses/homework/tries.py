"""A student's tries at each part, as their own page and their instructor's show them."""

import math
from typing import NamedTuple

from markupsafe import Markup
from sqlalchemy import Connection

from game import make_learner, simulate
from game.boards.level import RWM
from game.levels import LIMITS
from webapp.courses.homework.parts import Challenge, Mark, Milestone, Part, Search, Solving
from webapp.courses.homework.work import games_at
from webapp.drawing import charts
from webapp.drawing.numbers import amount, counted
from webapp.storage import attempts, games, homework
from webapp.storage.homework import Student


class Try(NamedTuple):
    mark: Mark
    aim: str  # after a merge, this may not be the sheet's own
    epsilon: float | None = None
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
    if isinstance(part, Solving):
        tries = attempts.summaries(db, sheet_id=student.id, exercise=part.slug, over=True)
        return [Try(mark_of(each), part.aim(student.lot), hints=each.hints) for each in tries]
    if isinstance(part, Search):
        trials = homework.TRIALS.all(db, student_id=student.id, part=part.slug)
        return [
            Try(part.mark(each.regret, student.lot), part.aim(student.lot), each.epsilon)
            for each in trials
        ]
    return [
        Try(part.mark(game), part.aim_in(game.setup), replay=game.replay, hints=game.hints)
        for game in games_at(db, student, part, over=True)
    ]


def mark_of(attempt: attempts.Summary) -> Mark:
    slips = f"after {counted(attempt.misses, 'slip')}" if attempt.misses else "without a slip"
    text = "finished with “Show me”" if attempt.helped else f"solved {slips}"
    return Mark(not attempt.helped, -attempt.misses, text)


def search_chart(search: Search, tries: list[Try], lot: str) -> Markup:
    """Only the values tried: the curve through them is the student's to find."""
    across = charts.log_axis(LIMITS["epsilon"].low, LIMITS["epsilon"].high, "ε, on a log scale")
    level = [(across.low, search.target(lot)), (across.high, search.target(lot))]
    lines = [charts.Line("Target", "best", level, dashed=True)]
    for each in tries:
        point = (math.log10(each.epsilon or 1), -each.mark.merit)
        lines.append(charts.Line("", "best" if each.mark.reached else "adversary", [point]))
    summary = f"Regret against ε for each value tried. The target is {amount(search.target(lot))}."
    return charts.line_chart(lines, across, charts.covering(lines, "regret"), summary, height=170)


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
