"""Hands requests from uvicorn's event loop to Flask's threads."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from wsgiref.types import WSGIEnvironment

from a2wsgi.wsgi import build_environ
from flask import Flask
from werkzeug.datastructures import Headers
from werkzeug.test import run_wsgi_app
from werkzeug.wsgi import ClosingIterator

from webapp.server import health
from webapp.server.bodies import DROPPED, Bodies
from webapp.server.streams import Message, Receive, Send
from webapp.web.submissions import ARRIVED

# Most of a move's time is spent waiting for the disk, and those that wait share one sync.
THREADS = 48
LARGE, SENDING_SECONDS = 2**20, 1800


class Bridge:
    """A request gets a thread only once it has all arrived, and in a single hand-over."""

    def __init__(self, app: Flask) -> None:
        self.app, self.bodies = app, Bodies()
        self.threads = ThreadPoolExecutor(THREADS, "request")
        # A database that hangs takes every other thread, and that is when this must answer.
        self.health_thread = ThreadPoolExecutor(1, "health")

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        untyped: Any = scope, None
        environ: Any = build_environ(*untyped)
        threads = self.health_thread if environ["PATH_INFO"] == health.PATH else self.threads
        sender, declared = environ.get("REMOTE_ADDR", ""), int(environ.get("CONTENT_LENGTH", 0))
        async with self.bodies.received(receive, sender, declared) as body:
            environ.pop("HTTP_TRANSFER_ENCODING", None)
            environ["wsgi.input"], environ["CONTENT_LENGTH"] = body.file, str(body.size)
            environ[ARRIVED], environ[DROPPED] = time.time(), body.dropped
            loop = asyncio.get_running_loop()
            begun = await loop.run_in_executor(threads, self.answer, environ)
        content, rest, status, headers = begun
        pairs = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        await send({"type": "http.response.start", "status": int(status[:3]), "headers": pairs})
        if rest:
            try:
                async with asyncio.timeout(SENDING_SECONDS):
                    while content:
                        await send(
                            {"type": "http.response.body", "body": content, "more_body": True}
                        )
                        content = await loop.run_in_executor(threads, next, rest, b"")
            except TimeoutError:
                return  # which cuts the connection, so the file cannot pass for whole
            finally:
                rest.close()
        await send({"type": "http.response.body", "body": content})

    def answer(self, environ: WSGIEnvironment) -> tuple[bytes, Any, str, Headers]:
        """The body. Of a large one it is the start, and the rest is read as it is sent."""
        chunks, status, headers = run_wsgi_app(self.app, environ)
        rest, content = ClosingIterator(chunks), b""
        for chunk in rest:
            if len(content := content + chunk) >= LARGE:
                return content, rest, status, headers
        rest.close()
        return content, None, status, headers

    def close(self) -> None:
        """Let the requests that have begun finish, while the store can still answer them."""
        self.threads.shutdown(cancel_futures=True)
