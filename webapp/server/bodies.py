"""Receives requests' bodies on the event loop, so that a slow sender holds no thread."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from tempfile import SpooledTemporaryFile
from typing import Any
from wsgiref.types import WSGIEnvironment

from flask import abort, request

from webapp.spreadsheets.limits import MAX_BYTES
from webapp.web.security import MAX_BODY

Receive = Callable[[], Awaitable[Any]]

LARGEST = MAX_BYTES + 3_000_000  # a table, and the rest of its form; routes have lower limits
MOST_ON_DISK = 1_000_000_000  # bytes, of all bodies together
SILENCE_SECONDS = 60
DROPPED = "arena.dropped"  # a key of the WSGI environment


class Body(SpooledTemporaryFile[bytes]):
    """A request's body: in memory up to MAX_BODY bytes, and beyond that in a temporary file."""

    def __init__(self, sender: str) -> None:
        super().__init__(MAX_BODY)
        self.sender, self.size = sender, 0
        self.arrival = asyncio.timeout(SILENCE_SECONDS)
        self.is_dropped = False

    def drop(self) -> None:
        self.is_dropped = True
        if not self.arrival.expired():
            self.arrival.reschedule(0)


class Bodies:
    """Receives bodies. When space runs out, the address sending the most loses its oldest."""

    def __init__(self) -> None:
        self.arriving: list[Body] = []  # oldest first
        self._on_disk: set[Body] = set()

    async def read_into(self, environ: WSGIEnvironment, receive: Receive) -> None:
        """Receive a body. Reading stops past LARGEST, and Flask then refuses it for its size."""
        body = environ["wsgi.input"] = Body(environ.get("REMOTE_ADDR", ""))
        if int(environ.get("CONTENT_LENGTH", 0)) > LARGEST:
            return
        self.arriving.append(body)
        try:
            async with body.arrival:
                while await self._keep(body, await receive()):
                    body.arrival.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
            body.seek(0)
        except OSError:  # a timeout, a sender who has gone, or a full disk
            body.is_dropped = True
        finally:
            self.arriving.remove(body)
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        environ["CONTENT_LENGTH"], environ[DROPPED] = str(body.size), body.is_dropped

    async def _keep(self, body: Body, message: Any) -> bool:
        """Keep a piece of the body, and say whether to wait for another."""
        if message["type"] == "http.disconnect":
            raise ConnectionResetError
        body.size += len(message["body"])
        if body.size <= MAX_BODY:
            body.write(message["body"])
        else:
            self._make_room(body)
            await asyncio.to_thread(body.write, message["body"])
        return message["more_body"] and body.size <= LARGEST and not body.is_dropped

    def _make_room(self, growing: Body) -> None:
        held = {each for each in {*self._on_disk, growing} if not (each.closed or each.is_dropped)}
        self._on_disk, sent = held, Counter[str]()
        for body in held:
            sent[body.sender] += body.size
        if sent.total() > MOST_ON_DISK:
            large = (each for each in self.arriving if each in held or each is growing)
            max(large, key=lambda each: sent[each.sender]).drop()  # of equals, the first


def refuse_dropped() -> None:
    """Refuse a request whose body was dropped, before other checks misread its missing fields."""
    if request.environ.get(DROPPED):
        abort(503, "The server could not receive all of that. Please send it again.")
