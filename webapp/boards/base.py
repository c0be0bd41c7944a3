"""What is asked of a presenter. Most derive from `Calls` or from `Roads`."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import ClassVar, NamedTuple

from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from game.records import Move, Position, Round, Setup, Totals
from game.referee import Referee
from webapp.boards.cast import Character, PlayerWords, face_of
from webapp.boards.forms import move_in, routine_of
from webapp.boards.units import Units
from webapp.drawing.numbers import amount, counted, shown_sum


class ShownScore(NamedTuple):
    value: float
    name: str
    higher_is_better: bool
    text: str  # the value, as it is written on screen
    is_share: bool = False  # which is written in per cent
    out_of: int = 1  # 100, if the value itself is in per cent

    @property
    def exported(self) -> float:
        """In a CSV, every share is from 0 to 1."""
        return self.value if self.out_of == 1 else round(self.value / self.out_of, 9)


class Ending(NamedTuple):
    face: str
    headline: str
    what: str
    why: str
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
    """The usual words. A subclass replaces those that would not be true of its game."""

    noun: ClassVar[str]  # what an expert is called
    opening: ClassVar[str]  # the sentence before the first move
    totals_title = "Total"  # over the experts' totals
    stars_the_best = True  # expert, in lists
    rounds_shown = 1  # of the latest, on the board itself
    onlooker = "professor"  # the face on a learner's ending

    def __init__(self, referee: Referee, player: PlayerWords) -> None:
        self.referee, self.board, self.setup = referee, referee.board, referee.setup
        self.learner, self.player = referee.learner, player

    @classmethod
    def suited_to(cls, setup: Setup) -> type["Presenter"]:
        """A subclass, where some set-ups need other words."""
        return cls

    def moves_in(self, form: MultiDict[str, str]) -> list[Move]:
        if "routine" not in form:
            return [move_in(form, self.setup.experts)]
        return [self.board.move_numbered(each) for each in routine_of(form, self.setup.rounds)]

    @property
    def cast(self) -> tuple[Character, ...]:
        """The experts."""
        raise NotImplementedError

    @property
    def choices(self) -> tuple[str, ...]:
        """What the learner chooses among."""
        return tuple(character.name for character in self.cast)

    @property
    def experts_title(self) -> str:
        return f"{self.noun.capitalize()}s"

    @cached_property
    def units(self) -> Units:
        return Units()

    @property
    def who(self) -> str:
        """Whose total the learner's is."""
        if self.board.seat == "learner":
            return self.player.label
        return "Learner, expected" if self.learner.randomized else "Learner"

    @property
    def opponent(self) -> str:
        return self.learner.title.replace("The ", "the ")

    def goal(self) -> str:
        return f"Make {self.opponent} fall as far behind the best {self.noun} as you can."

    def sentence(self, latest: Round | None, position: Position) -> str:
        return self.happened(latest, position) if latest else self.opening

    def happened(self, latest: Round, position: Position) -> str:
        raise NotImplementedError

    def instruction(self, move: Move) -> str:
        """An adversary's move, as something to do."""
        raise NotImplementedError

    def reason(self, before: Position, latest: Round, after: Position) -> str:
        """Why a move that leads from one position to the other is a good one."""
        raise NotImplementedError

    def details(self, position: Position) -> object:
        """Whatever this board's template alone draws."""
        return None

    def drafted(self, position: Position, draft: Move | None) -> object:
        """What this board's template alone draws of a move that has not been made yet."""
        return None

    def chart(self, position: Position) -> Markup | None:
        """In place of the running totals."""
        return None

    def cells(self, played: Round) -> dict[str, object]:
        """This board's own columns in a game's CSV file."""
        return {}

    def aim(self) -> Aim:
        """A game that has a par is measured against that instead."""
        rounds, minutes = self.setup.rounds, self.units.minutes
        regret = "a final regret of {target}" + " minutes" * bool(minutes)
        if self.board.seat == "learner":
            most = f"{minutes:g} minutes for each round" if minutes else "the number of rounds"
            asks = f"Their regret may be at most this percentage of {most}."
            return Aim(asks, 15, rounds, f"{regret} or less", self.units.gap)
        asks = "The {} that they force must reach this percentage of the number of rounds."
        if self.board.counts_mistakes:
            return Aim(
                asks.format("mistakes"), 50, rounds, "{target} or more mistakes", amount, True
            )
        return Aim(asks.format("regret"), 10, rounds, f"{regret} or more", self.units.gap)

    def promise(self, position: Position) -> str:
        """What the guarantee amounts to in this game, right now."""
        bound = self.referee.bound(position)
        if bound is None:
            return "Its regret can grow in step with the number of rounds."
        kind = "expected cost" if self.learner.randomized else "total"
        cap, now = (
            self.units.total(each, position.played)
            for each in (bound, self.algorithms_total(position))
        )
        said = f"Here that limits its {kind} to {cap}, and it has {now} so far."
        if position.played and bound >= position.played and position.best:
            said += " The game is still so short that no learner could pass this limit."
        return said

    @cached_property
    def symbols(self) -> str:
        """What each letter of the guarantee stands for in this game."""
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
        if self.board.counts_mistakes:
            return ShownScore(value, "mistakes forced", True, amount(value))
        name = "regret forced" if attacking else "regret"
        return ShownScore(value, name, attacking, self.regret(totals))

    def regret(self, totals: Totals) -> str:
        return self.units.regret(totals.cost, totals.best, totals.played)

    def ending(self, position: Position) -> Ending:
        if self.board.seat == "learner":
            return self.learners_ending(position)
        spent = self.spent(position)
        if self.learner.randomized:
            spent += f" on average (its actual draws cost {amount(position.paid)})"
            why = (
                "You saw its odds but never its draw, so a close call cost it only part of a round."
            )
        elif position.cost == position.played:
            why = (
                "It lost every single round. With no randomness, you always knew what it would do."
            )
        else:
            escaped = amount(shown_sum([position.played, -position.cost]))
            why = (
                f"It avoided a cost of {escaped}, out of a possible {position.played}. It has no "
                "randomness, so you can see what it will do and punish exactly that."
            )
        what = f"{self.learner.title} {spent}, and {self.benchmark(position)}."
        face = "imp-happy" if position.regret > 0 else "imp-oops"
        return Ending(face, f"You forced a regret of {self.regret(position)}", what, why)

    def learners_ending(self, position: Position) -> Ending:
        units, expected = self.units, self.algorithms_total(position)
        rival = units.total(expected, position.played)
        bare = f"You {self.spent(position)}, and {self.benchmark(position)}."
        what = f"{bare} {self.learner.title} would expect a total of {rival}."
        why = self.referee.script.idea if self.referee.script else ""
        if position.regret < 0:
            why += (
                " Regret can be negative, because you may switch and the best single choice may "
                "not."
            )
        face = "trophy" if position.regret <= 0 else self.onlooker
        if position.regret > 0 and position.cost > expected:
            face = face_of(self.learner)
        headline = f"Your regret is {units.with_unit(self.regret(position))}"
        return Ending(face, headline, what, why, bare)

    def algorithms_total(self, position: Position) -> float:
        return position.algorithms[self.setup.learner].expected

    def spent(self, position: Position) -> str:
        if self.board.predicts:
            return f"made {counted(position.cost, 'mistake')}"
        verb = "spent" if self.units.minutes else "paid"
        return f"{verb} {self.units.spelt(position.cost, position.played)}"

    def best_name(self, position: Position) -> str:
        return self.cast[position.totals.index(position.best)].name

    def benchmark(self, position: Position) -> str:
        verb, best = (
            "made" if self.board.predicts else "cost",
            self.units.total(position.best, position.played),
        )
        return f"the best {self.noun}, {self.best_name(position)}, {verb} {best}"
