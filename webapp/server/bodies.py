"""Receives requests' bodies on the event loop, so that a slow sender holds no thread."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile

from flask import abort, request

from webapp.server.streams import Receive
from webapp.spreadsheets.limits import MAX_BYTES
from webapp.web.security import MAX_BODY

LARGEST = MAX_BYTES + 3_000_000  # a table, and the rest of its form; routes have lower limits
MOST_ON_DISK = 1_000_000_000  # bytes, of all bodies together
SILENCE_SECONDS = 60
DROPPED = "arena.dropped"  # a key of the WSGI environment


class Body:
    """A request's body: in memory up to MAX_BODY bytes, and beyond that in a temporary file."""

    def __init__(self, sender: str) -> None:
        self.sender = sender
        self.file = SpooledTemporaryFile(MAX_BODY)  # noqa: SIM115 - Bodies closes it
        self.size, self.dropped = 0, False
        self.patience = asyncio.timeout(None)

    def drop(self) -> None:
        self.dropped = True
        if not self.patience.expired():
            self.patience.reschedule(0)


class Bodies:
    """Receives bodies. When space runs out, the address sending the most loses its oldest."""

    def __init__(self) -> None:
        self._arriving: dict[Body, None] = {}  # oldest first
        self._on_disk: dict[Body, int] = {}
        self._disk = ThreadPoolExecutor(1, "bodies")  # one, so that a file is closed last

    @asynccontextmanager
    async def received(self, receive: Receive, sender: str, declared: int) -> AsyncIterator[Body]:
        """Receive a body. Reading stops past LARGEST, and Flask then refuses it for its size."""
        body = Body(sender)
        try:
            if declared > LARGEST:
                body.size = declared
            else:
                await self._fill(body, receive)
            yield body
        finally:
            self._on_disk.pop(body, None)
            if body.size > MAX_BODY:
                self._disk.submit(body.file.close)
            else:
                body.file.close()

    def drop_all(self) -> None:
        for body in self._arriving:
            body.drop()

    async def _fill(self, body: Body, receive: Receive) -> None:
        loop, more = asyncio.get_running_loop(), True
        self._arriving[body] = None
        try:
            async with body.patience:
                while more and body.size <= LARGEST and not body.dropped:
                    body.patience.reschedule(loop.time() + SILENCE_SECONDS)
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise ConnectionResetError
                    await self._keep(body, message["body"])
                    more = message["more_body"]
                if body.size <= MAX_BODY:
                    body.file.seek(0)
                else:  # which also writes out what is buffered
                    await loop.run_in_executor(self._disk, body.file.seek, 0)
        except OSError:  # a timeout, a sender who has gone, or a full disk
            body.dropped = True
        finally:
            del self._arriving[body]

    async def _keep(self, body: Body, chunk: bytes) -> None:
        body.size += len(chunk)
        if body.size <= MAX_BODY:
            body.file.write(chunk)
        elif not body.dropped:
            self._on_disk[body] = body.size
            while sum(self._on_disk.values()) > MOST_ON_DISK:
                self._make_room()
            await asyncio.get_running_loop().run_in_executor(self._disk, body.file.write, chunk)

    def _make_room(self) -> None:
        large = [body for body in self._arriving if body in self._on_disk]
        sent = Counter[str]()
        for body in large:
            sent[body.sender] += body.size
        oldest = max(large, key=lambda body: sent[body.sender])  # of equals, max takes the first
        del self._on_disk[oldest]
        oldest.drop()


def refuse_dropped() -> None:
    """Refuse a request whose body was dropped, before other checks misread its missing fields."""
    if request.environ.get(DROPPED):
        abort(503, "The server could not receive all of that. Please send it again.")
