"""Lets a search go back to any earlier moment of a user's learner, whatever it keeps and where."""

import io
import pickle
from types import FunctionType, ModuleType

import numpy as np

from game.learners import Chooser, Learner, Voter
from game.search.plans import LIMIT, Work
from game.simulation.eligibility import own_copy
from game.simulation.stepping import Stepper, is_built_in
from game.vocabulary import DOWN, Feedback, Refusal, Vector


class Snapshots(Learner):
    """Stands in for a learner. Its memory is the number of a snapshot of that learner."""

    def __init__(self, learner: Learner, experts: int) -> None:
        self.stepper, self.work = Stepper(own_copy(learner), experts, seed=0), Work(LIMIT / 3)
        self.snapshots: list[tuple[bytes, int]] = []  # each with the round that first saw it
        self.numbers: dict[bytes, int] = {}
        self.code: dict[int, object] = {}  # which pickle could not find again by name
        self._saved()

    def start(self, experts: int) -> Vector:
        return np.zeros(1)

    def learn(self, memory: Vector, feedback: Feedback) -> Vector:
        # It decides first, since it may keep the advice for when it learns.
        advice = abs(feedback.costs - (feedback.label or DOWN))
        decision = self._decision(memory, advice)
        if not np.array_equal(decision, self._decision(memory, advice)):
            title = self.stepper.learner.title
            raise Refusal(
                f"{title} decided the same round in two ways, so it is not deterministic."
            )
        followed = int(decision.argmax()) if isinstance(self, Chooser) else None
        self.stepper.learn(feedback.costs.copy(), feedback.label, followed)
        return self._saved()

    def weights(self, memory: Vector) -> Vector:
        stepper = self._restored(memory)
        weights = stepper.odds() if isinstance(self, Chooser) else stepper.trust()
        return np.ones(stepper.experts) if weights is None else weights

    def predict(self, memory: Vector, advice: Vector) -> int:
        return self._restored(memory).vote(advice.copy())

    def _decision(self, memory: Vector, advice: Vector) -> Vector:
        is_chooser = isinstance(self, Chooser)
        return np.array(self.weights(memory) if is_chooser else self.predict(memory, advice))

    def _saved(self) -> Vector:
        file = io.BytesIO()
        pickler = pickle.Pickler(file)
        pickler.persistent_id = self._name_of  # type: ignore[method-assign]
        try:
            pickler.dump((self.stepper.learner, self.stepper.memory))
        except TypeError as error:
            title = self.stepper.learner.title
            raise Refusal(f"A search must copy all that {title} remembers, but {error}.") from None
        number = self.numbers.setdefault(file.getvalue(), len(self.snapshots))
        if number == len(self.snapshots):
            self.snapshots.append((file.getvalue(), self.stepper.round))
        return np.array([float(number)])

    def _name_of(self, part: object) -> int | None:
        self.work.spend(1)
        if isinstance(part, type | FunctionType | ModuleType):
            return id(self.code.setdefault(id(part), part))
        return None

    def _restored(self, memory: Vector) -> Stepper:
        saved, self.stepper.round = self.snapshots[int(memory[0])]
        self.work.spend(len(saved) / 50)
        unpickler = pickle.Unpickler(io.BytesIO(saved))
        unpickler.persistent_load = self.code.get  # type: ignore[method-assign]
        self.stepper.learner, self.stepper.memory = unpickler.load()
        return self.stepper


class VoterSnapshots(Snapshots, Voter):
    """Stands in for a voter."""


class ChooserSnapshots(Snapshots, Chooser):
    """Stands in for a chooser."""


def searchable(learner: Learner, experts: int) -> Learner:
    """A learner that plays as this one does, and whose whole state is its memory."""
    if is_built_in(learner):
        return learner
    return (VoterSnapshots if isinstance(learner, Voter) else ChooserSnapshots)(learner, experts)
