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
from game.notation import Formula, parse, value_of
from game.quantities import Moment
from game.records import Move, Setup
from game.referee import Referee
from game.solver.frontier import PlayedGame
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
    picture: Markup
    claim: Formula
    moment: Moment

    @property
    def is_broken(self) -> bool:
        return self.claim.holds(self.moment) is False

    @property
    def standing(self) -> str:
        """What the claim says. The picture has the numbers of a bound, but not the weights."""
        start = "The" if is_bound(self.claim) else f"With {values_in(self.claim, self.moment)}, the"
        verdict = "false" if self.is_broken else "true"
        return f"{start} claim says {in_words(self.claim, self.moment)}, which is {verdict}."


class Reply(NamedTuple):
    face: str
    words: str
    frames: Sequence[Frame] = ()
    chart: Markup | None = None
    looked: str = ""  # how far the search went

    def drawn(self, turn: int, lines: Sequence[tuple[str, str]] = ()) -> Markup:
        return macro(TEMPLATE, "scene")(self, turn, lines)


class Stating(Question):
    """Asks for what belongs in the gap of an inequality about a learner."""

    public = "claim", "longest"
    longest: ClassVar[int] = 80

    setup: Setup
    claim: str  # with {} for the gap
    model: str  # a right answer
    nudges: list[str]  # its hints

    def read(self, given: Given) -> str:
        """What the box says, in game.notation. Of a whole inequality, the right side counts."""
        if len(given) != 1 or not given[0].strip():
            raise Refusal("Fill in the box first.")
        if len(text := as_text(formula_typed(given[0]).sides[-1])) > self.longest:
            raise Refusal(f"Write that more simply, in up to {self.longest} characters.")
        return text

    def hints(self, last: Answer) -> list[str]:
        return self.nudges

    def key(self) -> Given:
        return (self.model,)


def is_bound(claim: Formula) -> bool:
    return claim.sides[0].text in ("M", "C")


def frames_of(game: PlayedGame | None, text: str) -> list[Frame]:
    """The imp's game up to the round that breaks the claim.

    Of a long game against a bound, the opening is played and a chart tells the rest.
    """
    if game is None:
        return []
    claim, fits = parse(text), game.setup.experts <= MOST_EXPERTS
    is_charted = is_bound(claim) and (len(game.moves) > MOST_FRAMES or not fits)
    moves = game.moves[:OPENING_FRAMES] if is_charted else game.moves
    boards = boards_of(game.setup, moves)[-MOST_FRAMES:] if fits else []
    frames = [Frame(board, claim, moment) for board, moment in boards]
    if is_charted:
        last, points = len(game.moves), []
        fixed = {"n": game.setup.experts, "ε": game.setup.epsilon}
        for at in (*range(0, last, 1 + last // 40), last):
            cost, best = game.totals[at]
            moment = fixed | {"OPT": best, "M": cost, "C": cost}
            points.append((at, value_of(claim.sides[1], moment) or 0, cost))
        summary = f"The robot passes the bound in round {last:,}."
        frames.append(Frame(bound_chart(points, "round", summary), claim, moment))
    return frames


def bound_chart(
    points: Sequence[tuple[float, float, float]], title: str, summary: str, forced: str = "Forced"
) -> Markup:
    """Each point has a value of `title`, what a bound allows there, and what the imp forces."""
    lines = [
        charts.Line("Bound", "learner", [(x, y) for x, y, _ in points], dashed=True),
        charts.Line(forced, "adversary", [(x, y) for x, _, y in points]),
    ]
    low, high = points[0][0], points[-1][0]
    axis = charts.Axis(low, high, title, least_step=1)
    return charts.line_chart(lines, axis, charts.covering(lines), summary, height=140)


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
