"""Browsers, as a server sees them: cookies, form posts, compressed pages and event streams."""

import asyncio
import re
import time

import aiohttp

from tests.support import HTMX, KEY, token_in


class Browser:
    def __init__(self, url):
        self.http = aiohttp.ClientSession(
            url,
            cookie_jar=aiohttp.CookieJar(unsafe=True),  # it otherwise ignores an IP's cookies
            connector=aiohttp.TCPConnector(keepalive_timeout=70),
            timeout=aiohttp.ClientTimeout(total=None, sock_read=120),
            raise_for_status=True,
        )
        self.frame, self.frame_at, self.listener = b"", 0, None
        self.fresh = asyncio.Event()

    async def get(self, path):
        async with self.http.get(path) as response:
            page = await response.text()
        self.token = token_in(page)
        return page

    async def post(self, path, htmx=True, **fields):
        headers = {"X-CSRFToken": self.token, **(HTMX if htmx else {})}
        async with self.http.post(path, data=fields, headers=headers) as response:
            return await response.text()

    async def listen(self, path):
        async def read(response):
            async with response:
                while line := await response.content.readline():
                    if line.startswith(b"data: "):
                        self.frame, self.frame_at = line, time.perf_counter()
                        self.fresh.set()

        self.frame = b""
        self.listener = asyncio.create_task(read(await self.http.get(path)))
        await self.sees("data-version")

    async def sees(self, text):
        """Waits for a frame with this text, and returns the time at which it arrived."""
        while text.encode() not in self.frame:
            self.fresh.clear()
            await self.fresh.wait()
        return self.frame_at

    def field(self, name):
        return re.search(rf'name="{name}" value="([^"]*)"'.encode(), self.frame)[1].decode()

    async def close(self):
        if self.listener:
            self.listener.cancel()
        await self.http.close()


async def open_room(url):
    """An instructor, with the console and the projector both live. Returns them and the code."""
    console, projector = Browser(url), Browser(url)
    for browser in (console, projector):
        await browser.get("/sign-in")
        await browser.post("/sign-in", htmx=False, key=KEY)
    code = re.search(r'id="code">(\w+)', await console.post("/teach", htmx=False))[1]
    await console.listen(f"/teach/{code}/console/stream")
    await projector.listen(f"/teach/{code}/projector/stream")
    return console, projector, code


async def fill_room(urls, code, students):
    """Students arrive twenty at a time, each at the next of `urls`."""
    at_once = asyncio.Semaphore(20)

    async def arrive(url):
        async with at_once:
            phone = Browser(url)
            await phone.get(f"/join/{code}")
            await phone.post("/join", htmx=False, code=code)
            await phone.listen(f"/rooms/{code}/stream")
            return phone

    return await asyncio.gather(*(arrive(urls[n % len(urls)]) for n in range(students)))
