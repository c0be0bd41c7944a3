"""An LMS's gradebook comes back as it was, but for the cells that the screen listed."""

import csv
import io

import pytest

from tests.courses import CANVAS, MOODLE, Assignment, Course, as_file, text_of, went_to
from tests.forms import form_on, submit

# Ada has half of the points, and belongs in the cell marked ?.
EXPORTS = {
    "Canvas": (CANVAS.replace("4.00,,", "4.00,?,").split('"Noether')[0], "10"),
    "Blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 9 Score] |1"\t'
        '"Week 3 [Total Pts: 1,200 Score] |22"\n"Lovelace"\t"Ada"\t"al101"\t"4.00"\t"?"\n',
        "600",
    ),
    "Blackboard, reordered": (
        "Week 3 [Total Pts: 4] |22,Username,Last Name\n?,al101,Lovelace\n",
        "2",
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Week 3 Points Grade <Numeric MaxPoints:7 Weight:10>,"
        "End-of-Line Indicator\n#00123,#al101,?,#\n",
        "3.5",
    ),
    "Sakai": (
        'Student ID;Name;-1 [5];Week 3 [12,5];* Week 3\nal101;"Lovelace, Ada";-2;?;- good\n',
        "6.25",
    ),
}


@pytest.fixture
def week(teacher):
    assignment = Assignment(Course(teacher), "halving")
    assignment.pupil("Ada").solve("halving")
    return assignment


class Screen:
    def __init__(self, assignment, export):
        self.teacher, self.address = assignment.teacher, f"{assignment.course.page}/grades"
        self.response = self.teacher.post(self.address, file=as_file(export))

    @property
    def text(self):
        return text_of(self.response)

    def send(self, **changes):
        fields = form_on(self.response.text, self.address) | changes
        response = self.teacher.post(self.address, **fields)
        if response.mimetype == "text/html":
            self.response = response
        return response

    def download(self, **changes):
        response = self.send(download="", **changes)
        return response.data if response.mimetype == "text/csv" else None


def cells_of(content, encoding="utf-8"):
    text = content if isinstance(content, str) else content.decode(encoding)
    separator = next(each for each in "\t;," if each in text)
    return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))


def week_in(content):
    return [row[6] for row in cells_of(content)[3:6]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("lms", EXPORTS)
def test_only_the_chosen_column_changes(week, lms, encoding):
    export, grade = EXPORTS[lms]
    screen = Screen(week, export.replace("?", "").encode(encoding))
    assert f"In {lms.split(',')[0]}," in screen.text and f"Lovelace, Ada : {grade}" in screen.text
    assert cells_of(screen.download(), encoding) == cells_of(export.replace("?", grade))


def test_a_grade_is_replaced_only_if_it_is_ticked_and_an_excuse_never(week):
    export = CANVAS.replace("4.00,,", "4.00,3,").replace("EX,,", ",EX,")
    screen = Screen(week, export.replace("5.00,,", "5.00,17.00,"))
    assert "17.00 would become 0" in screen.text and "EX would" not in screen.text
    assert week_in(screen.download()) == ["3", "EX", "17.00"]
    assert week_in(screen.download(replace="4 6")) == ["10", "EX", "17.00"]
    assert week_in(screen.download(replace=["6", "5 6"])) == ["10", "EX", "0"]


def test_nothing_is_downloaded_that_was_not_listed(week):
    screen = Screen(week, CANVAS)
    week.pupil("Emmy").solve("halving")
    assert screen.download() is None
    assert week_in(screen.download()) == ["10", "10", "0"]


def test_moodle_must_be_told_what_a_column_is_out_of(week):
    screen, most = Screen(week, MOODLE), f"most {week.code} 6"
    for typed in ("", "0", "many"):
        assert screen.download(**{most: typed}) is None and "Type what each" in screen.text
    screen.send(**{most: "3"})
    filled = MOODLE.replace("edu,-", "edu,1.5", 1).replace("edu,-", "edu,0")
    assert cells_of(screen.download()) == cells_of(filled)


@pytest.mark.parametrize("heading", ["Assignment: =Week 3: proofs", "=Week 3: proofs"])
def test_a_title_may_have_a_colon_or_look_like_a_formula(week, heading):
    went_to(week.change(title="=Week 3: proofs"))
    screen = Screen(week, MOODLE.replace("Assignment: Week 3", heading))
    screen.send(**{f"most {week.code} 6": "2"})
    assert [row[6] for row in cells_of(screen.download())[:2]] == [f"{heading} (Real)", "1"]


def test_the_excused_and_the_extended_get_no_zero(week):
    week.excuse("Emmy"), week.change(deadline="2090-01-01T00:00")
    sheet = week.sheet("Łucja")
    went_to(submit(week.teacher, sheet, f"{sheet}/extension", until="2091-01-01T00:00"))
    assert week_in(Screen(week, CANVAS).download()) == ["10", "EX", ""]
    (screen := Screen(week, MOODLE)).send(**{f"most {week.code} 6": "2"})
    assert "do that in your LMS: Noether" in screen.text and "no grade yet: Żuk" in screen.text
    assert [row[6] for row in cells_of(screen.download())[1:]] == ["1", "-", "-"]


def test_nobody_gets_a_zero_before_the_deadline(week):
    went_to(week.change(deadline="2091-01-01T00:00"))
    assert week_in(Screen(week, CANVAS).download()) == ["10", "", ""]


def test_new_columns_and_rows_that_match_nobody(week):
    extra = Assignment(week.course, "drill-coin", title="=Extra")
    week.course.enrol("name,id\nLate Comer,777\n")
    screen = Screen(week, CANVAS + "=Una,504,00999,uu,Mornings,,,,\n" + CANVAS.splitlines()[4])
    assert "as they are: Noether, Emmy ; =Una" in screen.text and "Late Comer" in screen.text
    assert screen.download(**{f"column {extra.code}": "6"}) is None
    assert "same column" in screen.text
    screen.send(**{f"column {each.code}": "new" for each in (week, extra)})
    rows = cells_of(screen.download())
    assert [row[9:] for row in rows[:5]] == [
        ["Week 3", "'=Extra"],
        ["", ""],
        ["2", "1"],
        ["1", "0"],
        ["", ""],
    ]
    assert rows[7][0] == "'=Una"


@pytest.mark.parametrize(
    "export", ["a,b\n1,2", "Name,SID,HW1\nAda,00123,1", "Username,T [Total Pts: 1 Letter] |1\na,A"]
)
def test_another_file_gets_a_notice(week, export):
    assert Screen(week, export).response.status_code == 422
