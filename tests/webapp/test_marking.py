"""Typed answers: a right one is right however it is written, and a true one is no slip."""

# ruff: noqa: RUF001 - people type these characters

import random
import re
import sys
from functools import cache
from types import SimpleNamespace

import pytest

from game import Refusal
from game.learners import LEARNERS
from game.notation import parse, value_of
from tests.exercises import Work
from tests.support import CHECKOUT, words
from webapp.drawing.notation import figure, in_symbols
from webapp.exercises import typed
from webapp.exercises.catalogue import PROOFS, built_in
from webapp.exercises.drills import DRILLS
from webapp.exercises.drills.base import ask
from webapp.exercises.problem import problem_in
from webapp.exercises.typed import Typed

WITH_BOXES = [slug for slug in built_in() if slug.startswith(("fill-", "drill-"))]


@cache
def questions_of(slug, seed=0):
    """As they come back from the database."""
    stored = built_in()[slug].make(random.Random(seed)).model_dump_json()
    return [each for each in problem_in(stored).questions if isinstance(each, Typed)]


def gap(proof, blank, in_symbols=True, seed=0):
    alike = (each for each in questions_of(f"fill-{proof}", seed) if each.answers == [blank])
    return [each for each in alike if bool(each.symbols) == in_symbols][-1]


def number(answer):
    return ask("", answer, solution="", slip="Wrong", advice="")


def verdict(question, *given):
    marked = question.mark(given)
    return "right" if marked.right else "slip" if marked.slip else "neither"


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        (0.25, ["2.5e-1", "2.50E-01", "2,5e−1", "2.5 x 10^-1", "2.5×10⁻¹", "0.5ˆ2", "０．２５"]),
        (70, ["7E+1", "7e1", "70.", "70 minutes", "70 goals", "≈70", "50% of 140", "[3 + 4]·10"]),
        (0.125, ["0.5³", "⅛", "s = 1/8", "1/8 ≈ 0.125"]),
        (0.75, ["（1＋2）/4", "0,75", ".75", "¾", "75%", " 1 − 0.25 ", "3⁄4"]),
        (0.158, ["1.58e-1"]),
        (1 / 26, ["0.038", "0.0385", "3.8%"]),
    ],
)
def test_a_number_may_be_typed_as_people_write_it(value, spellings):
    assert {verdict(number(value), each) for each in spellings} == {"right"}


@pytest.mark.parametrize(
    "text", ["", "1,500", "1,2,3", "M", "1/0", "x = 3", "1 < 2", "1 - e", "floor(10^308)^2·10"]
)
def test_what_is_no_number_is_refused_in_a_sentence(text):
    with pytest.raises(Refusal, match=r"^[A-Z“].*\.$"):
        number(0.75).mark((text,))


def test_too_few_digits_are_no_slip_but_another_number_is():
    assert [verdict(number(1 / 26), each) for each in ("0.04", "0", "0.05")] == [
        *("neither", "slip", "slip")
    ]
    assert [verdict(number(100), each) for each in ("100.0", "101", "100.5")] == [
        *("right", "slip", "slip")
    ]


@pytest.mark.parametrize(
    ("proof", "blank", "right", "true", "false"),
    [
        ("randomized", "1 − εF", ["1-eps*f", "1-eF", "(2-2εF)/2"], ["1", "e^(-eF)"], ["1-ε"]),
        ("weighted-majority", "OPT + log₂ n", ["OPT+ln n/ln 2"], ["OPT+n"], ["OPT"]),
        ("tuning", "(ln n)/T", ["ln n/T", "1/T·ln(n)"], ["s^2"], ["ln(n)/2"]),
        ("iterated-majority", "⌊log₂ n⌋ + 1", ["floor(log2 (2n))"], ["log2 n + 1"], ["1"]),
        ("halving", "log₂ n", ["floor(log2 n)", "⌊lg n⌋"], ["ceil(log2 n)", "n"], ["ln n"]),
        ("factor-of-two", "T/2", ["M/2", "0.5T"], ["T", "(A+B)/2"], ["T/3"]),
        ("factor-of-two", "T", ["M"], ["A + B"], ["2T"]),
        ("doubling", "log₂ T", ["ln T/ln 2"], ["log2 L", "phases - 1", "floor(log2 T)"], ["-99"]),
        ("winnow", "log₂ d", ["⌈log₂ d⌉", "ceil(log2 d)", "log2 n"], ["d"], ["3", "ln d"]),
        ("winnow", "2·wired", ["2r", "2 wired"], ["3r"], ["r"]),
        ("boosting", "(1 − error)/error", ["(1-e)/e", "1/ε - 1"], ["e^(2α)"], ["e/(1-e)"]),
        ("boosting", "error·(1 − error)", ["e(1-e)", "e - error²"], [], ["e"]),
        ("boosting", "n", ["n"], ["W/product"], ["1"]),
    ],
)
def test_a_formula_is_marked_by_its_meaning(proof, blank, right, true, false):
    marks = {each: verdict(gap(proof, blank), each) for each in (*right, *true, *false)}
    assert marks == (
        dict.fromkeys(right, "right")
        | dict.fromkeys(true, "neither")
        | dict.fromkeys(false, "slip")
    )


