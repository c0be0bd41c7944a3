"""`regret-arena key`, `backup` and `prune`. All are safe while the server runs."""

import time
from pathlib import Path

import click

from webapp.commands.database import database_option, location_of, opened
from webapp.drawing.numbers import counted


@click.command()
@database_option
@click.option(
    "--replace", is_flag=True, help="Make a new key, and sign out everyone who has the old one."
)
def key(database: str | None, replace: bool) -> None:
    """Print the instructor's key."""
    from webapp.people import instructor

    with opened(database) as store:
        click.echo(store.write(instructor.replace_key if replace else instructor.kept_key))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@database_option
def backup(file: Path, database: str | None) -> None:
    """Copy a SQLite database to FILE, which must be new."""
    from webapp.storage.backup import back_up

    back_up(location_of(database), file)
    click.echo(f"The backup is in {file}. It holds the key and students' work, so keep it private.")


@click.command()
@database_option
@click.option(
    "--days",
    type=click.IntRange(0, 100_000),
    required=True,
    help="Delete only what is older than this many days.",
)
@click.confirmation_option(prompt="Delete old solo games and uploaded tables permanently?")
def prune(database: str | None, days: int) -> None:
    """Delete visitors' old games and tables. Rooms and homework stay."""
    from webapp.storage.space import delete_visitors_data

    with opened(database) as store:
        games, tables = delete_visitors_data(store, time.time() - days * 86_400)
    click.echo(f"Deleted {counted(games, 'game')} and {counted(tables, 'table')}.")
