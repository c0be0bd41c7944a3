"""No cell of a CSV is a formula, whichever separator the spreadsheet expects."""

import csv
import io
import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.homework import Homework
from tests.support import Visitor
from webapp.web.downloads import csv_download

SEPARATORS = ",;\t"


def formulas_in(text):
    return [
        cell
        for separator in SEPARATORS
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        for cell in row
        if re.match(" *[-=+@]", cell)
    ]


@settings(max_examples=500)
@given(st.lists(st.lists(st.text('=+-@,;"\t\r\n a', max_size=6), max_size=3), max_size=3))
@example([["Half;=1+1;"], ['a;"=1', "b\n=1"]])
def test_any_text(rows):
    assert formulas_in(csv_download("any.csv", rows).data.decode()) == []


def test_numbers_and_ordinary_text_are_left_alone():
    row = ["Jean-Luc; a+b=c", -1.5, "ada@example.edu"]
    assert csv_download("any.csv", [row]).data == b"Jean-Luc; a+b=c,-1.5,ada@example.edu\r\n"


def test_a_students_name_in_the_gradebook(app, teacher):
    homework = Homework(teacher)
    Visitor(app).post(homework.link, name="Half;=1+1;")
    gradebook = teacher.get(f"{homework.page}/gradebook.csv").text
    assert ("1+1" in gradebook, formulas_in(gradebook)) == (True, [])
