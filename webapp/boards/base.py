"""What is asked of a presenter, which puts a game into words."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import ClassVar, NamedTuple

from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from game import Refusal
from game.boards.abilities import Repeatable
from game.boards.prediction import PredictionBoard
from game.records import Move, Position, Round, Totals
from game.referee import Referee
from webapp.boards.cast import Character, PlayerWords, face_of, numbered
from webapp.boards.forms import move_in, routine_of
from webapp.boards.units import Units
from webapp.drawing.numbers import amount, counted, shown_sum


class ShownScore(NamedTuple):
    """A game's score, with what is needed to show it and to rank by it."""

    value: float
    name: str
    higher_is_better: bool
    text: str  # the value, as it is written on screen
    is_share: bool = False  # which is written in per cent
    out_of: int = 1  # 100, if the value itself is in per cent

    @property
    def exported(self) -> float:
        """The score for a CSV file, in which every share is from 0 to 1."""
        return self.value if self.out_of == 1 else round(self.value / self.out_of, 9)


class Ending(NamedTuple):
    face: str  # or, if empty, the level's
    headline: str
    what: str
    why: str = ""
    bare: str = ""  # `what` without the algorithm alongside, if it names one


class Aim(NamedTuple):
    """How a homework sets a target for the score: as a percentage of some whole."""

    asks: str  # tells the instructor what the percentage is of
    usual: int
    whole: float
    wording: str  # tells the student, with {target} filled in
    written: Callable[[float], str] = amount
    is_count: bool = False


