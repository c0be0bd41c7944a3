from collections.abc import Sequence
from contextlib import suppress
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from game import Refusal
from game.boards.cuts import NOISE, Cut, CutsBoard, cuts_in, is_wrong, most_wrong
from game.learners.adaboost import vote_for
from game.records import Move, Numbers, Position, Round, Totals
from game.vocabulary import Vector
from webapp.boards.base import Aim, Ending, Presenter, ShownScore
from webapp.boards.cast import PlayerWords
from webapp.drawing import charts
from webapp.drawing.numbers import amount, counted, percent

FIRST_DRAFT = Cut(20, 0)
FIELD = np.array([[-76.0, -53], [76, -53], [76, 53], [-76, 53]])  # the picture's corners


class CutsPicture(NamedTuple):
    cuts: tuple[Cut, ...]
    wrong: list[bool]  # by point, for their vote
    regions: list[str]  # the corners of each part of the picture in which the circles win
    draft: Cut  # the one that is being drawn
    missed: list[Numbers]  # the places of the points that the draft gets wrong


class CutsPresenter(Presenter):
    board: CutsBoard
    noun = "point"
    opening = "Drag across the picture to draw a cut. It needs only to beat a coin."

    def goal(self) -> str:
        return "Use as few cuts as you can, until their vote separates circles from triangles."

    def happened(self, latest: Round, position: Position) -> str:
        error = latest.detail.error
        missed = counted(latest.costs.count(0), "point")
        vote = f"That cut gets a vote of {amount(vote_for(error))}."
        if position.played == 2:
            return (
                f"{vote} Of two cuts, the stronger decides everything, so it takes a third to do "
                "better."
            )
        return f"{vote} The {missed} that it got wrong grew to half of the weight."

    def details(self, position: Position) -> CutsPicture:
        drawn, wrong = cuts_in(position), is_wrong(self.board.memory(position))
        cut = self._drafted(drawn, position)
        missed = [point[:2] for point in compress(self.setup.table, 1 - self.board.is_right(cut))]
        return CutsPicture(drawn, wrong, regions_of(drawn), cut, missed)

    def _drafted(self, drawn: Sequence[Cut], position: Position) -> Cut:
        """The cut on the board. The last one stays there, where it is now no better than a coin."""
        last = drawn[-1] if drawn else FIRST_DRAFT
        cut = self.board.cut_by(position, Move(extra=last[:2]))
        with suppress(Refusal):
            cut = self.board.cut_by(position, self.draft or Move())
        is_last = drawn and cut[:2] == last[:2]  # both ways are as good, so it keeps its own
        return cut._replace(side=last.side) if is_last else cut

    def chart(self, position: Position) -> Markup:
        drawn, points = cuts_in(position), self.setup.experts
        moments = list(enumerate(self.board.quantities_after(drawn)))
        limits = [(at, points * each["product"]) for at, each in moments]
        lines = [
            charts.Line("Guarantee", "muted", limits, dashed=True),
            charts.Line("Wrong", "adversary", [(at, each["wrong"]) for at, each in moments]),
        ]
        across = charts.rounds_axis(max(5, len(drawn)))._replace(title="cuts")
        return charts.line_chart(lines, across, charts.covering(lines))

    def promise(self, position: Position) -> str:
        points, limit = self.setup.experts, amount(most_wrong(position))
        return f"For these {points} points and your cuts so far, that allows {limit} wrong."

    def score(self, totals: Totals) -> ShownScore:
        value = self.board.score(totals)
        return ShownScore(value, "cuts plus points wrong", False, amount(value))

    def aim(self) -> Aim:
        asks = (
            "Their cuts, plus any points still wrong, may be at most this percentage of the cuts "
            "allowed."
        )
        return Aim(
            asks, 50, self.setup.rounds, "a perfect vote with {target} cuts or fewer", is_count=True
        )

    def ending(self, position: Position) -> Ending:
        errors = [cut.error for cut in cuts_in(position)]
        if position.paid:
            what = (
                f"After {counted(position.played, 'cut')}, it is still wrong about "
                f"{counted(position.paid, 'point')}."
            )
            why = (
                "Look for the cut that gets the least weight wrong. The largest points count most."
            )
            return Ending("scissors", "The vote is not perfect yet", what, why)
        what = f"Yet even your best cut got {percent(min(errors))} of the weight wrong."
        why = "The weights sent each cut to where the earlier ones had failed."
        return Ending("trophy", f"A perfect vote, with {position.played} cuts", what, why)

    def history(self, played: Round, player: PlayerWords) -> dict[str, object]:
        return {
            "Points wrong": played.costs.count(0),
            "Weight wrong": percent(played.detail.error),
            "Its vote": amount(vote_for(played.detail.error)),
        }

    def cells(self, played: Round) -> dict[str, object]:
        cut: Cut = played.detail
        return cut._asdict() | {"vote": vote_for(cut.error)}


def regions_of(drawn: Sequence[Cut]) -> list[str]:
    """The corners of each part of the picture that the vote gives to the circles."""
    cells = [(FIELD, 0.0)]
    for cut in drawn:
        vote = cut.side * vote_for(cut.error)
        halves = (
            (part_of(cell, cut, way), total + way * vote)
            for cell, total in cells
            for way in (1, -1)
        )
        cells = [(cell, total) for cell, total in halves if len(cell) > 2]
    return [" ".join(f"{x:.1f},{y:.1f}" for x, y in cell) for cell, total in cells if total > NOISE]


def part_of(corners: Vector, cut: Cut, way: int) -> Vector:
    """As much of a convex shape as lies beyond the cut, or with a `way` of −1 before it."""
    heights = way * (corners @ cut.normal - cut.offset)
    if heights.min() > -NOISE or heights.max() < NOISE:
        return corners if heights.max() >= NOISE else corners[:0]
    kept, ends = [], list(zip(corners, heights, strict=True))
    for (here, height), (there, next_height) in pairwise([*ends, ends[0]]):
        if height >= 0:
            kept.append(here)
        if height * next_height < 0:
            kept.append(here + (there - here) * height / (height - next_height))
    return np.array(kept)
