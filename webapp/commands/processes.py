"""The further processes of `serve --processes`, which share the first one's port and database."""

import multiprocessing
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import wait
from socket import socket
from typing import Any

from webapp.commands.database import opened


@contextmanager
def more_processes(count: int, *arguments: object) -> Iterator[None]:
    """Run `serve_beside` in this many processes. Open the database first, which upgrades it."""
    context = multiprocessing.get_context("spawn")  # a fork could copy a lock that a thread holds
    # Nothing is sent down the pipe. It closes when this process leaves here, or is killed.
    their_end, our_end = context.Pipe(duplex=False)
    with ExitStack() as running, our_end:
        for _ in range(count):
            process = context.Process(target=serve_beside, args=(their_end, *arguments))
            process.start()
            running.callback(process.join)
        yield


def serve_beside(
    pipe: Any, database: str | None, addresses: tuple[str | None, int | None], listener: socket
) -> None:
    """Serve until the first process closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # while it starts, and again while it stops
    from webapp.server import app, serving

    with opened(database) as store:
        serving.run(
            app.create_app(store, *addresses), listener, is_dismissed=lambda: wait([pipe], 0)
        )
