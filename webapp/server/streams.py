"""Server-sent events: the only asynchronous part of the server.

A Flask view decides who may listen and calls `subscribe`. From then on this module holds the
connection, and sends the viewer's whole live region each time that their room changes.
"""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, MutableMapping, Sequence
from typing import Any

from webapp.server.compressing import Gzipper
from webapp.storage.rooms import CHANGE
from webapp.web.live import Viewer

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]

HEARTBEAT_SECONDS = 8
STAFF_PAUSE_SECONDS = 0.2  # between redraws of the projector and console
PHONES_FIRST_SECONDS = 0.1  # which the projector and console wait, while phones are drawn
MAX_STREAMS_EACH = 12
BEAT = b"event: beat\ndata:\n\n"
HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]
GZIPPED = b"content-encoding", b"gzip"

log = logging.getLogger(__name__)


Draw = Callable[[Sequence[Viewer]], Iterable[str]]
Audience = tuple[str, bool]  # a room, and whether these are its phones


class Listener:
    """One open stream. It holds only the newest frame, so a stalled phone delays nobody."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer, self.frame, self.closed = viewer, b"", False
        self.wanted = asyncio.Event()

    def offer(self, frame: bytes) -> None:
        self.frame = frame
        self.wanted.set()

    def close(self) -> None:
        self.closed = True
        self.wanted.set()


class Streams:
    """An ASGI application that adds streams to another."""

    def __init__(self, inner: Application, draw: Draw) -> None:
        self.inner, self.draw = inner, draw
        self.listeners: dict[Audience, dict[Viewer, list[Listener]]] = defaultdict(dict)
        self.outdated: dict[Audience, set[Viewer]] = defaultdict(set)
        self.tasks: dict[Audience | None, asyncio.Task[None]] = {}
        self.loop: asyncio.AbstractEventLoop | None = None

    def start(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.tasks[None] = self.loop.create_task(self._beat())

    def stop(self) -> None:
        """End every stream. The server waits for open responses before it exits."""
        self.loop = None
        for task in self.tasks.values():
            task.cancel()
        for listener in self._everyone():
            listener.close()

    def notify(self, topic: str) -> None:
        """Redraw the screens that the store's topic concerns. Any thread may call it."""
        kind, _, room = topic.partition(":")
        if loop := self.loop:
            loop.call_soon_threadsafe(self._changed, room, kind == CHANGE)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        subscription: list[tuple[Viewer, bool]] = []  # and whether it takes gzip

        async def unless_subscribed(message: Message) -> None:
            if not subscription:
                await send(message)

        await self.inner({**scope, "subscription": subscription}, receive, unless_subscribed)
        if subscription:
            viewer, gzipped = subscription[0]
            await self._stream(Listener(viewer), receive, gzipping(send) if gzipped else send)

    async def _stream(self, listener: Listener, receive: Receive, send: Send) -> None:
        async def until_gone() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            listener.close()

        viewer = listener.viewer
        audience = viewer.room, viewer.screen == "phone"
        tabs = self.listeners[audience].setdefault(viewer, [])
        tabs.append(listener)
        for oldest in tabs[:-MAX_STREAMS_EACH]:
            oldest.close()
        watcher = asyncio.create_task(until_gone())
        try:
            await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
            self._redraw(audience, {viewer})
            while self.loop and await listener.wanted.wait() and not listener.closed:
                listener.wanted.clear()
                frame, listener.frame = listener.frame, b""
                await send({"type": "http.response.body", "body": frame, "more_body": True})
                del frame
            await send({"type": "http.response.body"})
        finally:
            watcher.cancel()
            tabs.remove(listener)
            if not tabs:
                del self.listeners[audience][viewer]
            if not self.listeners[audience]:
                del self.listeners[audience]

    def _changed(self, room: str, phones_too: bool) -> None:
        """Redraw a room's staff screens, and perhaps its phones. An empty `room` means all."""
        for (code, are_phones), viewers in self.listeners.items():
            if room in ("", code) and (phones_too or not are_phones):
                self._redraw((code, are_phones), set(viewers))

    def _redraw(self, audience: Audience, viewers: set[Viewer]) -> None:
        self.outdated[audience] |= viewers
        if audience not in self.tasks:
            self.tasks[audience] = asyncio.create_task(self._keep_drawing(audience))

    async def _keep_drawing(self, audience: Audience) -> None:
        """Draw an audience's outdated screens. Only one task does, so frames stay in order."""
        room, are_phones = audience
        try:
            while viewers := list(self.outdated.pop(audience, ())):
                if not are_phones and (phones := self.tasks.get((room, True))):
                    await asyncio.wait([phones], timeout=PHONES_FIRST_SECONDS)
                began = time.monotonic()
                await self._deliver(audience, viewers)
                if not are_phones:
                    spent = time.monotonic() - began
                    await asyncio.sleep(min(max(STAFF_PAUSE_SECONDS, 4 * spent), 1))
        finally:
            del self.tasks[audience]

    async def _deliver(self, audience: Audience, viewers: list[Viewer]) -> None:
        frames: Sequence[bytes | None]
        try:
            frames = await asyncio.to_thread(lambda: [framed(html) for html in self.draw(viewers)])
        except Exception:
            log.exception("A live update could not be drawn")
            frames = [None] * len(viewers)
        for viewer, frame in zip(viewers, frames, strict=True):
            for listener in self.listeners.get(audience, {}).get(viewer, ()):
                if frame:
                    listener.offer(frame)
                else:
                    listener.close()  # its browser will reconnect, rather than wait on old news

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            for listener in self._everyone():
                listener.offer(listener.frame or BEAT)

    def _everyone(self) -> list[Listener]:
        audiences = self.listeners.values()
        return [
            listener for audience in audiences for tabs in audience.values() for listener in tabs
        ]


def gzipping(send: Send) -> Send:
    gzipper = Gzipper()

    def send_packed(message: Message) -> Awaitable[None]:
        if "headers" in message:
            return send({**message, "headers": [*message["headers"], GZIPPED]})
        body = gzipper.pack(message["body"]) if message.get("more_body") else gzipper.end()
        return send({**message, "body": body})

    return send_packed


def framed(html: str) -> bytes:
    """One event, with a field for each line. A browser joins them with line breaks again."""
    return b"data: %b\n\n" % b"\ndata: ".join(html.encode().splitlines())
