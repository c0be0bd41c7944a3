"""Fills in columns of the gradebook that an LMS has exported, and keeps the rest as it came."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from game import Refusal
from webapp.courses.matching import Directory
from webapp.courses.student_lists import NAMES, role_named
from webapp.drawing.csv_cells import as_text
from webapp.drawing.numbers import rounded
from webapp.people.names import searchable
from webapp.spreadsheets.cells import any_number
from webapp.spreadsheets.lists import Spreadsheet
from webapp.storage.schema import Assignment, Particulars, Sheet


class Lms(NamedTuple):
    name: str
    sign: str  # a pattern in its headings, joined by tabs
    heading: str  # of a column that takes points: its title, and what it is out of
    steps: str
    takes_new_columns: bool = False
    excuse: str = ""  # the others refuse a file with a word in place of a grade


SYSTEMS = (
    Lms(
        "Canvas",
        r"^(Student|LastName\tFirstName)\tID\t",
        r"(.*) \(\d+\)()",
        "open Grades and press Import",
        takes_new_columns=True,
        excuse="EX",
    ),
    Lms(
        "Moodle",
        r"\(Real\)|Last downloaded from",
        r"(?!Course total)(.*) \(Real\)()",
        "open Grades and choose Import. Map the email address and these columns, and no others",
        takes_new_columns=True,
    ),
    Lms(
        "Blackboard",
        r"\[Total Pts:",
        r"(.*) \[Total Pts: ([\d.,]+)(?: Score)?\].*",
        "open the gradebook and choose Upload",
    ),
    Lms(
        "Brightspace",
        "End-of-Line Indicator",
        r"(.*) Points Grade(?: <Numeric MaxPoints:([\d.,]+).*)?",
        "open Grades and press Import",
    ),
    Lms(
        "Sakai",
        r"^Student ID\t(Student )?Name\t",
        r"([^*#].*) \[([\d.,]+)\]",
        "open the Gradebook and choose Import / Export",
    ),
)
NO_GRADE = ("", "-", "null")
EXCUSES = ("ex", "exempt", "excused", "n/a")  # the last is Canvas's for work that was not assigned
NO_GRADEBOOK = (
    "That is not a file that can be filled in. Export the gradebook from Canvas, Moodle, "
    "Blackboard, Brightspace or Sakai, with its grades as points and its headings in English."
)


class GradeColumn(NamedTuple):
    at: int
    heading: str
    title: str
    most: float | None


class ChangedCell(NamedTuple):
    row: int
    at: int
    student: str
    old: str  # empty if there was no grade
    new: str

    @property
    def key(self) -> str:
        return f"{self.row} {self.at}"


class Gradebook:
    def __init__(self, sheet: Spreadsheet) -> None:
        self.sheet, self.body, line = sheet, sheet.body, "\t".join(sheet.headings)
        found = [each for each in SYSTEMS if re.search(each.sign, line, re.IGNORECASE)]
        if not (found and any(map(role_named, sheet.headings))):
            raise Refusal(NO_GRADEBOOK)
        self.lms = found[0]
        rows = (n for n, cells in self.body.items() if searchable(cells[0]) == "pointspossible")
        self.points_row = next(rows, -1)  # Canvas's
        possible = sheet.cells(self.points_row)
        self.columns = {
            str(at): GradeColumn(at, heading, parts[1], any_number(parts[2] or possible[at]))
            for at, heading in enumerate(sheet.headings)
            if (parts := re.fullmatch(self.lms.heading, heading, re.IGNORECASE))
        }
        if not (self.columns or self.lms.takes_new_columns):
            raise Refusal(f"That file has no column for points. Make one in {self.lms.name} first.")

    def match(self, people: Mapping[int, Particulars], directory: Directory) -> None:
        """Finds the student of each row. One who has two rows gets a grade in neither."""
        found = {row: directory.match(person).member for row, person in people.items()}
        claims = Counter(found.values())
        self.matched = {row: each for row, each in found.items() if each and claims[each] == 1}
        self.strangers = [person for row, person in people.items() if row not in self.matched]
        self.missing = [each for each in directory.members.values() if claims[each] != 1]

    def proposed_for(self, assignment: Assignment) -> str:
        """The column with its title, before which Moodle may put a kind such as "Quiz:"."""
        for key, column in self.columns.items():
            titles = column.title, column.title.partition(": ")[2] or column.title
            if searchable(assignment.title) in map(searchable, titles):
                return key
        return ""

    def add_column(self, assignment: Assignment) -> GradeColumn:
        at = max(len(self.sheet.rows[self.sheet.header]), self.sheet.width)
        title = str(as_text(assignment.title))
        most = assignment.out_of if self.points_row in self.body else None
        self.put(self.sheet.header, at, title)
        for row in self.body:
            self.put(row, at, f"{most:g}" if row == self.points_row else "")
        return GradeColumn(at, title, title, most)

    def put(self, row: int, at: int, text: str) -> None:
        cells = self.sheet.rows[row]
        cells += [""] * (at + 1 - len(cells))
        cells[at] = text

    def changes(self, at: int, scale: float, sheets: Mapping[str, Sheet]) -> Iterable[ChangedCell]:
        """The cells of a column that differ from these members' sheets, apart from its excuses."""
        for row, member in self.matched.items():
            old = "".join(self.body[row][at : at + 1])
            if (own := sheets.get(member.id)) and old.lower() not in EXCUSES:
                new = self.lms.excuse if own.excused else f"{rounded(own.points * scale):g}"
                if new and (own.excused or any_number(old) != float(new)):
                    yield ChangedCell(row, at, member.name, "" if old in NO_GRADE else old, new)

    def filled(self, changes: Iterable[ChangedCell]) -> bytes:
        """The file with these changes. Students choose their own names, so those are guarded."""
        for row, at, *_, new in changes:
            self.put(row, at, new)
        names = {at for at, each in enumerate(self.sheet.headings) if role_named(each) in NAMES}
        for row in self.body:
            cells = self.sheet.rows[row]
            cells[:] = (str(as_text(c)) if at in names else c for at, c in enumerate(cells))
        return self.sheet.written(self.sheet.rows.values())
