"""Every learner against every adversary."""

from typing import NamedTuple

import numpy as np

from game import tournament
from game.adversaries import ADVERSARIES
from game.experiments import Match
from webapp.drawing.numbers import in_units
from webapp.lab.experiment import Experiment
from webapp.lab.figures import Row, Section

SHADES = 4


class LeagueCell(NamedTuple):
    regret: float | None
    note: int  # why it was not played: a number among the section's notes, from 1
    address: str  # at which the match can be watched
    lowest: bool
    heat: int


def sections(lab: Experiment) -> list[Section]:
    settings, matches = lab.settings, []
    for learner in lab.learners:
        with lab.turn(learner, games=len(ADVERSARIES)):
            matches += tournament(
                [learner], **settings.game, points=1, progress=lambda _: lab.progress(lab.rounds)
            )
    reasons = reasons_in(matches)
    found = [[match.result.regret if match.result else None for match in row] for row in matches]
    regrets = np.array(found, float)
    worst, lowest = regrets.max(axis=1), np.nanmin(regrets, axis=0)
    heats = SHADES * np.sqrt(np.nan_to_num(regrets / max(np.nanmax(worst), 1)).clip(0, 1))
    league, rows = {}, list[Row]([["learner", *ADVERSARIES]])
    for row, learner in enumerate(lab.learners):
        alone = {"view": "regret", "learner": (learner.name,)}
        rows.append([learner.name, *found[row]])
        league[learner.title] = [
            LeagueCell(
                regret,
                reasons.index(gist(match)) + 1 if match.reason else 0,
                settings.model_copy(update=alone | {"source": adversary}).address,
                regret is not None and in_units(regret) == in_units(least),
                round(heat),
            )
            for adversary, match, regret, least, heat in zip(
                ADVERSARIES, matches[row], found[row], lowest, heats[row], strict=True
            )
        ]
    safest = lab.learners[np.nanargmin(worst)]
    sentence = (
        "The table shows each learner’s final regret against each adversary. Of those that can "
        f"play every match, none has a better worst case than {safest.title}, "
        f"with {in_units(np.nanmin(worst))}."
    )
    notes = ["Each column’s lowest regret is bold. Choose a number to watch that match."]
    notes += [f"({number}) {reason}" for number, reason in enumerate(reasons, 1)]
    return [Section("The tournament", sentence, notes=notes, rows=rows, league=league)]


def reasons_in(matches: list[list[Match]]) -> list[str]:
    """Why some matches were not played, each reason once."""
    return list(dict.fromkeys(gist(match) for row in matches for match in row if match.reason))


def gist(match: Match) -> str:
    """A built-in learner's reason, without the details of this one match."""
    return f"{str(match.reason).partition(':')[0].removesuffix('.')}."
