"""Runs the application on uvicorn."""

import asyncio
import contextlib
import errno
import gc
import signal
import socket
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import uvicorn
from flask import Flask

from game import Refusal
from webapp import jobs
from webapp.courses.lti.scores import start_delivery
from webapp.rooms.background_tasks import start_background_tasks
from webapp.server.accepting import accept_until
from webapp.server.bridge import Bridge
from webapp.server.request_limits import LimitedHeads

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


def run(
    app: Flask,
    listener: socket.socket,
    when_ready: Callable[[], object] = lambda: None,
    is_dismissed: Callable[[], object] = lambda: None,
) -> None:
    """Serve until Ctrl-C, until a service manager says stop, or until `is_dismissed`."""

    class Server(uvicorn.Server):
        async def main_loop(self) -> None:
            loop = asyncio.get_running_loop()

            def notify(topic: str) -> None:
                if not self.should_exit:
                    loop.call_soon_threadsafe(bridge.streams.notify, topic)

            app.extensions["store"].listen(notify)
            kind: Any = config.http_protocol_class
            protocol = partial(kind, config, self.server_state, app_state={})
            given = lambda: self.should_exit, listener, loop, protocol
            threading.Thread(target=accept_until, args=given, daemon=True).start()
            when_ready()
            await super().main_loop()
            bridge.streams.stop()
            for body in bridge.bodies.arriving:
                body.drop()
            jobs.stop_all()

        async def on_tick(self, counter: int) -> bool:
            if is_dismissed():
                self.should_exit = True
            return await super().on_tick(counter)

    allow_many_connections()
    # Otherwise the collector walks every imported module, and every connection, in mid-reveal.
    gc.freeze()
    gc.set_threshold(20_000)
    bridge = Bridge(app)
    tasks = [*start_background_tasks(app), start_delivery(app)]
    config = uvicorn.Config(
        bridge,
        http=LimitedHeads,
        log_level="warning",
        access_log=False,  # addresses hold replay links
        lifespan="off",
        ws="none",
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=1,
    )
    server = Server(config)
    # uvicorn raises its signal again when done, and SIGTERM would then leave the database unclosed.
    signal.signal(signal.SIGTERM, server.handle_exit)
    with contextlib.suppress(KeyboardInterrupt):
        server.run(sockets=[])
    for threads in bridge.threads.values():  # requests that have begun finish while they can
        threads.shutdown(cancel_futures=True)
    for task in tasks:
        task.stop()
