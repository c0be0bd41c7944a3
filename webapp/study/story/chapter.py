"""What a chapter is made of. Each one opens, is played, takes a bet, explains and sets a task.

It is played as an ordinary game or exercise, in the story's venue. Its text is a script, in which
`@imp` begins a speech by the imp. The speakers are the symbols of static/art/cast.svg.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from flask import render_template, session, url_for
from markupsafe import Markup
from sqlalchemy import Connection

from game.levels import LEVELS
from game.records import Position, Round, Setup
from webapp.drawing import charts
from webapp.drawing.notation import in_symbols
from webapp.drawing.numbers import amount
from webapp.drawing.prose import typeset
from webapp.exercises import catalogue, work
from webapp.exercises.illustration import BY_WEIGHT
from webapp.exercises.lines import ProofLine
from webapp.exercises.puzzles import ready_puzzle
from webapp.exercises.routes import page_of
from webapp.people.browser import current_device
from webapp.play import actions
from webapp.play.screen import screen_of
from webapp.play.solving import built_in_par
from webapp.storage import games
from webapp.storage.answers import Answer
from webapp.storage.attempts import ATTEMPTS, Attempt
from webapp.storage.games import Game
from webapp.storage.rows import On
from webapp.web import quotas
from webapp.web.caller import current_person
from webapp.web.database import store
from webapp.web.submissions import submission_id


def prose(text: str) -> str:
    """The text on one line, with spaces that do not break inside its formulas."""
    line = " ".join(text.split())
    return re.sub(" [=≤≥−+] |log₂ n|ln n", lambda part: part[0].replace(" ", "\u00a0"), line)


def speeches(script: str) -> list[list[str]]:
    """Each speaker with their words.

    >>> speeches("@imp Ha! @robot-oops Oh no.")
    [['imp', 'Ha!'], ['robot-oops', 'Oh no.']]
    """
    return [prose(each).split(" ", 1) for each in script.split("@")[1:]]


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
    """A chapter's words, in the order in which they are met."""

    slug: str
    title = ""
    topic: str  # its name in a textbook
    face = ""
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

    def blank_attempt(self, exercise: str) -> Attempt:
        return Attempt(submission_id(), current_person(), exercise, VENUE, self.slug)

    @property
    def options(self) -> list[tuple[str, str]]:
        """The bet's labels, each with its retort. The right one has none."""
        return [prose(each).partition(" | ")[::2] for each in self.bet.split("*")[1:]]

    def reveal(self, record: Any, /) -> Reveal:
        raise NotImplementedError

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
    return charts.bar_chart(bars, title, FIGURE_HEIGHT, zeros=True)


def decline(what: str, values: Sequence[float]) -> Markup | None:
    """Chart a quantity at the start and after each mistake, if there was any."""
    bars = [charts.Bar(str(count or "start"), value) for count, value in enumerate(values)]
    return comparison(f"{what} after each mistake", *bars) if len(bars) > 1 else None


VENUE = "path"


def latest(db: Connection, slug: str, /, **columns: Any) -> Game | None:
    # The entrant is the player too, so that the venue's index finds the game at once.
    own = {"entrant": On(current_device()), "venue": VENUE, "venue_id": slug}
    return next(iter(games.matching(db, limit=1, **own, **columns)), None)


@dataclass(frozen=True, kw_only=True)
class FinishedGame(Game):
    """A game with all its rounds, and what the chapters say of it."""

    rounds: list[Round]
    positions: list[Position]  # the opening one, then one after each round

    @property
    def par(self) -> float:
        return built_in_par(self.setup).value or 0

    @property
    def bound(self) -> float:
        return actions.referee_of(self).bound(self.positions[-1]) or 0

    def memory(self, position: Position) -> tuple[float, ...]:
        return position.algorithms[self.setup.learner].memory

    def at_mistakes(self, measure: Callable[[Position], float]) -> list[float]:
        """A measure of the opening position, and of the one after each mistake."""
        numbers = [0, *(each.number for each in self.rounds if each.paid)]
        return [measure(self.positions[number]) for number in numbers]

    def against_par(self, tip: str) -> str:
        """The imp's speech on the score. The tip is for whoever fell short."""
        forced, par = self.cost, amount(self.par)
        if forced >= self.par:
            return f"@imp-happy In your own game you forced all {par}. That was delicious."
        face, count = ("imp", amount(forced)) if forced else ("imp-oops", "none")
        return f"@{face} In your own game you forced {count} of a possible {par}. {tip}"

    def within_bound(self, total: str = "M") -> str:
        return f"""You had n = {self.setup.experts} and OPT = {amount(self.best)}, so the bound is
            {amount(self.bound)}. You forced {total} = {amount(self.cost)}."""


class GameChapter(Chapter):
    """A chapter in which this browser plays one game of a level."""

    level: str
    nudge = ""  # stands in for the board's own first sentence
    first_goal = ""  # a shorter goal, until the first move

    def __init__(self) -> None:
        level = LEVELS[self.level]  # whose title and face are the defaults
        self.title, self.face = self.title or level.title, self.face or level.face

    @property
    def setup(self) -> Setup:
        return LEVELS[self.level].setup

    def begin(self) -> None:
        newest = store().fetch(latest, self.slug)
        if newest and not newest.played and not newest.hints:
            return  # a double click, or a change of mind
        player = current_person()
        game = Game(player, self.level, self.setup, VENUE, self.slug, entrant=player)
        quotas.charge_moves(quotas.size_of_rounds(self.setup, 2))
        store().write(actions.begin, game)

    def under_way(self) -> bool:
        game = store().fetch(latest, self.slug)
        return game is not None and not game.over

    def page(self) -> str | None:
        """The page on which it is played, once it has been begun."""
        with store().read() as db:
            game = latest(db, self.slug)
            if game is None:
                return None
            screen = screen_of(db, game)
        if not game.played:
            goal, sentence = self.first_goal or screen.view.goal, self.nudge or screen.view.sentence
            screen = screen._replace(view=replace(screen.view, goal=goal, sentence=sentence))
        return render_template("study/story/play.html", screen=screen)

    def record(self) -> FinishedGame | None:
        """What the player did, once that is enough to bet on."""
        with store().read() as db:
            if game := latest(db, self.slug, over=True):
                rounds, positions = games.rounds_of(db, game), games.positions_of(db, game)
                return FinishedGame(**vars(game), rounds=rounds, positions=positions)
        return None


class ExerciseChapter(Chapter):
    """A chapter in which this browser does an exercise. One answer is enough to bet on."""

    exercise: str
    cookie = ""  # under which version 0.5 and earlier kept its answers

    def attempts(self) -> list[Attempt]:
        """The player's attempts, newest first. Answers that a cookie holds become the first."""
        own = {"player": On(current_device()), "exercise": self.exercise, "venue": VENUE}
        in_cookie = session.pop(self.cookie, ())
        if in_cookie and not store().fetch(ATTEMPTS.count, **own):
            work.answer_all(self.blank_attempt(self.exercise), [(str(e),) for e in in_cookie])
        return store().fetch(ATTEMPTS.all, **own)

    def begin(self) -> None:
        work.start(self.blank_attempt(self.exercise))

    def under_way(self) -> bool:
        return any(not newest.answers for newest in self.attempts()[:1])

    def page(self) -> str | None:
        return next((page_of(newest.id) for newest in self.attempts()), None)

    def record(self) -> list[Answer]:
        return [answer for attempt in self.attempts() for answer in attempt.answers]


AnyChapter = GameChapter | ExerciseChapter
