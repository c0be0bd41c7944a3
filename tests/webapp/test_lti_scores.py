"""What an LMS is told about the work behind a score."""

from datetime import UTC, datetime
from types import SimpleNamespace

import jwt
import pytest
import requests

from game import Refusal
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
def test_a_request_for_a_token_allows_for_another_clock(linked, skew, monkeypatch):
    forms = []
    monkeypatch.setattr(protocol, "time", SimpleNamespace(time=lambda: 1000))
    monkeypatch.setattr(linked.client.session, "post", lambda _, form: forms.append(form) or 1 / 0)
    with pytest.raises(ZeroDivisionError):
        linked.client.token("scores")
    claims = jwt.decode(forms[0]["client_assertion"], options={"verify_signature": False})
    assert claims["iat"] <= 1000 + skew < claims["exp"] <= claims["iat"] + 300


def replying(monkeypatch, *replies):
    """Answers each call with a status, a body and any next page. Returns the requests made."""
    asked, left = [], list(replies)

    def send(_, request, **__):
        answer = requests.Response()
        asked.append(request)
        status, body, *following = left.pop(0)
        answer.status_code, answer._content, answer.request = status, body.encode(), request
        answer.headers["Link"] = "".join(f'<{each}>; rel="next"' for each in following)
        return answer

    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", send)
    return asked


TOKEN = 200, '{"access_token": "t", "expires_in": 3600}'


def test_a_roster_is_read_to_its_last_page_with_one_token(linked, lms, monkeypatch):  # noqa: F811
    first = 200, '{"members": [{"user_id": 1}]}', f"{lms.url}/members?page=2"
    asked = replying(monkeypatch, TOKEN, first, (200, '{"members": [{"user_id": 2}]}'))
    assert linked.client.members(f"{lms.url}/members") == [{"user_id": 1}, {"user_id": 2}]
    assert asked[2].url == first[2] and asked[2].headers["Authorization"] == "Bearer t"


def test_a_score_goes_before_the_query_of_moodles_column(linked, lms, monkeypatch):  # noqa: F811
    asked = replying(monkeypatch, TOKEN, (200, ""))
    linked.client.send(f"{lms.url}/2/lineitem?type_id=1", {"userId": "ada"})
    assert asked[1].url == f"{lms.url}/2/lineitem/scores?type_id=1"
    assert asked[1].headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"


@pytest.mark.parametrize(
    ("replies", "is_about_one"),
    [
        ([TOKEN, (400, "")], True),
        ([TOKEN, (401, "")], False),
        ([(400, "")], False),
        ([(200, "[")], False),
    ],
)
def test_only_a_refused_score_is_one_students_fault(linked, monkeypatch, replies, is_about_one):
    replying(monkeypatch, *replies)
    with pytest.raises(Refusal) as raised:
        linked.client.send(linked.assignment.stored.line_item, {"userId": "ada"})
    assert isinstance(raised.value, protocol.Unreachable) != is_about_one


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
