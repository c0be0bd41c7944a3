"""The words of the mind reader."""

import math
from typing import NamedTuple

from pydantic import BaseModel, Field
from werkzeug.datastructures import MultiDict

from game.adversaries.patterns import PATTERNS
from game.records import Move, Position, Round, Totals
from webapp.boards.base import Aim, Ending, ShownScore
from webapp.boards.calls import CallsPresenter
from webapp.boards.cast import Character
from webapp.boards.forms import MOST_MOVES
from webapp.drawing.numbers import percent
from webapp.web.parsing import parsed

# A fair coin is accused of a habit in at most this share of games.
FALSE_ALARMS = 0.1
HABITS_SHOWN = 3


class Burst(BaseModel):
    taps: str = Field("", pattern="^[01]*$", max_length=MOST_MOVES)


class Habit(NamedTuple):
    words: str
    share: float  # of the taps that it foretold
    telling: bool  # more than chance would explain


class TapsPresenter(CallsPresenter):
    noun = "pattern"
    opening = "Tap as fast as you like."
    choices = "left", "right"
    headings = "Patterns saying right", "Tap"
    cast = tuple(Character(pattern.name) for pattern in PATTERNS)

    def moves_in(self, form: MultiDict[str, str]) -> list[Move]:
        """One move, or the taps that piled up while the last request was under way."""
        taps = parsed(Burst, form.to_dict()).taps
        return [Move(label=int(tap)) for tap in taps] or super().moves_in(form)

    def goal(self) -> str:
        return "Be unpredictable. It guesses a fair coin half the time. Can you hold it to that?"

    def happened(self, latest: Round, position: Position) -> str:
        guess, who = self.choices[latest.choice], self.player.name
        verdict = f"{who.capitalize()} slipped past!" if latest.paid else f"Got {who}!"
        return f"It bet on the {guess}. {verdict}"

    def given(self, played: Round) -> str:
        return f"{sum(played.advice or ())} of {len(PATTERNS)}"

    def ending(self, position: Position) -> Ending:
        hits, taps = round(position.played - position.paid), position.played
        strongest = habits_in(position)[0]
        what = f"That is {hits} of {taps}. Against a fair coin it would average half."
        if strongest.telling:
            face, why = "mind-reader", f"You tend to {strongest.words}."
        else:
            face = "imp-happy" if 2 * hits <= taps else "mind-reader"
            why = "None of the habits that it looks for stood out from chance."
        return Ending(face, f"It guessed {percent(hits / taps)} of your taps", what, why)

    def details(self, position: Position) -> list[Habit]:
        return habits_in(position) if position.over else []

    def aim(self) -> Aim:
        asks = "It may guess at most this percentage of their taps."
        return Aim(asks, 55, 1, "at most {target} of your taps guessed", percent)

    def score(self, totals: Totals) -> ShownScore:
        share = self.board.score(totals)
        return ShownScore(share, "share guessed", False, percent(share), is_share=True)


def habits_in(position: Position) -> list[Habit]:
    """The habits that foretold the most taps."""
    taps = position.played
    ranked = sorted(zip(position.totals, PATTERNS, strict=True), key=lambda pair: pair[0])
    return [
        Habit(
            pattern.habit,
            1 - misses / taps,
            len(PATTERNS) * chance_of_so_few(int(misses), taps) <= FALSE_ALARMS,
        )
        for misses, pattern in ranked[:HABITS_SHOWN]
    ]


def chance_of_so_few(misses: int, taps: int) -> float:
    """The chance that guesses at a fair coin miss no more often than this."""
    return sum(math.comb(taps, count) for count in range(misses + 1)) / (1 << taps)
