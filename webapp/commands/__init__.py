"""The `regret-arena` command. Each subcommand imports its heavy libraries only when it runs."""

import ctypes
import platform

import click

from game import Refusal
from webapp.commands.enter import enter
from webapp.commands.maintenance import backup, key, prune
from webapp.commands.searches import refute, solve
from webapp.commands.serve import serve
from webapp.lab.commands import run, tournament

M_ARENA_MAX = -8


class Commands(click.Group):
    """Turns every refusal into one line on standard error and a non-zero exit status."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None
        except click.UsageError as error:
            raise click.ClickException(" ".join(error.format_message().split())) from None


@click.group(cls=Commands, invoke_without_command=True, context_settings={"show_default": True})
@click.version_option(package_name="regret-arena")
@click.pass_context
def main(context: click.Context) -> None:
    """Regret Arena, a game that teaches online learning. With no command, it serves the game."""
    if platform.libc_ver()[0] == "glibc":  # or it keeps spare memory for each thread
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    if context.invoked_subcommand is None:
        context.invoke(serve)


for command in (serve, run, solve, refute, tournament, enter, key, backup, prune):
    main.add_command(command)
