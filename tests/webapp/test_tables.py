import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game import Refusal
from webapp.lab.reader.reading import Choices, Reading
from webapp.lab.reader.steps import read_table
from webapp.spreadsheets import limits
from webapp.spreadsheets.limits import MAX_BYTES, MAX_EXPERTS
from webapp.spreadsheets.table_rounds import TableForm

CLEAN = "day,Café,Zürich\nMon,1200.5,3\nTue,-0.25,40\nWed,7,2500\n"
COSTS = [[1200.5, 3], [-0.25, 40], [7, 2500]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
MANUAL = (Path(__file__).parents[2] / "docs" / "tables.md").read_text(encoding="utf-8")


def read(text, **choices):
    return read_table(text.encode(), Reading(Choices(**choices, typed=True)))


def test_the_manual_is_true():
    examples = re.findall(r"```csv\n(.*?)```\s+The best expert is (\w+), with (\d+)", MANUAL, re.S)
    assert [read(text).form for text, _, _ in examples] == list(TableForm)
    for text, best, cost in examples:
        table = read(text)
        totals = table.costs.sum(axis=0)
        assert (table.experts[totals.argmin()], totals.min()) == (best, int(cost))
    assert limits.LIMITS in MANUAL


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        EUROPEAN,
        "sep=;\n" + EUROPEAN,
        EUROPEAN.replace("1200,5", "1.200,5").replace("2500", "2.500"),
        EUROPEAN.replace("1200,5", "1\xa0200,5").replace("-", "−"),
        CLEAN.replace("1200.5", '"$1,200.50"').replace("-0.25", "(0.25)"),
        CLEAN.replace("-0.25", "-25%").replace("2500", "2.5E+3"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ",,"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n"),
        CLEAN.replace("\n", "\n,,\n \n"),
        CLEAN.replace("day", ""),
        re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
        re.sub(r"(?m)^(?=.)", ",", CLEAN),
        "Commute, by route\n\n" + CLEAN,
        "Commute, by route, 2024\n\n" + CLEAN,
        "# Saved on Monday, by me, at noon\nYear,2024\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        'day,Café,Zürich,Notes\nMon,1200.5,3,"rain,\nthen sun"\nTue,-0.25,40,\nWed,7,2500\n',
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(text):
    table = read(text)
    assert (table.experts, table.labels) == (("Café", "Zürich"), ("Mon", "Tue", "Wed"))
    assert (table.form, table.costs.tolist()) == (TableForm.COSTS, COSTS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    table = read_table(CLEAN.encode(encoding))
    assert (table.experts, table.costs.tolist()) == (("Café", "Zürich"), COSTS)
    assert ("not UTF-8" in table.notes[0]) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1250", "Łódź,Gdańsk"), ("cp1251", "Метро,Такси"), ("cp932", "バス,電車")],
)
def test_another_code_page_keeps_its_numbers_and_can_be_named(encoding, names):
    data = f"day,{names}\nMon,31,25\nTue,28,26\n".encode(encoding)
    table = read_table(data)
    assert table.costs.tolist() == [[31, 25], [28, 26]]
    assert "choose its encoding" in table.notes[0]
    assert ",".join(read_table(data, Reading(Choices(encoding=encoding))).experts) == names


@given(st.text(st.characters(categories=["L", "S"]), min_size=1, max_size=8))
def test_utf8_is_never_taken_for_another_encoding(name):
    assert read(f'day,"x{name}",B\nMon,1,2\nTue,3,5\n').experts == (f"x{name}", "B")


def test_notes_say_what_was_understood():
    assert pickle.loads(pickle.dumps(read("Commute\n\n" + EUROPEAN))).notes == (
        "Cells are separated by semicolons.",
        "The header is row 3; what stands above it was skipped.",
        "The decimal mark is a comma.",
        'The rounds are labelled by "day".',
        "No column is the outcome.",
    )


@pytest.mark.parametrize("pair", ["1/0", "Up/DOWN", "yes/No", "TRUE/FALSE", "+/-", "1/-1"])
def test_calls(pair):
    up, down = pair.split("/")
    table = read(f"A, Outcome ,B\n{up},{up},{down}\n{up},{down},{up}\n{down},{down},{up}\n")
    assert (table.form, table.experts) == (TableForm.CALLS, ("A", "B"))
    assert table.outcomes.tolist() == [1, 0, 0]
    assert table.advice.tolist() == [[1, 0], [1, 1], [0, 1]]
    assert table.costs.tolist() == [[0, 1], [1, 1], [0, 1]]
    assert pair == "1/0" or f"written {pair.lower()}," in " ".join(table.notes)
    window = table.window(1, 2)
    assert (window.labels, window.advice.tolist()) == (("2", "3"), [[1, 1], [0, 1]])


def test_probabilities_are_forecasts():
    table = read("outcome,A,B\nyes,0.75,1\nno,0.5,0\n")
    assert (table.form, table.outcomes, table.advice) == (TableForm.FORECASTS, None, None)
    assert table.costs.tolist() == [[0.25, 0], [0.5, 0]]


@pytest.mark.parametrize(
    ("name", "cells", "is_expert"),
    [
        ("round", "1 2 3", False),
        ("", "0 1 2", False),
        ("Unnamed: 0", "7 2 5", False),
        ("date", "45220 45227 45234", False),
        ("week", "49 50 51 52 1 2 3 4", False),
        ("when", "20240304 20240305 20240306", False),
        ("when", "4.3.2024 5.3.2024 6.3.2024", False),
        ("when", "4-Mar 5-Mar 6-Mar", False),
        ("Lauf", " ".join(map(str, range(1, 21))), False),
        ("Bus", "1 2 3", True),
        ("Bus", "10 20 30 40 50", True),
        ("Bus", "0 1", True),
        ("day", "30 25 41 28", False),
        ("Time", "30 25 41 28", True),
        ("Horizon", "3.5 2.25 4.1 2.8", True),
    ],
)
def test_the_first_column(name, cells, is_expert):
    table = read(f"{name},B\n" + "".join(f"{cell},17.5\n" for cell in cells.split()))
    assert table.experts == ((name, "B") if is_expert else ("B",))
    assert is_expert or table.labels == tuple(cells.split())


@pytest.mark.parametrize(
    ("text", "experts", "first_round"),
    [
        ('"A","B"\n"1",5,6\n"2",7,9\n"3",8,1\n', ("A", "B"), [5, 6]),
        (",0,1\n0,0.5,0.25\n1,1,0\n", ("0", "1"), [0.5, 0.25]),
        ("0,1,2\n0.5,0.25,1\n1,0,0\n", ("0", "1", "2"), [0.5, 0.25, 1]),
        ("day,66,101\nMon,5,6\nTue,7,9\n", ("66", "101"), [5, 6]),
        ("A,B,round\n5,6,1\n7,9,2\n8,1,3\n", ("A", "B"), [5, 6]),
        ("year,month,A\n2024,1,5\n2024,2,3\n", ("A",), [5]),
        ("Title\n\nA\n0.5\n0.25\n", ("A",), [0.5]),
        ("A,B\n1.234,2.345\n", ("A", "B"), [1.234, 2.345]),
        ("A;B\n1,234;2,345\n0,125;7\n", ("A", "B"), [1.234, 2.345]),
        ("A,B\n1,0\n0,1\n0,0\n0,0\n1,1\n", ("A", "B"), [1, 0]),
    ],
)
def test_unusual_tables(text, experts, first_round):
    table = read(text)
    assert (table.experts, table.costs[0].tolist()) == (experts, first_round)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("A,B\n", "Row 1 is the only row"),
        ("0.5,0.25\n1,0\n", "Row 1 .* no header"),
        ("Title\n\nA,B\n1,2\n\n3,\n", r'Row 6, column B \("B"\) has no value'),
        ('A,B\n"x\ny",2\n3,4\n5,6\n', "Row 2, column A"),
        ("A,B\n1,2\n-inf,4\n", "Row 3, column A"),
        ("A,B\n1,2\n1e999,4\n", "Row 3, column A .* too large"),
        ("day,A,B\nMon,x,y\nTue,1,2\nWed,3,4\n", "Row 2, column B"),
        ("A,B\n5 min,2\n7 min,4\n", "Row 2, column A"),
        ("day,A,B\nMon,1/2,2\nTue,1/4,4\n", "Row 2, column B"),
        ("A,B,C\n1,2,3\n4,5\n6,7,8\n", "Row 3, column C .* has no value"),
        ("A,B\n1,2\n4,5,6\n7,9\n", 'Row 3, column C holds "6"'),
        ("A,B,Notes\n1,2,\n4,1,500,\n7,9,wet\n7,9,dry\n", 'Row 3, column C holds "500"'),
        ("A,,C\n1,2,3\n4,5,6\n", "column B has no name"),
        (",B\n0.3,2\n0.1,5\n", "column A has no name"),
        ("outcome,A,Outcome\n1,0,1\n", "could each be the outcome"),
        ("A,B,A\n1,2,3\n", "column A .* name of another column"),
        ("A;B\n1.234;2.345\n", "Row 2 holds .* could be 1234 .* --decimal"),
        ("A;B\n1,234;2,345\n", "could be 1234 or 1.234"),
        ("A\tB\n1,230\t2,345\n426\t7\n", "could be 1230 or 1.23"),
        ("A;B\n0,5;2\n0.5;3\n", "Row 3, column A .* decimal mark is a comma"),
        ("A,B\n1,30\n2,25\n3,41\n4,28\n", "go up by 1"),
        ("A," * 30 + "B\n" + "x," * 30 + "1", "column U .* over 20 columns hold labels"),
        ("A,B\nup,down\n", "no outcome of calls"),
        ("outcome,A,B\nup,up,-\ndown,up,up\n", "Row 2, column C .* has no value"),
        ("outcome,A,B\nup,up,buy\ndown,up,sell\nup,up,buy\n", 'Row 2, column C .* "buy"'),
        ("outcome,A,B\n1,1,0\n0,11,0\n1,1,1\n0,0,1\n", "Row 3, column B .* holds 11"),
        ('A,B,Notes\n1,2,"wet\n3,4,dry\n', "Row 2 has a quotation mark"),
    ],
)
def test_a_refusal_names_the_cause(text, message):
    with pytest.raises(Refusal, match=message):
        read(text)


