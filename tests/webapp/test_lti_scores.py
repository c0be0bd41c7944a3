"""What an LMS is told about the work behind a score."""

from datetime import UTC, datetime
from types import SimpleNamespace

import jwt
import pytest
import requests

from tests.courses import Assignment, went_to
from tests.forms import submit
from tests.homework import Pupil, stop_clock
from tests.webapp.test_lti import add_link, course, deliver, entered, lms  # noqa: F401
from webapp.courses.lti import protocol
from webapp.courses.lti.scores import CANVAS_SUBMISSION
from webapp.storage.courses import PLATFORMS

DEADLINE = datetime(2030, 3, 1, 12, tzinfo=UTC).timestamp()


@pytest.fixture
def linked(app, lms, course):  # noqa: F811
    assignment = Assignment(course, "halving", deadline="2030-03-01T12:00")
    link, pupils = add_link(app, lms, assignment=assignment.code), {}
    for name in ("ada", "emmy"):
        entered(pupils.setdefault(name, Pupil(assignment)), lms, name, link)

    def sent_after(address=None):
        lms.scores.clear()
        if address:
            went_to(course.teacher.post(address))
        deliver(app)
        return lms.scores

    client = protocol.Client(course.store, course.store.fetch(PLATFORMS.first))
    return SimpleNamespace(assignment=assignment, sent_after=sent_after, client=client, **pupils)


def test_a_release_makes_nobody_late_and_is_no_new_attempt(linked, monkeypatch):
    stop_clock(monkeypatch, DEADLINE - 3600)
    linked.ada.solve("halving")
    first = linked.sent_after()["ada"]
    assert first["submission"] == {"submittedAt": "2030-03-01T11:00:00.000+00:00"}
    assert first[CANVAS_SUBMISSION]["new_submission"]
    stop_clock(monkeypatch, DEADLINE + 3600)
    sent = linked.sent_after(f"{linked.assignment.page}/release")
    assert sent["ada"]["submission"] == first["submission"] and "submission" not in sent["emmy"]
    assert not any(each[CANVAS_SUBMISSION]["new_submission"] for each in sent.values())
    assert sent["emmy"][CANVAS_SUBMISSION]["prioritize_non_tool_grade"]


def test_an_absentees_zero_replaces_only_points_that_were_sent_from_here(linked):
    assignment, sheet = linked.assignment, linked.assignment.sheet("Emmy")

    def defers(address=None):
        return "prioritize_non_tool_grade" in linked.sent_after(address)["emmy"][CANVAS_SUBMISSION]

    for action in ("release", "withhold", "release"):
        assert defers(f"{assignment.page}/{action}")
    for fields in ({"points": 1, "reason": "Shown in class."}, {"remove": 1}):
        went_to(submit(assignment.teacher, sheet, f"{sheet}/overrides/halving", **fields))
        assert not defers()


def test_an_excuse_sends_no_zero_and_takes_a_score_back(linked):
    assignment = linked.assignment
    linked.ada.solve("halving")
    assignment.excuse("Emmy")
    assert "emmy" not in linked.sent_after()
    assert {*linked.sent_after(f"{assignment.page}/release")} == {"ada"}
    assignment.excuse("Ada")
    assert "scoreGiven" not in linked.sent_after()["ada"]
    assignment.excuse("Ada", [])
    assert linked.sent_after()["ada"]["scoreGiven"] == 1


def test_a_score_waits_for_the_end_of_an_extension(linked, monkeypatch):
    assignment, sheet = linked.assignment, linked.assignment.sheet("Emmy")
    went_to(submit(assignment.teacher, sheet, f"{sheet}/extension", until="2030-03-02T12:00"))
    assert {*linked.sent_after(f"{assignment.page}/release")} == {"ada"}
    stop_clock(monkeypatch, DEADLINE + 86400)
    assert {*linked.sent_after()} == {"emmy"}


@pytest.mark.parametrize("skew", [-120, 120])
def test_a_request_for_a_token_allows_for_another_clock(linked, skew):
    key = linked.client.registration.get_tool_private_key()
    signed = linked.client.connector.encode_jwt({"iat": 995, "exp": 1060}, key, {})
    claims = jwt.decode(signed, options={"verify_signature": False})
    assert claims["iat"] <= 1000 + skew < min(claims["exp"], claims["iat"] + 300)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('{"errors": {"type": "x", "message": "It is unpublished"}}', "It is unpublished"),
        ('{"error": "invalid_request", "error_description": "No https://a/?t=1 key"}', "No … key"),
        ("[]", "Incorrect score received"),
        ("<html>", "Incorrect score received"),
    ],
)
def test_a_refusal_gives_the_reason_of_the_lms(body, reason):
    answer = requests.Response()
    answer._content, answer.reason = body.encode(), "Incorrect score received"
    assert protocol.reason_in(answer) == reason
