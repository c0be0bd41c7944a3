"""Asking for live updates. webapp.server.streams then holds the connection."""

from typing import NamedTuple

from flask import Response, abort, request


class Viewer(NamedTuple):
    room: str
    screen: str  # "phone", "projector" or "console"
    identity: str  # a player, or the instructor's proof: each drawing checks it anew
    brief: bool = False  # its sidebar is out of view


def subscribe(viewer: Viewer) -> Response:
    scope = request.environ.get("asgi.scope") or abort(503, "This server has no live updates.")
    scope["subscription"].append((viewer, bool(request.accept_encodings["gzip"])))
    return Response(status=204)
