"""Every route of the staff, as every role. A new route is for the key alone until it is listed."""

import re

import pytest

from tests.classroom import Instructor
from tests.courses import Assignment, Course, text_of, went_to
from tests.homework import Homework
from tests.support import KEY, Visitor
from webapp.server.app import create_app
from webapp.storage import Store

PAIRED = """console.show console.stream console.fields console.start console.press console.settings
console.rehearse console.lesson_file console.load_lesson console.replay"""
ASSISTANT = """editor.create editor.show editor.arrange editor.rewrite editor.rename
editor.download editor.delete
console.index console.projector console.download console.rename console.pair
console.roster console.change_seat console.report table_games.give puzzles.index puzzles.download
overview open_room students student assignment preview end_preview sheet pile next_answer answer
mark answers mistakes correct_attendance grades attendance"""
INSTRUCTOR = """console.delete console.delete_group puzzles.load puzzles.remove
start copy settings change_settings export erase change_student change_access erase_student
erase_idle staff invite add_students read_roster save_roster download_links slips compare merge
keep_apart add_assignment change_assignment release delete_assignment tasks level_fields add_ready
add_level write_question arrange make_exception override change_rubric delete_attendance download
download_work fill fetch_roster send_scores disconnect"""
MAY = {"stranger": "", "student": "", "removed": "", "paired": PAIRED}
MAY |= {"assistant": f"{PAIRED} {ASSISTANT}", "instructor": f"{PAIRED} {ASSISTANT} {INSTRUCTOR}"}
HALL = {"REMOTE_ADDR": "192.0.2.7"}


def pair(teacher, code, phone):
    token = re.search(r"/pair#([\w-]+)", teacher.post(f"/teach/{code}/pairing").text)[1]
    assert went_to(phone.post("/pair", key=token)) == f"/teach/{code}"
    return token


@pytest.fixture(scope="module")
def hall(new_database):
    """A server of its own, as `--classroom` starts it."""
    store = Store(new_database())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REGRET_ARENA_KEY", KEY)
        app = create_app(store, "http://192.0.2.1:8000", 8000)
        app.testing = True
        yield app
    store.close()


@pytest.mark.parametrize("role", [*MAY, "instructor elsewhere"])
def test_every_route_as(hall, role):
    course = Course(owner := Instructor(hall))
    assignment, room, loose = Assignment(course, "halving"), course.open_room(), Homework(owner)
    if role in ("assistant", "instructor", "removed"):
        user = course.invite("assistant" if role == "assistant" else "instructor")
    elif role == "instructor elsewhere":
        user = Course(owner).invite("instructor")
    else:
        user = course.student("Ada") if role == "student" else Visitor(hall)
    if role == "removed":
        went_to(owner.post(f"{course.page}/people/{user.member.id}/drop"))
    if role == "paired":
        pair(owner, room, user)
    rules = [
        r
        for r in hall.url_map.iter_rules()
        if r.rule.startswith("/teach") or r.rule.endswith("/give")
    ]
    assert len(rules) > 90
    for rule in sorted(rules, key=lambda each: (each.rule.endswith("/delete"), -len(each.rule))):
        name = ".".join(rule.endpoint.split(".")[-2:]).replace("lesson_pages", "lessons")
        name = name.removeprefix("courses.")
        is_loose = rule.endpoint.startswith("quick_homework")
        code = loose.code if is_loose else assignment.code if "course" in rule.arguments else room
        known = {
            "course": course.id,
            "code": code,
            "member_id": course.member("Emmy").id
            if course.members and "member_id" in rule.arguments
            else "",
            "slug": "halving",
        }
        path = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
        path = re.sub(r"<(?:\w+:)?(\w+)>", lambda found, k=known: k.get(found[1], "x"), path)
        is_allowed = name in MAY.get(role, MAY["instructor"]).split() and not is_loose
        if role == "instructor elsewhere":
            is_allowed &= not rule.arguments & {"course", "code"} and name != "table_games.give"
        for method in rule.methods & {"GET", "POST"}:
            streaming = {"asgi.scope": {"subscription": []}}
            response = (
                user.get(path, environ_base=streaming)
                if method == "GET"
                else user.post(path, room=room, kind="lockstep", rounds=1, first=1)
            )
            assert (response.status_code != 403) == is_allowed, (method, rule.rule)
            assert response.status_code < 500 and (is_allowed or "Lovelace" not in response.text)


def test_staff_see_only_their_own_courses_rooms_and_replays(hall):
    owner = Instructor(hall)
    mine, theirs = Course(owner, title="Mine"), Course(owner, title="Theirs")
    assignment = Assignment(theirs, "halving", hints="false")
    assignment.pupil("Ada").solve("halving")
    replay = re.search(r'href="(/replays?/[^"]+)', owner.get(assignment.sheet("Ada")).text)[1]
    grace = mine.invite("assistant")
    page = grace.get("/teach").text
    assert "Mine" in page and "Theirs" not in page and owner.code not in page
    assert grace.get(f"{mine.page}/assignments/{assignment.code}").status_code == 404
    assert grace.get(f"{mine.page}/students/{theirs.member('Ada').id}").status_code == 404
    assert (
        grace.get(replay).status_code != 200 == theirs.invite("assistant").get(replay).status_code
    )
    assert (
        mine.member("Ada").code[:4] + " "
        not in grace.get(f"{mine.page}/students/{mine.member('Ada').id}").text
    )
    assert grace.post(f"/teach/{mine.open_room()}/students/x/delete").status_code == 403
    assert Visitor(hall).post("/sign-in", key=mine.member("Ada").code).status_code == 403


def test_no_key_roster_or_grade_crosses_the_halls_wifi(hall):
    course = Course(owner := Instructor(hall))
    assignment, code, other = Assignment(course, "halving"), course.open_room(), course.open_room()
    ada, phone = assignment.pupil("Ada"), Visitor(hall)
    ada.post("/join", code=code)
    for each in (ada, phone):
        each.client.environ_base.update(HALL)
    assert 'name="key"' not in phone.get("/sign-in").text
    assert phone.post("/sign-in", key=KEY).status_code == 403
    assert owner.get(course.page, environ_base=HALL).status_code == 403
    token = pair(owner, code, phone)
    assert Visitor(hall).post("/pair", key=token).status_code == 422
    phone.post(f"/teach/{code}/start", kind="lockstep", level="commute")
    console = text_of(phone.get(f"/teach/{code}"))
    assert "Round 1" in console and "Lovelace" not in console and "Roster" not in console
    assert phone.get(f"/teach/{other}").status_code == 403
    for page in ("/me", ada.link, f"{ada.link}/tasks/halving"):
        assert "0 of 2" not in text_of(ada.get(page))
    owner.post(f"/teach/{code}/pairing", end=1)
    assert phone.get(f"/teach/{code}").status_code == 403
