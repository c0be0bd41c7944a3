"""Where the holder of the key registers a learning management system."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from flask import Blueprint, Response, render_template, url_for
from pydantic import AfterValidator, Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.lti import admission
from webapp.courses.lti.claims import is_safe
from webapp.courses.pages import Form, Line, form_as, require_sure
from webapp.storage.courses import COURSES, PLATFORMS, Platform
from webapp.storage.keys import new_token
from webapp.web.addresses import secure_site
from webapp.web.database import store
from webapp.web.pages import go_to
from webapp.web.sign_in import require_staff

blueprint = Blueprint("platforms", __name__, url_prefix="/teach/platforms")
blueprint.before_request(require_staff)

MOST_PLATFORMS = 50


def safe(address: str) -> str:
    if not is_safe(address) or not re.fullmatch(r"[!-~]+", address):
        raise Refusal("it must be an address that begins with https://.")
    return address


def origin_of(address: str) -> str:
    """The address's scheme, host and port. It goes into a header, so it may have nothing else."""
    parts = urlsplit(safe(address))
    if not re.fullmatch(r"[\w.-]+(:\d+)?", parts.netloc, re.ASCII):
        raise Refusal("it must be an address such as https://lms.example.edu.")
    return f"{parts.scheme}://{parts.netloc}"


Address = Annotated[str, Field(max_length=500), AfterValidator(safe)]
Origin = Annotated[str, Field(max_length=500), AfterValidator(origin_of)]


class Registration(Form):
    site: Origin = Field(title="the LMS’s address")
    issuer: Line = Field(min_length=1, max_length=500, title="the issuer")
    client_id: Line = Field(min_length=1, max_length=255, title="the client ID")
    deployments: Line = Field(min_length=1, max_length=5000, title="the deployment IDs")
    login_url: Address = Field(title="the authentication address")
    token_url: Address = Field(title="the access token address")
    keys_url: Address = Field(title="the public keys’ address")
    audience: Line = Field("", max_length=500, title="the audience")


@blueprint.get("")
def index() -> str:
    return render_template(
        "courses/lti/platforms.html", platforms=store().fetch(PLATFORMS.all), site=secure_site()
    )


@blueprint.post("")
def register() -> Response:
    """Register an LMS.

    The same issuer and client again replace the settings and keep the courses.
    """
    asked = form_as(Registration).model_dump()
    asked["deployments"] = " ".join(asked["deployments"].replace(",", " ").split())

    def job(db: Connection) -> None:
        old = PLATFORMS.first(db, issuer=asked["issuer"], client_id=asked["client_id"])
        if not old and PLATFORMS.count(db) >= MOST_PLATFORMS:
            raise Refusal(f"A server may have {MOST_PLATFORMS} registrations.")
        PLATFORMS.put(db, Platform(old.id if old else new_token(), **asked))

    store().write(job)
    return go_to(url_for(".index", saved=1))


@blueprint.post("/<platform>/delete")
def delete(platform: str) -> Response:
    require_sure()

    def job(db: Connection) -> None:
        for course in COURSES.all(db, platform=platform):
            admission.disconnect(db, course.id)
        PLATFORMS.delete(db, id=platform)

    store().write(job)
    return go_to(url_for(".index"))
