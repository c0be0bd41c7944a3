"""From a link in the LMS to the right page, signed in. No step inside its frame needs a cookie.

A checked launch becomes a signed ticket, which the browser takes to a tab of its own.
"""

import time
from urllib.parse import urlencode, urlsplit

from flask import Blueprint, Response, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeTimedSerializer

from game import Refusal
from webapp.courses.lti import admission
from webapp.courses.lti.claims import SCOPES, Launch, is_safe, launch_in
from webapp.courses.lti.framing import framable
from webapp.courses.pages import page
from webapp.people import staff
from webapp.people.browser import current_device, is_exposed
from webapp.storage.courses import COURSES, PLATFORMS, Course, Person, Platform
from webapp.storage.homework import ASSIGNMENTS, assignments_in
from webapp.storage.keys import new_token
from webapp.storage.rooms import ROOMS
from webapp.web import csrf
from webapp.web.addresses import secure_site
from webapp.web.caller import sign_in_student
from webapp.web.database import store
from webapp.web.pages import see_other
from webapp.web.sign_in import sign_in_staff
from webapp.web.size_limit import for_a_class, saves
from webapp.web.submissions import submission_id

blueprint = Blueprint("launches", __name__, url_prefix="/lti")
saves(for_a_class)(blueprint)

TICKET_SECONDS = 1800
TOO_OLD = "That link is too old, or is not one of ours. Open it from your LMS again."


def signer(purpose: str) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(str(current_app.secret_key), salt=f"lti {purpose}")


def opened(purpose: str, token: str, seconds: int) -> str:
    try:
        return str(signer(purpose).loads(token, max_age=seconds))
    except BadData:
        raise Refusal(TOO_OLD) from None


def platform_with(**columns: str) -> Platform:
    if not (platform := store().fetch(PLATFORMS.first, **columns)):
        raise Refusal("This LMS is not registered with this server.")
    return platform


def launch_sent() -> Launch:
    launch = Launch.model_validate_json(
        opened("ticket", request.form.get("key", ""), TICKET_SECONDS)
    )
    platform_with(id=launch.platform)
    return launch


def admitted(found: Launch) -> Person | None:
    """Whom a launch signs in, or None for an instructor whose course is not connected yet."""
    if not (member := store().write(admission.admit, found)) and found.role != "instructor":
        raise Refusal("Your instructor has not connected this course to Regret Arena yet.")
    return member


def launch_address() -> str:
    return f"{secure_site()}/lti/launch"


@blueprint.before_request
def refuse_open_network() -> None:
    if is_exposed():
        raise Refusal("An LMS can open this server only over https.")


@blueprint.errorhandler(Refusal)
def refused(refusal: Refusal) -> ResponseReturnValue:
    return framable("open", refusal=refusal), 403


@blueprint.get("/keys")
def keys() -> dict[str, object]:
    from webapp.courses.lti import protocol

    key = protocol.own_key(store()).export_public(as_dict=True)
    return {"keys": [key | {"alg": "RS256", "use": "sig"}]}


@blueprint.get("/canvas.json")
def canvas_configuration() -> dict[str, object]:
    """What Canvas's administrator would otherwise type into a developer key."""
    placements = {
        "course_navigation": "LtiResourceLinkRequest",
        "assignment_selection": "LtiDeepLinkingRequest",
        "link_selection": "LtiDeepLinkingRequest",
    }
    places = [{"placement": name, "message_type": kind} for name, kind in placements.items()]
    return {
        "title": "Regret Arena",
        "description": "A game that teaches online learning.",
        "oidc_initiation_url": f"{secure_site()}/lti/login",
        "target_link_uri": launch_address(),
        "public_jwk_url": f"{secure_site()}/lti/keys",
        "scopes": list(SCOPES.values()),
        "custom_fields": {"login": "$Canvas.user.loginId"},
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": urlsplit(secure_site()).netloc,
                "privacy_level": "public",
                "settings": {"placements": places},
            }
        ],
    }


@blueprint.route("/login", methods=["GET", "POST"])
@csrf.exempt
def login() -> ResponseReturnValue:
    given = request.values
    which = {"client_id": given["client_id"]} if given.get("client_id") else {}
    platform, nonce = platform_with(issuer=given.get("iss", ""), **which), new_token()
    asked = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_address(),
        "state": signer("state").dumps(f"{platform.id} {nonce}"),
        "nonce": nonce,
        **{name: given[name] for name in ("login_hint", "lti_message_hint") if name in given},
    }
    joiner = "&" if "?" in platform.login_url else "?"
    response = redirect(platform.login_url + joiner + urlencode(asked), 303)
    # Each launch has a cookie of its own, so that two tabs do not disturb each other.
    response.set_cookie(
        f"lti-{nonce}",
        "1",
        max_age=admission.LOGIN_SECONDS,
        path=url_for(".launch"),
        secure=True,
        httponly=True,
        samesite="None",
    )
    return response


