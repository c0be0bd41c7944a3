"""`regret-arena enter`: a student's own program plays in a room, from their own machine."""

import secrets
from pathlib import Path
from typing import Any

import click

from game import Adversary, Chooser, Refusal, Voter, competition
from game.competition import MeanRegret, Rules
from webapp.entrants import entrant_in, running
from webapp.terminal import echo


@click.command()
@click.argument(
    "file", type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
)
@click.argument("link", required=False)
@click.argument("rest", nargs=-1, metavar="")  # of a code that was pasted with its spaces
@click.option("--code", help="Your personal code, so that you play in your own seat.")
@click.option("--name", help="The name for a new seat.")
@click.option("--class", "wanted", metavar="NAME", help="The class to enter, if FILE has several.")
@click.option(
    "--experts",
    type=click.IntRange(competition.FEWEST_ROADS, competition.MOST_ROADS),
    default=Rules.experts,
    help="The roads in practice. An entry has the room’s.",
)
@click.option(
    "--rounds",
    type=click.IntRange(competition.FEWEST_ROUNDS, competition.MOST_ROUNDS),
    default=Rules.rounds,
    help="The rounds in practice. An entry has the room’s.",
)
def enter(
    file: Path,
    link: str | None,
    rest: tuple[str, ...],
    code: str | None,
    name: str | None,
    wanted: str | None,
    **size: int,
) -> None:
    """Enter the learner or adversary in FILE in the room at LINK. With no link, practise."""
    with running(file):
        program = entrant_in(file, wanted, Chooser, Voter, Adversary)
        if link:
            play_in(link, program, "".join((code or "", *rest)) or None, name)
        else:
            rules = Rules("adversary" if isinstance(program, Adversary) else "learner", **size)
            show_board(program, practised(program, rules), competition.baselines(rules), rules)


def play_in(link: str, program: Any, code: str | None, name: str | None) -> None:
    from webapp.commands.remote_room import RemoteRoom

    room = RemoteRoom(link)
    joined = room.join(code, name)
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
    state = room.call()
    if state["kind"] != "competition":
        return echo(room.play_game(program, state))
    rules = Rules(state["seat"], len(state["experts"]), state["rounds"])
    practised(program, rules)  # so that a fault does not use up an entry
    state = room.play_entry(player_of(program, rules))
    others = {name: MeanRegret(**each) for name, each in state["baselines"].items()}
    show_board(program, MeanRegret(**state["score"]), others, rules)
    return echo(
        f"\nThat was entry {state['entry']}, and you have {state['entries_left']} left. Your "
        "latest is ranked."
    )


def player_of(program: Any, rules: Rules) -> competition.Player:
    base = Chooser if rules.seat == "learner" else Adversary
    if not isinstance(program, base):
        raise Refusal(f"This competition is for subclasses of game.{base.__name__}.")
    return competition.as_player(program if isinstance(program, Chooser) else type(program), rules)


def practised(program: Any, rules: Rules) -> MeanRegret:
    return competition.played_by(player_of(program, rules), rules, seed=secrets.randbits(63))


def show_board(program: Any, own: MeanRegret, others: dict[str, MeanRegret], rules: Rules) -> None:
    better = "lower" if rules.seat == "learner" else "higher"
    played = f"{rules.rounds} rounds on {rules.experts} roads"
    echo(f"Mean regret after {played}, with its 95% margin ({better} is better)\n")
    lines = {f"* {type(program).__name__}": own} | {f"  {n}": each for n, each in others.items()}
    for name, score in sorted(lines.items(), key=lambda line: competition.merit(line[1], rules)):
        echo(f"{name:{max(map(len, lines))}}  {score.regret:z6.2f} ± {score.margin:.2f}")
