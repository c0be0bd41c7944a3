"""Runs the application on uvicorn."""

import asyncio
import contextlib
import errno
import gc
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from flask import Flask

from game import Refusal
from webapp import jobs
from webapp.courses.lti.scores import start_delivery
from webapp.rooms.background_tasks import start_background_tasks
from webapp.rooms.live_regions import draw_for_streams
from webapp.server import accepting
from webapp.server.bridge import Bridge
from webapp.server.request_limits import LimitedHeads
from webapp.server.streams import Application, Message, Receive, Send, Streams

LOOPBACK = "127.0.0.1"


def listen(host: str, port: int, *, or_another: bool) -> socket.socket:
    """A listening socket on `port` or, if that is taken and another will do, one soon after it."""
    for candidate in (port, *range(port + 1, min(port + 20, 65536)), 0):
        try:
            if candidate and host != LOOPBACK:
                # macOS and Windows would let us have every address but the one already taken.
                socket.create_server((LOOPBACK, candidate)).close()
            listener = socket.create_server((host, candidate), backlog=4096)
        except OSError as error:
            # Windows reports a port that is reserved or in exclusive use as forbidden.
            if not or_another or error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise Refusal(f"Cannot listen on port {port}: {error.strerror}.") from None
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise Refusal("There is no free port to listen on.")


def allow_many_connections() -> None:
    """Raise the limit on open files: a student takes two, and macOS starts with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (10_240, 32_768):  # older macOS refuses more than the first
            allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))


def mounted(application: Application, prefix: str) -> Application:
    """Serve under a path, whether or not a proxy in front strips it."""

    async def under_prefix(scope: Message, receive: Receive, send: Send) -> None:
        if not f"{scope['path']}/".startswith(f"{prefix}/"):
            scope["path"] = prefix + scope["path"]
        scope["root_path"] = prefix
        await application(scope, receive, send)

    return under_prefix


def run(app: Flask, listener: socket.socket, when_ready: Callable[[], None]) -> None:
    """Serve until Ctrl-C, or until a service manager says stop."""

    class Server(uvicorn.Server):
        acceptor: asyncio.Task[None] | None = None

        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup([] if accepting.NEEDED else sockets)
            if accepting.NEEDED:
                kind: Any = config.http_protocol_class
                protocol = partial(kind, config, self.server_state, app_state={})
                self.acceptor = asyncio.create_task(accepting.accept_forever(listener, protocol))
            streams.start()
            when_ready()

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            if self.acceptor:
                self.acceptor.cancel()
                await asyncio.wait([self.acceptor])
            streams.stop()
            bridge.bodies.drop_all()
            jobs.stop_all()
            await super().shutdown(sockets)

    allow_many_connections()
    # Otherwise the collector walks every imported module, and every connection, in mid-reveal.
    gc.freeze()
    gc.set_threshold(20_000)
    bridge = Bridge(app)
    streams = Streams(bridge, partial(draw_for_streams, app))
    store = app.extensions["store"]
    store.listen(streams.notify)
    tasks = [*start_background_tasks(app), start_delivery(app)]
    config = uvicorn.Config(
        mounted(streams, urlsplit(app.config["PUBLIC_URL"] or "").path),
        http=LimitedHeads,
        log_level="warning",
        access_log=False,  # addresses hold replay links
        lifespan="off",
        ws="none",
        server_header=False,
        backlog=4096,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=1,
    )
    # uvicorn raises its signal again when done, and SIGTERM would then leave the database unclosed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        Server(config).run([listener])
    bridge.close()
    for task in tasks:
        task.stop()
