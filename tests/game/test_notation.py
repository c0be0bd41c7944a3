import math
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import Refusal
from game.levels import LEVELS
from game.moments import moments_of
from game.notation import parse, value_of
from game.trials import trial_games
from webapp.drawing.notation import in_numbers, in_symbols

VALUES = {"n": 8, "OPT": 3, "M": 5, "ε": 0.25, "F": 0.4, "T": 50}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 - eps*F", 0.9),
        ("1−εF", 0.9),
        ("2OPT + log2n", 9),
        ("opt + LOG₂(n)", 6),
        ("ln n/T", math.log(8) / 50),
        ("2√(T ln n)", 2 * math.sqrt(50 * math.log(8))),
        ("floor(log_2 (n+1)) + 1", 4),
        ("⌊log₂ n⌋+1", 4),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("8/2/2", 2),
        ("5 - 2 - 1", 2),
        ("e^{-εM}", math.exp(-1.25)),
        ("exp(-εM)", math.exp(-1.25)),
        ("¾", 0.75),
        ("75 %", 0.75),
        ("n²", 64),
        ("ln(n)^2", math.log(8) ** 2),
        ("⌈log₂ (n+1)⌉ + ceil(2.0)", 6),
        ("2 x OPT", 6),
        ("\N{MATHEMATICAL ITALIC SMALL N}/2ᴹ", 0.25),
        ("floor(10^308)*floor(10^308)", None),
        ("1e999", None),
        ("1/0", None),
        ("ln(-1)", None),
        ("9^9^9", None),
        ("(-8)^0.5", None),
        ("W", None),
    ],
)
def test_a_formula_means_what_a_mathematician_would_read(text, value):
    assert value_of(parse(text).sides[0], VALUES) == (value and pytest.approx(value))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "missing at the end"),
        ("1 1/2", "Put a sign"),
        ("1½", "Put a sign"),
        ("(1", "never closed"),
        ("1)", "closes no bracket"),
        ("1 * * 2", "missing before"),
        ("log n", "Write ln"),
        ("x", "“x” has no meaning"),
        ("__import__('os')", "has no meaning"),
        ("(" * 161, "160 characters"),
    ],
)
def test_what_cannot_be_read_is_refused(text, message):
    with pytest.raises(Refusal, match=message):
        parse(text)


SUMS = st.recursive(
    st.integers(1, 9).map(str),
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from("+-*/"), inner).map("".join), inner.map("({})".format)
    ),
    max_leaves=12,
)


@given(SUMS)
def test_arithmetic_agrees_with_python_in_exact_fractions(text):
    exact = "".join(f"Fraction({each})" if each.isdigit() else each for each in text)
    try:
        expected = pytest.approx(float(eval(exact, {"Fraction": Fraction})))
    except ZeroDivisionError:
        expected = None
    assert value_of(parse(text).sides[0], {}) == expected


@given(st.text("0123.+-*/^()[]⌊⌋⌈⌉≤=nMeε√%½²⁻x l", max_size=14))
def test_any_text_is_refused_or_can_be_drawn(text):
    try:
        formula = parse(text)
    except Refusal:
        return
    assert formula.holds(VALUES) in (True, False, None)
    assert "<math" in in_symbols(text, True) and "<math" in in_numbers(text, VALUES)


def test_the_deepest_formula_is_no_trouble():
    assert "<math" in in_symbols("(" * 79 + "1" + ")" * 79)
    assert "<math" in in_symbols("√" * 159 + "1")


def test_a_formula_is_read_aloud():
    spoken = "W is at most n times (3 over 4) to the power"
    assert f'aria-label="{spoken} M"' in in_symbols("W ≤ n·(3/4)^[M]")
    assert f'aria-label="{spoken} blank"' in in_symbols("W ≤ n·(3/4)^[M]", True)


def by_hand(setup, rounds):
    """Each round's quantities, in exact fractions and with none of the learners' code."""
    name, weights = setup.learner, [Fraction(1)] * setup.experts
    keep = 1 - Fraction(str(setup.epsilon)) if "weighted" in name else 0
    totals, cost, runs, in_run = [0] * setup.experts, 0, 0, 0
    for played in rounds:
        old, costs = sum(weights), [int(each) for each in played.costs]
        wrong = sum(w for w, c in zip(weights, costs, strict=True) if c)
        if name.startswith("randomized"):
            paid = wrong / old
        else:
            up = sum(w for w, a in zip(weights, played.advice, strict=True) if a)
            paid = int((up > 0 if name == "elimination" else 2 * up > old) != played.label)
        if name != "elimination" or not played.label:
            weights = [w * keep if c else w for w, c in zip(weights, costs, strict=True)]
        totals = [t + c for t, c in zip(totals, costs, strict=True)]
        cost, in_run, new = cost + paid, in_run + paid, sum(weights)
        found = {"W_old": old, "W_new": new, "W_wrong": wrong, "F": paid, "M_run": in_run}
        if name == "iterated-majority" and not new:
            weights, runs, in_run = [Fraction(1)] * setup.experts, runs + 1, 0
        found |= {"runs": runs} if name == "iterated-majority" else {}
        yield found | {"W": sum(weights), "C": cost, "OPT": min(totals), "A": totals[0]}


@pytest.mark.parametrize(
    "level", ["elimination", "halving", "iterated-majority", "weighted-majority", "jam-dice"]
)
def test_the_quantities_agree_with_an_exact_second_implementation(level):
    setup = replace(LEVELS[level].setup, rounds=12, epsilon=0.3)
    for rounds in trial_games(setup, 20):
        for moment, exact in zip(
            moments_of(setup, rounds)[1:], by_hand(setup, rounds), strict=True
        ):
            assert {name: moment[name] for name in exact} == pytest.approx(
                {name: float(value) for name, value in exact.items()}
            )
