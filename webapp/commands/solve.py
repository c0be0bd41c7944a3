"""`regret-arena solve`: print the par of a game."""

import json
from dataclasses import replace
from typing import Any

import click

from game import Refusal, Winnow
from game.boards import BOARDS, board_of
from game.boards.prediction import MistakeBoard
from game.learners import LEARNERS
from game.learners.base import NO_GUARANTEE
from game.records import Setup
from game.solver import Minimax, OptimalDeterministic, solutions
from game.solver.solutions import MOST_ROUNDS
from webapp.commands.rules import rounds_in_words, rule_options, with_rules
from webapp.terminal import json_option

COUNT = click.IntRange(min=1)
# The first board on which each learner has a par.
BOARD_OF = {learner: board for board, learner in reversed(solutions.SEARCHES)}


@click.command()
@click.option("--learner", required=True, metavar="NAME", help="A learner's name, or `optimal`.")
@click.option(
    "--experts",
    required=True,
    type=COUNT,
    metavar="N",
    help="The number of experts, roads or switches.",
)
@click.option(
    "--budget",
    type=click.IntRange(min=0),
    metavar="K",
    help="Some expert makes at most K mistakes.",
)
@click.option("--relevant", type=int, metavar="R", help="For winnow: R switches are wired.")
@click.option("--rounds", type=COUNT, metavar="T", help="The number of rounds.")
@rule_options
@json_option
def solve(
    learner: str,
    experts: int,
    budget: int | None,
    relevant: int | None,
    rounds: int | None,
    as_json: bool,
    **rules: Any,
) -> None:
    """Print par: the most mistakes, or regret, that perfect play forces from a learner."""
    setup = with_rules(setup_of(learner, experts, budget, rounds), rules)
    if (relevant is None) == (LEARNERS.get(learner) is Winnow):
        raise Refusal("Give --relevant for winnow, and for no other learner.")
    if relevant is not None and not 1 <= relevant <= experts:
        raise Refusal("--relevant must be from 1 to the number of --experts.")
    setup = replace(setup, relevant=relevant or 0, endless=rounds is None)
    solution, board = solutions.solve(setup), board_of(setup)
    assert solution is not None
    measure = "mistakes" if isinstance(board, MistakeBoard) else "regret"
    algorithm, unbounded = board.learner, solution.loop is not None and rounds is None
    if as_json:
        report = {
            "par": None if unbounded else round(solution.value, 9),
            "unbounded": unbounded,
            "measure": measure,
            "learner": setup.learner,
            "experts": experts,
            "budget": setup.budget,
            "relevant": relevant,
            "rounds": rounds,
            "epsilon": getattr(algorithm, "epsilon", None),
            "guarantee": None if algorithm.guarantee == NO_GUARANTEE else algorithm.guarantee,
        }
        click.echo(json.dumps(report))
    elif unbounded:
        click.echo(
            f"No limit: play these rounds, and repeat from round {(solution.loop or 0) + 1}."
        )
        click.echo("\n".join(rounds_in_words(solution.moves)))
    elif measure == "regret":
        click.echo(f"Par: regret of {solution.value:.6f}, the most possible with costs of 0 or 1")
    else:
        click.echo(f"Par: {solution.value:.0f} mistake{'' if solution.value == 1 else 's'}")


def setup_of(name: str, experts: int, budget: int | None, rounds: int | None) -> Setup:
    """The game that these options describe. With a budget, `rounds` is a cap on its length."""
    if name == "optimal":
        if (budget is None) == (rounds is None):
            raise Refusal(
                "optimal needs either --budget, for the best deterministic learner, "
                "or --rounds, for the minimax one."
            )
        name = Minimax.name if budget is None else OptimalDeterministic.name
    if name not in BOARD_OF:
        raise Refusal(
            f"There is no par for {name!r}. Choose from {', '.join(sorted(BOARD_OF))}, optimal."
        )

    if not issubclass(BOARDS[BOARD_OF[name]], MistakeBoard):
        if rounds is None or budget is not None:
            raise Refusal(f"Par against {name} measures regret, so give --rounds, not --budget.")
    elif name in LEARNERS and LEARNERS[name].needs_a_perfect_rule:
        if budget:
            raise Refusal(f"{name} assumes a perfect expert, so --budget can only be 0.")
        budget = 0
    elif budget is None:
        raise Refusal(f"Give a --budget. Without one, {name} can be made wrong in every round.")
    return Setup(BOARD_OF[name], name, experts, rounds or MOST_ROUNDS, budget=budget)
