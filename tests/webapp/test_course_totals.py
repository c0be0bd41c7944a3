"""What counts in a total, and when a student sees it."""

import re
from datetime import UTC, datetime

import pytest

from tests.classroom import rows_of
from tests.courses import Assignment, Course, text_of, went_to
from tests.forms import form_on, submit
from tests.homework import stop_clock

DEADLINE = datetime(2030, 3, 1, 12, tzinfo=UTC).timestamp()
DAY = 86400


@pytest.fixture
def course(teacher):
    return Course(teacher)


def ada_in(course):
    return rows_of(course.teacher.get(f"{course.page}/grades.csv"))[0]


def test_a_total_leaves_out_what_has_not_opened_and_what_is_excused(course):
    first, teacher = Assignment(course, "halving"), course.teacher
    Assignment(course, "drill-coin", title="Next", opens="2090-01-01T00:00")
    (ada := first.pupil("Ada")).solve("halving")
    assert [*ada_in(course).items()][-2:] == [("out_of", "2.0"), ("total (out of 2)", "1.0")]
    assert "Next Opens" in text_of(ada.get("/me"))
    first.excuse("Ada")
    assert [*ada_in(course).values()][-3:] == ["EX", "0.0", "0.0"]
    assert rows_of(teacher.get(f"{first.page}/work.csv"))[0]["points"] == "EX"
    assert "Mean 0 of 2" in text_of(teacher.get(course.page))
    for page in (ada.get("/me"), ada.get(first.link), teacher.get(f"{course.page}/grades")):
        assert "Excused" in page.text
    first.excuse("Ada", [])
    assert course.totals()["Lovelace"] == 1


def test_the_points_that_are_shown_add_up(course, monkeypatch):
    dates = {"deadline": "2030-03-01T12:00", "late_days": 1, "penalty": 66.67}
    ada = Assignment(course, "halving", "elimination", **dates).pupil("Ada")
    stop_clock(monkeypatch, DEADLINE + 60)
    ada.solve("halving"), ada.solve("elimination")
    shown = re.findall(r"(0\.\d\d) of \d points", text_of(ada.get(ada.link)))
    assert shown == ["0.67", "0.33", "0.34"] and course.totals()["Lovelace"] == 0.67


def test_marks_wait_for_the_end_of_an_extension(course, monkeypatch):
    assignment, teacher = Assignment(course, "halving", deadline="2030-03-01T12:00"), course.teacher
    (ada := assignment.pupil("Ada")).answer("halving", "Half go.")
    marking, item = assignment.next_answer(teacher, "halving"), assignment.rubric("halving")[0]
    went_to(submit(teacher, marking, item=item, comment="Well put."))
    sheet, task = assignment.sheet("Ada"), f"{ada.link}/tasks/halving"
    went_to(submit(teacher, sheet, f"{sheet}/extension", until="2030-03-03T12:00"))
    stop_clock(monkeypatch, DEADLINE + DAY)
    assert "1 student can still work" in text_of(teacher.get(assignment.page))
    went_to(teacher.post(f"{assignment.page}/release"))
    for days, is_shown in ((1, False), (3, True)):
        stop_clock(monkeypatch, DEADLINE + days * DAY)
        assert ("Well put" in ada.get(task).text) == is_shown
        for page in ("/me", ada.link):
            assert ("1 of 2" in text_of(ada.get(page))) == is_shown


def test_a_removed_item_neither_marks_an_answer_nor_blames_its_student(course):
    assignment, teacher = Assignment(course, "halving"), course.teacher
    (ada := assignment.pupil("Ada")).answer("halving", "Half go.")
    address, (whole, half) = (
        assignment.next_answer(teacher, "halving"),
        assignment.rubric("halving"),
    )
    overview, opened = f"{assignment.page}/marking/halving", teacher.get(address).text
    went_to(submit(teacher, overview, f"{overview}/rubric", remove=whole))
    stale = form_on(opened, address) | {"item": whole, "comment": "Good."}
    assert teacher.post(address, **stale).status_code == 409
    went_to(submit(teacher, address, item=half))
    went_to(submit(teacher, overview, f"{overview}/rubric", remove=half))
    went_to(teacher.post(f"{assignment.page}/release"))
    page = text_of(ada.get(f"{ada.link}/tasks/halving"))
    assert "marked again" in page and "has changed" not in page


def test_a_questions_choices_stay_once_it_has_an_answer(course):
    assignment = Assignment(course, "drill-coin")
    task = assignment.ask("Take n = [[8|16|32]].")

    def edit(text):
        action = f"{assignment.tasks}/{task}/question"
        return submit(course.teacher, assignment.tasks, action, question=text).status_code

    assert edit("Take n = [[4|8]].") == 303
    assignment.pupil("Ada").answer(task, "Three.")
    assert {edit(f"Take n = {each}.") for each in ("[[8|4]]", "[[4|8|16]]", "4")} == {422}
    assert edit("Let n be [[4|8]].") == 303


def test_a_students_pages_link_to_the_plain_list_of_students(course):
    sheet = Assignment(course, "halving").sheet("Ada")
    for page in (sheet, f"{course.page}/students/{course.member('Ada').id}"):
        assert f'href="{course.page}/students"' in course.teacher.get(page).text


def test_staff_see_how_many_reached_a_task_and_how_many_are_marked(course):
    assignment, teacher = Assignment(course, "halving", "dice"), course.teacher
    for name in ("Ada", "Emmy", "Łucja"):
        (pupil := assignment.pupil(name)).solve("halving")
        pupil.answer("halving", "Half go.")
    pupil.solve("peek")  # one of two parts
    went_to(teacher.post(f"{course.page}/people/{course.member('Ada').id}/drop"))
    went_to(submit(teacher, assignment.next_answer(teacher, "halving"), comment="Why?"))
    page = text_of(teacher.get(assignment.page))
    assert re.findall(r"(\d+) reached it", page) == ["2", "0"] and "1 of 2 marked" in page
