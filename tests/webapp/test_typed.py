"""A number means the same in every field, and a refused field gets a sentence of ours."""

import pytest
from pydantic import BaseModel, Field

from game import Refusal
from tests.homework import turn_dial
from tests.support import CHECKOUT, words
from webapp.web.parsing import parsed
from webapp.web.typed_numbers import number_in


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((typed, 11.67) for typed in ("11,67", "11.67", " +11,67 ", "11\uff0c67")),
        *((typed, 1234.5) for typed in ("1,234.5", "1.234,5", "1\u202f234,5", "1’234.5")),
        ("0,125", 0.125),
        (",5", 0.5),
        ("1.125", 1.125),
        ("1,000,000", 1e6),
        ("−1,5e2", -150),
    ],
)
def test_a_number_is_read_as_it_was_meant(typed, meant):
    assert number_in(typed) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((typed, "must be a number") for typed in ("", "nan", "1,2,3")),
        ("1,500", "1500 or 1.5"),
        ("1e999", "ordinary size"),
        ("1e10", "a billion"),
    ],
)
def test_a_refused_bet_says_why_and_leaves_the_earlier_one(teacher, typed, cause):
    (student,) = teacher.admit()
    teacher.begin("bet", question="How many?")
    student.pick("11,67")
    refused = student.pick(typed)
    assert refused.status_code == 422
    assert cause in words(refused.text)
    teacher.press()
    assert [row["choice"] for row in teacher.export()] == ["11.67"]


def test_every_epsilon_takes_a_comma(visitor, teacher):
    assert "With ε = 0.25" in turn_dial(visitor, "0,25").text
    teacher.begin("experts", epsilon="0,25")
    assert "your weight by 0.75" in teacher.projector


def test_only_the_count_of_advisors_is_a_browsers_number_input():
    """Such an input drops a comma. The count needs one for its − and + buttons."""
    pages = (CHECKOUT / "templates").rglob("*.html")
    assert {page.name for page in pages if 'type="number"' in page.read_text("utf-8")} <= {
        "advisors.html"
    }


class Shape(BaseModel):
    count: int = Field(0, le=10)
    share: float = Field(0.5, ge=0.000001)
    name: str = Field("a", max_length=3, pattern="^[a-z]+$")
    many: list[int] = []


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"count": "x"}, "Check “count”: it must be a whole number."),
        ({"count": 11}, "Check “count”: it must be at most 10."),
        ({"share": 0}, "Check “share”: it must be at least 0.000001."),
        ({"name": "long"}, "Check “name”: it may have up to 3 characters."),
        ({"name": "?"}, "Check “name”: that value cannot be used here."),
        ({"many": [1, "x"]}, "Check entry 2 of “many”: it must be a whole number."),
    ],
)
def test_no_refusal_quotes_the_library(fields, sentence):
    with pytest.raises(Refusal) as refused:
        parsed(Shape, fields)
    assert str(refused.value) == sentence


def test_a_long_number_is_refused_before_it_is_normalized(monkeypatch):
    monkeypatch.setattr("webapp.web.typed_numbers.unicodedata", None)
    with pytest.raises(Refusal, match="must be a number"):
        number_in("1" + "\u0301\u0316" * 15_000)
