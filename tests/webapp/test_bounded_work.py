"""Each parser reads or refuses long and nested input, in steps in proportion to its length."""

import io
import random
import tracemalloc
import unicodedata
from contextlib import suppress

import pytest
from latex2mathml import commands
from openpyxl import Workbook

from game import Refusal
from tests.steps import lines_of_python
from webapp.courses import deadlines
from webapp.courses.student_lists import read_pasted, roles_in, rows_to_strike
from webapp.courses.task_editor import LONGEST_QUESTION, OwnQuestion
from webapp.courses.written_answers import LONGEST_ANSWER
from webapp.drawing import prose
from webapp.exercises.puzzles import read_puzzle
from webapp.lab.reader.steps import read_table
from webapp.people.names import as_name, key_of, searchable
from webapp.rooms.lessons.reader import read_lesson
from webapp.spreadsheets.lists import Spreadsheet
from webapp.web.parsing import parsed
from webapp.web.step_files import MOST_BYTES

# Each is a start, a piece that is repeated, a middle, a second repeated piece, and an end.
LATEX = [
    *(("$", opening, "x", "}", "$") for opening in ("{", "x^{", r"\sqrt{", r"\frac1{", r"\hat{")),
    *(("$", piece, "x", "", "$") for piece in ("x'", r"a\over ", r"\not", r"\large ", "x_1", "1")),
    ("$", r"\left(", "x", r"\right)", "$"),
    ("$", r"\begin{cases}", "x", r"\end{cases}", "$"),
    (r"$\begin{aligned}", "&", "", r"\\", r"\end{aligned}$"),
    ("$", r"\sideset{_1}{_1}{", "x", "}", "$"),
    (r"$\def\a#1{#1#1}", r"\a{", "x", "}", "$"),
    (r"$\newcommand\a[1]{#1#1}", r"\a{", "x", "}", "$"),
    (r"$\newenvironment{a}[1]{#1#1}{}", r"\begin{a}{", "x", r"}\end{a}", "$"),
    *(("", piece, "", "", "") for piece in ("$", "$a ", "$$a\n", "$$a\n\n", "\\$", "\\", r"\(")),
]
MARKDOWN = [
    *(("", piece, "a", "", "") for piece in ("> ", "- ", "1. ", "*a ", "_a*", "`a``", "[", "&#")),
    *(("", piece, "a", piece[::-1], "") for piece in ("*", "**_", "~~ ", "![")),
    ("", "a|", "\n", "-|", "\n" + "a\n" * 500),
]
VARIANTS = [
    ("[[" + "|".join(map(str, range(300))) + "]]", "*a* ", "", "", ""),
    ("", "[[", "|", "]]", ""),
    ("", "[[a|b]]", "", "", ""),
]
TOML = [
    *(("a", part, "=1", "", "") for part in (".a", ' . "a"', ".'.'", '."\\""')),
    ("[a", ".a", "]\n", "b.c=1\n", ""),
    ("a={b", ".a", "=1}", "", ""),
    *(("a=", *nest, "") for nest in (("[", "1", "]"), ("{a=", "1", "}"), ("1", "", ""))),
    ('a="""', "\n", "", "\\", ""),
    ('title="a"\n', "[[step]]\n", "", "", ""),
    ('title="a"\n[[step]]\n', "a=1\n", "", "#\n", ""),
]
CELLS = [
    *(("", piece, "x", "", "") for piece in ("1", "1,", "1 ", "$", '"', "1/", "Jan ", "é", "\n")),
    *(("", piece, "", "", "") for piece in ("a@b ", "a@b\n", "1. a\n", "2024-01-01 ", "a\t")),
    ("", "(", "1", ")", ""),
]
JSON = [
    *(('{"rows":', *nest, "}") for nest in (("[", "", "]"), ('{"a":', "1", "}"), ("1", "", ""))),
    ('{"header":[],"rows":[', "[1],", "[]", "", "]}"),
]


