"""The server's queues of requests. A request waits only behind others in its own lane."""

from collections.abc import Callable
from typing import Literal, TypeVar

from flask import Flask

from webapp.web.sign_in import require_staff

Lane = Literal["moves", "answers", "arrivals", "files", "health", "staff", "others"]
View = TypeVar("View", bound=Callable[..., object])

# These are answered in batches, so their views must be short and must not wait for a job.
BATCHED: tuple[Lane, ...] = ("moves", "answers", "arrivals", "files")


def in_lane(lane: Lane) -> Callable[[View], View]:
    """Declares a view's lane."""

    def declared(view: View) -> View:
        vars(view)["lane"] = lane
        return view

    return declared


def lane_of(app: Flask, endpoint: str) -> Lane:
    """The lane that the view declares. Otherwise staff's pages have theirs, and the rest share."""
    *names, _ = endpoint.split(".")
    blueprints = (".".join(names[: depth + 1]) for depth in range(len(names)))
    is_for_staff = any(require_staff in app.before_request_funcs.get(b, ()) for b in blueprints)
    usual: Lane = "staff" if is_for_staff else "others"
    return getattr(app.view_functions[endpoint], "lane", usual)
