"""What the questions of a duel share: the box, the imp's reply, and its game on the board."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar, NamedTuple

from markupsafe import Markup

from game import Refusal
from game.boards.advice import NO_BUDGET
from game.boards.level import WM
from game.moments import moments_of
from game.notation import parse, value_of
from game.quantities import Moment
from game.records import Move, Setup
from game.referee import Referee
from game.solver.frontier import PlayedGame
from game.solver.refuting import term_in
from webapp.boards import presenter_of
from webapp.drawing import charts
from webapp.drawing.notation import as_text, in_words, values_in
from webapp.exercises.questions import Given, Question
from webapp.exercises.typed import formula_typed
from webapp.play.actions import chance
from webapp.play.view import whole_view
from webapp.storage.answers import Answer
from webapp.storage.games import Game
from webapp.web.pages import macro

MOST_FRAMES, MOST_EXPERTS = 10, 16  # of a game that is played on the board
OPENING_FRAMES = 4  # of a longer one
TEMPLATE = "exercises/imp.html"


class Frame(NamedTuple):
    board: Markup
    standing: str  # of the student's claim
    is_broken: bool


class Reply(NamedTuple):
    face: str
    words: str
    frames: Sequence[Frame] = ()
    chart: Markup | None = None
    looked: str = ""  # how far the search went

    def drawn(self, turn: int, lines: Sequence[tuple[str, Markup]] = ()) -> Markup:
        return macro(TEMPLATE, "scene")(self, turn, lines)


class Stating(Question):
    """Asks for what belongs in the gap of an inequality about a learner."""

    public: ClassVar[set[str]] = {"prompt", "table", "claim", "longest"}
    longest: ClassVar[int] = 80

    setup: Setup
    claim: str  # with {} for the gap
    model: str  # a right answer
    nudges: list[str]  # its hints

    def read(self, given: Given) -> str:
        """What the box says, in game.notation. Of a whole inequality, the right side counts."""
        if len(given) != 1 or not given[0].strip():
            raise Refusal("Fill in the box first.")
        term = term_in(as_text(formula_typed(given[0]).sides[-1]), {"n", "OPT", "ε"})
        if len(text := as_text(term)) > self.longest:
            raise Refusal(f"Write that more simply, in up to {self.longest} characters.")
        return text

    def hints(self, last: Answer) -> list[str]:
        return self.nudges

    def key(self) -> Given:
        return (self.model,)


def frames_of(found: PlayedGame | None, claim: str) -> list[Frame]:
    """The imp's game up to the round that breaks the claim.

    Of a long game against a bound, the opening is played and a chart tells the rest.
    """
    if found is None:
        return []
    is_bound = parse(claim).sides[0].text in ("M", "C")
    fits = found.setup.experts <= MOST_EXPERTS
    is_charted = is_bound and (len(found.moves) > MOST_FRAMES or not fits)
    moves = found.moves[:OPENING_FRAMES] if is_charted else found.moves
    boards = boards_of(found.setup, tuple(moves))[-MOST_FRAMES:] if fits else []

    def frame(picture: Markup, moment: Moment) -> Frame:
        is_broken = parse(claim).holds(moment) is False
        start = "The" if is_bound else f"With {values_in(parse(claim), moment)}, the"
        verdict = "false" if is_broken else "true"
        standing = f"{start} claim says {in_words(claim, moment)}, which is {verdict}."
        return Frame(picture, standing, is_broken)

    return [frame(*each) for each in boards + ([race_of(found, claim)] if is_charted else [])]


def race_of(game: PlayedGame, claim: str) -> tuple[Markup, Moment]:
    """A chart of the learner's total as it overtakes a bound, and the numbers at the end."""
    total, limit = parse(claim).sides
    sizes = {"n": game.setup.experts, "ε": game.setup.epsilon}
    moments = [sizes | {total.text: cost, "OPT": best} for cost, best in game.totals]
    rounds = sorted({*range(0, len(moments), 1 + len(moments) // 40), len(game.moves)})
    allowed = [(at, value) for at in rounds if (value := value_of(limit, moments[at])) is not None]
    lines = [
        charts.Line("Bound", "learner", allowed, dashed=True),
        charts.Line("Forced", "adversary", [(at, game.totals[at][0]) for at in rounds]),
    ]
    summary = f"The robot passes the bound in round {rounds[-1]:,}."
    axis = charts.rounds_axis(rounds[-1])
    return charts.line_chart(lines, axis, charts.covering(lines), summary, height=140), moments[-1]


@lru_cache(maxsize=1024)
def boards_of(setup: Setup, moves: tuple[Move, ...]) -> list[tuple[Markup, Moment]]:
    """Each round as the referee plays it. Costs are shown as advice on a market that falls."""
    setup = replace(setup, board="advice", budget=NO_BUDGET, rounds=NO_BUDGET, endless=False)
    referee, game = Referee(setup), Game("", WM, setup)
    position, boards, rounds = referee.begin(chance), [], []
    for move in moves:
        move = Move(label=0, advice=tuple(map(int, move.costs))) if move.costs else move
        presenter = presenter_of(referee, draft=move)
        before = whole_view(game, presenter, position, [])
        latest, position = referee.play(position, move, chance)
        after = whole_view(game, presenter, position, [latest])
        boards.append(macro(TEMPLATE, "board")(after, replace(before, face=after.face)))
        rounds.append(latest)
    return list(zip(boards, moments_of(setup, rounds)[1:], strict=True))
