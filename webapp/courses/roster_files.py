"""Finds the students in a list, as an LMS or a spreadsheet exports it or as it is pasted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel, Field

from game import Refusal
from webapp.people.names import one_line, searchable
from webapp.spreadsheets import read_grid
from webapp.spreadsheets.cells import has_digit
from webapp.storage.people import Particulars

MOST_STUDENTS, MOST_COLUMNS, LONGEST_CELL = 5000, 400, 200
TOO_MANY = f"A course may have up to {MOST_STUDENTS:,} students."
HEADER_WITHIN = 12  # rows
# What a column can hold: its name on screen, and the headings that it is known by.
KINDS = {
    "name": ("Name", "student name fullname studentname displayname students names"),
    "first": ("First name", "firstname givenname forename first givennames"),
    "last": ("Last name", "lastname surname familyname last"),
    "number": (
        "Student ID",
        "id sisuserid sisid idnumber studentid studentnumber studentno number matriculationnumber",
    ),
    "login": ("User name", "sisloginid loginid login username userid netid"),
    "email": ("Email", "email emailaddress mail studentemail"),
    "section": ("Section", "section sections group groups class tutorial"),
    "role": ("Role", "role roles"),
    "canvas_id": ("Canvas’s own ID", "canvasid canvasuserid"),
    "lms_user": ("The LMS’s own ID", "lmsuser"),
    "": ("Leave out", ""),
}
KIND_OF = {heading: kind for kind, (_, known) in KINDS.items() for heading in known.split()}
NO_STUDENTS = ("pointspossible", "studenttest", "teststudent", "muted", "manualposting", "total")
NO_VALUE = ("", "na", "none", "null", "tbd", "unknown")
STUDENT_ROLES = re.compile("student|learner|^$", re.IGNORECASE)
EMAIL = re.compile(r"[^@\s<>,;:\"()]+@[^@\s<>,;:\"()]+")
NUMBERING = re.compile(r"^\s*(\d{1,4}[.)]|[-*•])\s")


class Listing(BaseModel):
    """A file's cells. They travel in the form to the screen that confirms them."""

    header: list[str] = Field(max_length=MOST_COLUMNS)  # empty cells if the list has none
    rows: list[list[str]] = Field(max_length=MOST_STUDENTS + HEADER_WITHIN)

    def cell(self, row: list[str], column: int) -> str:
        return one_line(row[column])[:LONGEST_CELL] if column < len(row) else ""

    def column(self, index: int) -> list[str]:
        return [cell for row in self.rows if (cell := self.cell(row, index))]

    @property
    def is_canvas(self) -> bool:
        keys = list(map(searchable, self.header))
        return "section" in keys and (
            keys[:2] == ["student", "id"] or keys[:3] == ["lastname", "firstname", "id"]
        )

    def only(self, columns: list[int]) -> "Listing":
        rows = [[self.cell(row, each) for each in columns] for row in self.rows]
        return Listing(header=[self.header[each] for each in columns], rows=rows)


class Found(NamedTuple):
    row: list[str]
    person: Particulars


def read_listing(data: bytes) -> Listing:
    if not data.strip():
        raise Refusal("Choose a file, or paste a list.")
    grid = read_grid(data)
    if len(grid.lines) > MOST_STUDENTS + HEADER_WITHIN:
        raise Refusal(TOO_MANY)
    rows = [grid.cells(row)[:MOST_COLUMNS] for row in range(len(grid.lines))]
    if not rows:
        raise Refusal("That list is empty.")
    known = [sum(searchable(cell) in KIND_OF for cell in row) for row in rows[:HEADER_WITHIN]]
    at = known.index(max(known))
    is_header = known[at] > 1 or (known[at] and not any("@" in cell for cell in rows[at]))
    is_header = is_header and (known[at] > 1 or not any(map(has_digit, rows[at])))
    header, body = (rows[at], rows[at + 1 :]) if is_header else ([], rows)
    if not is_header and is_untidy(body):
        body = [each for row in body for each in tidied(row)]
    width = max(map(len, [header, *body]))
    if len(body) > MOST_STUDENTS + HEADER_WITHIN:
        raise Refusal(TOO_MANY)
    return Listing(header=[*header, *[""] * (width - len(header))], rows=body)


