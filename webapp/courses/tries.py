"""A student's tries at each part: starting a game, and the list that pages show."""

from itertools import chain
from typing import NamedTuple

from markupsafe import Markup
from sqlalchemy import Connection

from game import Refusal, make_learner, simulate
from game.boards.level import RWM
from webapp.courses.parts import Challenge, Part, TryResult
from webapp.drawing import charts
from webapp.drawing.numbers import amount, counted
from webapp.exercises.tuning import values_tried
from webapp.play import actions
from webapp.storage import attempts, games
from webapp.storage.games import Game
from webapp.storage.homework import Sheet, games_of

MOST_TRIES = 200  # at each part
OUT_OF_TRIES = f"You have used all {MOST_TRIES} tries at this part. Your best one still counts."


class Try(NamedTuple):
    mark: TryResult
    aim: str  # after a merge, this may not be the sheet's own
    replay: str | None = None
    hints: int = 0


class Rematch(NamedTuple):
    """A game's costs, faced by Randomized Weighted Majority instead."""

    regret: float
    dice_regret: float
    epsilon: float
    chart: Markup


def games_at(db: Connection, student: Sheet, challenge: Challenge, *, over: bool) -> list[Game]:
    """The student's games at a challenge, newest first.

    After a merge they may be on any of its levels.
    """
    levels = {variant.level for variant in challenge.variants}
    found = (games.matching(db, level=level, over=over, **games_of(student)) for level in levels)
    return sorted((game for some in found for game in some), key=lambda game: -game.created)


def game_to_play(db: Connection, student: Sheet, challenge: Challenge, *, afresh: bool) -> Game:
    """A write job, which gives the game in progress or else a new one.

    Starting `afresh` rewinds it, so it keeps its hints and stays open on another device.
    """
    for latest in games_at(db, student, challenge, over=False)[:1]:
        if afresh and latest.played:
            games.take_back(db, latest, games.position_at(db, latest, 0))
        return latest
    level, setup = challenge.variant_for(student.lot)
    if games.count(db, level=level, **games_of(student)) >= MOST_TRIES:
        raise Refusal(OUT_OF_TRIES)
    return actions.begin(db, Game(student.member, level, setup, **games_of(student)))


def tries_at(db: Connection, student: Sheet, part: Part) -> list[Try]:
    """The student's tries at a part, newest first."""
    if isinstance(part, Challenge):
        return [
            Try(part.mark(game), part.aim_in(game.setup), game.replay, game.hints)
            for game in games_at(db, student, part, over=True)
        ]
    found = (attempts.ATTEMPTS.all(db, sheet_id=student.id, exercise=each) for each in part.names)
    own = sorted(chain(*found), key=lambda attempt: -attempt.created)
    hints = {each.id: each.hints for each in attempts.summaries(db, sheet_id=student.id)}
    aim = part.aim(student.lot)
    return [Try(mark, aim, hints=hints[each.id]) for each in own for mark in marks_of(each)]


def marks_of(attempt: attempts.Attempt) -> list[TryResult]:
    """A result for each ε that the attempt tried, or else one for its end."""
    values = [
        TryResult(each.right, -regret, f"ε = {epsilon}, regret: {amount(regret)}")
        for each in reversed(attempt.answers)
        for epsilon, regret in values_tried([each])
    ]
    if values or not attempt.over:
        return values
    slips = f"after {counted(attempt.misses, 'slip')}" if attempt.misses else "without a slip"
    ended = "Finished with “Show me”" if attempt.helped else f"Out of checks {slips}"
    text = f"Solved {slips}" if attempt.share else ended
    return [TryResult(bool(attempt.share), attempt.share, text)]


def rematch(db: Connection, student: Sheet, challenge: Challenge) -> Rematch:
    """Have Randomized Weighted Majority face the costs of the student's best game."""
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
