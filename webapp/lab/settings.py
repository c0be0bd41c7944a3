"""What the lab is asked to show. All of it lives in the page's address."""

import re
from typing import Any, Literal
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, Field
from werkzeug.datastructures import MultiDict

from game import FixedShare, Learner, RandomizedWeightedMajority, Refusal, Voter, make_learner
from game.adversaries import ADVERSARIES, Reactive
from game.experiments import Form
from game.learners import LEARNERS
from webapp.spreadsheets.limits import MAX_CELLS, MAX_EXPERTS, MAX_ROUNDS
from webapp.web.parsing import parsed
from webapp.web.typed_numbers import TypedNumber, TypedWholeNumber

MOST_REACTING_ROUNDS, MOST_TOURNAMENT_ROUNDS = 100_000, 10_000
MOST_SEEDS, MOST_SWITCHES = 1_000, 100
MOST_WATCHED = 500_000  # runs × experts, whose recent rounds an adversary that reacts remembers

TypedFields = dict[str, Any]  # as typed in the form, over the defaults
View = Literal["regret", "weights", "sweep", "luck", "tournament"]
VIEWS: dict[View, str] = {
    "regret": "Regret",
    "weights": "Weights",
    "sweep": "Every ε",
    "luck": "Luck",
    "tournament": "Tournament",
}

# The star of the course first, and those that can play anything before those that cannot.
LINE_UP = sorted(
    [kind for kind in LEARNERS.values() if not issubclass(kind, Voter)],
    key=lambda kind: kind is not RandomizedWeightedMajority,
) + [kind for kind in reversed(LEARNERS.values()) if issubclass(kind, Voter)]


class LabSettings(BaseModel):
    model_config = ConfigDict(frozen=True)

    view: View = "regret"
    source: str = Field(default="two-phase", max_length=80)  # a name, game:TOKEN or table:TOKEN
    learner: tuple[str, ...] = ("randomized-weighted-majority", "adahedge")
    epsilon: TypedNumber = Field(default=0.1, ge=0.0001, le=0.9999)
    rounds: TypedWholeNumber = Field(default=1000, ge=1, le=MAX_ROUNDS)
    experts: TypedWholeNumber = Field(default=2, ge=2, le=MAX_EXPERTS)
    form: Form = "market"
    seed: TypedWholeNumber = Field(default=0, ge=0, le=10**9)
    alpha: TypedNumber = Field(default=0.01, ge=0.000001, le=0.9999)
    switches: TypedWholeNumber = Field(default=1, ge=0, le=MOST_SWITCHES)
    seeds: TypedWholeNumber = Field(default=100, ge=2, le=MOST_SEEDS, title="“runs”")

    @property
    def address(self) -> str:
        """The query string. It spells out defaults too, so that a link outlives them."""
        unused = unused_fields(self.view, self.source, self.learner)
        return urlencode(self.model_dump(exclude=unused), doseq=True, safe=":")

    @property
    def reacts(self) -> bool:
        return isinstance(ADVERSARIES.get(self.source), Reactive)

    @property
    def game(self) -> dict[str, Any]:
        """The arguments that set up a game against an adversary."""
        return self.model_dump(include={"rounds", "experts", "form", "seed"})

    def made(self, name: str, epsilon: float | None = None) -> Learner:
        return make_learner(name, epsilon or self.epsilon, alpha=self.alpha)

    def learners(self) -> list[Learner]:
        """The chosen learners, or all of them for a tournament."""
        everyone = self.view == "tournament"
        return [self.made(kind.name) for kind in LINE_UP if everyone or kind.name in self.learner]


def unused_fields(view: str, source: str, learners: tuple[str, ...]) -> set[str]:
    """The fields that the page hides. They are neither checked nor put in an address."""
    if view == "tournament":
        return {"source", "learner", "switches", "seeds"}
    unused = set() if source in ADVERSARIES else {"rounds", "experts", "form"}
    if FixedShare not in map(LEARNERS.get, learners):
        unused |= {"alpha", "switches"}
    return unused if view == "luck" else unused | {"seeds"}


def as_typed(query: "MultiDict[str, str]") -> TypedFields:
    """Every field, unchecked, for the form to show again."""
    fields = LabSettings().model_dump() | {key: value for key, value in query.items() if value}
    if "learner" in query:  # the form always sends a blank one, to tell none from the default
        fields["learner"] = tuple(dict.fromkeys(filter(None, query.getlist("learner"))))
    return fields


def checked(typed: TypedFields) -> LabSettings:
    unused = unused_fields(typed["view"], typed["source"], typed["learner"])
    fields = {key: value for key, value in typed.items() if key not in unused}
    if fields.get("source") == "game":
        fields["source"] = f"game:{replay_token(typed.get('replay', ''))}"
    settings = parsed(LabSettings, fields)
    if not settings.learner:
        raise Refusal("Tick at least one learner.")
    for name in settings.learner:
        make_learner(name[:80])
    require_size(settings)
    return settings


def replay_token(link: str) -> str:
    found = re.search(r"(?:^|/replays/)([\w-]{1,40})(?:$|[/?#](?!/))", link.strip(), re.ASCII)
    if not found:
        raise Refusal("Paste the replay link of a finished game.")
    return found[1]


def require_size(settings: LabSettings) -> None:
    if settings.rounds * settings.experts > MAX_CELLS:
        raise Refusal(f"Rounds × experts may be at most {MAX_CELLS:,}.")
    if settings.view == "tournament" and settings.rounds > MOST_TOURNAMENT_ROUNDS:
        raise Refusal(f"A tournament match has at most {MOST_TOURNAMENT_ROUNDS:,} rounds.")
    if settings.reacts and settings.rounds > MOST_REACTING_ROUNDS:
        raise Refusal(f"An adversary that reacts plays at most {MOST_REACTING_ROUNDS:,} rounds.")
    if settings.reacts and settings.seeds * settings.experts > MOST_WATCHED:
        raise Refusal(f"Against this adversary, runs × experts may be at most {MOST_WATCHED:,}.")
