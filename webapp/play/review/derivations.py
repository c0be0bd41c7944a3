"""The end of a proof by total weight: from floor ≤ ceiling to the bound, with no step skipped."""

from typing import NamedTuple

from game.proof import Proof


class Deduction(NamedTuple):
    words: str
    formula: str  # in game.notation


HALVING = (
    Deduction("The floor is under the ceiling.", "1 ≤ n·(1/2)^M"),
    Deduction("Take log₂ of both sides. The power becomes a product.", "0 ≤ log₂ n − M"),
    Deduction("M is a whole number, so round down.", "M ≤ ⌊log₂ n⌋"),
)
HALVED_WEIGHTS = (
    Deduction("The floor is under the ceiling.", "(1/2)^OPT ≤ n·(3/4)^M"),
    Deduction(
        "Take log₂ of both sides. Powers become products, and log₂(3/4) is −log₂(4/3).",
        "−OPT ≤ log₂ n − M·log₂(4/3)",
    ),
    Deduction(
        "Move M to the left, and divide by log₂(4/3), which is positive.",
        "M ≤ (OPT + log₂ n)/log₂(4/3)",
    ),
    Deduction("Finally, 1/log₂(4/3) is 2.4094…, so round it up.", "M ≤ 2.41·(OPT + log₂ n)"),
)
ANY_WEIGHTS = (
    Deduction("The floor is under the ceiling.", "(1 − ε)^OPT ≤ n·(1 − ε/2)^M"),
    Deduction(
        "Take ln of both sides. Powers become products.", "OPT·ln(1 − ε) ≤ ln n + M·ln(1 − ε/2)"
    ),
    Deduction(
        "Move M to the left. Then divide by −ln(1 − ε/2), which is positive.",
        "M ≤ (OPT·ln(1/(1 − ε)) + ln n)/ln(1/(1 − ε/2))",
    ),
)
RANDOMIZED = (
    Deduction("The floor is under the ceiling.", "(1 − ε)^OPT ≤ n·e^(−εC)"),
    Deduction("Take ln of both sides. Powers become products.", "OPT·ln(1 − ε) ≤ ln n − εC"),
    Deduction("Move εC to the left, and divide by ε.", "C ≤ (OPT·ln(1/(1 − ε)) + ln n)/ε"),
    Deduction(
        "As ln(1/(1 − ε)) ≤ ε/(1 − ε), a simpler but looser bound follows.",
        "C ≤ OPT/(1 − ε) + ln n/ε",
    ),
)


def derivation_of(proof: Proof) -> tuple[Deduction, ...]:
    weighted = HALVED_WEIGHTS if proof.epsilon == 0.5 else ANY_WEIGHTS
    return {"halving": HALVING, "weighted-majority": weighted}.get(proof.learner, RANDOMIZED)
