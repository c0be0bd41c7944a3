"""`regret-arena solve` and `refute`, which search for the worst games against a learner."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click

import game
from game import Refusal, solver
from game.boards import BOARDS, board_of
from game.boards.prediction import MistakeBoard
from game.learners import LEARNERS
from game.learners.base import NO_GUARANTEE
from game.records import Move, Numbers, Setup, Updates
from game.solver.solutions import MOST_ROUNDS
from webapp.drawing.numbers import counted
from webapp.entrants import entrant_in, running
from webapp.terminal import echo, epsilon_option, json_option, number

MOST_PRINTED = 40  # rounds or experts. A larger game is only in the JSON
COUNT = click.IntRange(min=1)
# The first board on which each learner has a par.
BOARD_OF = {
    learner: name for name in reversed(BOARDS) for learner in getattr(BOARDS[name], "searches", ())
}


def weights(text: str) -> Numbers:
    return tuple(map(number, text.split(",")))


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        json_option,
        click.option("--threshold", type=number, help="Say up if more than this share says up."),
        click.option("--prior", type=weights, help="The starting weights, such as 8,4,2,1."),
        click.option("--floor", type=number, help="Cut no weight below this times the average."),
        click.option(
            "--updates", type=click.Choice(get_args(Updates)), help="When to cut weights."
        ),
    ):
        command = option(command)
    return epsilon_option(command)


def with_rules(setup: Setup, rules: dict[str, Any]) -> Setup:
    setup = replace(setup, **{name: each for name, each in rules.items() if each is not None})
    if setup.changes_a_rule and LEARNERS.get(setup.learner) is not game.WeightedMajority:
        raise Refusal("Only weighted-majority takes --threshold, --prior, --floor and --updates.")
    return setup


def in_words(moves: Iterable[Move]) -> Iterator[str]:
    for at, move in enumerate(moves, 1):
        bits = "".join(f"{each:g}" for each in move.advice or move.costs or ())
        yield f"Round {at}: " + (f"advice {bits}, label {move.label}" if move.advice else bits)


@click.command()
@click.option("--learner", required=True, metavar="NAME", help="A learner's name, or `optimal`.")
@click.option("--experts", required=True, type=COUNT, help="How many experts, roads or switches.")
@click.option("--budget", type=click.IntRange(0), help="The best expert's most mistakes.")
@click.option("--relevant", type=COUNT, help="For winnow: how many switches are wired.")
@click.option("--rounds", type=COUNT, help="The number of rounds.")
@shared_options
def solve(as_json: bool, **asked: Any) -> None:
    """Print par: the most mistakes, or regret, that perfect play forces from a learner."""
    setup = setup_of(**asked)
    plan, board = solver.solve(setup), board_of(setup)
    assert plan
    counts_mistakes, guarantee = isinstance(board, MistakeBoard), board.learner.guarantee
    if unbounded := setup.endless and plan.loop is not None:
        lines = [f"No limit: play these rounds, and repeat from round {(plan.loop or 0) + 1}."]
        lines += in_words(plan.moves)
    elif counts_mistakes:
        lines = [f"Par: {counted(int(plan.value), 'mistake')}"]
    else:
        lines = [f"Par: regret of {plan.value:.6f}, the most possible with costs of 0 or 1"]
    report = {
        "par": None if unbounded else round(plan.value, 9),
        "unbounded": unbounded,
        "measure": "mistakes" if counts_mistakes else "regret",
        "learner": setup.learner,
        "budget": setup.budget,
        **{name: asked[name] for name in ("experts", "relevant", "rounds")},
        "epsilon": getattr(board.learner, "epsilon", None),
        "guarantee": None if guarantee == NO_GUARANTEE else guarantee,
    }
    echo(json.dumps(report) if as_json else "\n".join(lines))


def setup_of(learner: str, budget: int | None, **asked: Any) -> Setup:
    """The game that the options describe. With a budget, the rounds are a cap on its length."""
    rounds, relevant, kind = asked["rounds"], asked["relevant"], LEARNERS.get(learner)
    if learner == "optimal":
        if (budget is None) == (rounds is None):
            raise Refusal(
                "optimal needs either --budget, for the best deterministic learner, "
                "or --rounds, for the minimax one."
            )
        learner = (solver.Minimax if rounds else solver.OptimalDeterministic).name
    if learner not in BOARD_OF:
        names = ", ".join(sorted(BOARD_OF))
        raise Refusal(f"There is no par for {learner!r}. Choose from {names}, optimal.")
    if (relevant is None) == (kind is game.Winnow) or (relevant or 0) > asked["experts"]:
        raise Refusal("Give --relevant for winnow alone, and no more of them than --experts.")
    if not issubclass(BOARDS[BOARD_OF[learner]], MistakeBoard):
        if rounds is None or budget is not None:
            raise Refusal(f"Par against {learner} measures regret, so give --rounds, not --budget.")
    elif kind and kind.needs_a_perfect_rule:
        if budget:
            raise Refusal(f"{learner} assumes a perfect expert, so --budget can only be 0.")
        budget = 0
    elif budget is None:
        raise Refusal(f"Give a --budget. Without one, {learner} can be made wrong in every round.")
    usual = Setup(BOARD_OF[learner], learner, 1, MOST_ROUNDS, budget=budget, endless=not rounds)
    return with_rules(usual, asked)


@click.command()
@click.argument("claim")
@click.option("--learner", required=True, metavar="NAME_OR_FILE", help="A name or a Python file.")
@click.option("--class", "wanted", metavar="NAME", help="The class, if the file has several.")
@shared_options
def refute(claim: str, learner: str, wanted: str | None, as_json: bool, **rules: Any) -> None:
    """Look for a game that breaks CLAIM, a bound such as "M <= 2.4*OPT + log2(n)"."""
    setup, file = with_rules(Setup("advice", learner, 2, 1), rules), Path(learner).absolute()
    if file.is_file():
        with running(file), redirect_stdout(sys.stderr):
            found = game.refute(claim, entrant_in(file, wanted, game.Voter, game.Chooser))
    else:
        game.make_learner(learner)  # which refuses any but the usual names
        found = game.refute(claim, board_of(setup).learner)
    report: dict[str, Any] = {"refuted": found.refuted, "looked": found.looked}
    if broken := found.counterexample:
        experts, moves = broken.setup.experts, broken.moves
        report |= {"experts": experts, "learner_cost": broken.cost, "best_cost": broken.best}
        report |= {"allowed": broken.allowed, "repeat_from": broken.loop}
        if moves[0].advice:
            report |= {"advice": [m.advice for m in moves], "labels": [m.label for m in moves]}
        else:
            report["costs"] = [each.costs for each in moves]
        lines = [
            f"Refuted. With n = {experts}, T = {len(moves)} and OPT = {broken.best:g}, the learner "
            f"pays {broken.cost:g}, and the claim allows {broken.allowed:g}."
        ]
        is_short = max(experts, len(moves)) <= MOST_PRINTED
        lines += in_words(moves) if is_short else ["Add --json for the rounds."]
        if broken.loop is not None:
            lines.append(f"This attack never ends. Repeat it from round {broken.loop + 1}.")
    else:
        report["sizes"] = [each._asdict() for each in found.sizes]
        lines = ["No counterexample was found, but that is no proof.", found.looked]
        lines += [
            f"n = {n}, OPT = {best:g}{f', T ≤ {rounds}' if rounds else ''}: "
            f"the worst game costs {par:g}, and the claim allows {most:g}"
            for n, best, par, most, rounds in found.sizes
        ]
    echo(json.dumps(report) if as_json else "\n".join(lines))
