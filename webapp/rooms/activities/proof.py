"""The class's game, or one student's without their name, as an illustration of a proof."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from markupsafe import Markup
from pydantic import BaseModel
from sqlalchemy import Connection

from game.boards import BOARDS
from game.levels import LEVELS
from game.proof import Proof, has_proof, key_rounds, proof
from game.records import Setup
from game.referee import Referee
from game.vocabulary import BadField
from webapp.play.review.proofs import slide_of
from webapp.rooms.activities.base import Activity, PhoneDrawer, Progress, earlier
from webapp.rooms.activities.jury import Jury
from webapp.rooms.activities.selfpaced import VENUE, SelfPaced
from webapp.storage import games
from webapp.storage.rooms import Room, Student
from webapp.web.parsing import parsed

LEVELS_WITH_PROOFS = [
    slug
    for slug, level in LEVELS.items()
    if has_proof(level.setup) and BOARDS[level.setup.board].has_attack and not level.setup.peek
]


class Theorem(BaseModel):
    title: str
    level: str


class Showing(BaseModel):
    game: str | None = None
    round: int = 0
    last: int = 0
    stops: list[int] = []  # the rounds that the key steps through; with none, it takes them all
    solving: bool = False  # the derivation of the bound is showing

    def neighbour(self, step: int) -> int:
        stops = self.stops or list(range(self.last + 1))
        return stops[stops.index(self.round) + step]


class ProofShow(Activity[Theorem, Showing]):
    kind = "proof"
    plan_shape, state_shape = Theorem, Showing
    asks = ("level",)
    scored = False

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> BaseModel:
        theorem = parsed(Theorem, fields)
        if theorem.level not in LEVELS_WITH_PROOFS:
            raise BadField(f"The level must be one of {', '.join(LEVELS_WITH_PROOFS)}.", "level")
        return theorem

    @property
    def title(self) -> str:
        return self.plan.title

    @property
    def now(self) -> Progress:
        at, last = self.state.round, self.state.last
        if self.state.solving:
            return Progress("From the squeeze to the bound", back_step="Back to the chart")
        return Progress(
            f"After round {at} of {last}" if at else "Before round 1",
            f"Go to round {self.state.neighbour(1)}" if at < last else "Solve for the bound",
            "An earlier round" if at else None,
        )

    def attacks(self, db: Connection) -> list[Jury | SelfPaced]:
        """The earlier activities on this level, the latest first."""
        held: list[Jury | SelfPaced] = [*earlier(db, self.row, Jury)]
        held += earlier(db, self.row, SelfPaced)
        held.sort(key=lambda each: each.row.started, reverse=True)
        return [each for each in held if each.plan.level == self.plan.level]

    def begin(self, db: Connection) -> None:
        best = next(filter(None, (each.strongest_attack(db) for each in self.attacks(db))), None)
        self.state.game = best.id if best else None
        self.state.stops = list(key_rounds(self.argued(db)[0]))
        self.state.last = self.state.stops[-1]

    def advance(self, db: Connection, hands: int | None = None) -> None:
        if self.state.round == self.state.last:
            self.state.solving = True
        else:
            self.state.round = self.state.neighbour(1)

    def go_back(self) -> None:
        if self.state.solving:
            self.state.solving = False
        else:
            self.state.round = self.state.neighbour(-1)

    def argued(self, db: Connection) -> tuple[Proof, str]:
        """The proof, and whose game it is on."""
        game = games.by_id(db, self.state.game) if self.state.game else None
        found = game and proof(game.setup, games.rounds_of(db, game))
        if game and found:
            return found, "one student’s game" if game.venue == VENUE else "the class’s game"
        setup = next((each.plan.setup for each in self.attacks(db)), LEVELS[self.plan.level].setup)
        return scripted_proof(setup), "a scripted game, as no student has played one"

    def slide_in(self, macro: str, db: Connection) -> Markup:
        found, whose = self.argued(db)
        slide = slide_of(found, min(self.state.round, len(found.steps) - 1))
        return self.macro(macro)(self.title, whose, slide, self.state.solving)

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        same = self.slide_in("phone", db)
        return lambda student, pick: same

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        return self.slide_in("projector", db)


@lru_cache(maxsize=16)
def scripted_proof(setup: Setup) -> Proof:
    referee, chance = Referee(setup), np.random.default_rng(0)
    position, rounds = referee.begin(chance), []
    while not position.over:
        played, position = referee.play(position, referee.board.attack(position), chance)
        rounds.append(played)
    found = proof(referee.setup, rounds)
    assert found
    return found
