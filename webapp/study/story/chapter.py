"""What a chapter is made of. Each one opens, is played, takes a bet, explains and sets a task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from markupsafe import Markup

from webapp.drawing import charts
from webapp.drawing.notation import in_symbols
from webapp.drawing.numbers import amount
from webapp.drawing.prose import typeset
from webapp.exercises.illustration import BY_WEIGHT
from webapp.exercises.lines import ProofLine
from webapp.exercises.puzzles import ready_puzzle
from webapp.exercises.questions import Choice, Option

Record = TypeVar("Record")
Outcome = TypeVar("Outcome", covariant=True)

FIGURE_HEIGHT = 132  # leaves a phone room for two passages and the buttons


class Speech(NamedTuple):
    """One passage, spoken by a symbol of static/art/cast.svg."""

    face: str
    words: str


class RevealPage(NamedTuple):
    """One page of what is explained after the bet. It must fit on a phone."""

    title: str
    lines: tuple[Speech, ...]
    figure: Markup | None = None


class StoryBet(Choice):
    face: str  # of whoever asks


def bet(face: str, prompt: str, retorts: dict[str, str]) -> StoryBet:
    """Make a bet.

    `retorts` has what is said to whoever loses on each option; the right one's is empty.
    """
    options = [Option(label=label, why=retort) for label, retort in retorts.items()]
    right = next((at for at, option in enumerate(options) if not option.why), None)
    return StoryBet(face=face, prompt=prompt, options=options, right=right)


class Reveal(NamedTuple):
    """What is explained after the bet, with the numbers of the player's game."""

    scenes: tuple[RevealPage, ...]
    instance: str  # the theorem, with this player's numbers
    answer: int | None = None  # the option that wins the bet, where the game decides that


class FromPuzzle(NamedTuple):
    """A theorem that a ready puzzle proves."""

    puzzle: str
    stated: tuple[str, ...] = ("bound",)  # the names of its lines, or formulas
    known: int = 0  # how many of the proof's first lines an earlier chapter went through


class Theorem(NamedTuple):
    title: str
    given: str
    formulas: FromPuzzle | tuple[str, ...]  # LaTeX, where no puzzle has the story's symbols
    remark: str = ""  # or the reason, where no puzzle has the proof

    @property
    def steps(self) -> list[ProofLine]:
        if not isinstance(self.formulas, FromPuzzle):
            return []
        return ready_puzzle(self.formulas.puzzle).proof[self.formulas.known :]

    @property
    def statement(self) -> list[Markup]:
        if not isinstance(self.formulas, FromPuzzle):
            return [typeset(latex) for latex in self.formulas]
        claims = {line.name: line.claim for line in self.steps}
        return [in_symbols(claims.get(each, each)) for each in self.formulas.stated]

    @property
    def by_weight(self) -> bool:
        """Whether its proof can be shown on the player's game."""
        return isinstance(self.formulas, FromPuzzle) and self.formulas.puzzle in BY_WEIGHT


class ChapterPlay(Protocol[Outcome]):
    """The part that is played. Its methods concern this browser and the named chapter."""

    def begin(self, slug: str) -> None: ...

    def under_way(self, slug: str) -> bool: ...

    def record(self, slug: str) -> Outcome | None:
        """What the player did, once that is enough to bet on."""

    def page(self, slug: str) -> str | None:
        """The page on which it is played, or None if nothing has been begun."""


@dataclass(frozen=True)
class Chapter(Generic[Record]):
    slug: str
    title: str
    topic: str  # its name in a textbook
    face: str
    opening: tuple[Speech, ...]
    invitation: str  # on the button that begins the exercise
    exercise: ChapterPlay[Record]
    bet: StoryBet
    reveal: Callable[[Record], Reveal]
    theorem: Theorem
    practice: tuple[str, ...]  # slugs of puzzles and drills. The first is part of the story

    def bet_after(self, reveal: Reveal) -> StoryBet:
        """The bet, with the option that is right after this player's game."""
        right = self.bet.right if reveal.answer is None else reveal.answer
        return self.bet.model_copy(update={"right": right})


AnyChapter = Chapter[Any]


def comparison(title: str, *bars: charts.Bar) -> Markup:
    summary = f"{title}. " + ", ".join(f"{bar.label}: {amount(bar.height)}" for bar in bars)
    return charts.bar_chart(bars, title, summary, FIGURE_HEIGHT, zeros=True)


def decline(what: str, values: Sequence[float]) -> Markup | None:
    """Chart a quantity at the start and after each mistake, if there was any."""
    bars = [charts.Bar(str(count or "start"), value) for count, value in enumerate(values)]
    return comparison(f"{what} after each mistake", *bars) if len(bars) > 1 else None
