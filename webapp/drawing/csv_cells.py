"""Text in a CSV file that a spreadsheet opens safely."""

import re

# Where the list separator is not a comma, a spreadsheet overlooks our quotes. A semicolon, a tab
# or a line break inside the text then starts a new cell.
BEFORE_FORMULA = re.compile(r'[;\t\r\n](?:(?=[ "]*[-=+@])|(?<=^\n)(?= *[\t\r\n]))')


def as_text(cell: object) -> object:
    """Keeps a spreadsheet from running someone's text as a formula."""
    if not (isinstance(cell, str) and cell):
        return cell
    # With a line break in front, the pattern always begins at a separator, which is quick to find.
    return BEFORE_FORMULA.sub(lambda found: found[0] + "'", "\n" + cell)[1:]