def test_an_unknown_word_is_named_whole():
    with pytest.raises(Refusal, match="“in” has no meaning"):
        number(0.25).mark(("1 in 4",))


@pytest.mark.parametrize("proof", PROOFS)
def test_an_example_has_no_zero_that_would_make_any_number_fit(proof):
    for question in (each for seed in range(3) for each in questions_of(f"fill-{proof}", seed)):
        symbols = parse(question.claim).symbols - {"W_new"}
        assert question.symbols or all(question.values[name] for name in symbols), question.claim


def test_a_false_formula_is_shown_a_game_that_breaks_it():
    said = gap("factor-of-two", "T/2").mark(("T/3",)).words
    rounds, best = map(int, re.search(r"T\W+(\d+) and \S+OPT\W+(\d+)", said).groups())
    assert rounds / 3 < best <= rounds / 2 and f"{best} ≤ {figure(rounds / 3)}" in said


def test_a_number_in_a_gap_is_marked_by_its_meaning_too():
    share = gap("weighted-majority", "3/4", in_symbols=False)
    assert [verdict(share, each) for each in ("0.75", "0.9", "0.6")] == ["right", "neither", "slip"]
    inside = gap("halving", "log₂ n", in_symbols=False).model_copy(update={"values": {"n": 10}})
    assert [verdict(inside, each) for each in ("3.32", "3", "3.9")] == ["right", "right", "slip"]


@pytest.mark.parametrize("places", [2, 3])
def test_a_result_may_go_on_from_the_rounded_number_that_was_accepted(places):
    def accepted(question, box=0):
        rounded = [round(float(each), places + (float(each) < 0.1)) for each in question.key()]
        assert verdict(question, *map(str, rounded)) == "right"
        return rounded[box]

    for seed in range(150):
        _, odds, worth = DRILLS["mix"].problem(random.Random(seed)).questions
        p, (left, right) = accepted(odds), odds.table.rows
        for dive in (1, 2):
            assert verdict(worth, f"{p}*{left[dive]} + (1-{p})*{right[dive]}") == "right"
            assert verdict(worth, f"{p}*{left[dive]}% + (1-{p})*{right[dive]}%") == "right"
        _, weights, error = DRILLS["boost"].problem(random.Random(seed)).questions
        points = re.search(r"\d+", error.prompt)[0]
        assert verdict(error, f"{points}*{accepted(weights, 1)}") == "right"
        s, rate, _ = DRILLS["epsilon"].problem(random.Random(seed)).questions
        assert verdict(rate, f"{accepted(s)}/(1 + {accepted(s)})") == "right"
        *_, second, _, third, regret = DRILLS["odds"].problem(random.Random(seed)).questions
        first, best = regret.table.rows[0][-1], re.search(r"cost (\d)", regret.solution)[1]
        assert (
            verdict(regret, f"{first} + {accepted(second)} + {accepted(third)} - {best}") == "right"
        )


def test_a_count_of_a_hundred_may_have_its_per_cent_sign():
    even = DRILLS["mix"].problem(random.Random(0)).questions[0]
    assert verdict(even, f"{even.key()[0]}%") == "right" and verdict(number(60), "60%") == "slip"


