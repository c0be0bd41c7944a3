"""What `solve` and `refute` share: Weighted Majority's changed rules, and printing a game."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, get_args

import click

from game import Refusal, WeightedMajority
from game.records import Move, Numbers, Setup, Updates
from webapp.terminal import epsilon_option, number


def weights(text: str) -> Numbers:
    return tuple(map(number, text.split(",")))


def rule_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--threshold", type=number, help="Say up if more than this share says up."),
        click.option("--prior", type=weights, help="The starting weights, such as 8,4,2,1."),
        click.option("--floor", type=number, help="Cut no weight below this times the average."),
        click.option(
            "--updates", type=click.Choice(get_args(Updates)), help="When weights change."
        ),
    ):
        command = option(command)
    return epsilon_option(command)


def with_rules(setup: Setup, rules: dict[str, Any]) -> Setup:
    changed = replace(setup, **{name: each for name, each in rules.items() if each is not None})
    if changed.changes_a_rule and setup.learner != WeightedMajority.name:
        raise Refusal("Only weighted-majority takes --threshold, --prior, --floor and --updates.")
    return changed


def rounds_in_words(moves: Iterable[Move]) -> Iterator[str]:
    for at, move in enumerate(moves, 1):
        bits = "".join(f"{each:g}" for each in move.advice or move.costs or ())
        yield f"Round {at}: " + (f"advice {bits}, label {move.label}" if move.advice else bits)
