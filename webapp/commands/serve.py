"""`regret-arena serve`."""

import io
import re
import sys
import threading
import webbrowser
from urllib.parse import quote

import click

from game import Refusal
from webapp.commands.database import database_option, opened
from webapp.commands.processes import more_processes


@click.command()
@click.option("--classroom", is_flag=True, help="Serve to the local network too.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    help="The port to listen on. If it is busy, the next free one is used.",
)
@database_option
@click.option(
    "--public-url",
    metavar="URL",
    help="The address that browsers use, if the server is behind a proxy or a tunnel.",
)
@click.option(
    "--processes",
    type=click.IntRange(1, 16),
    default=1,
    help="How many processes serve. Each can use one core, and takes about 100 MB.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(
    classroom: bool,
    port: int,
    database: str | None,
    public_url: str | None,
    processes: int,
    no_browser: bool,
) -> None:
    """Serve the game."""
    from webapp.people import instructor
    from webapp.server import serving
    from webapp.server.app import create_app
    from webapp.web.addresses import site_addresses

    if public_url and not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w.~-]+)*/?", public_url):
        raise Refusal(
            "--public-url must look like https://example.edu or https://example.edu/arena."
        )
    with opened(database) as store:
        # A proxy knows only the port that it was given.
        host = "0.0.0.0" if classroom else serving.LOOPBACK
        listener = serving.listen(host, port, or_another=not public_url)
        port = listener.getsockname()[1]
        addresses = public_url and public_url.rstrip("/"), port if classroom else None
        app = create_app(store, *addresses)
        with app.app_context(), store.read() as db:
            key, sites = instructor.current_key(db), site_addresses()
        local = f"http://127.0.0.1:{port}"

        def greet() -> None:
            click.echo(f"Regret Arena is at {local}/  (Ctrl-C stops it)")
            watched = sys.stdout.isatty() or (classroom and not public_url)
            if classroom or public_url:
                invite(sites, with_picture=watched)
            if watched and (classroom or public_url or no_browser):
                link = sign_in_link(app.config["PUBLIC_URL"] or local, key)
                click.echo(f"\nInstructor's sign-in link (keep it off the projector):\n{link}")
            elif no_browser:  # a service's output goes to a log
                click.echo("To sign in as the instructor, get the key from the `key` command.")
            if not no_browser:
                link = sign_in_link(local, key, "" if classroom else "?home")
                threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

        with more_processes(processes - 1, database, addresses, listener):
            serving.run(app, listener, greet)


def sign_in_link(site: str, key: str, query: str = "") -> str:
    # A browser never sends what follows the #, so the key reaches no proxy's log.
    return f"{site}/sign-in{query}#{quote(key, safe='')}"


def invite(sites: list[str], with_picture: bool) -> None:
    import segno

    if not sites:
        click.echo("This machine is on no network yet, so phones cannot reach it.")
        return
    click.echo("Students join at " + " or ".join(f"{site}/join" for site in sites))
    if not with_picture:
        return
    picture = io.StringIO()
    segno.make(f"{sites[0]}/join", micro=False).terminal(picture, compact=True, border=2)
    click.echo(picture.getvalue().encode())  # as UTF-8, which Windows' code pages would refuse
