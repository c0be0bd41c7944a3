"""A student's tries at each part: starting a game, and the list that pages show."""

from collections.abc import Iterator
from itertools import chain

from sqlalchemy import Connection

from game import Refusal, make_learner, simulate
from game.boards.level import RWM
from webapp.courses.parts import Challenge, Part, Try
from webapp.drawing import charts
from webapp.drawing.numbers import amount, counted
from webapp.exercises.tuning import values_tried
from webapp.play import actions
from webapp.storage import attempts, games
from webapp.storage.games import Game
from webapp.storage.homework import Sheet, games_of

MOST_TRIES = 200  # at each part


def games_at(db: Connection, sheet: Sheet, challenge: Challenge, *, over: bool) -> list[Game]:
    """The student's games at a challenge, newest first. A merge may bring any of its levels."""
    levels = {variant.level for variant in challenge.variants}
    found = (games.matching(db, level=level, over=over, **games_of(sheet)) for level in levels)
    return sorted(chain(*found), key=lambda game: -game.created)


def game_to_play(db: Connection, sheet: Sheet, challenge: Challenge, *, afresh: bool) -> Game:
    """A write job, which gives the game in progress or else a new one.

    Starting `afresh` rewinds it, so it keeps its hints and stays open on another device.
    """
    for latest in games_at(db, sheet, challenge, over=False):
        if afresh and latest.played:
            games.take_back(db, latest, games.position_at(db, latest, 0))
        return latest
    level, setup = challenge.variant_for(sheet.lot)
    if games.count(db, level=level, **games_of(sheet)) >= MOST_TRIES:
        raise Refusal(
            f"You have used all {MOST_TRIES} tries at this part. Your best one still counts."
        )
    return actions.begin(db, Game(sheet.member, level, setup, **games_of(sheet)))


def tries_at(db: Connection, sheet: Sheet, part: Part) -> list[Try]:
    """The student's tries at a part, newest first."""
    if isinstance(part, Challenge):
        return list(map(part.mark, games_at(db, sheet, part, over=True)))
    return [
        found._replace(hints=each.hints)
        for each in attempts.SUMMARIES.all(db, sheet_id=sheet.id)
        if each.exercise in part.names
        for attempt in attempts.ATTEMPTS.all(db, id=each.id)
        for found in tries_in(attempt)
    ]


def tries_in(attempt: attempts.Attempt) -> Iterator[Try]:
    """A try for each ε in the attempt, or else one for its end."""
    values = [(each, *value) for each in attempt.answers for value in values_tried([each])]
    for answer, epsilon, regret in reversed(values):
        yield Try(answer.right, -regret, f"ε = {epsilon}, regret: {amount(regret)}")
    if attempt.over and not values:
        slips = f"after {counted(attempt.misses, 'slip')}" if attempt.misses else "without a slip"
        ended = "Finished with “Show me”" if attempt.helped else f"Out of checks {slips}"
        yield Try(bool(attempt.share), attempt.share, f"Solved {slips}" if attempt.share else ended)


def rematch(db: Connection, sheet: Sheet, challenge: Challenge) -> tuple[object, ...] | None:
    """The best game that reached the target, how dice fare on its costs, and a chart of both."""
    game = max(games_at(db, sheet, challenge, over=True), key=challenge.mark, default=None)
    if not (game and challenge.mark(game).reached):
        return None
    costs = [each.costs for each in games.rounds_of(db, game)]
    dice = simulate(make_learner(RWM, game.setup.epsilon, game.played), costs)
    curve = games.curve(db, game, game.played)
    lines = [
        charts.Line("Best road", "best", [(p.number, p.best) for p in curve]),
        charts.Line("Leader", "learner", [(p.number, p.cost) for p in curve]),
        charts.Line("Dice", "violet", [(0, 0), *enumerate(dice.learner_curve.tolist(), 1)]),
    ]
    return game, dice, charts.over_rounds(lines, game.played, "total cost")
