"""Finds the students in a list, as an LMS or a spreadsheet exports it or as it is pasted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import mode
from string import digits

from game import Refusal
from webapp.people.names import one_line, searchable
from webapp.spreadsheets.cells import has_digit, is_missing, quoted
from webapp.spreadsheets.lists import Spreadsheet, check_size, read_spreadsheet
from webapp.storage.people import Particulars

LONGEST_CELL, COLUMNS_SHOWN = 500, 12
ROLES = {
    "name": "Name",
    "first": "First name",
    "preferred": "Preferred name",
    "last": "Last name",
    "number": "Student ID",
    "login": "User name",
    "email": "Email",
    "section": "Section",
    "status": "Status or role",
    "canvas_id": "Canvas ID",
    "lms_user": "LMS user",
    "": "Leave out",
}
NAMES = ("name", "first", "preferred", "last")
HEADING = re.compile(
    """(?:student)? (?: (?P<name> students? | (?:full|display)?names? )
    | (?P<first> (?:first|given|fore)(?:middle)?(?:names?)? )
    | (?P<preferred> preferred(?:first)?name )
    | (?P<last> (?:last|family|sur)(?:name)? )
    | (?P<number> (?:s|sis|sisuser|orgdefined)?id(?:number)? | perm | studentn(?:o|umber) )
    | (?P<login> (?:sis)?login(?:id)? | username | userid | netid )
    | (?P<email> e?mail(?:address)? )
    | (?P<section> (?:section|group|class|tutorial)(?:s|name)? )
    | (?P<status> (?:enroll?ment)?status | roles? )
    | (?P<canvas_id> canvas(?:user)?id )
    | (?P<lms_user> lmsuser ) )""",
    re.VERBOSE,
)
ENROLLED = {"enrolled", "registered", "active", "student", "learner"}
NO_STUDENTS = ("pointspossible", "studenttest", "teststudent", "total")
WORD = re.compile(r'"[^"@\d]+"|[^\s<>,;:|"()]+')  # a name in quotes keeps its comma
NUMBERING = re.compile(r"^\s*(\d{1,4}[.)]|[-*•]|To:|B?[Cc]c:)\s")
MARKED_ID = re.compile(r"^['#]|(?<=\d)[.,]00?$")  # Excel's, Brightspace's, and a number's ending
ROUNDED_ID = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


def role_named(heading: str) -> str:
    found = HEADING.fullmatch(searchable(heading))
    return str(found.lastgroup) if found else ""


def is_heading(cell: str) -> bool:
    return bool(role_named(cell))


def shape_of(cell: str) -> str:
    """What a cell or a word looks like: "email", "number" or "name"."""
    if not WORD.fullmatch(cell):
        return "name"
    return "email" if "@" in cell else "number" if has_digit(cell) else "name"


def read_list(data: bytes) -> Spreadsheet:
    sheet = read_spreadsheet(data, is_heading)
    rows = sheet.body.values()
    return sheet if sheet.header or is_tidy(rows) else tidied(map(" ".join, rows))


def read_pasted(text: str) -> Spreadsheet:
    """A pasted list. What a mail program gives is no table, whatever commas and quotes it has."""
    lines = text.strip().splitlines()
    is_mail = lines and ("<" in lines[0] or lines[0].count("@") > 1)
    return tidied(lines) if is_mail else read_list(text.encode())


def is_tidy(rows: Iterable[list[str]]) -> bool:
    """Whether each row is one student, each cell one thing, and each column things of one kind."""
    shapes: dict[int, str] = {}
    for row in rows:
        if "".join(row).count("@") > 1 or NUMBERING.match(row[0]):
            return False
        for at, cell in enumerate(row):
            shape = shape_of(cell)
            is_mixed = shape == "name" and ("@" in cell or (has_digit(cell) and not any(row[1:])))
            if is_mixed or (cell and shapes.setdefault(at, shape) != shape):
                return False
    return True


def tidied(lines: Iterable[str]) -> Spreadsheet:
    """A table of the students in some free text."""
    return as_table(person for line in lines for person in students_on(line))


def students_on(line: str) -> Iterator[Particulars]:
    """A student for each address in a line, or one if it has none. An address follows its name."""
    left = line.count("@")
    words = defaultdict[str, list[str]](list)
    for word in WORD.findall(NUMBERING.sub("", line)):
        words[shape_of(word)].append(word.strip("'\""))
        left -= word.count("@")
        if "@" in word and left:
            yield student_of(words)
            words.clear()
    if words["email"] or words["number"] or not all(map(is_heading, words["name"])):
        yield student_of(words)


def student_of(words: dict[str, list[str]]) -> Particulars:
    name, number = " ".join(words["name"]), "".join(words["number"][:1])
    return Particulars(name, number, email="".join(words["email"]))


def as_table(people: Iterable[Particulars]) -> Spreadsheet:
    """People as a list with a header, and with only the columns that hold something."""
    rows = [[ROLES[each] for each in Particulars._fields], *people]
    check_size(len(rows), len(rows[0]))
    columns = [each for each in zip(*rows, strict=True) if any(each[1:])]
    return Spreadsheet(rows=dict(enumerate(map(list, zip(*columns, strict=True)), 1)), header=1)


def roles_in(sheet: Spreadsheet) -> list[str]:
    """A proposal for each column, by its heading or else by what it holds."""
    keys, rows = list(map(searchable, sheet.headings)), list(sheet.body.values())
    roles = list(map(role_named, keys))
    is_canvas = any(key.endswith(("sisid", "sisuserid")) for key in keys) or any(
        row[0] == "Points Possible" for row in rows[:3]
    )
    for at, key in enumerate(keys):
        if is_canvas and key in ("id", "studentid"):
            roles[at] = "canvas_id"
        elif roles[at] in roles[:at] and roles[at] != "status":
            roles[at] = ""
    is_named = any(roles)
    for at, key in enumerate(keys[:COLUMNS_SHOWN]):
        guess = "" if role_named(key) else role_held([row[at] for row in rows if row[at]], is_named)
        if guess and (guess == "name" or guess not in roles):
            roles[at] = guess
    return roles


def without_grades(sheet: Spreadsheet) -> Spreadsheet:
    """The list up to its last useful column, since a whole gradebook would overfill a form."""
    width = max([COLUMNS_SHOWN, *(at + 1 for at, role in enumerate(roles_in(sheet)) if role)])
    return Spreadsheet(rows={n: row[:width] for n, row in sheet.rows.items()}, header=sheet.header)


def role_held(cells: list[str], is_named: bool) -> str:
    """What a column seems to hold. Beside known headings, only addresses and long IDs count."""
    if cells == [str(number) for number in range(1, len(cells) + 1)]:  # the rows are numbered
        return ""
    shape = mode(map(shape_of, cells))
    if len(set(cells)) < len(cells) / 2:
        return "" if is_named else "section"
    is_id = shape == "number" and all(len(cell) > 4 and cell.isalnum() for cell in cells)
    return shape if not is_named or shape == "email" or (is_id and len(set(cells)) > 1) else ""


def person_in(cells: Sequence[str], roles: Sequence[str]) -> Particulars:
    """Whom a row describes. An ID that a spreadsheet has rounded is left out."""
    found = defaultdict[str, str](str)
    for role, cell in zip(roles, cells, strict=True):
        if role in ("number", "login", "canvas_id"):
            cell = "" if ROUNDED_ID.fullmatch(cell) else MARKED_ID.sub("", cell)
        if role in NAMES or (role and not is_missing(cell)):
            found[role] = one_line(f"{found[role]} {cell}")
            if len(found[role]) > LONGEST_CELL:
                raise Refusal(f"The cell {quoted(cell)} has over {LONGEST_CELL} characters.")
    preferred, last = found["preferred"], found["last"]
    if not found["name"] or (preferred and last):
        found["name"] = one_line(f"{preferred.removesuffix(last) or found['first']} {last}")
    elif preferred not in found["name"]:
        found["name"] += f" ({preferred})"
    if "@" not in found["email"]:  # either column may hold the other's kind of thing
        found["login"] = found["login"] or found["email"]
        found["email"] = found["login"] if "@" in found["login"] else ""
    return Particulars(*(found[name] for name in Particulars._fields))


def is_somebody(person: Particulars) -> bool:
    return any(person._replace(section=""))


def rows_to_strike(sheet: Spreadsheet, roles: Sequence[str]) -> dict[int, str]:
    """The rows that are not enrolled students, each with the reason."""
    struck, headings = {}, sheet.headings
    for number, cells in sheet.body.items():
        person = person_in(cells, roles)
        name = searchable(person.name).rstrip(digits)
        if not is_somebody(person) or name in NO_STUDENTS or cells == headings:
            struck[number] = "no student"
    for at in (at for at, role in enumerate(roles) if role == "status"):
        said = {n: key for n, cells in sheet.body.items() if (key := searchable(cells[at]))}
        counts = Counter(said.values())
        # A registrar's own word for "enrolled" is the one that most rows have, but not all.
        usual = {each for each in counts if len(said) / 2 < counts[each] < len(said)}
        enrolled = counts.keys() & ENROLLED or usual
        struck |= {n: quoted(sheet.rows[n][at]) for n in said if said[n] not in enrolled}
    return struck
