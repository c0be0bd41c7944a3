"""Senders that stall, connections that fail, and a stop that comes in the middle of an upload."""

import asyncio
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from tests.support import Server, token_in
from webapp.server import bodies
from webapp.web import lanes
from webapp.web.security import MAX_BODY

TABLE = b"Bus,Bike\n" + b"31,25\n28,26\n" * 10_000
assert len(TABLE) > MAX_BODY

FLAKY_ACCEPT = """
import socket
real, failures = socket.socket.accept, [1, 2]
def accept(listener):
    connection, address = real(listener)
    if failures:
        failures.pop(), connection.close()
        raise OSError(64, "The specified network name is no longer available")
    return connection, address
socket.socket.accept = accept
"""
SLOW_READER = """
from webapp import jobs
job = "import time; print('reading', flush=True); time.sleep(60)"
jobs.start = lambda queue, *_, real=jobs.start: real(queue, exec, job)
"""


def server_with(fault, folder):
    script = f"{fault}\nfrom webapp.commands import main\nmain()"
    return Server(folder / "arena.sqlite3", command=[sys.executable, "-c", script])


def stalled_upload(server):
    sender = socket.create_connection(("127.0.0.1", server.port), timeout=20)
    sender.sendall(
        b"POST /lab/tables HTTP/1.1\r\nHost: arena\r\nContent-Length: 5000000\r\n"
        b"Content-Type: multipart/form-data; boundary=cut\r\n\r\n--cut\r\n"
        b'Content-Disposition: form-data; name="file"; filename="slow.csv"\r\n\r\n' + TABLE
    )
    return sender


def upload(server):
    with httpx.Client(base_url=server.url, timeout=20) as http:
        token = token_in(http.get("/lab/tables").text)
        return http.post("/lab/tables", data={"csrf_token": token}, files={"file": TABLE})


def test_stalled_uploads_hold_up_no_other(own_server):
    with ExitStack() as stalled:
        for _ in range(lanes.THREADS["others"] + 1):
            stalled.enter_context(stalled_upload(own_server))
        assert upload(own_server).status_code == 303


async def received(room, sender, chunks, rest):
    """A body sends these chunks and waits for `rest`. Returns how many were kept, if any."""
    messages = [{"type": "http.request", "body": b"x" * MAX_BODY, "more_body": True}] * chunks

    async def receive():
        if messages:
            return messages.pop()
        await rest.wait()
        return {"type": "http.request", "body": b"", "more_body": False}

    await room.read_into(environ := {"REMOTE_ADDR": sender}, receive)
    with environ["wsgi.input"] as body:
        return None if environ[bodies.DROPPED] else len(body.read()) // MAX_BODY


def test_when_room_runs_out_the_address_that_sends_most_gives_way(monkeypatch):
    monkeypatch.setattr(bodies, "MOST_ON_DISK", 7 * MAX_BODY)

    async def crowd():
        room, rest, tasks = bodies.Bodies(), asyncio.Event(), []
        for sender in ("slow", "greedy", "greedy", "greedy"):
            tasks.append(asyncio.create_task(received(room, sender, 2, rest)))
            await asyncio.sleep(0)
        await asyncio.wait(tasks, timeout=20, return_when=asyncio.FIRST_COMPLETED)
        rest.set()
        return await asyncio.gather(*tasks)

    assert asyncio.run(crowd()) == [2, None, 2, 2]


def test_a_silent_sender_is_given_up(monkeypatch):
    monkeypatch.setattr(bodies, "SILENCE_SECONDS", 0.01)
    assert asyncio.run(received(bodies.Bodies(), "slow", 2, asyncio.Event())) is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_sigterm_stops_the_server_while_one_table_arrives_and_another_is_read(tmp_path):
    server = server_with(SLOW_READER, tmp_path).start()
    with ThreadPoolExecutor(1) as pool, ExitStack() as ending:
        ending.callback(server.kill)
        stalled = ending.enter_context(stalled_upload(server))
        being_read = pool.submit(upload, server)
        assert "reading\n" in server.process.stdout
        server.process.terminate()
        assert server.process.wait(20) == 0
        assert stalled.recv(12) == b"HTTP/1.1 503"
        assert being_read.result().status_code == 503


def test_the_server_outlives_a_failed_accept(tmp_path):
    with server_with(FLAKY_ACCEPT, tmp_path) as server:
        for _ in range(2):
            with pytest.raises((httpx.NetworkError, httpx.RemoteProtocolError)):
                httpx.get(server.url)
        assert upload(server).status_code == 303
    assert server.process.returncode == 0
