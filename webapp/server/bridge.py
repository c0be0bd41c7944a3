"""Hands requests from uvicorn's event loop to Flask's threads."""

import asyncio
import time
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import aclosing, closing, suppress
from functools import lru_cache, partial
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

from a2wsgi.wsgi import build_environ
from flask import Flask
from werkzeug.exceptions import HTTPException
from werkzeug.wsgi import ClosingIterator

from webapp.rooms.live_regions import draw_for_streams
from webapp.server.batches import Batches
from webapp.server.bodies import Bodies
from webapp.server.streams import Chunks, Streams, gzipped
from webapp.web.lanes import BATCHED, TAKING_TURNS, THREADS, in_lane
from webapp.web.live import VIEWER
from webapp.web.submissions import ARRIVED

LARGE, SENDING_SECONDS = 2**20, 1800
LONGEST_PATH = 300  # more than any route needs
GZIPPED = b"Content-Encoding", b"gzip"


class Bridge:
    """An ASGI application. It gives each request to a thread of its lane, once all has arrived."""

    def __init__(self, app: Flask) -> None:
        self.app, self.bodies = app, Bodies()
        self.streams = Streams(partial(draw_for_streams, app))
        self.prefix = urlsplit(app.config["PUBLIC_URL"] or "").path
        self.threads = {lane: ThreadPoolExecutor(size, lane) for lane, size in THREADS.items()}
        store, turns = app.extensions["store"], dict.fromkeys(TAKING_TURNS, asyncio.Lock())
        self.batches = {
            lane: Batches(store, self.threads[lane], largest, turns.get(lane, asyncio.Lock()))
            for lane, largest in BATCHED.items()
        }
        self.routes = app.url_map.bind("")
        self.lane_for = lru_cache(4096)(self._find_lane)

    def _find_lane(self, method: str, path: str) -> str:
        with suppress(HTTPException):  # Flask will find the same fault, and answer it
            return in_lane.of(self.app, self.routes.match(path, method)[0])
        return in_lane.default

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        head, body, seconds = await self.response_to(scope, receive)
        await send(head)
        if isinstance(body, bytes):
            await send({"type": "http.response.body", "body": body})
            return
        with suppress(TimeoutError):  # which cuts the connection, so a file cannot pass for whole
            async with asyncio.timeout(seconds), aclosing(body):
                async for chunk in body:
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
                await send({"type": "http.response.body"})

    async def response_to(self, scope: Any, receive: Any) -> tuple[Any, bytes | Chunks, int | None]:
        """The response's head, its body, and the seconds that sending it may take."""
        if not f"{scope['path']}/".startswith(f"{self.prefix}/"):  # a proxy has stripped it
            scope["path"] = self.prefix + scope["path"]
        scope["root_path"] = self.prefix
        environ: Any = build_environ(scope, None)  # type: ignore[arg-type]
        await self.bodies.read_into(environ, receive)
        environ[ARRIVED] = time.time()
        lane = self.lane_for(environ["REQUEST_METHOD"], environ["PATH_INFO"][:LONGEST_PATH])
        threads, loop = self.threads[lane], asyncio.get_running_loop()
        start = self.batches.get(lane) or partial(loop.run_in_executor, threads)
        head, content, rest = await start(partial(self.answer, environ))
        if VIEWER not in environ:
            return head, download(content, rest, threads) if rest else content, SENDING_SECONDS
        frames = self.streams.frames(environ[VIEWER], receive)
        return head, gzipped(frames) if GZIPPED in head["headers"] else frames, None

    def answer(self, environ: WSGIEnvironment) -> tuple[Any, bytes, ClosingIterator | None]:
        """Run the request. Returns the response's head, the start of its body, and any rest."""
        head: dict[str, object] = {"type": "http.response.start"}

        def start(status: str, headers: list[tuple[str, str]], _: object = None) -> Any:
            pairs = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
            head.update(status=int(status[:3]), headers=pairs)

        with environ["wsgi.input"]:
            rest, content = ClosingIterator(self.app(environ, start)), b""
        for chunk in rest:
            content += chunk
            if len(content) >= LARGE:
                return head, content, rest
        rest.close()
        return head, content, None


async def download(content: bytes, rest: ClosingIterator, threads: Executor) -> Chunks:
    with closing(rest):
        while content:
            yield content
            content = await asyncio.wrap_future(threads.submit(next, rest, b""))
