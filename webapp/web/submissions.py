"""What the server knows of a form that it has been sent, apart from its fields."""

import hmac
import time
from base64 import urlsafe_b64encode
from typing import NamedTuple

from flask import current_app, request, session
from pydantic import BaseModel, Field

from webapp.people.browser import current_device
from webapp.storage.keys import new_token
from webapp.web.parsing import form_as

ARRIVED = "arena.arrived"  # a key of the WSGI environment


def arrival_time() -> float:
    """When the request's last byte came in. On a busy server that is well before now."""
    return float(request.environ.get(ARRIVED) or time.time())


class Delivery(BaseModel):
    """What static/js/outbox.js adds to a form. Without JavaScript a form has none of it."""

    sender: str = Field("", pattern="^[a-z0-9]{0,20}$")  # the page on which it was entered
    stamp: int | None = Field(None, ge=0, lt=2**53)  # it rises with each entry
    age: int | None = Field(None, ge=0, lt=2**53)  # milliseconds since it was entered


def delivery() -> Delivery:
    return form_as(Delivery)


class Arrival(NamedTuple):
    """When a form reached the server, and how long before that the browser says it was entered."""

    at: float
    age: int | None = None  # in milliseconds


def current_arrival() -> Arrival:
    return Arrival(arrival_time(), delivery().age)


def submission_id() -> str:
    """A name for what this form creates. A double click gives the same one twice.

    The form needs the `once` field of templates/parts.html.
    """
    if not (once := request.form.get("once")):
        return new_token()
    # Unlike the device's token, this stays the same when the form signs its sender in.
    browser = session.get("csrf_token") or current_device()
    said = f"{browser} {request.path} {once}".encode(errors="replace")
    return urlsafe_b64encode(
        hmac.digest(str(current_app.secret_key).encode(), said, "sha256")[:12]
    ).decode()
