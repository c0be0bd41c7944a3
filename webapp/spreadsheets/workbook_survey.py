"""Measures an xlsx file before calamine opens it, and finds the hidden columns, which it does not.

Calamine lays a sheet out as a full rectangle with a copy of the text in every cell, and running
out of memory there ends the whole process. A file of a few kilobytes can ask for gigabytes.
"""

import re
from collections import Counter, defaultdict
from functools import cache
from io import BytesIO
from pathlib import PurePosixPath
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from webapp.spreadsheets.grid import column_key
from webapp.spreadsheets.limits import MAX_AREA, check_area, check_bytes

NEEDED_PART = re.compile(r"(xl/|_rels/|\[content_types\]).*\.(xml|rels)", re.IGNORECASE)


class Survey:
    def __init__(self, data: bytes) -> None:
        self.string_sizes, self.string_uses = list[int](), Counter[int]()
        self.links: dict[str, str] = {}  # from a sheet's name to an id, and from that to its file
        self.hidden = defaultdict[str, set[int]](set)
        packed = BytesIO()  # afresh, from the parts that were measured, since a zip's index can lie
        with ZipFile(BytesIO(data)) as source, ZipFile(packed, "w") as copy:
            parts = {part.filename: part for part in source.infolist()}
            needed = [part for name, part in parts.items() if NEEDED_PART.fullmatch(name)]
            check_bytes(sum(part.file_size for part in needed), "The workbook unpacks to")
            for part in needed:
                if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                    refuse()
                with source.open(part) as stream:
                    xml = stream.read(part.file_size)
                self.measure(part.filename, xml)
                copy.writestr(part.filename, xml)
        text = sum(size * self.string_uses[index] for index, size in enumerate(self.string_sizes))
        check_bytes(text, "The workbook’s text takes")
        self.repacked = packed.getvalue()

    def hidden_columns(self, sheet: str) -> frozenset[int]:
        return frozenset(self.hidden[self.links.get(self.links.get(f"sheet {sheet}", ""), "")])

    def measure(self, file: str, xml: bytes) -> None:
        self.file = PurePosixPath(file).name
        self.row = self.column = self.height = self.width = 0
        self.cell_is_shared = self.in_strings = self.expects_index = False
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self.enter
        parser.CharacterDataHandler = self.count_text
        parser.StartDoctypeDeclHandler = refuse
        parser.Parse(xml, True)

    def enter(self, tag: str, has: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self.cell_is_shared = has.get("t") == "s"
            self.column += 1
            if address := has.get("r"):
                letters = address.rstrip("0123456789")
                self.row, self.column = int(address[len(letters) :]), column_number(letters)
        elif tag in ("v", "is"):  # a cell without either is only formatting
            if self.row > self.height or self.column > self.width:
                self.height, self.width = max(self.height, self.row), max(self.width, self.column)
                what = f"With row {self.row}, {column_key(self.column - 1)}, a sheet"
                check_area(what, columns=self.width, cells=self.height * self.width)
            self.expects_index = self.cell_is_shared
        elif tag == "row":
            self.row, self.column = int(has.get("r", self.row + 1)), 0
        elif tag == "si":
            self.string_sizes.append(0)
            self.in_strings = True
        elif tag == "sst" and int(has.get("uniqueCount", 0)) > MAX_AREA["cells"]:
            refuse()
        elif tag == "col" and has.get("hidden") in ("1", "true"):
            self.hidden[self.file].update(range(int(has["min"]) - 1, int(has["max"]))[:16_384])
        elif tag == "sheet" and (ids := [has[key] for key in has if key.endswith(":id")]):
            self.links[f"sheet {has['name']}"] = ids[0]
        elif tag == "Relationship" and self.file == "workbook.xml.rels":
            self.links[has["Id"]] = PurePosixPath(has["Target"]).name

    def count_text(self, text: str) -> None:
        if self.in_strings:
            self.string_sizes[-1] += len(text)
        elif self.expects_index and text.isdigit():
            self.string_uses[int(text)] += 1
            self.expects_index = False


def refuse(*declaration: object) -> None:
    raise ValueError("No spreadsheet writes such a workbook.")


@cache
def column_number(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        refuse()
    return sum(26**place * (ord(letter) - ord("@")) for place, letter in enumerate(letters[::-1]))
