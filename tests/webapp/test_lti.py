import re
import time
from html import unescape
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest

from tests.classroom import field
from tests.courses import MOODLE, Assignment, Course, text_of, went_to
from tests.forms import form_on
from tests.homework import Pupil
from tests.lms import Lms, key_pair
from tests.support import Visitor
from webapp.courses.lti import protocol, scores
from webapp.courses.lti.claims import SPEC
from webapp.storage.courses import PLATFORMS
from webapp.storage.people import PEOPLE


@pytest.fixture
def lms(teacher):
    lms = Lms("http://localhost", teacher.get("/lti/keys").json)
    went_to(teacher.post("/teach/platforms", **lms.settings))
    yield lms
    lms.server.shutdown(), lms.server.server_close()
    for each in teacher.app.extensions["store"].fetch(PLATFORMS.all):
        went_to(teacher.post(f"/teach/platforms/{each.id}/delete", sure="on"))


def signed(app, lms, user, link="home", **claims):
    """As in a frame that has no cookies."""
    onward = app.test_client(use_cookies=False).get(lms.login_address(user, link)).location
    return lms.launch(dict(parse_qsl(urlsplit(onward).query)), **claims)


def launched(app, sent):
    return app.test_client(use_cookies=False).post("/lti/launch", data=sent)


def entered(visitor, lms, user, link="home"):
    app = visitor.client.application
    page = launched(app, signed(app, lms, user, link))
    assert page.status_code == 200, text_of(page)
    return visitor.post("/lti/enter", key=re.search(r'/lti/enter#([^"]+)', page.text)[1])


@pytest.fixture
def course(teacher, lms):
    course = Course(teacher, MOODLE)
    fields = form_on(entered(teacher, lms, "prof").text, "/lti/enter")
    assert went_to(teacher.post("/lti/enter", **fields | {"course": course.id})) == course.page
    return course


def add_link(app, lms, **choice):
    page = launched(app, signed(app, lms, "prof", "choose")).text
    answer = app.test_client(use_cookies=False).post(
        "/lti/choose", data={"key": field(page, "key"), **choice}
    )
    lms.take_link({"JWT": unescape(field(answer.text, "JWT"))})
    return len(lms.links) - 1


def deliver(app):
    with app.test_request_context():
        while not scores.deliver():
            pass


def test_only_an_instructor_connects_a_course_and_only_their_own(app, lms, teacher, visitor):
    assert "not connected" in text_of(launched(app, signed(app, lms, "ada")))
    fields = form_on(entered(visitor, lms, "prof").text, "/lti/enter")
    assert visitor.post("/lti/enter", **fields | {"course": Course(teacher).id}).status_code == 403
    page = went_to(visitor.post("/lti/enter", **fields))
    assert "signed in as Alan Turing , an instructor" in text_of(visitor.get(page))


def test_each_gets_their_role_and_a_name_opens_nobodys_work(app, lms, course):
    helper, ada, namesake = (Visitor(app) for _ in range(3))
    assert went_to(entered(helper, lms, "helper")) == course.page
    assert helper.get(f"{course.page}/settings").status_code == 403
    own = course.member("Ada")
    assert went_to(entered(namesake, lms, "namesake")) == went_to(entered(ada, lms, "ada")) == "/me"
    assert [
        own.code[:4] + " " + own.code[4:8] in each.get("/me").text for each in (ada, namesake)
    ] == [True, False]
    assert len(course.members) == 4 and ada.get(course.page).status_code == 403
    assert launched(app, signed(app, lms, "dean")).status_code == 403
    assert launched(app, signed(app, lms, "ada", "choose")).status_code == 403


@pytest.mark.parametrize(
    "fault",
    [
        "forged",
        "unsigned",
        "expired",
        "timeless",
        "audience",
        "party",
        "issuer",
        "deployment",
        "nonce",
        "state",
        "junk",
        "early",
        "roleless",
        "message",
    ],
)
def test_a_bad_launch_is_refused(app, lms, course, fault):
    sent, key, algorithm = signed(app, lms, "ada"), key_pair("lms")[0], "RS256"
    claims = jwt.decode(sent["id_token"], options={"verify_signature": False})
    kid = {"kid": jwt.get_unverified_header(sent["id_token"])["kid"]}
    changes = {
        "expired": {"exp": int(time.time()) - 400},
        "audience": {"aud": "another-tool"},
        "party": {"aud": ["arena", "other"], "azp": "other"},
        "issuer": {"iss": "https://other.test"},
        "deployment": {f"{SPEC}/lti/claim/deployment_id": "2"},
        "nonce": {"nonce": "another"},
        "early": {"iat": int(time.time()) + 400},
        "message": {f"{SPEC}/lti/claim/message_type": "LtiSubmissionReviewRequest"},
        "roleless": {f"{SPEC}/lti/claim/roles": None},
    }
    claims = {k: v for k, v in claims.items() if (k, fault) != ("exp", "timeless")} | changes.get(
        fault, {}
    )
    key, algorithm = {"forged": (key_pair("forger")[0], "RS256"), "unsigned": (None, "none")}.get(
        fault, (key, algorithm)
    )
    bad = sent | {
        "id_token": "a.b.c" if fault == "junk" else jwt.encode(claims, key, algorithm, kid)
    }
    assert (
        launched(app, bad | ({"state": "made-up"} if fault == "state" else {})).status_code == 403
    )
    assert not course.member("Ada").lms_user
    assert launched(app, sent).status_code == 200
    assert "used already" in text_of(launched(app, sent))


