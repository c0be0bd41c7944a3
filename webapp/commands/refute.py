"""`regret-arena refute`: look for a game that breaks a bound."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

import game
from game.records import Setup
from game.search.optimal import learner_for
from webapp.commands.rules import rounds_in_words, rule_options, with_rules
from webapp.entrants import entrant_in, running
from webapp.terminal import echo, json_option

MOST_PRINTED = 40  # rounds or experts. A larger game is only in the JSON


@click.command()
@click.argument("claim")
@click.option("--learner", required=True, metavar="NAME_OR_FILE", help="A name or a Python file.")
@click.option("--class", "wanted", metavar="NAME", help="The class, if the file has several.")
@rule_options
@json_option
def refute(claim: str, learner: str, wanted: str | None, as_json: bool, **rules: Any) -> None:
    """Look for a game that breaks CLAIM, a bound such as "M <= 2.4*OPT + log2(n)"."""
    setup, file = with_rules(Setup("advice", learner, 2, 1), rules), Path(learner).absolute()
    if file.is_file():
        with running(file), redirect_stdout(sys.stderr):
            found = game.refute(claim, entrant_in(file, wanted, game.Voter, game.Chooser))
    else:
        game.make_learner(learner)  # which refuses any but the usual names
        found = game.refute(claim, learner_for(setup, learner))
    report: dict[str, Any] = {"refuted": found.refuted, "looked": found.looked}
    if not (broken := found.counterexample):
        report["sizes"] = [each._asdict() for each in found.sizes]
        lines = ["No counterexample was found, but that is no proof.", found.looked]
        lines += [
            f"n = {n}, OPT = {best:g}: the worst game costs {par:g}, and the claim allows {most:g}"
            for n, best, par, most, _ in found.sizes
        ]
        return echo(json.dumps(report) if as_json else "\n".join(lines))
    experts, moves = broken.setup.experts, broken.moves
    report |= {"experts": experts, "learner_cost": broken.cost, "best_cost": broken.best}
    report |= {"allowed": broken.allowed, "repeat_from": broken.loop}
    if moves[0].advice:
        report |= {"advice": [m.advice for m in moves], "labels": [m.label for m in moves]}
    else:
        report["costs"] = [each.costs for each in moves]
    verdict = "Refuted." if broken.loop is None else "Refuted, by an attack that never ends."
    lines = [
        f"{verdict} With n = {experts}, T = {len(moves)} and OPT = {broken.best:g}, the learner "
        f"pays {broken.cost:g}, and the claim allows {broken.allowed:g}.",
        *rounds_in_words(moves),
    ]
    if max(experts, len(moves)) > MOST_PRINTED:
        lines[1:] = ["Add --json for the rounds."]
    if broken.loop is not None:
        lines.append(f"Repeat from round {broken.loop + 1} until it passes the claim.")
    return echo(json.dumps(report) if as_json else "\n".join(lines))
