"""Sends a reply as its difference from the one before, which static/js/requests.js unpacks."""

import secrets
import zlib
from threading import Lock

from cachetools import TTLCache
from flask import Response, request

WINDOW = 2**15  # as far as deflate can refer back
KEPT_BYTES, KEPT_SECONDS = 32_000_000, 180
PACKED = "application/x-difference"

_sent, _lock = TTLCache[str, bytes](KEPT_BYTES, KEPT_SECONDS, getsizeof=len), Lock()


def deflated(content: bytes, before: bytes, ending: int = zlib.Z_FINISH) -> bytes:
    """Raw deflate that may refer back to `before`, which the browser already has."""
    packer = zlib.compressobj(4, wbits=-15, memLevel=5, zdict=before)
    return packer.compress(content) + packer.flush(ending)


def as_difference(html: str) -> Response:
    """Reply with the difference from the reply that the page names in its field `base`.

    If this process does not have that reply, the new one goes as it is.
    """
    if (base := request.form.get("base")) is None:
        return Response(html)
    content, name = html.encode(), secrets.token_urlsafe(9)
    with _lock:
        before = _sent.pop(base, None)
        _sent[name] = content[-WINDOW:]
    if before is None:
        return Response(content, headers={"Reply-Name": name})
    return Response(deflated(content, before), headers={"Reply-Name": name}, content_type=PACKED)
