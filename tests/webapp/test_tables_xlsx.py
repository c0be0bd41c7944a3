from contextlib import suppress
from datetime import datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import Refusal
from webapp.lab.reader.reading import Choices, Reading
from webapp.lab.reader.steps import read_table

SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


def workbook(*sheets, **cells):
    book, file = openpyxl.Workbook(), BytesIO()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Page {index + 1}") if index else book.active
        for row in rows:
            sheet.append(row)
    for address, value in cells.items():
        book.active[address] = value
    book.save(file)
    return file.getvalue()


SMALL = workbook([["A", "B"], [1, 2], [4, 3]])


def repacked(changes, declared_size=None):
    file = BytesIO()
    with ZipFile(BytesIO(SMALL)) as source, ZipFile(file, "w", ZIP_DEFLATED) as copy:
        for name, xml in (
            {name: source.read(name) for name in source.namelist()} | changes
        ).items():
            copy.writestr(name, xml)
        if declared_size:
            copy.getinfo(SHEET).file_size = declared_size
    return file.getvalue()


def with_shared_strings(strings, rows):
    """As Excel saves text: once in a list, with each cell giving its place there."""
    listed = "".join(f"<si><t>{text}</t></si>" for text in strings)
    cells = ("".join(f'<c t="s"><v>{index}</v></c>' for index in row) for row in rows)
    body = "".join(f"<row>{row}</row>" for row in cells)
    sheet = f"<worksheet><sheetData>{body}</sheetData></worksheet>"
    return repacked({STRINGS: f"<sst>{listed}</sst>", SHEET: sheet})


def test_a_table_behind_a_page_of_notes():
    rows = [
        ["Commute"],
        [],
        [None, "date", "Bus", "Bike"],
        [None, datetime(2024, 3, 4), 1.234, "0.5"],
        [None, datetime(2024, 3, 5), 30, 1e-7],
    ]
    table = read_table(workbook([["Read me"], ["Times are in minutes"]], rows))
    assert (table.experts, table.labels) == (("Bus", "Bike"), ("2024-03-04", "2024-03-05"))
    assert table.costs.tolist() == [[1.234, 0.5], [30, 1e-7]]
    assert '"Page 2", and not "Sheet"' in table.notes[0]


def test_booleans_and_shared_strings_are_calls():
    booleans = workbook([["outcome", "A"], [True, True], [False, True]])
    words = with_shared_strings(["outcome", "A", "up", "down"], [[0, 1], [2, 2], [3, 2]])
    for table in map(read_table, (booleans, words)):
        assert (table.outcomes.tolist(), table.costs.tolist()) == ([1, 0], [[0], [1]])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (workbook([[], [None, "A", "B"], [None, 1, 2], [None, 3]]), "Row 4, column C .* no value"),
        (workbook([["A", "B"], [1, 2], [3, "#DIV/0!"]]), 'Row 3, column B .* "#DIV/0!"'),
        (workbook([["A", "B"], [1, 2]], XFD1048576="x"), "row 1048576, column XFD.* too large"),
        (workbook([["A", "B"], [1.234, "0,5"]]), "Row 2, column B .* decimal mark"),
        (workbook([]), "empty"),
        (repacked({}, declared_size=3 * 10**9), "unpacks to 3,000 MB"),
        (repacked({SHEET: " " * 10**6}, declared_size=100), "damaged"),
        (with_shared_strings(["x" * 10**6], [[0] * 50] * 50), "text takes 2,500 MB"),
        (SMALL[:1000], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old xls"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(data, message):
    with pytest.raises(Refusal, match=message):
        read_table(data)


@given(st.integers(0, 1000), st.text('0123456789AZ<>"/ rcv', max_size=3))
def test_a_damaged_sheet_gives_a_table_or_a_refusal(place, damage):
    xml = ZipFile(BytesIO(SMALL)).read(SHEET).decode()
    place %= len(xml)
    with suppress(Refusal):
        assert read_table(repacked({SHEET: xml[:place] + damage + xml[place + 1 :]})).rounds


@pytest.mark.parametrize(
    ("title", "about"),
    [
        ("About", [["Version", 2], ["Year", 2025], ["Rows", 3]]),
        ("Sheet", [["Author", "Kim"], ["Year", 2025], ["Units", "minutes"], ["Licence", "CC0"]]),
    ],
)
def test_an_about_sheet_and_hidden_columns_are_left_out(title, about):
    rows = [["day", "Bus", "helper", "more", "Bike"], ["Mon", 31, 0, 0, 25], ["Tue", 28, 0, 1, 26]]
    book, file = openpyxl.load_workbook(BytesIO(workbook(about, rows, rows))), BytesIO()
    book.worksheets[0].title = title
    book["Page 2"].column_dimensions.group("C", "D", hidden=True)
    book.save(file)

    def read(**choices):
        return read_table(file.getvalue(), Reading(Choices(**choices)))

    assert read().experts == ("Bus", "Bike")
    assert 'hidden in the workbook: "helper" and "more".' in read().notes[-1]
    assert read(roles={"more": "expert"}).experts == ("Bus", "more", "Bike")
    assert read(sheet="Page 3").experts == ("Bus", "helper", "more", "Bike")


def test_a_hidden_column_is_left_out_whatever_words_its_calls_use():
    rows = [["actual", "Copy", "Net"], ["spam", "spam", "ham"], ["ham", "ham", "ham"]]
    book, file = openpyxl.load_workbook(BytesIO(workbook(rows))), BytesIO()
    book.active.column_dimensions["B"].hidden = True
    book.save(file)
    assert read_table(file.getvalue()).experts == ("Net",)