def test_a_launch_with_no_user_is_not_a_student_who_has_none(app, lms, course):
    sent = signed(app, lms, "ada")
    claims = jwt.decode(sent["id_token"], options={"verify_signature": False}) | {"sub": ""}
    kid = {"kid": jwt.get_unverified_header(sent["id_token"])["kid"]}
    token = jwt.encode(claims, key_pair("lms")[0], "RS256", kid)
    assert launched(app, sent | {"id_token": token}).status_code == 403


def test_only_a_registered_platform_may_frame_us_and_never_a_real_page(teacher, lms):
    framed = teacher.get(teacher.room, headers={"Sec-Fetch-Dest": "iframe"})
    assert framed.headers["Content-Security-Policy"].endswith(f"frame-ancestors {lms.url}")
    assert "own tab" in framed.text and "Waiting" not in framed.text
    assert teacher.get(teacher.room).headers["Content-Security-Policy"].endswith("ancestors 'none'")
    for bad in ("http://lms.test", "https://a.test; script-src *", "https://*"):
        assert teacher.post("/teach/platforms", **lms.settings | {"site": bad}).status_code == 422


def test_links_roster_and_scores_that_are_retried(app, lms, course, monkeypatch):
    assignment, room, teacher = (
        Assignment(course, "halving", "elimination"),
        course.open_room(),
        course.teacher,
    )
    ada, link = Pupil(assignment), add_link(app, lms, assignment=assignment.code)
    assert lms.columns[0]["scoreMaximum"] == 4
    assert went_to(entered(ada, lms, "ada", add_link(app, lms, room=room))) == f"/join/{room}"
    assert went_to(entered(ada, lms, "ada", link)) == assignment.link
    ada.solve("halving")
    lms.is_down = True
    deliver(app)
    assert "503: “SERVICE UNAVAILABLE”. This affects Ada" in text_of(teacher.get(assignment.page))
    assert "1 score could not be sent" in text_of(teacher.get(course.page))
    lms.is_down = False
    ada.solve("elimination")
    monkeypatch.setattr(scores, "time", SimpleNamespace(time=lambda: time.time() + 20))
    deliver(app)
    assert (lms.scores["ada"]["scoreGiven"], lms.scores["ada"]["gradingProgress"]) == (
        2,
        "PendingManual",
    )

    page = teacher.post(f"{course.page}/lms/roster").text
    went_to(teacher.post(confirm := f"{course.page}/roster/confirm", **form_on(page, confirm)))
    went_to(teacher.post(f"{assignment.page}/release"))
    deliver(app)
    found = {
        user: (each["scoreGiven"], each["gradingProgress"]) for user, each in lms.scores.items()
    }
    assert (
        found == {"ada": (2, "FullyGraded"), "emmy": (0, "FullyGraded")}
        and len(course.members) == 3
    )
    assert "This affects Łucja" in text_of(teacher.get(assignment.page))


def test_a_column_can_be_made_without_a_link(app, lms, course):
    assignment = Assignment(course, "drill-coin")
    for _ in range(2):
        went_to(course.teacher.post(f"{course.page}/lms/assignments/{assignment.code}"))
    assert [each["label"] for each in lms.columns] == ["Week 3"]
    assert assignment.stored.line_item == lms.columns[0]["id"]


def test_a_platform_may_change_its_key(app, lms, course):
    private, public = key_pair("forger")
    lms.config.get_registration().set_platform_private_key(private).set_platform_public_key(public)
    protocol.latest_keys_at.cache_clear()  # as after a second
    assert launched(app, signed(app, lms, "ada")).status_code == 200


