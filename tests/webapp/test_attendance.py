import pytest

from tests.classroom import rows_of
from tests.courses import Course, text_of, went_to
from tests.support import Visitor
from webapp.storage.people import DEVICES


@pytest.fixture
def course(teacher):
    return Course(teacher)


def attended(course):
    rows = rows_of(course.teacher.get(f"{course.page}/attendance.csv"))
    return "".join(row["attended"] for row in rows)


def correct(course, name, code, absent=False):
    address = f"{course.page}/students/{course.member(name).id}/attendance/{code}"
    went_to(course.teacher.post(address + "?absent=1" * absent))


def in_the_hall(course, monkeypatch):
    monkeypatch.setitem(course.app.config, "CLASSROOM_PORT", 8000)
    phone = Visitor(course.app)
    phone.client.environ_base["REMOTE_ADDR"] = "192.0.2.7"
    return phone


def test_attendance_can_be_undone_either_way(course):
    code = course.open_room()
    course.student("Ada").post("/join", code=code)
    correct(course, "Emmy", code), correct(course, "Emmy", code)
    assert attended(course) == "110"
    correct(course, "Ada", code, absent=True), correct(course, "Emmy", code, absent=True)
    assert attended(course) == "000"
    assert "as absent" in text_of(course.student("Ada").get(f"/rooms/{code}/seat"))
    course.student("Emmy").post("/join", code=code)
    correct(course, "Ada", code)
    assert attended(course) == "110"


def test_attendance_outlasts_its_room_until_it_is_deleted(course):
    code, unused, teacher = course.open_room("Monday"), course.open_room("Trial"), course.teacher
    (ada := course.student("Ada")).post("/join", code=code)
    course.student("Emmy").post("/join", code=code)
    correct(course, "Emmy", code, absent=True)
    for each in (code, code, unused):
        went_to(teacher.post(f"/teach/{each}/delete"))
    page = text_of(teacher.get(f"{course.page}/attendance"))
    assert attended(course) == "100" and "Monday" in page and "Trial" not in page
    assert "Monday" in text_of(ada.get("/me")) and code not in teacher.get(course.page).text
    correct(course, "Ada", code, absent=True), correct(course, "Łucja", code)
    assert attended(course) == "001"
    went_to(teacher.post(f"{course.page}/attendance/{code}/delete", sure="on"))
    assert "Monday" not in text_of(teacher.get(f"{course.page}/attendance"))


def test_a_merge_keeps_a_correction(course):
    correct(course, "Emmy", course.open_room())
    ada, emmy = course.member("Ada"), course.member("Emmy")
    went_to(course.teacher.post(f"{course.page}/students/{ada.id}/merge/{emmy.id}"))
    assert attended(course) == "10"


@pytest.mark.parametrize("typed", ["ada lovelace", "Lovelace, Ada", " AL101 ", "00123"])
def test_plain_http_takes_attendance_and_signs_nobody_in(course, monkeypatch, typed):
    code, phone = course.open_room(), in_the_hall(course, monkeypatch)
    assert 'name="who"' in phone.get(f"/join/{code}").text
    for _ in range(2):
        went_to(phone.post("/join", code=code, who=typed))
    assert attended(course) == "100"
    assert not course.store.fetch(DEVICES.count, person=course.member("Ada").id)
    assert "attendance is recorded" in text_of(phone.get(f"/rooms/{code}/seat"))
    course.teacher.post(f"/teach/{code}/settings", own_names=1)
    assert "Lovelace" not in course.teacher.get(f"/teach/{code}/projector").text
    assert "Lovelace" in course.teacher.get(f"/teach/{code}/roster").text


def test_a_seat_names_one_student_of_the_course(course, monkeypatch):
    code, phone = course.open_room(), in_the_hall(course, monkeypatch)
    for typed in ("Ada", "%", ",", "Somebody Else"):
        assert phone.post("/join", code=code, who=typed).status_code == 422
    went_to(phone.post("/join", code=code, guest=1))
    went_to(phone.post("/join", code=code, who="en202"))
    assert phone.post("/join", code=code, who="al101").status_code == 422
    assert attended(course) == "010"