@blueprint.post("/launch")
@csrf.exempt
def launch() -> ResponseReturnValue:
    from webapp.courses.lti import protocol

    name, nonce = opened("state", request.form.get("state", ""), admission.LOGIN_SECONDS).split()
    if "error" in request.form:
        raise Refusal("Your LMS did not confirm who you are. Reload its page, and try again.")
    client = protocol.Client(store(), platform_with(id=name))
    claims = client.verified(request.form.get("id_token", ""))
    if claims.get("nonce") != nonce:
        raise Refusal("That launch does not belong to this sign-in.")
    store().write(admission.use_nonce, nonce)
    found = launch_in(claims, name)
    member, ticket = admitted(found), signer("ticket").dumps(found.model_dump_json())
    address = f"{url_for('.entrance')}#{ticket}"
    if found.choosing and member:
        if found.role != "instructor":
            raise Refusal("Only an instructor can add a link.")
        assignments = store().fetch(assignments_in, member.course)
        rooms = store().fetch(ROOMS.all, course=member.course)
        return framable("choose", assignments=assignments, rooms=rooms, ticket=ticket)
    # If this browser cannot show that it began the launch, it is told whose launch it is.
    if f"lti-{nonce}" in request.cookies and request.headers.get("Sec-Fetch-Dest") == "document":
        return redirect(address, 303)
    return framable("open", address=address, name=(member or found.person).name, is_new=not member)


@blueprint.post("/choose")
@csrf.exempt
def choose() -> Response:
    from webapp.courses.lti import protocol

    found = launch_sent()
    member = admitted(found)
    onward = found.choosing.get("deep_link_return_url", "")
    if not member or found.role != "instructor" or not is_safe(str(onward)):
        raise Refusal(TOO_OLD)
    link: dict[str, object] = {"url": launch_address(), "title": "Regret Arena"}
    chosen = {"course": member.course, "code": request.form.get("assignment", "")}
    if assignment := store().fetch(ASSIGNMENTS.first, **chosen):
        link |= {"title": assignment.title, "custom": {"assignment": assignment.lineage}}
        if assignment.out_of:
            link["lineItem"] = protocol.column_for(assignment)
    elif room := store().fetch(ROOMS.first, **chosen | {"code": request.form.get("room", "")}):
        link |= {"title": room.name or f"Room {room.code}", "custom": {"room": room.code}}
    answer = protocol.Client(store(), platform_with(id=found.platform)).deep_link(found, link)
    return framable("return", posts_out=True, onward=onward, answer=answer)


@blueprint.get("/enter")
def entrance() -> str:
    current_device()
    return render_template("by_link.html")


@blueprint.post("/enter")
def enter() -> ResponseReturnValue:
    """Signs the launch's user in. The first instructor to come chooses a course to connect."""
    found, chosen = launch_sent(), request.form.get("course")
    if member := admitted(found):
        return welcomed(member, found)
    who, unconnected = store().fetch(staff.current), store().fetch(COURSES.all, platform="")
    own = {each.id: each for each in unconnected if who.rank_in(each.id) >= staff.Rank.INSTRUCTOR}
    if chosen is None:
        return page("lti/connect", launch=found, courses=own.values())
    if chosen and chosen not in own:
        raise Refusal("You are not an instructor of that course, or it is connected already.")
    course = own.get(chosen) or Course(submission_id(), found.title, "", time.time())
    return welcomed(store().write(admission.connect, course, found), found)


def welcomed(member: Person, found: Launch) -> Response:
    course = member.course
    assignment = store().fetch(ASSIGNMENTS.first, course=course, lineage=found.assignment)
    room = store().fetch(ROOMS.first, course=course, code=found.room)
    if member.role == "student":
        sign_in_student(lambda _: member)
        if assignment:
            return see_other("homework.entrance", code=assignment.code)
        return see_other("phone.join_page", code=room.code) if room else see_other("me.show")
    sign_in_staff(member)
    if assignment:
        return see_other("courses.assignment", course=course, code=assignment.code)
    if room:
        return see_other("console.show", code=room.code)
    return see_other("courses.overview", course=course)