class Presenter:
    """Words that suit any game. A subclass replaces those that it can say better."""

    only_with: ClassVar[str] = ""  # a field of the set-up, with which it replaces its parent class
    noun: ClassVar[str] = "expert"  # what an expert is called
    opening: ClassVar[str] = "Make your first move."
    headings = "Costs", "Outcome"  # in the history: of what the experts gave, and of the label
    outcomes: tuple[str, ...] = ()  # the labels' names, unless they are those of the choices
    signs = "▽▲"  # in the history, for the two calls
    _incurred = "cost"  # what the best expert did to its total

    def __init__(self, referee: Referee, player: PlayerWords, draft: Move | None) -> None:
        self.referee, self.board, self.setup = referee, referee.board, referee.setup
        self.learner, self.player = referee.learner, player
        self.draft = draft  # a move that is on the board, but not yet made

    def moves_in(self, form: MultiDict[str, str]) -> list[Move]:
        """The moves in the board's form: one, or a routine's."""
        if "routine" not in form:
            return [move_in(form, self.setup.experts)]
        if not (isinstance(self.board, Repeatable) and self.board.has_routines):
            raise Refusal("In this game you have to make each move yourself.")
        return [self.board.move_numbered(each) for each in routine_of(form, self.setup.rounds)]

    @property
    def cast(self) -> tuple[Character, ...]:
        """The experts."""
        return numbered(self.noun.capitalize(), self.setup.experts)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(character.name for character in self.cast)

    @property
    def choices(self) -> tuple[str, ...]:
        """What the learner chooses among."""
        return ("no", "yes") if isinstance(self.board, PredictionBoard) else self.names

    @property
    def experts_title(self) -> str:
        return f"{self.noun.capitalize()}s"

    @cached_property
    def units(self) -> Units:
        return Units()

    @property
    def credit(self) -> str:
        """Where the game's real data comes from, if it has any."""
        return ""

    @property
    def who(self) -> str:
        """The label of the learner's total."""
        if self.board.seat == "learner":
            return self.player.label
        return "Learner, expected" if self.learner.randomized else "Learner"

    def goal(self) -> str:
        if self.board.seat == "learner":
            return f"Pay as little as the best single {self.noun} would. The gap is your regret."
        return f"Make {self._opponent} fall as far behind the best {self.noun} as you can."

    def sentence(self, latest: Round | None, position: Position) -> str:
        """The line under the board."""
        return self.happened(latest, position) if latest else self.opening

    def happened(self, latest: Round, position: Position) -> str:
        chosen, paid = self.choices[latest.choice], self.units.spelt(latest.paid)
        if self.board.seat == "learner":
            return f"{chosen} cost {self.player.name} {paid}."
        if self.learner.randomized:
            expected = amount(latest.expected)
            return f"It drew {chosen} and paid {paid}. Its expected cost was {expected}."
        return f"It took {chosen} and paid {paid}."

    def details(self, position: Position) -> object:
        """Whatever this board's template alone draws."""
        return None

    def chart(self, position: Position) -> Markup | None:
        """A chart to show in place of the running totals."""
        return None

    def history(self, played: Round, player: PlayerWords) -> dict[str, object]:
        """A round's cells in the game's history, by their headings."""
        is_attacked = self.board.seat == "adversary"
        cells: dict[str, object] = {
            self.headings[0]: self.given(played),
            "Learner" if is_attacked else player.label: self.choices[played.choice],
        }
        if played.label is not None:
            cells[self.headings[1]] = (self.outcomes or self.choices)[played.label]
        if is_drawn := is_attacked and self.learner.randomized:
            cells["Odds × costs" if self.setup.peek else "Expected"] = amount(played.expected)
        return cells | {"Drawn" if is_drawn else "Cost": self.units.total(played.paid, 1)}

    def given(self, played: Round) -> str:
        """What the experts gave in a round: their advice, or else their costs."""
        if played.advice:
            return "".join(self.signs[call] for call in played.advice)
        # None is a road in fog.
        costs = ["?" if cost is None else self.units.total(cost, 1) for cost in played.costs]
        return " · ".join(costs)

    def cells(self, played: Round) -> dict[str, object]:
        """This board's own columns in a game's CSV file."""
        return {}

    def aim(self) -> Aim:
        """How a task sets a target. A game that has a par is measured against that instead."""
        rounds, minutes = self.setup.rounds, self.units.minutes
        regret = "a final regret of {target}" + (" minutes" if minutes else "")
        if self.board.seat == "learner":
            most = f"{minutes:g} minutes for each round" if minutes else "the number of rounds"
            asks = f"Their regret may be at most this percentage of {most}."
            return Aim(asks, 15, rounds, f"{regret} or less", self.units.gap)
        asks = "The regret that they force must reach this percentage of the number of rounds."
        return Aim(asks, 10, rounds, f"{regret} or more", self.units.gap)

    def promise(self, position: Position) -> str:
        """What the guarantee amounts to in this game, right now."""
        bound = self.referee.bound(position)
        if bound is None:
            return "Its regret can grow in step with the number of rounds."
        kind = "expected cost" if self.learner.randomized else "total"
        cap, now = (
            self.units.total(each, position.played)
            for each in (bound, self._algorithms_total(position))
        )
        said = f"Here that limits its {kind} to {cap}, and it has {now} so far."
        if position.played and bound >= position.played and position.best:
            said += " The game is still so short that no learner could pass this limit."
        return said

    @cached_property
    def symbols(self) -> str:
        """What each letter of the learner's guarantee stands for in this game."""
        setup = self.setup
        plan = f"total of the best plan with up to m = {counted(setup.switches, 'switch')}"
        best = plan if setup.switches else f"best {self.noun}’s total"
        experts = f"{setup.experts} {self.experts_title.lower()}"
        meanings = {
            "M": "M counts its mistakes.",
            "OPT": f"OPT is the {best}.",
            "n": f"There are n = {experts}.",
            "d": f"There are d = {experts}.",
            "K": f"K = {setup.budget} is the budget, and C(M, k) is M choose k.",
            "T": "T counts the rounds.",
            "2r": f"Of those, r = {setup.relevant} {'is' if setup.relevant == 1 else 'are'} wired.",
            "ε": "ε is the share of its weight that an expert loses for a cost of 1.",
        }
        used = re.findall(r"\w+", self.learner.guarantee)
        return " ".join(meaning for symbol, meaning in meanings.items() if symbol in used)

    def score(self, totals: Totals) -> ShownScore:
        value, attacking = self.board.score(totals), self.board.seat == "adversary"
        name = "regret forced" if attacking else "regret"
        return ShownScore(value, name, attacking, self._regret(totals))

    def ending(self, position: Position) -> Ending:
        if self.board.seat == "learner":
            return self._learners_ending(position)
        spent = self._spent(position)
        if self.learner.randomized:
            spent += f" on average (its actual draws cost {amount(position.paid)})"
        what = f"{self.learner.title} {spent}, and {self._benchmark(position)}."
        face = "imp-happy" if position.regret > 0 else "imp-oops"
        headline = f"You forced a regret of {self._regret(position)}"
        return Ending(face, headline, what, self.why(position))

    def why(self, position: Position) -> str:
        """The reason that the usual ending gives."""
        if self.board.seat == "learner":
            idea = self.referee.script.idea if self.referee.script else ""
            if position.regret >= 0:
                return idea
            return (
                f"{idea} Regret can be negative, because you may switch and the best single choice "
                "may not."
            )
        if self.learner.randomized:
            return (
                "You saw its odds but never its draw, so a close call cost it only part of a round."
            )
        if position.cost == position.played:
            return (
                "It lost every single round. With no randomness, you always knew what it would do."
            )
        escaped = amount(shown_sum([position.played, -position.cost]))
        return (
            f"It avoided a cost of {escaped}, out of a possible {position.played}. It has no "
            "randomness, so you can see what it will do and punish exactly that."
        )

    # The rest are parts of sentences, for this class and its subclasses.

    @property
    def _opponent(self) -> str:
        return self.learner.title.replace("The ", "the ")

    def _regret(self, totals: Totals) -> str:
        return self.units.regret(totals.cost, totals.best, totals.played)

    def _learners_ending(self, position: Position) -> Ending:
        units, expected = self.units, self._algorithms_total(position)
        rival = units.total(expected, position.played)
        bare = f"You {self._spent(position)}, and {self._benchmark(position)}."
        what = f"{bare} {self.learner.title} would expect a total of {rival}."
        face = "trophy" if position.regret <= 0 else ""
        if position.regret > 0 and position.cost > expected:
            face = face_of(self.learner)
        headline = f"Your regret is {units.with_unit(self._regret(position))}"
        return Ending(face, headline, what, self.why(position), bare)

    def _algorithms_total(self, position: Position) -> float:
        return position.algorithms[self.setup.learner].expected

    def _spent(self, position: Position) -> str:
        verb = "spent" if self.units.minutes else "paid"
        return f"{verb} {self.units.spelt(position.cost, position.played)}"

    def _best_name(self, position: Position) -> str:
        return self.names[position.totals.index(position.best)]

    def _benchmark(self, position: Position) -> str:
        best = self.units.total(position.best, position.played)
        return f"the best {self.noun}, {self._best_name(position)}, {self._incurred} {best}"


class SolvablePresenter(Presenter):
    """The words of hints and reviews, for a board that has a par."""

    def instruction(self, move: Move) -> str:
        """An adversary's move, as something to do."""
        raise NotImplementedError

    def reason(self, before: Position, latest: Round, after: Position) -> str:
        """Why a move that leads from one position to the other is a good one."""
        raise NotImplementedError
