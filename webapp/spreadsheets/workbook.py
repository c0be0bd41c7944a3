"""An xlsx workbook as a grid."""

import re
from dataclasses import replace
from io import BytesIO

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from game import Refusal
from webapp.spreadsheets.cells import is_value
from webapp.spreadsheets.grid import UNIT_SEPARATOR, Grid
from webapp.spreadsheets.reading import Reading, listed, quoted
from webapp.spreadsheets.workbook_survey import DAMAGED, Survey

ABOUT = re.compile(
    r"\W*(about|read ?me|notes?|info|contents|cover|meta ?data|legend|settings|config|summary)\b",
    re.IGNORECASE,
)


def read_workbook(data: bytes, reading: Reading) -> Grid:
    try:
        survey = Survey(data)
        book = CalamineWorkbook.from_filelike(BytesIO(survey.repacked))
        name, grid = likeliest_sheet(book, reading)
    except (Refusal, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # zip, zlib and XML each fail their own way; a Rust panic is no Exception
        raise Refusal(DAMAGED) from None
    others = [quoted(other) for other in reading.sheets if other != name]
    skipped = f", and not {listed(others)}" if others else ""
    reading.settled["sheet"] = name
    reading.notes.append(f"The table is on the sheet {quoted(name)}{skipped}.")
    return replace(grid, hidden=survey.hidden_columns(name))


def likeliest_sheet(book: CalamineWorkbook, reading: Reading) -> tuple[str, Grid]:
    """The first sheet that is not named as notes are, and in which most rows hold a value."""
    shown = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
    reading.sheets = [
        each.name for each in book.sheets_metadata if (each.typ, each.visible) == shown
    ]
    if (asked := reading.choices.sheet) and asked not in reading.sheets:
        raise Refusal(f"The workbook has no visible sheet {quoted(asked)}.")
    poorer = []
    for name in [asked] if asked else sorted(reading.sheets, key=lambda n: bool(ABOUT.match(n))):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        lines = [UNIT_SEPARATOR.join(map(cell_text, row)) for row in rows]
        grid = Grid.of(lines, UNIT_SEPARATOR, None)
        if len(grid.lines) > 1:
            valued = [any(map(is_value, row)) for row in grid.sample()]
            if sheet.width > 1 and sum(valued) > len(valued) / 2:
                return name, grid
            poorer.append((sum(valued), name, grid))
    if not poorer:
        raise Refusal("The workbook has no visible sheet with a header and a row below it.")
    return max(poorer, key=lambda each: each[0])[1:]


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # Beside text cells with decimal commas, 1.234 would pass for a thousand. 1.2340 cannot.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    text = cell.value if isinstance(cell, CellError) else str(cell)
    return text.removesuffix(" 00:00:00").replace(UNIT_SEPARATOR, " ")
