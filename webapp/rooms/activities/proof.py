"""The class's game, or one student's without their name, as an illustration of a proof."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from pydantic import BaseModel
from sqlalchemy import Connection

from game.boards import BOARDS
from game.boards.abilities import Attackable
from game.levels import LEVELS
from game.proof import has_proof, key_rounds
from game.quantities import Moment
from game.records import Setup
from game.referee import Referee
from webapp.exercises.illustration import illustration_of, proof_moments
from webapp.rooms.activities.base import Activity, MenuItem, Progress, earlier, one_of
from webapp.rooms.activities.jury import Jury
from webapp.rooms.activities.of_level import level_menu
from webapp.rooms.activities.screens import Screens
from webapp.rooms.activities.selfpaced import VENUE, SelfPaced
from webapp.storage import games

LEVELS_WITH_PROOFS = {
    slug: level
    for slug, level in LEVELS.items()
    if has_proof(level.setup)
    and issubclass(BOARDS[level.setup.board], Attackable)
    and not (level.setup.peek or level.setup.claim)
}


class ProofPlan(BaseModel):
    title: str
    level: str


class ProofState(BaseModel):
    game: str | None = None
    round: int = 0
    last: int = 0
    stops: list[int] = []  # the rounds that the key steps through; with none, it takes them all
    solving: bool = False  # the derivation of the bound is showing

    def neighbour(self, step: int) -> int:
        stops = self.stops or list(range(self.last + 1))
        return stops[stops.index(self.round) + step]


class ProofShow(Activity[ProofPlan, ProofState]):
    kind = "proof"
    plan_shape, state_shape = ProofPlan, ProofState
    form_shape = ProofPlan
    offer = "A proof", "Shown on the class’s best game of a level"
    scored = False

    @classmethod
    def menus(cls) -> dict[str, list[MenuItem]]:
        return {"level": level_menu(LEVELS_WITH_PROOFS.values())}

    @classmethod
    def plan_in(cls, fields: Mapping[str, object]) -> BaseModel:
        one_of(LEVELS_WITH_PROOFS, "level", fields.get("level"))
        return super().plan_in(fields)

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
        setup, moments, _ = self.proof_game(db)
        self.state.stops = list(key_rounds(setup, moments))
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

    def proof_game(self, db: Connection) -> tuple[Setup, list[Moment], str]:
        """The set-up and the moments of the game that is shown, and whose it is."""
        if game := self.state.game and games.by_id(db, self.state.game):
            whose = "one student’s game" if game.venue == VENUE else "the class’s game"
            return game.setup, proof_moments(game.setup, games.rounds_of(db, game)), whose
        setup = next((each.plan.setup for each in self.attacks(db)), LEVELS[self.plan.level].setup)
        return setup, scripted_moments(setup), "a scripted game, as no student has finished one"

    def shown(self, db: Connection) -> Screens:
        setup, moments, whose = self.proof_game(db)
        shown = illustration_of(setup, moments, min(self.state.round, len(moments) - 1))
        return self.screens(whose=whose, shown=shown, solving=self.state.solving)


@lru_cache(maxsize=16)
def scripted_moments(setup: Setup) -> list[Moment]:
    referee, chance = Referee(setup), np.random.default_rng(0)
    position, rounds = referee.begin(chance), []
    assert isinstance(referee.board, Attackable)
    while not position.over:
        played, position = referee.play(position, referee.board.attack(position), chance)
        rounds.append(played)
    return proof_moments(setup, rounds)
