"""Every learner against every adversary."""

import math

from game import tournament
from game.adversaries import ADVERSARIES
from game.experiments import Match
from webapp.drawing.numbers import in_units
from webapp.lab.progress import Meter
from webapp.lab.sources import Source
from webapp.storage.lab_reports import Cell, League, Report, Row

SHADES = 4


def report(source: Source, meter: Meter) -> Report:
    settings, learners = source.settings, source.settings.learners()
    meter.steps = len(learners)
    matches = []
    for learner in learners:
        progress = meter.step(learner.title, len(ADVERSARIES))
        matches += tournament([learner], **settings.game, points=1, progress=progress)
    reasons = reasons_in(matches)
    regrets = [[match.result.regret if match.result else None for match in row] for row in matches]
    lowest = [min(r for r in column if r is not None) for column in zip(*regrets, strict=True)]
    worst = {
        learner.title: max(r for r in row if r is not None)
        for learner, row in zip(learners, regrets, strict=True)
        if None not in row
    }
    hottest = max(*worst.values(), 1)

    def cell(match: Match, least: float) -> Cell:
        if match.result is None:
            return Cell(None, reasons.index(gist(match)) + 1)
        regret = match.result.regret
        heat = round(SHADES * math.sqrt(min(1, max(0, regret) / hottest)))
        return Cell(regret, lowest=in_units(regret) == in_units(least), heat=heat)

    safest = min(worst, key=lambda title: worst[title])
    rows: list[Row] = [["learner", *ADVERSARIES]]
    rows += [[learner.name, *row] for learner, row in zip(learners, regrets, strict=True)]
    league = League(
        "The table shows each learner’s final regret against each adversary. Among the learners "
        f"that can play every match, none has a better worst case than {safest}, whose highest "
        f"regret is {in_units(worst[safest])}.",
        {name: script.title for name, script in ADVERSARIES.items()},
        {learner.name: learner.title for learner in learners},
        [list(map(cell, row, lowest)) for row in matches],
        rows,
    )
    return Report(league=league, excuses=reasons)


def reasons_in(matches: list[list[Match]]) -> list[str]:
    """Why some matches were not played, each reason once."""
    return list(dict.fromkeys(gist(match) for row in matches for match in row if match.reason))


def gist(match: Match) -> str:
    """A built-in learner's reason, without the details of this one match."""
    return f"{str(match.reason).partition(':')[0].removesuffix('.')}."
