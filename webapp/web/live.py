"""Asking for live updates. webapp.server.streams then holds the connection."""

from typing import NamedTuple

from flask import Response, request

VIEWER = "arena.viewer"  # a key of the WSGI environment


class Viewer(NamedTuple):
    room: str
    screen: str  # "phone", "projector" or "console"
    identity: str  # a player, or the instructor's proof: each drawing checks it anew
    brief: bool = False  # its sidebar is out of view


def subscribe(viewer: Viewer) -> Response:
    request.environ[VIEWER] = viewer
    response = Response(iter(()), mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})
    if request.accept_encodings["gzip"]:
        response.content_encoding = "gzip"
    return response
