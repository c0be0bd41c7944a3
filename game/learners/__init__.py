"""The algorithms, one to a file."""

from typing import TypeVar

from game.catalogue import classes_in
from game.learners.base import Chooser, Learner, Multiplicative, Voter
from game.vocabulary import Refusal

__all__ = ["LEARNERS", "Chooser", "Learner", "Multiplicative", "Voter", "make_learner"]

Kind = TypeVar("Kind", bound=Learner)

# In the order of the lecture.
FILES = (
    "elimination",
    "halving",
    "iterated_majority",
    "weighted_majority",
    "randomized_weighted_majority",
    "follow_the_leader",
    "adahedge",
    "fixed_share",
    "exp3",
    "doubling",
    "winnow",
)


LEARNERS = {kind.name: kind for kind in classes_in(__name__, FILES, Learner).values()}


def make_learner(
    name: str,
    epsilon: float = 0.5,
    rounds: int | None = None,
    budget: int = 0,
    alpha: float | None = None,
) -> Learner:
    """The learner of that name, with whichever of these settings it has a use for."""
    if name not in LEARNERS:
        raise Refusal(f"There is no learner called {name!r}. Choose from {', '.join(LEARNERS)}.")
    return with_settings(LEARNERS[name], epsilon=epsilon, rounds=rounds, budget=budget, alpha=alpha)


def with_settings(kind: type[Kind], **settings: object) -> Kind:
    wanted = getattr(kind, "__dataclass_fields__", {})
    return kind(**{key: settings[key] for key in wanted if settings.get(key) is not None})
