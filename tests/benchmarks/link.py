"""A proxy on loopback that stands for one access point, shared by all phones and both ways."""

import asyncio
import math
from collections import deque

PACKET, PACKET_HEADERS = 1448, 52  # bytes of TCP data, and of the headers of IP and TCP


class Link:
    def __init__(self, megabits, delay):
        self.rate, self.delay = megabits * 1e6 / 8, delay
        self.loop, self.free_at, self.flying = asyncio.get_running_loop(), 0, deque()

    def carry(self, size, deliver, *data):
        size += PACKET_HEADERS * math.ceil(size / PACKET)
        self.free_at = max(self.free_at, self.loop.time()) + size / self.rate
        self.flying.append((deliver, data))  # timers that are due together fire in no set order
        self.loop.call_at(self.free_at + self.delay, self.land)

    def land(self):
        deliver, data = self.flying.popleft()
        deliver(*data)

    async def to(self, port):
        """Returns a port that leads to this one."""

        async def accept(reader, writer):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(self.pump(reader, far_writer), self.pump(far_reader, writer))

        self.server = await asyncio.start_server(accept, "127.0.0.1", backlog=4096)
        return self.server.sockets[0].getsockname()[1]

    async def pump(self, reader, writer):
        def write(data):
            if not writer.is_closing():
                writer.write(data)

        try:
            while data := await reader.read(2**16):
                self.carry(len(data), write, data)
        except (ConnectionError, asyncio.CancelledError):
            pass  # the server has stopped, or the run is over
        self.carry(0, writer.close)
