"""Where the holder of the key registers a learning management system."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from flask import Blueprint, Response
from pydantic import AfterValidator, Field
from sqlalchemy import Connection

from game import Refusal
from webapp.courses.lti import admission
from webapp.courses.lti.claims import is_safe
from webapp.courses.pages import Form, Line, page, require_sure
from webapp.storage.courses import COURSES, PLATFORMS, Platform
from webapp.storage.keys import new_token
from webapp.web.addresses import secure_site
from webapp.web.pages import see_other
from webapp.web.parsing import form_as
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


Address = Annotated[str, AfterValidator(safe)]
Origin = Annotated[str, AfterValidator(origin_of)]


class Registration(Form, str_max_length=5000):
    site: Origin = Field(
        title="the LMS’s address",
        description="Such as https://lms.example.edu. Only this site may show ours in a frame.",
    )
    issuer: Line = Field(
        min_length=1, title="the issuer", description="Moodle calls it the platform ID."
    )
    client_id: Line = Field(min_length=1, title="the client ID")
    deployments: Line = Field(
        min_length=1, title="the deployment IDs", description="Put spaces between several."
    )
    login_url: Address = Field(title="the authentication address")
    token_url: Address = Field(title="the access token address")
    keys_url: Address = Field(title="the public keys’ address")
    audience: Line = Field("", title="the audience, if your LMS gives one")


@blueprint.get("")
def index(db: Connection) -> str:
    return page(
        "lti/platforms", shape=Registration, platforms=PLATFORMS.all(db), site=secure_site()
    )


@blueprint.post("")
def register(db: Connection) -> Response:
    """The same issuer and client again replace the settings, and keep the courses."""
    asked = form_as(Registration).model_dump()
    asked["deployments"] = " ".join(asked["deployments"].replace(",", " ").split())
    old = PLATFORMS.first(db, issuer=asked["issuer"], client_id=asked["client_id"])
    if not old and PLATFORMS.count(db) >= MOST_PLATFORMS:
        raise Refusal(f"A server may have {MOST_PLATFORMS} registrations.")
    PLATFORMS.put(db, Platform(old.id if old else new_token(), **asked))
    return see_other(".index", saved=1)


@blueprint.post("/<platform>/delete")
def delete(db: Connection, platform: str) -> Response:
    require_sure()
    for course in COURSES.all(db, platform=platform):
        admission.disconnect(db, course.id)
    PLATFORMS.delete(db, id=platform)
    return see_other(".index")
