"""A visitor, who has no account: their cookie and their network."""

import hmac
import ipaddress
from contextlib import suppress

from flask import current_app, request, session

from webapp.storage.keys import new_token


def current_player() -> str:
    """This browser's anonymous name, which lives in its signed cookie."""
    if "player" not in session:
        session["player"], session.permanent = new_token(), True
    return str(session["player"])


def origin() -> str:
    """A name for the caller's address that does not give the address away."""
    address = request.remote_addr or ""
    with suppress(ValueError):  # an IPv6 device can choose the second half of its address
        found = ipaddress.IPv6Address(address)
        address = str(found.ipv4_mapped or int(found) >> 64)
    return hmac.digest(str(current_app.secret_key).encode(), address.encode(), "sha256")[:6].hex()
