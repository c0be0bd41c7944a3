"""Accepts connections on Windows, where asyncio's own server stops listening after one failure.

A phone that connects and at once loses the network is enough (CPython issue 93821). The other
event loop for Windows is no way out, since it holds only 512 sockets.
"""

import asyncio
import socket
import sys
from collections.abc import Callable

NEEDED = sys.platform == "win32"
PAUSE_SECONDS = 0.01  # so that a lasting fault does not take the whole processor


async def accept_forever(listener: socket.socket, protocol: Callable[[], asyncio.Protocol]) -> None:
    loop = asyncio.get_running_loop()

    async def serve(connection: socket.socket) -> None:
        try:
            await loop.connect_accepted_socket(protocol, connection)
        except OSError:
            connection.close()

    listener.setblocking(False)
    with listener:
        async with asyncio.TaskGroup() as tasks:
            while True:
                try:
                    connection, _ = await loop.sock_accept(listener)
                except OSError:
                    await asyncio.sleep(PAUSE_SECONDS)
                else:
                    tasks.create_task(serve(connection))
