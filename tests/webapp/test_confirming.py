"""The reader of lists, and the screen that confirms any file."""

import pytest
from flask import render_template_string

from game import Refusal
from webapp.spreadsheets.lists import MOST_ROWS, read_spreadsheet
from webapp.web.confirming import Corrections, confirmed, corrections_sent

PAGE = """{% from "spreadsheets/preview.html" import cell_preview %}
{{ cell_preview(preview, {"name": "Name", "": "Leave out"}) }}"""


def read(text, encoding="utf_8"):
    return read_spreadsheet(text.encode(encoding), lambda cell: cell in ("Name", "ID"))


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Teacher,kim@x.edu\n\nName,ID\nAda,1\n", 3),
        ("Name\nAda\nBo\n", 1),
        ("Cours 12\nNom;Courriel\nAda;ada@x.fr\nBo;bo@x.fr\n", 2),
        ("Ada,ada@x.edu\nBo,bo@x.edu\n", 0),
        ("Ada,Lovelace\nBo,Diddley,bo@x.edu\n", 0),
        ("Ada,Lovelace\nBo,Diddley\n", 0),
        ("Ada\nbo@x.edu\ncy@x.edu\n", 0),
    ],
)
def test_the_header_is_found_and_no_student_is_taken_for_one(text, header):
    assert read(text).header == header


@pytest.mark.parametrize("encoding", ["utf_8", "utf_8_sig", "utf_16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_list_is_written_as_it_came(encoding, separator):
    text = "Marks\r\nName,ID,Quiz [Pts: 5] |77\r\n  Points,,\r\nZoé,007,\r\n".replace(
        ",", separator
    )
    sheet = read(text, encoding)
    assert sheet.body == {3: ["Points", "", ""], 4: ["Zoé", "007", ""]}
    assert sheet.written(sheet.rows.values()) == text.encode(encoding)


def test_a_list_past_the_limit_is_refused():
    with pytest.raises(Refusal, match="up to"):
        read("Ada\n" * (MOST_ROWS + 1))


def test_only_changes_are_corrections_and_they_last(app):
    sheet = read("Name,ID\nPoints,\n" + "".join(f"P{n},{n}\n" for n in range(3, 41)))

    def after(shown, **changes):
        keep = [number for number, reason in shown.preview.rows.items() if not reason]
        form = {"shown": shown.preview.shown, "role:column A": "name", "keep": keep} | changes
        with app.test_request_context(method="POST", data=form):
            now = confirmed(
                sheet, ["name", "name"], {2: "no student"}, corrections_sent(["", "name"])
            )
            assert 'id="keep-40"' in render_template_string(PAGE, preview=now.preview)
        return now

    first = confirmed(sheet, ["name", "name"], {2: "no student"}, Corrections())
    assert after(first).preview.corrections == Corrections()
    second = after(first, keep=[2, 4, 5, 6, 39, 40], strike="10 - 12", **{"role:column B": ""})
    third = after(second, restore="11", every_row="on")
    assert [each.role for each in third.preview.columns] == ["name", ""]
    assert set(sheet.body) - set(third.rows) == {3, 10, 12}
    assert len(third.preview.rows) == 39
    with pytest.raises(Refusal, match="such as"):
        after(first, strike="last")
