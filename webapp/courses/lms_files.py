"""Fills in an LMS's own export of its gradebook, so that it can be imported again.

Only rows of that export are written, because one unknown student stops Moodle's whole import. Only
the chosen columns are written, so that no other grade is put back to an older value.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from game import Refusal
from webapp.courses.matching import Directory
from webapp.courses.roster_files import Listing, kinds_in, people_in
from webapp.courses.tasks import out_of
from webapp.drawing.numbers import rounded
from webapp.people.names import searchable
from webapp.storage.homework import Assignment
from webapp.storage.people import Particulars
from webapp.web.typed_numbers import number_in

POINTS_POSSIBLE = "    Points Possible"
CANVAS_COLUMN = re.compile(r"(.*) \(\d+\)")  # its totals have no number, and cannot be imported
MOODLE_COLUMN = re.compile(r"(?:[^:]*: )?(.*) \(Real\)")
MOODLE_OUT_OF = 100  # what a new grade item has


class FilledColumn(NamedTuple):
    assignment: Assignment
    heading: str  # of a column that the LMS has, or else of a new one
    out_of: float


class Export:
    def __init__(self, listing: Listing, directory: Directory) -> None:
        self.listing, self.kinds = listing, kinds_in(listing)
        if not any(listing.header) or not {"canvas_id", "number", "login", "email"} & set(
            self.kinds
        ):
            raise Refusal(
                "No column of that file is headed as an ID, a user name or an email address. "
                "Export the gradebook from your LMS as CSV or xlsx, with its headings in English."
            )
        self.is_canvas = listing.is_canvas
        found = [
            (row, person, directory.match(person).member)
            for row, person in people_in(listing, self.kinds)
        ]
        claims = Counter(member for *_, member in found)
        self.matched = [(row, member) for row, _, member in found if member and claims[member] == 1]
        self.strangers: list[Particulars] = [p for _, p, m in found if not m or claims[m] > 1]
        self.missing = [each for each in directory.members.values() if claims[each] != 1]

    @property
    def identifying(self) -> list[int]:
        if self.is_canvas:
            return list(range(self.kinds.index("section") + 1))
        return [at for at, kind in enumerate(self.kinds) if kind]

    @property
    def titles(self) -> dict[str, str]:
        """The grade columns, by heading."""
        pattern = CANVAS_COLUMN if self.is_canvas else MOODLE_COLUMN
        found = filter(None, map(pattern.fullmatch, self.listing.header))
        return {each[0]: each[1] for each in found if not each[1].lower().endswith(" total")}

    def possible_in(self, heading: str) -> float | None:
        """What a column is out of, which only Canvas's export says."""
        for row in self.listing.rows[:5] if self.is_canvas and heading in self.titles else ():
            if searchable(self.listing.cell(row, 0)) == "pointspossible":
                with suppress(Refusal):
                    return number_in(self.listing.cell(row, self.listing.header.index(heading)))
        return None

    def slimmed(self) -> Listing:
        """The listing without its grades, which are not needed and would make the form large."""
        kept = self.identifying[-1] + 1
        rows = [
            row if searchable(row[0]) == "pointspossible" else row[:kept]
            for row in self.listing.rows
        ]
        return Listing(header=self.listing.header, rows=rows)

    def heading_for(self, assignment: Assignment) -> str | None:
        wanted = searchable(assignment.title)
        return next((h for h, title in self.titles.items() if searchable(title) == wanted), None)

    def choice(self, assignment: Assignment, heading: str, most: float | None) -> FilledColumn:
        usual = out_of(assignment) if self.is_canvas else most or MOODLE_OUT_OF
        heading = heading if heading in self.titles else assignment.title
        return FilledColumn(assignment, heading, self.possible_in(heading) or usual)

    def filled(
        self, chosen: Sequence[FilledColumn], points: Mapping[tuple[str, str], float | None]
    ) -> Iterator[list[object]]:
        if len({each.heading for each in chosen}) < len(chosen):
            raise Refusal(
                "Two assignments would go in the same column. Choose one column for each."
            )
        columns = self.identifying
        yield [*(self.listing.header[at] for at in columns), *(each.heading for each in chosen)]
        if self.is_canvas:
            yield [POINTS_POSSIBLE, *[""] * (len(columns) - 1), *(each.out_of for each in chosen)]
        for row, member in self.matched:
            scores = (
                "EX"
                if (own := points[member.id, a.code]) is None
                else rounded(own * most / (out_of(a) or 1))
                for a, _, most in chosen
            )
            yield [*(self.listing.cell(row, at) for at in columns), *scores]
