"""Accepts connections on a thread, and hands them to the event loop.

Processes that wait like this on one socket take turns at it, on every system. On Windows, asyncio's
own server cannot share a socket, and stops listening after one failure (CPython issue 93821).
"""

import asyncio
import socket
import time
from collections.abc import Callable

PAUSE_SECONDS = 0.01  # so that a lasting fault does not take the whole processor


def accept_until(
    is_stopping: Callable[[], bool],
    listener: socket.socket,
    loop: asyncio.AbstractEventLoop,
    protocol: Callable[[], asyncio.Protocol],
) -> None:
    def serve(connection: socket.socket) -> None:
        if is_stopping():  # or a phone that reconnects would hold up the shutdown
            connection.close()
        else:
            loop.create_task(loop.connect_accepted_socket(protocol, connection))

    while True:
        try:
            loop.call_soon_threadsafe(serve, listener.accept()[0])
        except OSError:
            time.sleep(PAUSE_SECONDS)
        except RuntimeError:  # the loop has closed
            return
