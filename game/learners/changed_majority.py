import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from game.learners.base import NO_GUARANTEE, from_leader, weighted_sum
from game.learners.weighted_majority import CLEAR_MARGIN, WeightedMajority, exact
from game.records import Numbers, Updates
from game.vocabulary import DOWN, UP, Feedback, Refusal, Vector

HEAVIEST_PRIOR = 1_000_000


@dataclass(frozen=True)
class ChangedMajority(WeightedMajority):
    """Weighted Majority with some of its rules changed. The defaults change nothing.

    The proof keeps its three lines. If the total weight starts at S, a mistake leaves at most the
    `factor` k of it, and the best expert weighs at least L, then M ≤ ln(S/L) / ln(1/k).

    The memory is how often each expert has been cut.

    >>> cautious = ChangedMajority(threshold=2 / 3)
    >>> cautious.predict(cautious.start(3), np.array([1.0, 1.0, 0.0])), cautious.factor
    (0, Fraction(5, 6))
    """

    name = WeightedMajority.name
    title = WeightedMajority.title
    limit = "The advisor you must protect now decides every vote alone."
    fast_forwards = False

    threshold: float = 0.5  # it says up only if more than this share of the weight does
    prior: Numbers = ()  # the starting weights, if they are not all 1
    updates: Updates = "always"  # or only on its own "mistakes", or on its "misses" of an up
    floor: float = 0.0  # an expert with less than this times the average weight is not cut

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "prior", tuple(self.prior))
        if not (0 < self.threshold < 1 and 0 <= self.floor <= 1):
            raise Refusal("The threshold must lie between 0 and 1, and the floor from 0 to 1.")
        if not all(1 / HEAVIEST_PRIOR <= each <= HEAVIEST_PRIOR for each in self.prior):
            raise Refusal("A starting weight must be from a millionth to a million.")
        if self.updates not in get_args(Updates):
            raise Refusal("The updates are always, mistakes or misses.")

    def start(self, experts: int) -> Vector:
        if self.prior and len(self.prior) != experts:
            raise Refusal(f"The prior needs one weight for each of the {experts} experts.")
        return np.zeros(experts)

    def weights(self, memory: Vector) -> Vector:
        return super().weights(memory) * (self.prior or 1)

    def margin(self, memory: Vector, advice: Vector) -> Vector:
        return 2 * weighted_sum(self.weights(memory), advice - self.threshold)

    def predict(self, memory: Vector, advice: Vector) -> int:
        margin = float(self.margin(memory, advice))
        if abs(margin) > CLEAR_MARGIN:
            return int(margin > 0)
        weights = self.whole_weights(memory)
        return int(weights[advice == UP].sum() > exact(self.threshold) * weights.sum())

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        wrong, label = feedback.costs, feedback.label
        if self.updates != "always":
            was_right = self.predict(memory, 1 - wrong if label == UP else wrong) == label
            if was_right or (self.updates == "misses" and label == DOWN):
                return memory
        if self.floor:
            weights = self.whole_weights(memory)
            lightest = math.ceil(exact(self.floor) * weights.sum() / len(weights))
            wrong = wrong * (weights >= lightest)
        return memory + wrong

    def whole_weights(self, memory: Vector) -> NDArray[Any]:
        """Python integers in the exact ratios of the weights."""
        top, bottom = (1 - exact(self.epsilon)).as_integer_ratio()
        cuts = from_leader(memory).astype(int).astype(object)
        prior = np.array(self.whole_prior or 1, dtype=object)
        weights: NDArray[Any] = prior * top**cuts * bottom ** (cuts.max() - cuts)
        return weights

    @property
    def whole_prior(self) -> list[int]:
        unit = math.lcm(*(exact(each).denominator for each in self.prior))
        return [int(exact(each) * unit) for each in self.prior]

    @property
    def smaller_side(self) -> Fraction:
        """The least share of the weight that can mislead the vote."""
        return min(exact(self.threshold), 1 - exact(self.threshold))

    @property
    def factor(self) -> Fraction:
        """The most of the total weight that a mistake can leave. At 1 there is no guarantee."""
        cut = self.smaller_side - exact(self.floor)
        return (
            1 - exact(self.epsilon) * cut if cut > 0 and self.updates != "misses" else Fraction(1)
        )

    @property
    def idea(self) -> str:  # type: ignore[override]
        """The whole rule, in sentences for players."""
        vote = f"It says up if more than {exact(self.threshold)} of the weight says up."
        when = {
            "always": "After every round",
            "mistakes": "Only after its own mistakes",
            "misses": "Only after it wrongly says down",
        }
        cut = f"it multiplies each wrong advisor’s weight by {1 - exact(self.epsilon)}"
        spared = f", unless it is already below {exact(self.floor)} times the average" * bool(
            self.floor
        )
        prior = ", ".join(f"{each:g}" for each in self.prior)
        start = f"The weights start at {prior}. " * bool(prior)
        return f"{start}{vote} {when[self.updates]}, {cut}{spared}."

    @property
    def guarantee(self) -> str:
        if self.factor == 1:
            return NO_GUARANTEE
        room = f"{sum(self.prior) / min(self.prior):g}" if self.prior else "n"
        return f"M ≤ (OPT·ln(1/(1 − ε)) + ln {room}) / ln({1 / self.factor})"

    def bound(self, experts: int, best: float, rounds: int) -> float | None:
        room = sum(self.prior) / min(self.prior) if self.prior else experts
        fall = -math.log1p(self.factor - 1)
        return (math.log(room) + best * self.eta) / fall if fall else None
