"""Server-sent events.

A Flask view decides who may listen and calls `subscribe`. From then on this module sends the
viewer's whole live region each time that their room changes.
"""

import asyncio
import logging
import struct
import time
import zlib
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from contextlib import aclosing

from webapp.server.bodies import Receive
from webapp.storage.rooms import CHANGE
from webapp.web.differences import WINDOW, deflated
from webapp.web.live import Viewer

HEARTBEAT_SECONDS = 8
STAFF_PAUSE_SECONDS = 0.2  # between redraws of the projector and console
PHONES_FIRST_SECONDS = 0.1  # which the projector and console wait, while phones are drawn
MAX_STREAMS_EACH = 12
BEAT, END = b"event: beat\ndata:\n\n", b""

Chunks = AsyncGenerator[bytes, None]
Audience = tuple[str, bool]  # a room, and whether these are its phones


class Listener:
    """One open stream. It holds only the newest frame, so a stalled phone delays nobody."""

    def __init__(self) -> None:
        self.frame, self.wanted = BEAT, asyncio.Event()

    def offer(self, frame: bytes) -> None:
        self.frame = self.frame and frame  # an END stays
        self.wanted.set()

    async def take(self) -> bytes:
        """Wait for a frame. After a silence it is a heartbeat."""
        alarm = asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, self.wanted.set)
        await self.wanted.wait()
        alarm.cancel()
        self.wanted.clear()
        frame, self.frame = self.frame, BEAT
        return frame


class Streams:
    def __init__(self, draw: Callable[[Sequence[Viewer]], Iterable[str]]) -> None:
        self.draw, self.is_stopped = draw, False
        self.listeners: dict[Audience, dict[Viewer, list[Listener]]] = defaultdict(dict)
        self.outdated: dict[Audience, set[Viewer]] = defaultdict(set)
        self.tasks: dict[Audience, asyncio.Task[None]] = {}

    def stop(self) -> None:
        """End every stream. The server waits for open responses before it exits."""
        self.is_stopped = True
        for audience, viewers in self.listeners.items():
            self._offer(audience, dict.fromkeys(viewers, END))

    def notify(self, topic: str) -> None:
        """Redraw the staff's screens in the topic's room or in all, and perhaps its phones."""
        kind, _, room = topic.partition(":")
        for (code, are_phones), viewers in self.listeners.items():
            if room in ("", code) and (kind == CHANGE or not are_phones):
                self._redraw((code, are_phones), viewers)

    async def frames(self, viewer: Viewer, receive: Receive) -> Chunks:
        audience, listener = (viewer.room, viewer.screen == "phone"), Listener()
        tabs = self.listeners[audience].setdefault(viewer, [])
        tabs.append(listener)
        for oldest in tabs[:-MAX_STREAMS_EACH]:
            oldest.offer(END)
        hung_up = asyncio.ensure_future(receive())
        hung_up.add_done_callback(lambda _: listener.offer(END))
        self._redraw(audience, [viewer])
        try:
            while not self.is_stopped and (frame := await listener.take()):
                yield frame
        finally:
            hung_up.cancel()
            tabs.remove(listener)
            if not tabs:
                del self.listeners[audience][viewer]
            if not self.listeners[audience]:
                del self.listeners[audience]

    def _redraw(self, audience: Audience, viewers: Iterable[Viewer]) -> None:
        self.outdated[audience].update(viewers)
        if audience not in self.tasks:
            self.tasks[audience] = asyncio.create_task(self._keep_drawing(audience))

    async def _keep_drawing(self, audience: Audience) -> None:
        """Draw an audience's outdated screens. Only one task does, so frames stay in order."""
        room, are_phones = audience
        while viewers := list(self.outdated.pop(audience, ())):
            if not are_phones and (phones := self.tasks.get((room, True))):
                await asyncio.wait([phones], timeout=PHONES_FIRST_SECONDS)
            began = time.monotonic()
            self._offer(audience, await asyncio.to_thread(self._drawn, viewers))
            if not are_phones:
                await asyncio.sleep(
                    min(max(STAFF_PAUSE_SECONDS, 4 * (time.monotonic() - began)), 1)
                )
        del self.tasks[audience]

    def _drawn(self, viewers: list[Viewer]) -> dict[Viewer, bytes]:
        try:
            return dict(zip(viewers, map(framed, self.draw(viewers)), strict=True))
        except Exception:
            logging.getLogger(__name__).exception("A live update could not be drawn")
            return dict.fromkeys(viewers, END)  # they will reconnect, rather than wait on old news

    def _offer(self, audience: Audience, frames: dict[Viewer, bytes]) -> None:
        for viewer, frame in frames.items():
            for listener in self.listeners.get(audience, {}).get(viewer, ()):
                listener.offer(frame)


def framed(html: str) -> bytes:
    """One event, with a field for each line. A browser joins them with line breaks again."""
    return b"data: %b\n\n" % b"\ndata: ".join(html.encode().splitlines())


async def gzipped(frames: Chunks) -> Chunks:
    """Compress a stream, without keeping a 256 KB compressor for each phone.

    Each frame gets a new one, which is told what the browser has just unpacked. What it writes
    refers back to that, and so carries on the same stream.
    """
    recent, checksum, size = b"", 0, 0
    yield b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"  # RFC 1952, with no name and no date
    async with aclosing(frames):
        async for frame in frames:
            yield deflated(frame, recent, zlib.Z_SYNC_FLUSH)
            recent = (recent + frame if frame is BEAT else frame)[-WINDOW:]
            checksum, size = zlib.crc32(frame, checksum), size + len(frame)
    yield deflated(b"", b"") + struct.pack("<II", checksum, size % 2**32)