@pytest.mark.parametrize("slug", WITH_BOXES)
def test_what_a_solution_prints_is_true_and_right_when_it_is_typed_back(slug):
    for question in (each for seed in range(5) for each in questions_of(slug, seed)):
        if question.claim:
            printed = question.solution.removeprefix("The gap is ")
            for each in (printed, *re.split(" [=≈] ", printed)):
                assert verdict(question, each) == "right", each
        if not question.symbols:
            assert verdict(question, *(figure(float(each)) for each in question.key())) == "right"
        number = r"(?:[\d.()+−·/√½% ]|ln|log₂)"
        for sum_, result in re.findall(
            rf"(?:is|for|=) ({number}+) = (−?\d+\.?\d*)(?![\d/])", question.solution
        ):
            assert figure(value_of(parse(sum_).sides[0], {})) == result.rstrip("."), (
                question.solution
            )


def as_typed(latex):
    """What somebody who reads the typeset formula would type."""
    signs = {"varepsilon": "ε", "le": "≤", "ge": "≥", "cdot": "·", ",": " ", "text": ""}
    signs |= {"lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉"}
    text = re.sub(r"\\([a-z]+|,)", lambda found: f" {signs.get(found[1], found[1])}", latex)
    text = re.sub(r" frac\{(1|\s*ε)\}\{([^{}]*)\}", r"(\1/(\2))", text)
    return re.sub(r"dfrac\{(.*?)\}\{([^{}]*)\}", r"(\1)/(\2)", text)


def test_every_formula_of_the_revision_sheet_and_the_reminders_can_be_typed():
    text = (CHECKOUT / "docs/revision.md").read_text("utf-8").replace("$ $", " ")
    text += " ".join(drill.reminder for drill in DRILLS.values())
    formulas = [as_typed(each) for each in re.findall(r"\$([^$]+)\$", text)]
    # These have a letter that no exercise asks for, or a sum or a product over all the experts.
    formulas = [each for each in formulas if not re.search(r"\b[cx]\b|max|prod|log\(", each)]
    assert len(formulas) > 50 and all(parse(each).sides for each in formulas)


@pytest.mark.parametrize("proof", ["elimination", "halving", "iterated-majority", "winnow"])
def test_a_learners_guarantee_is_the_last_line_of_its_proof(proof):
    question = questions_of(f"fill-{proof}")[-1]
    printed = parse(LEARNERS[proof]().guarantee.partition(",")[0]).sides[-1]
    puzzle, claim = question.gap
    mine, right = typed.gaps.renamed(printed, puzzle.symbols), parse(claim.formula).sides[-1]
    for probe in typed.gaps.probes_for(puzzle, claim):
        assert value_of(mine, probe) == pytest.approx(value_of(right, probe))


def test_the_page_shows_how_an_answer_was_read(visitor):
    work = Work.on(visitor, "drill-coin")
    assert 'aria-label="7e+1 equals 70"' in work.answer(["7E+1"]).text
    assert 'aria-label="1 over 3 is about 0.3333"' in work.answer(["1/3"]).text
    assert "We read" not in words(work.answer(["12345"]).text)


def test_an_answer_is_marked_outside_the_write_job(visitor, monkeypatch):
    work, mark, held = Work.on(visitor, "drill-coin"), Typed.mark, []
    monkeypatch.setattr(
        Typed, "mark", lambda *a: held.append(work.store._writing.locked()) or mark(*a)
    )
    work.answer(["1"])
    assert held == [False]


def calls_made_by(work):
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        work()
    except Refusal:
        pass
    finally:
        sys.setprofile(None)
    return len(calls)


def test_a_long_answer_is_refused_before_anything_reads_it(monkeypatch):
    monkeypatch.setattr(typed, "WITH_COMMA", SimpleNamespace(sub=pytest.fail))
    with pytest.raises(Refusal, match="160 characters"):
        number(1).mark(("1" * 60_000,))


NESTINGS = [
    "2^{}",
    "√(1/{})",
    "ln(1/{})",
    "({})",
    "-({})",
    "⌈{}⌉",
    "{}²",
    "1/({})",
    "e^({})",
    "n{}",
]


@pytest.mark.parametrize("seed", range(40))
def test_the_work_on_a_nested_formula_grows_only_with_its_length(seed):
    luck, text, question = random.Random(seed), "n", gap("halving", "log₂ n")
    shapes = [NESTINGS[seed]] if seed < len(NESTINGS) else luck.sample(NESTINGS, 3)
    while len(longer := luck.choice(shapes).format(text)) <= 160:
        text = longer
    question.mark(("n",))  # the sample games are played once
    assert calls_made_by(lambda: in_symbols(text)) < 100 * len(text)
    assert calls_made_by(lambda: question.mark((text,))) < 5000 * len(text)
