"""How large a table may be."""

from game import Refusal
from webapp.spreadsheets.limits import MAX_BYTES

MAX_ROUNDS, MAX_EXPERTS, MAX_CELLS = 1_000_000, 5_000, 10_000_000
MAX_LABELS = 20  # columns
MAX_MAGNITUDE = 1e100  # leaves room to add up and square without overflow
LIMITS = (
    f"The limits are {MAX_ROUNDS:,} rounds, {MAX_EXPERTS:,} experts, "
    f"{MAX_CELLS:,} cells and {MAX_BYTES // 10**6} MB."
)


def check_size(rounds: int, experts: int) -> None:
    if rounds > MAX_ROUNDS or experts > MAX_EXPERTS or rounds * experts > MAX_CELLS:
        size = f"{rounds:,} rounds by {experts:,} experts"
        raise Refusal(f"The table is {size}, which is too large. {LIMITS}")
