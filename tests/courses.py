"""A course, its staff and its students on Flask's test client."""

import io
import re
from html import unescape

from tests.classroom import rows_of
from tests.forms import form_on, submit
from tests.homework import Pupil
from tests.support import HTMX, Visitor, words
from webapp.storage import courses, homework, people

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (71),Week 3 (72),Current Score,Final Grade
,,,,,Manual Posting,,,
    Points Possible,,,,,5.00,20.00,(read only),(read only)
"Lovelace, Ada",501,00123,al101,Mornings,4.00,,80.00,B
"Noether, Emmy",502,00456,en202,Evenings,EX,,,
"Żuk, Łucja",503,00789,lz303,Evenings,5.00,,100.00,A
"Student, Test",999,,8f1c0e,Mornings and Evenings,,,,
"""
MOODLE = """\
"First name","Last name","ID number",Institution,Department,"Email address","Assignment: Week 3 (Real)","Course total (Real)","Last downloaded from this course"
Ada,Lovelace,00123,,,al101@example.edu,-,-,1800000000
Emmy,Noether,00456,,,en202@example.edu,-,-,1800000000
Łucja,Żuk,00789,,,lz303@example.edu,-,-,1800000000
"""  # noqa: E501


def went_to(response):
    assert response.status_code == 303, words(response.text)
    return response.location.partition("?")[0]


def as_file(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content), "file.csv"


class Course:
    def __init__(self, teacher, roster=CANVAS, title="Learning"):
        self.teacher, self.app = teacher, teacher.app
        self.store = self.app.extensions["store"]
        self.page = went_to(teacher.post("/teach/courses", title=title, zone="UTC"))
        self.id = self.page.rpartition("/")[2]
        if roster:
            self.enrol(roster)

    def enrol(self, content, **changes):
        page = self.teacher.post(f"{self.page}/roster", file=as_file(content)).text
        action = f"{self.page}/roster/confirm"
        went_to(self.teacher.post(action, **form_on(page, action) | changes))
        return words(page)

    @property
    def members(self):
        return self.store.fetch(courses.students_of, self.id)

    def member(self, name):
        (found,) = (each for each in self.members if name in each.name)
        return found

    def invite(self, role, name="Grace"):
        went_to(self.teacher.post(f"{self.page}/staff", name=name))
        guest = Visitor(self.app)
        guest.app = self.app
        guest.member = self.store.fetch(people.PEOPLE.first, course=self.id, name=name)
        went_to(self.teacher.post(f"{self.page}/people/{guest.member.id}/{role}"))
        assert went_to(guest.post("/sign-in", key=guest.member.code)) == self.page
        return guest

    def student(self, name, visitor=None):
        visitor = visitor or Visitor(self.app)
        went_to(visitor.post("/me", key=self.member(name).code))
        return visitor

    def open_room(self, name="Lecture 1"):
        return went_to(self.teacher.post(f"{self.page}/rooms", name=name)).rpartition("/")[2]

    def totals(self):
        rows = rows_of(self.teacher.get(f"{self.page}/grades.csv"))
        return {row["name"].split(",")[0]: float([*row.values()][-1]) for row in rows}


class Assignment:
    def __init__(self, course, *tasks, title="Week 3", **settings):
        self.course, self.teacher, self.app = course, course.teacher, course.app
        self.tasks = went_to(self.teacher.post(f"{course.page}/assignments", title=title))
        self.page = self.tasks.removesuffix("/tasks")
        self.code = self.page.rpartition("/")[2]
        self.link = f"/homework/{self.code}"
        if tasks:
            went_to(self.teacher.post(f"{self.tasks}/ready", task=list(tasks)))
            went_to(self.change(**{"opens": "2020-01-01T00:00", "passed": "on"} | settings))

    @property
    def stored(self):
        return self.course.store.fetch(homework.assignment_at, self.code)

    def change(self, **settings):
        return submit(self.teacher, self.page, **settings)

    def ask(self, question, **fields):
        went_to(
            self.teacher.post(f"{self.tasks}/question", title="Why", question=question, **fields)
        )
        return self.stored.tasks[-1]

    def pupil(self, name):
        return self.course.student(name, Pupil(self))

    def sheet(self, name):
        return f"{self.page}/students/{self.course.member(name).id}"

    def excuse(self, name, excused="on"):
        sheet = self.sheet(name)
        went_to(submit(self.teacher, sheet, f"{sheet}/extension", excused=excused))

    def next_answer(self, marker, task):
        return marker.get(f"{self.page}/marking/{task}/next", headers=HTMX).headers["HX-Redirect"]

    def rubric(self, task):
        return re.findall(
            r'name="comment ([\w-]+)"', self.teacher.get(f"{self.page}/marking/{task}").text
        )


def text_of(response):
    return unescape(words(response.text))
