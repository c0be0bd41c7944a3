"""Every learner against every adversary."""

import math

from game import Learner, tournament
from game.adversaries import ADVERSARIES
from game.experiments import Match
from game.simulation import Progress
from webapp.drawing.numbers import in_units
from webapp.lab.progress import Meter
from webapp.lab.reports import LeagueCell, Row, Section
from webapp.lab.sources import LoadedSource

SHADES = 4


def sections(source: LoadedSource, meter: Meter) -> list[Section]:
    settings, learners = source.settings, source.settings.learners()

    def matches_of(learner: Learner, progress: Progress) -> list[Match]:
        return tournament([learner], **settings.game, points=1, progress=progress)[0]

    matches = meter.in_turn(learners, matches_of, len(ADVERSARIES))
    reasons = reasons_in(matches)
    regrets = [[match.result.regret if match.result else None for match in row] for row in matches]
    lowest = [min(r for r in column if r is not None) for column in zip(*regrets, strict=True)]
    worst = {
        learner.title: max(r for r in row if r is not None)
        for learner, row in zip(learners, regrets, strict=True)
        if None not in row
    }
    hottest = max(*worst.values(), 1)

    def cell(learner: Learner, adversary: str, match: Match, least: float) -> LeagueCell:
        if match.result is None:
            return LeagueCell(None, reasons.index(gist(match)) + 1)
        regret = match.result.regret
        alone = {"view": "regret", "source": adversary, "learner": (learner.name,)}
        return LeagueCell(
            regret,
            address=settings.model_copy(update=alone).address,
            lowest=in_units(regret) == in_units(least),
            heat=round(SHADES * math.sqrt(min(1, max(0, regret) / hottest))),
        )

    league = {
        learner.title: [cell(learner, *each) for each in zip(ADVERSARIES, row, lowest, strict=True)]
        for learner, row in zip(learners, matches, strict=True)
    }
    rows: list[Row] = [["learner", *ADVERSARIES]]
    rows += [[learner.name, *row] for learner, row in zip(learners, regrets, strict=True)]
    safest = min(worst, key=lambda title: worst[title])
    sentence = (
        "The table shows each learner’s final regret against each adversary. Among the learners "
        f"that can play every match, none has a better worst case than {safest}, whose highest "
        f"regret is {in_units(worst[safest])}."
    )
    return [Section("The tournament", sentence, notes=reasons, rows=rows, league=league)]


def reasons_in(matches: list[list[Match]]) -> list[str]:
    """Why some matches were not played, each reason once."""
    return list(dict.fromkeys(gist(match) for row in matches for match in row if match.reason))


def gist(match: Match) -> str:
    """A built-in learner's reason, without the details of this one match."""
    return f"{str(match.reason).partition(':')[0].removesuffix('.')}."
