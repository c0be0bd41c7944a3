"""An xlsx workbook as a grid."""

import re
from dataclasses import replace
from io import BytesIO

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from game import Refusal
from webapp.spreadsheets.cells import is_value, quoted
from webapp.spreadsheets.grid import UNIT_SEPARATOR, Grid
from webapp.spreadsheets.workbook_survey import Survey

ABOUT = re.compile(
    r"\W*(about|read ?me|notes?|info|contents|cover|meta ?data|legend|settings|config|summary)\b",
    re.IGNORECASE,
)


def read_workbook(data: bytes, asked: str | None) -> Grid:
    try:
        survey = Survey(data)
        grid = likeliest_sheet(CalamineWorkbook.from_filelike(BytesIO(survey.repacked)), asked)
    except (Refusal, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # zip, zlib and XML each fail their own way; a Rust panic is no Exception
        raise Refusal("The file is damaged or is no xlsx workbook. Save it again.") from None
    return replace(grid, hidden=survey.hidden_columns(grid.sheet))


def likeliest_sheet(book: CalamineWorkbook, asked: str | None) -> Grid:
    """The first sheet not named as notes are, where most rows hold a value. Or else the longest."""
    shown = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
    names = [each.name for each in book.sheets_metadata if (each.typ, each.visible) == shown]
    if asked and asked not in names:
        raise Refusal(f"The workbook has no visible sheet {quoted(asked)}.")
    poorer = []
    for name in [asked] if asked else sorted(names, key=lambda each: bool(ABOUT.match(each))):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        lines = [UNIT_SEPARATOR.join(map(cell_text, row)) for row in rows]
        grid = Grid.of(lines, UNIT_SEPARATOR, sheet=name, sheets=names)
        valued = [any(map(is_value, row)) for row in grid.sample()] if grid.lines[1:] else []
        if sheet.width > 1 and sum(valued) > len(valued) / 2:
            return grid
        poorer.append((sum(valued), len(grid.lines), grid))
    return max(poorer, key=lambda each: each[:2])[2]


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # Beside text cells with decimal commas, 1.234 would pass for a thousand. 1.2340 cannot.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    text = cell.value if isinstance(cell, CellError) else str(cell)
    return text.removesuffix(" 00:00:00").replace(UNIT_SEPARATOR, " ")
