"""Hands requests from uvicorn's event loop to Flask's threads."""

import asyncio
import io
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from a2wsgi import WSGIMiddleware
from a2wsgi.wsgi import build_environ
from flask import Flask
from werkzeug.datastructures import Headers
from werkzeug.test import run_wsgi_app

from webapp.security import MAX_BODY
from webapp.streams import Message, Receive, Send
from webapp.submissions import ARRIVED

# Most of a move's time is spent waiting for the disk, and those that wait share one sync.
THREADS, UPLOAD_THREADS = 48, 8
MOST_LENGTH = 10**12  # stands for a body that was cut off here, so that Flask refuses it


class Bridge:
    """A small request gets a thread only once it has all arrived, and in a single hand-over.

    So a phone that stalls in mid-request holds no thread. Uploads stream through a2wsgi, whose
    four hand-overs would add a third to the cost of a move, on threads of their own.
    """

    def __init__(self, app: Flask) -> None:
        self.app = app
        self.threads = ThreadPoolExecutor(THREADS, "request")
        flask: Any = app
        self.uploads: Any = WSGIMiddleware(flask, workers=UPLOAD_THREADS)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        body = io.BytesIO()
        untyped: Any = scope, body
        environ: Any = build_environ(*untyped)
        if int(environ.get("CONTENT_LENGTH", 0)) > MAX_BODY:
            await self.uploads(scope, receive, send)
            return
        more = True
        while more and body.tell() <= MAX_BODY:  # a chunked body gives no length in advance
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body.write(message["body"])
            more = message["more_body"]
        environ["CONTENT_LENGTH"] = str(MOST_LENGTH if more else body.tell())
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        environ[ARRIVED] = time.time()
        body.seek(0)
        loop = asyncio.get_running_loop()
        content, status, headers = await loop.run_in_executor(self.threads, self.answer, environ)
        pairs = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        await send({"type": "http.response.start", "status": int(status[:3]), "headers": pairs})
        await send({"type": "http.response.body", "body": content})

    def answer(self, environ: Any) -> tuple[bytes, str, Headers]:
        chunks, status, headers = run_wsgi_app(self.app, environ, buffered=True)
        return b"".join(chunks), status, headers
