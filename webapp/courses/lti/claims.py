"""What a launch says, once its signature has been checked."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from game import Refusal
from webapp.courses.student_lists import LONGEST_CELL
from webapp.people.names import one_line
from webapp.storage.schema import Particulars, Role

SPEC = "https://purl.imsglobal.org/spec"
DEPLOYMENT, ROLES_HELD, MESSAGE = (
    f"{SPEC}/lti/claim/{name}" for name in ("deployment_id", "roles", "message_type")
)
SCOPES = {
    "columns": f"{SPEC}/lti-ags/scope/lineitem",
    "scores": f"{SPEC}/lti-ags/scope/score",
    "members": f"{SPEC}/lti-nrps/scope/contextmembership.readonly",
}
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
# The first that fits counts, since Canvas calls an assistant an instructor too. A role in the
# institution says nothing about this course.
ROLES: dict[Role, set[str]] = {
    "assistant": {f"{MEMBERSHIP}/Instructor#TeachingAssistant", f"{MEMBERSHIP}#TeachingAssistant"},
    "instructor": {f"{MEMBERSHIP}#Instructor", "Instructor"},
    "student": {f"{MEMBERSHIP}#Learner", "Learner"},
}


class Launch(BaseModel):
    platform: str
    deployment: str
    context: str = Field(min_length=1)
    title: str
    role: Role
    person: Particulars
    assignment: str  # its lineage
    room: str
    members_url: str
    line_items_url: str
    line_item: str
    choosing: dict[str, Any]  # the settings of any request for a deep link


def role_among(roles: Iterable[str]) -> Role | None:
    given = set(roles)
    return next((role for role, names in ROLES.items() if names & given), None)


def person_in(claims: dict[str, Any], user: str, number: object, login: object) -> Particulars:
    """A user as the LMS describes them. Canvas leaves a $variable as it is if it has no value."""
    parts = (claims.get(name) or "" for name in ("given_name", "family_name"))
    given = claims.get("name") or " ".join(parts), number, login, claims.get("email")
    texts = (one_line(str(each or ""))[:LONGEST_CELL] for each in given)
    name, *ids = ("" if each.startswith("$") else each for each in texts)
    return Particulars(name, *ids)._replace(lms_user=str(user))


def is_safe(address: str) -> bool:
    """Whether the address is encrypted, or on this computer."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1")
    return is_local or (parts.scheme == "https" and bool(parts.hostname))


def launch_in(claims: dict[str, Any], platform: str) -> Launch:
    def part(name: str) -> dict[str, Any]:
        found = claims.get(f"{SPEC}/{name}")
        return found if isinstance(found, dict) else {}

    if not (claims["sub"] and (role := role_among(claims[ROLES_HELD]))):
        raise Refusal("Only a course’s students, assistants and instructors can open this.")
    context, custom = part("lti/claim/context"), part("lti/claim/custom")
    grading = part("lti-ags/claim/endpoint")
    number = part("lti/claim/lis").get("person_sourcedid")
    login = part("lti/claim/ext").get("user_username") or custom.get("login")  # Moodle's, Canvas's
    try:
        return Launch(
            platform=platform,
            deployment=claims[DEPLOYMENT],
            context=context.get("id", ""),
            title=one_line(str(context.get("title") or context.get("label") or "A course"))[:80],
            role=role,
            person=person_in(claims, claims["sub"], number, login),
            assignment=custom.get("assignment", ""),
            room=custom.get("room", ""),
            members_url=part("lti-nrps/claim/namesroleservice").get("context_memberships_url")
            or "",
            line_items_url=grading.get("lineitems") or "",
            line_item=grading.get("lineitem") or "",
            choosing=part("lti-dl/claim/deep_linking_settings"),
        )
    except ValidationError:
        raise Refusal("Open this from inside a course in your LMS.") from None
