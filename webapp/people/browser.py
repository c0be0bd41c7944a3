"""A visitor, who has no account: their cookie and their network."""

import hmac
import ipaddress
from contextlib import suppress

from flask import current_app, request, session

from webapp.storage.keys import new_token

COOKIE_VERSION = 6  # see webapp.web.old_cookies


def current_device() -> str:
    """This device's token, which lives in its signed cookie. It is also its visitor's id."""
    if "player" not in session:
        session.update(player=new_token(), version=COOKIE_VERSION)
        session.permanent = True
    return str(session["player"])


def person_digest() -> str:
    """Tells apart the people who take turns at one browser, and gives nothing away about them."""
    memberships = sorted(member for member, _ in session.get("staff", []))
    person = session.get("member") or session.get("player")
    return digest(repr((person, "instructor" in session, memberships)))


def digest(text: str) -> str:
    return hmac.digest(str(current_app.secret_key).encode(), text.encode(), "sha256")[:6].hex()


def is_exposed() -> bool:
    """Whether this request crossed a hall's Wi-Fi unencrypted, where anyone could read it."""
    is_local = (request.remote_addr or "").startswith(("127.", "::1"))
    is_secure = current_app.session_interface.get_cookie_secure(current_app)
    return bool(current_app.config["CLASSROOM_PORT"]) and not is_local and not is_secure


def origin() -> str:
    """A name for the caller's address that does not give the address away."""
    address = request.remote_addr or ""
    with suppress(ValueError):  # an IPv6 device can choose the second half of its address
        found = ipaddress.IPv6Address(address)
        address = str(found.ipv4_mapped or int(found) >> 64)
    return digest(address)
