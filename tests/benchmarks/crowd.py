"""Browsers, as a server sees them: cookies, form posts, compressed pages and event streams.

They share the machine with the server, and a general HTTP client would take as long as it does.
"""

import asyncio
import re
import time
import zlib
from collections import Counter
from urllib.parse import urlencode

import httptools

from tests.support import KEY, token_in
from webapp.web.differences import PACKED

USUAL_HEADERS = (
    "Accept: */*\r\nAccept-Encoding: gzip, deflate\r\nAccept-Language: en-US,en;q=0.9\r\n"
    "User-Agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko)\r\n"
)
received = Counter()  # bytes, headers included, by kind of connection


class Connection(asyncio.Protocol):
    """Holds one response at a time."""

    kind = "replies"

    def connection_made(self, transport):
        self.transport, self.parser = transport, httptools.HttpResponseParser(self)

    def ask(self, request):
        self.headers, self.body, self.unpack = {}, b"", None
        self.answer = asyncio.get_running_loop().create_future()
        self.transport.write(request)
        return self.answer

    def data_received(self, data):
        received[self.kind] += len(data)
        self.parser.feed_data(data)

    def connection_lost(self, error):
        if not self.answer.done():
            self.answer.set_exception(ConnectionResetError())

    def on_header(self, name, value):
        self.headers[name.lower()] = value.decode()
        if name.lower() == b"content-encoding":
            self.unpack = zlib.decompressobj(47).decompress

    def on_body(self, chunk):
        self.body += self.unpack(chunk) if self.unpack else chunk

    def on_message_complete(self):
        if not self.answer.done():
            self.answer.set_result(self.parser.get_status_code())


class Stream(Connection):
    kind = "streams"

    def on_headers_complete(self):
        self.on_message_complete()

    def on_body(self, chunk):
        super().on_body(chunk)
        *events, self.body = self.body.split(b"\n\n")
        for event in events:
            if event.startswith(b"data: "):
                self.on_frame(event)


class Browser:
    def __init__(self, port, brief=False):
        """A phone asks to be `brief`, because the sidebar is off its screen."""
        self.port, self.asked = port, {"brief": 1} if brief else {}
        self.connection = self.stream = None
        self.cookie, self.frame, self.frame_at = "", b"", 0
        self.base, self.held, self.fresh = "", b"", asyncio.Event()

    async def connect(self, kind):
        loop = asyncio.get_running_loop()
        return (await loop.create_connection(kind, "127.0.0.1", self.port))[1]

    def written(self, method, path, headers="", body=""):
        start = f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
        return f"{start}{USUAL_HEADERS}{self.cookie}{headers}\r\n{body}".encode()

    async def request(self, *parts):
        if not self.connection or self.connection.transport.is_closing():
            self.connection = await self.connect(Connection)
        status, headers = await self.connection.ask(self.written(*parts)), self.connection.headers
        assert status < 400, (status, parts[:2])
        if cookie := headers.get(b"set-cookie"):
            self.cookie = f"Cookie: {cookie.partition(';')[0]}\r\n"
        if status in (302, 303):
            return await self.request("GET", headers[b"location"])
        content = self.connection.body
        if headers.get(b"content-type") == PACKED:
            content = zlib.decompressobj(-15, self.held).decompress(content)
        if b"reply-name" in headers:
            self.base, self.held = headers[b"reply-name"], content
        return content.decode()

    async def get(self, path):
        self.token = token_in(page := await self.request("GET", path))
        return page

    async def post(self, path, htmx=True, **fields):
        body = urlencode(fields | self.asked | {"base": self.base}, doseq=True)
        headers = f"X-CSRFToken: {self.token}\r\nContent-Length: {len(body)}\r\n"
        headers += "Content-Type: application/x-www-form-urlencoded\r\n"
        return await self.request("POST", path, headers + "HX-Request: true\r\n" * htmx, body)

    async def open_stream(self, path, on_frame):
        stream = await self.connect(Stream)
        stream.on_frame = on_frame
        assert await stream.ask(self.written("GET", f"{path}?{urlencode(self.asked)}")) == 200
        return stream

    async def listen(self, path):
        def on_frame(frame):
            self.frame, self.frame_at = frame, time.perf_counter()
            self.fresh.set()

        if self.stream:
            self.stream.transport.close()
        self.frame = b""
        self.stream = await self.open_stream(path, on_frame)
        await self.sees("data-version")

    async def sees(self, text):
        """Waits for a frame with this text, and returns the time at which it arrived."""
        while text.encode() not in self.frame:
            self.fresh.clear()
            await self.fresh.wait()
        return self.frame_at

    def field(self, name):
        return re.search(rf'name="{name}" value="([^"]*)"'.encode(), self.frame)[1].decode()

    async def join(self, code):
        await self.get(f"/join/{code}")
        await self.post("/join", htmx=False, code=code)
        await self.listen(f"/rooms/{code}/stream")
        return self


async def open_room(port):
    """An instructor, with the console and the projector both live. Returns them and the code."""
    console, projector = Browser(port), Browser(port)
    for browser in (console, projector):
        await browser.get("/sign-in")
        await browser.post("/sign-in", htmx=False, key=KEY)
    code = re.search(r'id="code">(\w+)', await console.post("/teach", htmx=False))[1]
    await console.listen(f"/teach/{code}/console/stream")
    await projector.listen(f"/teach/{code}/projector/stream")
    return console, projector, code


async def fill_room(phones, code):
    """Students arrive twenty at a time."""
    at_once = asyncio.Semaphore(20)

    async def arrive(phone):
        async with at_once:
            await phone.join(code)

    await asyncio.gather(*map(arrive, phones))
