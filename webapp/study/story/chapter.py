"""What a chapter is made of. Each one opens, is played, takes a bet, explains and sets a task."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flask import url_for
from markupsafe import Markup

from webapp.drawing import charts
from webapp.drawing.notation import in_symbols
from webapp.drawing.numbers import amount
from webapp.drawing.prose import typeset
from webapp.exercises import catalogue
from webapp.exercises.illustration import BY_WEIGHT
from webapp.exercises.lines import ProofLine
from webapp.exercises.puzzles import ready_puzzle
from webapp.study.story.script import prose

FIGURE_HEIGHT = 132  # leaves a phone room for two speeches and the buttons


class Reveal(NamedTuple):
    """What is explained after the bet, with the numbers of the player's game."""

    script: str  # in which `#` begins a page with its title. A page must fit on a phone
    instance: str  # the theorem, with this player's numbers
    figures: Mapping[int, Markup | None] = {}  # by the numbers of their pages
    answer: int | None = None  # the option that wins the bet, where the game decides that

    @property
    def pages(self) -> list[str]:
        return self.script.split("#")[1:]


class Chapter:
    """A chapter's words, in the order in which they are met. `script` explains their form."""

    slug: str
    title: str
    topic: str  # its name in a textbook
    face: str
    opening: str
    invitation: str  # on the button that begins the play
    bet: str  # a speech. Then `*` begins an option, and `|` what is said to whoever loses on it
    theorem: str  # its title
    given: str
    puzzle = ""  # the ready one that proves the theorem
    stated: Sequence[str] = ("bound",)  # the puzzle's lines or formulas, or without one, LaTeX
    known = 0  # how many of the proof's first lines an earlier chapter went through
    remark = ""
    your_turn = ""  # slugs of exercises, of which the first is part of the story

    def url(self, page: str, number: int | None = None) -> str:
        return url_for(f"path.{page}", slug=self.slug, number=number)

    @property
    def options(self) -> list[tuple[str, str]]:
        """The bet's labels, each with its retort. The right one has none."""
        return [prose(each).partition(" | ")[::2] for each in self.bet.split("*")[1:]]

    def answer_after(self, reveal: Reveal) -> int:
        retorts = [retort for _, retort in self.options]
        return retorts.index("") if reveal.answer is None else reveal.answer

    @property
    def steps(self) -> list[ProofLine]:
        return ready_puzzle(self.puzzle).proof[self.known :] if self.puzzle else []

    @property
    def statement(self) -> list[Markup]:
        claims = {line.name: line.claim for line in self.steps}
        return [in_symbols(claims.get(e, e)) if claims else typeset(e) for e in self.stated]

    @property
    def by_weight(self) -> bool:
        """Whether its proof can be shown on the player's game."""
        return self.puzzle in BY_WEIGHT

    @property
    def practice(self) -> list[str]:
        """The exercises of `your_turn`, and then those on the proof, if it is a new one."""
        ways = [] if self.known else [f"{way}-{self.puzzle}" for way in catalogue.WAYS]
        return list(filter(catalogue.ready, dict.fromkeys(self.your_turn.split() + ways)))


def comparison(title: str, *bars: charts.Bar) -> Markup:
    summary = f"{title}. " + ", ".join(f"{bar.label}: {amount(bar.height)}" for bar in bars)
    return charts.bar_chart(bars, title, summary, FIGURE_HEIGHT, zeros=True)


def decline(what: str, values: Sequence[float]) -> Markup | None:
    """Chart a quantity at the start and after each mistake, if there was any."""
    bars = [charts.Bar(str(count or "start"), value) for count, value in enumerate(values)]
    return comparison(f"{what} after each mistake", *bars) if len(bars) > 1 else None
