"""The server's queues of requests. A request waits only behind others in its own lane."""

from collections.abc import Callable
from typing import Literal, TypeVar

from flask import Flask
from werkzeug.exceptions import HTTPException

from webapp.web.sign_in import require_staff

Lane = Literal["moves", "answers", "arrivals", "files", "health", "staff", "others"]
View = TypeVar("View", bound=Callable[..., object])

# These are answered in batches, so their views must be short and must not wait for a job.
BATCHED: tuple[Lane, ...] = ("moves", "answers", "arrivals", "files")
THREADS = {"health": 1, "others": 24, **dict.fromkeys(["staff", *BATCHED], 8)}


def in_lane(lane: Lane) -> Callable[[View], View]:
    """Declares a view's lane."""

    def declared(view: View) -> View:
        vars(view)["lane"] = lane
        return view

    return declared


def lane_of(app: Flask, method: str, path: str) -> Lane:
    """The lane that the view declares. Otherwise staff's pages have theirs, and the rest share."""
    try:
        endpoint, _ = app.url_map.bind("").match(path, method)
    except HTTPException:  # Flask will find the same fault, and answer it
        return "others"
    guarded = (
        f"{name}." for name, each in app.before_request_funcs.items() if require_staff in each
    )
    usual: Lane = "staff" if endpoint.startswith(tuple(guarded)) else "others"
    return getattr(app.view_functions[endpoint], "lane", usual)
