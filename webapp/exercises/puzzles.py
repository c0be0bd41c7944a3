"""A proof puzzle, and its file. docs/puzzles.md describes the format."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from game.boards import board_of
from game.boards.abilities import Attackable
from game.boards.switches import SwitchesBoard
from game.levels import LEVELS
from game.notation import parse
from game.quantities import MEANINGS, epsilon_for
from game.records import Claim, Setup
from game.vocabulary import BadField, Refusal
from webapp.drawing.prose import sentence
from webapp.exercises.lines import ProofLine
from webapp.play.settings import settings_in
from webapp.web.parsing import parsed
from webapp.web.step_files import Fields, located, read_steps, require_known
from webapp.web.typed_numbers import TypedNumber, TypedWholeNumber

READY = Path(__file__).parent / "ready"
MOST_STEPS, MOST_EXPERTS, MOST_ROUNDS = 24, 8, 30
# The levels on which a student can play a counterexample.
PLAYABLE = [
    slug
    for slug, level in LEVELS.items()
    if level.seat == "adversary"
    and board_of(level.setup).learner.experts_in_proofs
    and isinstance(board_of(level.setup), Attackable | SwitchesBoard)
    and not (level.setup.peek or level.setup.claim)
]


def readable(text: str) -> str:
    sentence(text, strict=True)
    return text


def related(text: str) -> str:
    if text and not parse(text).relations:
        raise Refusal("This formula needs one of the signs ≤, ≥, =, < and >.")
    return text


def unrelated(text: str) -> str:
    if parse(text).relations:
        raise Refusal("A usual answer is only what goes in the blank.")
    return text


READABLE = AfterValidator(readable)
Words = Annotated[str, Field(min_length=1, max_length=400), READABLE]
Statement = Annotated[str, AfterValidator(related)]


class FileHeading(BaseModel, str_strip_whitespace=True):
    title: str = Field(min_length=1, max_length=60)
    given: Annotated[str, Field(min_length=1, max_length=600), READABLE]
    level: str
    experts: Annotated[TypedWholeNumber, Field(le=MOST_EXPERTS)] | None = None
    rounds: Annotated[TypedWholeNumber, Field(le=MOST_ROUNDS)] | None = None
    budget: TypedWholeNumber | None = None
    epsilon: TypedNumber | None = None
    tuned: bool = False
    assumes: Statement = ""
    step: list[dict[str, Any]] = Field(min_length=2, max_length=MOST_STEPS, title="[[step]]")


class LineInFile(ProofLine, str_strip_whitespace=True, coerce_numbers_to_str=True):
    """A line, as a file may give it."""

    name: str = Field("", max_length=40)
    says: Words
    because: Words
    claim: Statement = ""
    when: Statement = ""
    hint: Annotated[str, Field(max_length=400), READABLE] = ""
    usual: dict[Annotated[str, AfterValidator(unrelated)], Words] = Field({}, max_length=8)


class Puzzle(BaseModel):
    title: str
    given: str
    level: str
    setup: Setup  # of its counterexamples and its examples
    fixed: bool = False  # the proof is for the set-up's ε alone
    tuned: bool = False  # the proof is for the ε that suits the length of the game
    assumes: str = ""
    lines: list[ProofLine]

    def __hash__(self) -> int:
        # Lets what is worked out about a puzzle be cached. Nothing changes one once it is read.
        return hash((self.title, self.setup))

    @property
    def proof(self) -> list[ProofLine]:
        return [line for line in self.lines if not line.false]

    @property
    def symbols(self) -> list[str]:
        formulas = (each for line in self.lines for each in (line.claim, *line.usual) if each)
        used = {name for each in formulas for name in parse(each).symbols}
        return [name for name in MEANINGS if name in used]

    @property
    def meanings(self) -> dict[str, str]:
        experts = board_of(self.setup).learner.experts_in_proofs
        return {name: each.format(experts=experts) for name, each in MEANINGS.items()}

    @property
    def constants(self) -> dict[str, float]:
        return {"ε": self.setup.epsilon} if self.fixed else {}

    def recalled(self, names: Collection[str]) -> list[tuple[str, str]]:
        """The formulas of these lines, with their words where a formula alone would mislead."""
        lines = (line for line in self.proof if line.name in names)
        return [(line.says if line.when or not line.claim else "", line.claim) for line in lines]

    def claim_of(self, line: ProofLine) -> Claim:
        words = line.says, line.because, line.hint
        return Claim(line.claim, line.when, self.assumes, self.tuned, *words)


@lru_cache
def read_puzzle(text: str) -> Puzzle:
    top, lines = read_steps(text, FileHeading, read_line)
    try:
        setup = setup_of(top)
    except Refusal as refusal:
        raise located(text, 0, refusal) from None
    for number, line in enumerate(lines, 1):
        if fault := fault_among(line, lines):
            raise located(text, number, fault)
    return Puzzle(**vars(top), setup=setup, fixed=top.epsilon is not None, lines=lines)


def ready_text(name: str) -> str:
    return (READY / f"{name}.toml").read_text(encoding="utf-8")


@cache
def ready_puzzle(name: str) -> Puzzle:
    return read_puzzle(ready_text(name))


def setup_of(top: FileHeading) -> Setup:
    if top.level not in PLAYABLE:
        raise BadField(f"The level must be one of {', '.join(PLAYABLE)}.", "level")
    given = top.model_dump(exclude_none=True)
    setup = LEVELS[top.level].customised(
        **settings_in(given, ("experts", "rounds", "budget", "epsilon"))
    )
    setup = replace(setup, rounds=min(setup.rounds, MOST_ROUNDS))
    if top.tuned and top.epsilon is not None:
        raise BadField("Give either “epsilon” or “tuned”, and not both.", "tuned")
    return replace(setup, epsilon=epsilon_for(setup.experts, setup.rounds)) if top.tuned else setup


def read_line(fields: Fields, before: list[ProofLine]) -> ProofLine:
    require_known(fields, LineInFile.model_fields)
    needs = fields.get("needs", [])
    step = parsed(LineInFile, fields | {"needs": needs if isinstance(needs, list) else [needs]})
    step.false |= bool(step.instead_of)
    step.name = step.name or str(len(before) + 1)
    if step.name in {line.name for line in before}:
        raise BadField(f"An earlier step is also named “{step.name}”.", "name")
    if unknown := set(step.needs) - {line.name for line in before if not line.false}:
        raise BadField(f"No earlier true step is named “{min(unknown)[:40]}”.", "needs")
    if step.claim.count("[") > 1 or (step.false and "[" in step.claim):
        raise BadField("A true step may have one blank, and a false step none.", "claim")
    return ProofLine(**step.model_dump())


def fault_among(line: ProofLine, lines: list[ProofLine]) -> BadField | None:
    proof = [each for each in lines if not each.false]
    if len(proof) < 2:
        return BadField("A proof needs at least two true steps.")
    if line.instead_of not in ("", *(each.name for each in proof)):
        return BadField(f"No true step is named “{line.instead_of[:40]}”.", "instead_of")
    if line in proof[:-1] and not any(line.name in each.needs for each in proof):
        return BadField("No later step needs this one. Name it in the “needs” of a step that does.")
    return None


def name_for(title: str) -> str:
    """The name under which an instructor's puzzle with this title is stored.

    >>> name_for("Halving, again!"), name_for("减半")
    ('own-halving-again', 'own-jianban')
    """
    from anyascii import anyascii

    return "-".join(["own", *re.findall("[a-z0-9]+", anyascii(title).lower())])[:70]