def is_untidy(rows: list[list[str]]) -> bool:
    """Whether a cell holds several things, or a column holds things of several kinds."""
    shapes: defaultdict[int, set[str]] = defaultdict(set)
    for row in rows:
        for at, cell in enumerate(row):
            if ("@" in cell and not EMAIL.fullmatch(cell)) or NUMBERING.match(cell):
                return True
            if "@" in cell:
                shapes[at].add("email")
            elif cell:
                shapes[at].add("id" if has_digit(cell) and " " not in cell else "text")
    return any(len(each) > 1 for each in shapes.values()) or any(map(has_name_and_id, rows))


def has_name_and_id(row: list[str]) -> bool:
    return len(row) == 1 and " " in row[0] and has_digit(row[0])


def tidied(row: list[str]) -> Iterator[list[str]]:
    """A name, an ID and an address for each student in a line. A mail program puts many in one."""
    line = NUMBERING.sub("", " ".join(cell[: 50 * LONGEST_CELL] for cell in row))
    emails = [word for word in re.split(r'[\s<>,;:"()]+', line) if EMAIL.fullmatch(word)]
    if len(emails) > MOST_STUDENTS:
        raise Refusal(TOO_MANY)
    for number, email in enumerate(emails or [""], 1):
        own, _, line = line.partition(email) if email else (line, "", "")
        words = re.findall(r'[^\s<>,;|"()]+', own + (f" {line}" if number == len(emails) else ""))
        if email or not all(searchable(word) in KIND_OF for word in words):
            ids = [word for word in words if has_digit(word)]
            yield [" ".join(word for word in words if not has_digit(word)), "".join(ids[:1]), email]


def kinds_in(listing: Listing) -> list[str]:
    """A guess for each column, by its heading or else by what it holds."""
    keys = list(map(searchable, listing.header))
    kinds = [KIND_OF.get(key, "") for key in keys]
    if "id" in keys and (listing.is_canvas or "sisuserid" in keys):
        kinds[keys.index("id")] = "canvas_id"
    if listing.is_canvas:
        end = kinds.index("section") + 1
        kinds = kinds[:end] + [""] * (len(kinds) - end)
    kinds = [kind if kind not in kinds[:at] else "" for at, kind in enumerate(kinds)]
    if any(listing.header):
        return kinds
    for at in range(min(len(kinds), HEADER_WITHIN)):
        cells = listing.column(at)
        emails = sum(bool(EMAIL.fullmatch(cell)) for cell in cells)
        ids = sum(has_digit(cell) and " " not in cell for cell in cells)
        if emails > len(cells) / 2:
            guess = "email"
        elif cells == [str(number) for number in range(1, len(cells) + 1)]:
            guess = ""  # the rows are numbered
        elif len(set(cells)) < len(cells) / 2:
            guess = "section"
        else:
            guess = "number" if ids > len(cells) / 2 else "name"
        kinds[at] = guess if cells and (guess == "name" or guess not in kinds) else ""
    return kinds


def people_in(listing: Listing, kinds: list[str]) -> Iterator[Found]:
    """The students in a list, without Canvas's rows under its header or its test student."""
    for row in listing.rows:
        cells: dict[str, str] = {}
        for at, kind in enumerate(kinds):
            cell = listing.cell(row, at)
            if (
                kind
                and cell
                and (kind in ("name", "first", "last") or searchable(cell) not in NO_VALUE)
            ):
                cells[kind] = f"{cells[kind]} {cell}" if kind in cells else cell
        role, first, last = (cells.pop(kind, "") for kind in ("role", "first", "last"))
        if EMAIL.fullmatch(cells.get("login", "")) and "email" not in cells:
            cells["email"] = cells["login"]
        if "@" not in cells.get("email", "@"):
            cells.setdefault("login", cells.pop("email"))
        person = Particulars(**{"name": f"{first} {last}".strip()} | cells)
        is_somebody = (
            any(person._replace(section="")) and searchable(person.name) not in NO_STUDENTS
        )
        if is_somebody and STUDENT_ROLES.search(role) and row != listing.header[: len(row)]:
            yield Found(row, person)
