"""`regret-arena enter`: a student's own program plays in a room, from their own machine."""

import secrets
from pathlib import Path
from typing import Any

import click

from game import Adversary, Chooser, Refusal, Voter
from game.competition import (
    FEWEST_ROADS,
    FEWEST_ROUNDS,
    MOST_ROADS,
    MOST_ROUNDS,
    MeanRegret,
    Rules,
    as_player,
    baselines,
    merit,
    played_by,
)
from webapp.entrants import entrant_in, running
from webapp.terminal import echo


@click.command()
@click.argument(
    "file", type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
)
@click.argument("link", required=False)
@click.argument("rest", nargs=-1, metavar="")  # of a code that was pasted with its spaces
@click.option(
    "--code", metavar="CODE", help="Your personal code, so that you play in your own seat."
)
@click.option("--name", help="The name for a new seat.")
@click.option("--class", "wanted", metavar="NAME", help="The class to enter, if FILE has several.")
@click.option(
    "--experts",
    type=click.IntRange(FEWEST_ROADS, MOST_ROADS),
    default=Rules.experts,
    show_default=True,
    help="The roads in practice. An entry has the room’s.",
)
@click.option(
    "--rounds",
    type=click.IntRange(FEWEST_ROUNDS, MOST_ROUNDS),
    default=Rules.rounds,
    show_default=True,
    help="The rounds in practice. An entry has the room’s.",
)
def enter(
    file: Path,
    link: str | None,
    rest: tuple[str, ...],
    code: str | None,
    name: str | None,
    wanted: str | None,
    experts: int,
    rounds: int,
) -> None:
    """Enter the learner or adversary in FILE in the room at LINK. With no link, practise."""
    with running(file):
        program = entrant_in(file, wanted, Chooser, Voter, Adversary)
    title = type(program).__name__
    if link is None:
        rules = Rules("adversary" if isinstance(program, Adversary) else "learner", experts, rounds)
        return show_board(title, practised(file, program, rules), baselines(rules), rules)

    from webapp.commands.remote_room import RemoteRoom

    room = RemoteRoom(link)
    joined = room.join("".join((code or "", *rest)) or None, name)
    echo(f"You are playing as {joined['name']}.")
    if joined["alias"] != joined["name"]:
        echo(f"The projector shows you as {joined['alias']}.")
    if not code:
        echo(f"To use this seat again, add: --code {joined['personal_code']}")
    if joined["guest"]:
        echo(
            "This is a guest’s seat, so it does not count in the course. Give your personal code "
            "with --code."
        )
    state = room.state()
    if state["kind"] != "competition":
        return echo(room.play_game(file, program, state))
    rules = Rules(state["seat"], len(state["experts"]), state["rounds"])
    practised(file, program, rules)  # so that a fault does not use up an entry
    with running(file):
        player = player_of(program, rules)
    state = room.play_entry(file, player)
    others = {name: MeanRegret(**each) for name, each in state["baselines"].items()}
    show_board(title, MeanRegret(**state["score"]), others, rules)
    return echo(
        f"\nThat was entry {state['entry']}, and you have {state['entries_left']} left. Your "
        "latest is ranked."
    )


def player_of(program: Any, rules: Rules) -> Any:
    base = Chooser if rules.seat == "learner" else Adversary
    if not isinstance(program, base):
        raise Refusal(f"This competition is for subclasses of game.{base.__name__}.")
    return as_player(program if isinstance(program, Chooser) else type(program), rules)


def practised(file: Path, program: Any, rules: Rules) -> MeanRegret:
    with running(file):
        return played_by(player_of(program, rules), rules, seed=secrets.randbits(63))


def show_board(title: str, own: MeanRegret, others: dict[str, MeanRegret], rules: Rules) -> None:
    better = "lower" if rules.seat == "learner" else "higher"
    played = f"{rules.rounds} rounds on {rules.experts} roads"
    echo(f"Mean regret after {played}, with its 95% margin ({better} is better)\n")
    lines = [(f"* {title}", own), *((f"  {name}", score) for name, score in others.items())]
    width = max(len(name) for name, _ in lines)
    for name, score in sorted(lines, key=lambda line: merit(line[1], rules)):
        echo(f"{name:{width}}  {score.regret:z6.2f} ± {score.margin:.2f}")
