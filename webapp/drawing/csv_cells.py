"""Text in a CSV file that a spreadsheet opens safely."""

import re

# Where the list separator is not a comma, a spreadsheet overlooks our quotes. A semicolon, a tab
# or a line break inside the text then starts a new cell.
BEFORE_FORMULA = re.compile(r'^(?= *[\t\r\n])|(?:^|(?<=[;\t\r\n]))(?=[ "]*[-=+@])')


def as_text(cell: object) -> object:
    """Keeps a spreadsheet from running someone's text as a formula."""
    return BEFORE_FORMULA.sub("'", cell) if isinstance(cell, str) else cell
