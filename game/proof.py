"""Which games illustrate a proof by total weight, and which of their rounds matter most.

The total weight is squeezed. It never falls below the best expert's own weight, the floor; and
whatever the learner pays takes a share of it away, which pushes down the ceiling. The guarantee is
floor ≤ ceiling, rearranged. The lines of each proof are in webapp/exercises/ready.
"""

from game.boards import BOARDS
from game.learners import LEARNERS
from game.learners.halving import Halving
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.learners.weighted_majority import WeightedMajority
from game.quantities import Moment
from game.records import Setup

PROVABLE = (Halving, WeightedMajority, RandomizedWeightedMajority)


def has_proof(setup: Setup) -> bool:
    is_provable = LEARNERS.get(setup.learner) in PROVABLE and not setup.changes_a_rule
    return is_provable and BOARDS[setup.board].has_regret


def key_rounds(setup: Setup, moments: list[Moment]) -> dict[int, str]:
    """The few rounds that are worth a stop, in order, each with the reason."""
    rounds = range(1, len(moments))
    if LEARNERS[setup.learner].randomized:
        reasons = {"Its costliest round": sorted(rounds, key=lambda at: -moments[at]["F"])}
    else:
        reasons = {
            "First mistake": [at for at in rounds if moments[at]["mistake"]],
            "First right call": [at for at in rounds if not moments[at]["mistake"]],
        }
    reasons["The floor first falls"] = [at for at in rounds if moments[at]["OPT"]]
    reasons["First round"] = list(rounds)
    stops = {len(rounds): "The end", 0: "The start"}
    for why, found in reasons.items():
        if found:
            stops.setdefault(found[0], why)
    return dict(sorted(stops.items()))
