import asyncio
import socket
import threading

from webapp.server.accepting import accept_until


def test_a_phone_that_reconnects_during_the_shutdown_is_turned_away():
    served, stopping = [], threading.Event()

    class Greeting(asyncio.Protocol):
        def connection_made(self, transport):
            served.append(transport)
            transport.write(b"hello")
            transport.close()

    async def greetings(listener):
        given = stopping.is_set, listener, asyncio.get_running_loop(), Greeting
        threading.Thread(target=accept_until, args=given, daemon=True).start()
        heard = []
        for _ in range(2):
            reader, writer = await asyncio.open_connection(*listener.getsockname())
            heard.append(await reader.read())
            writer.close(), stopping.set()
        return heard

    listener = socket.create_server(("127.0.0.1", 0))
    assert asyncio.run(greetings(listener)) == [b"hello", b""] and len(served) == 1
