"""The class's game, or one student's without their name, as an illustration of a proof."""

from functools import lru_cache

from pydantic import BaseModel

from game.boards import BOARDS
from game.boards.abilities import Attackable
from game.levels import LEVELS, Level
from game.proof import has_proof, key_rounds
from game.quantities import Moment
from game.records import Setup
from game.referee import Playthrough
from webapp.exercises.illustration import illustration_of, proof_moments
from webapp.rooms.activities.base import Activity, Progress
from webapp.rooms.activities.jury import Jury
from webapp.rooms.activities.of_level import OfLevel, levels_where
from webapp.rooms.activities.screens import Screens
from webapp.rooms.activities.selfpaced import VENUE, SelfPaced
from webapp.storage import games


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
        stops = self.stops or range(self.last + 1)
        return stops[stops.index(self.round) + step]


def can_show_proof(level: Level) -> bool:
    setup = level.setup
    is_plain = not (setup.peek or setup.claim)
    return is_plain and has_proof(setup) and issubclass(BOARDS[setup.board], Attackable)


class ProofShow(Activity):
    plan: ProofPlan
    state: ProofState
    kind = "proof"
    offer = "A proof", "Shown on the class’s best game of a level"
    form_shape, options = ProofPlan, levels_where(can_show_proof)
    scored = False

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

    def attacks(self) -> list[OfLevel]:
        """The earlier activities on this level, the latest first."""
        held: list[OfLevel] = self.earlier(Jury, SelfPaced)
        return [each for each in held if each.plan.level == self.plan.level]

    def begin(self) -> None:
        best = next(filter(None, (each.strongest_attack() for each in self.attacks())), None)
        self.state.game = best.id if best else None
        setup, moments, _ = self.proof_game()
        self.state.stops = list(key_rounds(setup, moments))
        self.state.last = self.state.stops[-1]

    def advance(self, hands: int | None) -> None:
        if self.state.round == self.state.last:
            self.state.solving = True
        else:
            self.state.round = self.state.neighbour(1)

    def go_back(self) -> None:
        if self.state.solving:
            self.state.solving = False
        else:
            self.state.round = self.state.neighbour(-1)

    def proof_game(self) -> tuple[Setup, list[Moment], str]:
        """The set-up and the moments of the game that is shown, and whose it is."""
        if game := self.state.game and games.by_id(self.db, self.state.game):
            whose = "one student’s game" if game.venue == VENUE else "the class’s game"
            return game.setup, proof_moments(game.setup, games.rounds_of(self.db, game)), whose
        setup = next((each.plan.setup for each in self.attacks()), LEVELS[self.plan.level].setup)
        return setup, scripted_moments(setup), "a scripted game, as no student has finished one"

    def shown(self) -> Screens:
        setup, moments, whose = self.proof_game()
        shown = illustration_of(setup, moments, min(self.state.round, len(moments) - 1))
        return self.screens(whose=whose, shown=shown, solving=self.state.solving)


@lru_cache(maxsize=16)
def scripted_moments(setup: Setup) -> list[Moment]:
    game = Playthrough(setup)
    board = game.board
    assert isinstance(board, Attackable)
    return proof_moments(setup, game.play(lambda so_far: board.attack(so_far.position)).rounds)
