"""Gzip for a stream of frames, each of which is much like the last."""

import struct
import zlib

from webapp.web.differences import WINDOW, deflated

HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"  # RFC 1952, with no name and no date
LAST_BLOCK = b"\x03\x00"  # an empty one


class Gzipper:
    """Compresses one stream's frames, without keeping a 256 KB compressor for each phone.

    So each frame gets a new one, which is told what the browser has just unpacked. What it
    writes refers back to that, and so carries on the same stream.
    """

    def __init__(self) -> None:
        self.start, self.recent, self.checksum, self.size = HEADER, b"", 0, 0

    def pack(self, frame: bytes) -> bytes:
        packed = self.start + deflated(frame, self.recent, zlib.Z_SYNC_FLUSH)
        # A heartbeat is added to the frame before it, which the next frame will resemble.
        is_short = 8 * len(frame) < len(self.recent)
        self.recent = (self.recent + frame if is_short else frame)[-WINDOW:]
        self.start = b""
        self.checksum = zlib.crc32(frame, self.checksum)
        self.size += len(frame)
        return packed

    def end(self) -> bytes:
        return self.start + LAST_BLOCK + struct.pack("<II", self.checksum, self.size % 2**32)