def texts(shapes, length):
    """Each shape at the full length, 30 deep, and then some that are mixed at random."""
    luck = random.Random(0)
    mixed = [[luck.choice(parts) for parts in zip(*shapes, strict=True)] for _ in range(10)]
    for start, opening, middle, closing, end in [*shapes, *mixed]:
        most = (length - len(start + middle + end)) // len(opening + closing)
        for times in (most, min(most, 30)):
            yield start + opening * times + middle + closing * times + end


def question(text):
    return OwnQuestion(title="Why", question=text).checked()


def roster(text):
    sheet = read_pasted(text)
    return rows_to_strike(sheet, roles_in(sheet))


def csv_cells(text):
    return read_table(f"day,A,{text}\n{text},1,2\n2024-01-02,{text},3\n".encode())


def xlsx_cells(text):
    book, file = Workbook(), io.BytesIO()
    for row in (["day", "A", text], [text, 1, 2], ["2024-01-02", text, 3]):
        book.active.append(row)
    book.save(file)
    return read_table(file.getvalue())


# A parser, its shapes and their length, and the lines of Python allowed for each character.
PARSERS = {
    "answer": (prose.with_formulas.__wrapped__, LATEX, LONGEST_ANSWER, 600),
    "sentence": (prose.sentence.__wrapped__, MARKDOWN, 1500, 600),
    "question": (question, LATEX + MARKDOWN, LONGEST_QUESTION, 600),
    "variants": (question, VARIANTS, LONGEST_QUESTION, 400),
    "lesson": (read_lesson, TOML, MOST_BYTES // 10, 100),
    "puzzle": (read_puzzle, TOML, MOST_BYTES // 10, 100),
    "csv": (csv_cells, CELLS, 2000, 200),
    "xlsx": (xlsx_cells, CELLS[:9], 2000, 200),
    "roster": (roster, CELLS, 2000, 100),
    "date": (lambda text: deadlines.from_field(text, ""), CELLS, 5000, 1),
    "name": (lambda text: (searchable(text), key_of(text), as_name(text)), CELLS, 2000, 40),
    "json": (lambda text: parsed(Spreadsheet, text.encode()), JSON, 60_000, 1),
}


@pytest.mark.parametrize(("parse", "shapes", "length", "steps"), PARSERS.values(), ids=PARSERS)
def test_work_and_output_stay_in_proportion(parse, shapes, length, steps):
    with suppress(Refusal):
        parse("$x$")  # so that imports are not counted
    for text in texts(shapes, length):
        print(ascii(text[:60]))  # the last line names the culprit
        with lines_of_python(steps * length), suppress(Refusal):
            assert len(str(parse(text))) < 100 * length


@pytest.mark.parametrize("parse", [read_lesson, read_puzzle])
def test_a_toml_file_takes_memory_in_proportion(parse):
    for text in texts(TOML[:6], 5000):
        tracemalloc.start()
        with suppress(Refusal):
            parse(text)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert most < 1000 * 5000, text[:60]


def test_a_long_name_is_refused_before_its_accents_are_sorted(monkeypatch):
    assert as_name("e\u0301" * 30) == "é" * 30
    with monkeypatch.context() as patch, pytest.raises(Refusal):
        patch.setattr(unicodedata, "normalize", None)
        as_name("a" + "\u0301" * 15_000 + "\u0316" * 15_000)


def test_no_latex_command_multiplies_what_is_inside_it():
    """A later converter may know more commands."""
    names = {each for each in vars(commands).values() if str(each)[:1] == "\\"}
    for name in names:
        for before, after in (("", "{x}{x}"), ("{_1}", "{x}"), ("{_1}{_1}", "")):
            with suppress(prose.BadLatex):
                drawn = prose.typeset(f"{name}{before}{{" * 3 + "Q" + f"}}{after}" * 3)
                assert drawn.count("Q") <= 1, name


def test_a_definition_is_shown_as_typed_and_refused_to_an_author():
    text = r"$\def\a{xx}\def\b{\a\a}\b$"
    assert text.strip("$") in prose.with_formulas(text)
    with pytest.raises(Refusal, match="def"):
        prose.passage(text, strict=True)
    assert prose.passage(r"\( a \) \[\begin{cases}a\\[2pt]b\end{cases}\]", True).count("<math") == 2