def test_one_score_that_always_fails_holds_up_no_other(app, lms, course, monkeypatch):
    assignment, real, sent = Assignment(course, "drill-coin"), protocol.Client.send, []
    link = add_link(app, lms, assignment=assignment.code)
    for user in ("ada", "emmy"):
        entered(Visitor(app), lms, user, link)
    went_to(course.teacher.post(f"{assignment.page}/release"))

    def send(client, line_item, score):
        sent.append(score["userId"])
        if sent[-1] == sent[0]:
            raise protocol.Unreachable("The LMS answered with the error 500.")
        real(client, line_item, score)

    monkeypatch.setattr(protocol.Client, "send", send)
    for later in (0, 100):
        monkeypatch.setattr(scores, "time", SimpleNamespace(time=lambda s=later: time.time() + s))
        deliver(app)
    assert {*lms.scores} == {"ada", "emmy"} - {sent[0]}


def test_a_roster_of_user_names_meets_a_launch_with_an_address(app, lms, course):
    course.enrol("name,login\nBo Ng,bn7")
    for user, claims in ("namesake", {"name": "Bo Ng", "email": "bn7@example.edu"}), ("ada", {}):
        assert launched(app, signed(app, lms, user, **claims)).status_code == 200
    assert course.member("Bo").lms_user == "namesake" and len(course.members) == 4


@pytest.mark.parametrize("answer", ["", "/apart"])
def test_a_classmates_id_opens_nothing_and_the_instructor_is_asked(app, lms, course, answer):
    assignment, ada = Assignment(course, "drill-coin"), course.member("Ada")
    link, teacher = add_link(app, lms, assignment=assignment.code), course.teacher
    typed = {f"{SPEC}/lti/claim/lis": {"person_sourcedid": "00123"}}
    for user in ("emmy", "namesake"):
        launched(app, signed(app, lms, user, link, **typed))
    users = {each.lms_user: each for each in course.members}
    assert users["emmy"].name == "Emmy Noether" and users["namesake"].id != ada.id
    merge = f"{course.page}/students/{ada.id}/merge/{users['namesake'].id}"
    assert merge in teacher.get(course.page).text
    went_to(teacher.post(f"{assignment.page}/release"))
    deliver(app)
    assert {*lms.scores} == {"emmy"}
    went_to(teacher.post(merge + answer))
    deliver(app)
    assert {*lms.scores} == {"emmy", "namesake"} and merge not in teacher.get(course.page).text


def test_a_later_teacher_is_an_assistant_and_no_student_and_keeps_a_given_role(app, lms, course):
    teaching = {f"{SPEC}/lti/claim/roles": ["Instructor"]}
    for claims in ({}, teaching):
        launched(app, signed(app, lms, "emmy", **claims))
    assert course.member("Emmy").dropped
    assert "Emmy" not in course.teacher.post(f"{course.page}/lms/roster").text
    staff = course.store.fetch(PEOPLE.first, course=course.id, lms_user="emmy", role="assistant")
    went_to(course.teacher.post(f"{course.page}/people/{staff.id}/instructor"))
    assert launched(app, signed(app, lms, "emmy", **teaching)).status_code == 200
    assert course.store.fetch(PEOPLE.first, id=staff.id).role == "instructor"


def test_a_dropped_student_stays_dropped(app, lms, course):
    went_to(course.teacher.post(f"{course.page}/people/{course.member('Ada').id}/drop"))
    assert "no longer on" in text_of(launched(app, signed(app, lms, "ada")))
    assert course.member("Ada").dropped
    assert "enrolled again" in text_of(course.teacher.post(f"{course.page}/lms/roster"))


@pytest.mark.parametrize("ahead", [-240, 240])
def test_the_lmss_clock_may_be_minutes_out(app, lms, course, ahead):
    sent, now = signed(app, lms, "ada"), int(time.time()) + ahead
    claims = jwt.decode(sent["id_token"], options={"verify_signature": False})
    claims |= {"iat": now, "nbf": now, "exp": now + 60}
    kid = {"kid": jwt.get_unverified_header(sent["id_token"])["kid"]}
    token = jwt.encode(claims, key_pair("lms")[0], "RS256", kid)
    assert launched(app, sent | {"id_token": token}).status_code == 200


def test_canvas_is_given_addresses_that_answer(visitor):
    given = visitor.get("/lti/canvas.json").json
    assert visitor.get(given["public_jwk_url"]).json["keys"]
    assert visitor.get(given["oidc_initiation_url"]).status_code == 403
    assert given["target_link_uri"] == "http://localhost/lti/launch"
    assert {f"{SPEC}/lti-ags/scope/{each}" for each in ("score", "lineitem")} < {*given["scopes"]}
