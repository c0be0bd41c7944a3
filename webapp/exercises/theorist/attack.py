"""Change a rule: the student attacks the changed learner on the usual board."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from markupsafe import Markup

from game.records import Position, Setup
from webapp.drawing.numbers import counted
from webapp.exercises.questions import OnBoard
from webapp.exercises.theorist.imp import Reply
from webapp.exercises.theorist.rules import Rule
from webapp.play.solving import built_in_par, count_as_built_in
from webapp.storage.answers import Answer


class Attacking(OnBoard):
    """Asks for a game that reaches par, or that never ends if the rule is broken."""

    kind: Literal["attacking"] = "attacking"
    setup: Setup
    par: int | None  # None if the rule is broken

    def is_won(self, setup: Setup, last: Position) -> bool:
        return last.state is not None or last.cost == self.par

    def scene(self, answers: Sequence[Answer]) -> Markup:
        if any(answer.right for answer in answers):
            return Reply("imp-happy", f"You can fool it {how_often(self.par)} too.").drawn(1)
        return Reply("imp", f"I can fool this robot **{how_often(self.par)}**. Can you?").drawn(0)


def how_often(par: int | None) -> str:
    return "for ever" if par is None else counted(par, "time")


def attack_on(rule: Rule) -> list[Attacking]:
    setup = rule.setup
    # Par must be found at once, and with a floor that needs a smaller game.
    experts, budget = (3, 0 if setup.prior else 1) if setup.floor else (setup.experts, 1)
    setup = replace(setup, experts=experts, budget=budget, endless=True)
    prompt = (
        f"Force as many mistakes as you can, while one of the {experts} advisors stays "
        f"within {counted(budget, 'mistake')}."
    )
    count_as_built_in([setup])  # it is as small as a level
    found = built_in_par(setup)
    par = None if found.is_endless else round(found.value or 0)
    solution = (
        f"It can be fooled {how_often(par)}. In each round, make just enough of the weight wrong "
        "to tip the vote."
    ) + " Look for a round that changes no weight." * found.is_endless
    return [Attacking(prompt=prompt, solution=solution, setup=setup, par=par)]
