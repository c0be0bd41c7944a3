"""Hands requests from uvicorn's event loop to Flask's threads."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import Any
from wsgiref.types import WSGIEnvironment

from a2wsgi.wsgi import build_environ
from flask import Flask
from werkzeug.exceptions import HTTPException
from werkzeug.wsgi import ClosingIterator

from webapp.server.batches import Batches
from webapp.server.bodies import DROPPED, Bodies
from webapp.server.streams import Message, Receive, Send
from webapp.web.lanes import BATCHED, Lane, lane_of
from webapp.web.submissions import ARRIVED

THREADS, STAFF_THREADS = 24, 8
ADDRESSES_KEPT = 4096  # with their lanes, since a game's moves all go to one
LARGE, SENDING_SECONDS = 2**20, 1800


class Bridge:
    """Gives each request to a thread of its lane, but only once it has all arrived."""

    def __init__(self, app: Flask) -> None:
        self.app, self.bodies = app, Bodies()
        sizes = {"health": 1, "staff": STAFF_THREADS, "others": THREADS}
        self.threads = {lane: ThreadPoolExecutor(size, lane) for lane, size in sizes.items()}
        self.batches = {lane: Batches(app.extensions["store"], lane) for lane in BATCHED}
        self.routes = app.url_map.bind("")
        self.lane_for = lru_cache(ADDRESSES_KEPT)(self._lane_for)

    def _lane_for(self, method: str, path: str) -> Lane:
        try:
            return lane_of(self.app, self.routes.match(path, method)[0])
        except HTTPException:  # Flask will find the same fault, and answer it
            return "others"

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        untyped: Any = scope, None
        environ: Any = build_environ(*untyped)
        lane = self.lane_for(environ["REQUEST_METHOD"], environ["PATH_INFO"])
        loop = asyncio.get_running_loop()
        threads = self.threads.get(lane, self.threads["others"])
        start = self.batches.get(lane) or partial(loop.run_in_executor, threads)
        sender, declared = environ.get("REMOTE_ADDR", ""), int(environ.get("CONTENT_LENGTH", 0))
        async with self.bodies.received(receive, sender, declared) as body:
            environ.pop("HTTP_TRANSFER_ENCODING", None)
            environ["wsgi.input"], environ["CONTENT_LENGTH"] = body.file, str(body.size)
            environ[ARRIVED], environ[DROPPED] = time.time(), body.dropped
            begun = await start(partial(self.answer, environ))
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

    def answer(self, environ: WSGIEnvironment) -> tuple[bytes, Any, str, list[tuple[str, str]]]:
        """Run the request. Returns the body's start, any rest, the status and the headers."""
        start: list[Any] = []  # Flask gives the status and the headers before it returns
        chunks: Any = self.app(environ, lambda *given: start.extend(given))  # type: ignore[arg-type]
        status, headers = start
        rest, content = ClosingIterator(chunks), b""
        for chunk in rest:
            content += chunk
            if len(content) >= LARGE:
                return content, rest, status, headers
        rest.close()
        return content, None, status, headers

    def close(self) -> None:
        """Let the requests that have begun finish, while the store can still answer them."""
        for threads in (*self.threads.values(), *(each.threads for each in self.batches.values())):
            threads.shutdown(cancel_futures=True)