def test_a_long_table_is_read_to_its_end():
    rows = "A;B\n" + "1;2\n" * 100_000
    assert read(rows + "0,5;1.000\n").costs.sum(axis=0).tolist() == [100_000.5, 201_000]
    with pytest.raises(Refusal, match="Row 100002, column B"):
        read(rows + "1;\n")


def wide(experts):
    return ",".join(f"e{n}" for n in range(experts)) + "\n" + ",".join("7" * experts)


def test_limits():
    assert read(wide(MAX_EXPERTS)).costs.shape == (1, MAX_EXPERTS)
    tall = b"A\n" + b"1\n" * (3 * limits.MAX_ROUNDS)
    for data in (wide(MAX_EXPERTS + 1).encode(), b"," * 10**6, tall, bytes(MAX_BYTES + 1)):
        with pytest.raises(Refusal, match="too large"):
            read_table(data)


CELLS = ["", " ", "0", "1", "2", "-1", "0,5", "1.234", "up", "-", "+", "outcome", "date", "A", "B"]
ODD_CELLS = ['"', '"a\nb"', "nan", "1e999", "Total", "Notes", "# x", "\x0c", "\u2003", "²", "sep=;"]
ROWS = st.lists(st.lists(st.sampled_from(2 * CELLS + ODD_CELLS), max_size=4), max_size=6)
# Cells at random all but never make a table, so these are mostly numbers, under a header.
NUMBERS = st.sampled_from(20 * ["0", "1", "2", "-1", "0.5"] + CELLS + ODD_CELLS)
LIKELY_ROWS = st.lists(st.lists(NUMBERS, min_size=3, max_size=3), min_size=1, max_size=4)
NEARLY_TABLES = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)).encode(),
    ROWS | LIKELY_ROWS.map(lambda rows: [["A", "B", "C"], *rows]),
    st.sampled_from(",;\t"),
)


@settings(max_examples=250)
@given(NEARLY_TABLES | st.binary() | st.text().map(str.encode))
def test_any_bytes_give_a_table_or_a_one_line_refusal(data):
    try:
        table = read_table(data)
    except Refusal as refusal:
        assert len(str(refusal).splitlines()) == 1
    else:
        assert table.costs.shape == (len(table.labels), len(table.experts))
        assert table.costs.size and np.isfinite(table.costs).all()
