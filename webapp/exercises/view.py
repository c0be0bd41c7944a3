"""All that an exercise's template gets. An answer is not here until its question is settled."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup
from sqlalchemy import Connection

from game import Refusal
from webapp.exercises import counterexamples, work
from webapp.exercises.instances import Instance, instance_of, last_game
from webapp.exercises.lines import OfLines, Ordering, ProofLine
from webapp.exercises.problem import Problem, problem_in
from webapp.exercises.questions import Given, Question
from webapp.exercises.typed import Typed
from webapp.play.screen import Screen, screen_of
from webapp.play.venues import Surroundings, venue_of
from webapp.storage import attempts, games
from webapp.storage.answers import Answer
from webapp.storage.attempts import Attempt


class Proved(NamedTuple):
    says: str
    claim: str
    instance: Instance | None


class Ending(NamedTuple):
    misses: int
    helped: bool
    hints: int
    proof: list[Proved]  # of a puzzle
    worked: list[Question]  # of a drill
    false: ProofLine | None  # the line that “Break it” had
    unplayed: str | None  # the level to play, to see the proof on a game of one's own


class View(NamedTuple):
    id: str
    title: str
    face: str
    given: str
    goal: str
    reminder: str
    is_proof: bool
    place: Surroundings
    turn: int
    number: int  # of the question, from 1
    questions: int
    kind: str = ""
    asked: dict[str, object] | None = None
    chart: Markup | None = None
    draft: Given = ()
    last: Answer | None = None
    read_as: Sequence[Markup] = ()  # how the last answer was understood
    evidence: Proved | None = None  # a true line that the student called false
    can_refute: bool = False
    can_show: bool = False
    complaint: str | None = None
    board: Screen | None = None
    ending: Ending | None = None


def view_of(
    db: Connection,
    attempt: Attempt,
    player: str,
    draft: Given | None = None,
    complaint: str | None = None,
) -> View:
    problem, at = problem_in(attempt.problem), work.settled_count(attempt)
    last = attempt.answers[-1] if attempt.answers else None
    view = View(
        attempt.id,
        *(
            problem.title,
            problem.face,
            problem.given,
            problem.goal,
            problem.reminder,
            bool(problem.puzzle),
        ),
        venue_of(attempt).surroundings(db, attempt),
        attempt.answered,
        at + 1,
        len(problem.questions),
        chart=problem.questions[-1].chart(attempt.answers),
        last=last,
        read_as=read_as(problem, last) if last else (),
        complaint=complaint,
    )
    if attempt.game_id and not view.place.closed and (game := games.by_id(db, attempt.game_id)):
        return view._replace(board=screen_of(db, game))
    if attempt.over:
        return view._replace(ending=ending_of(db, attempt, problem, player))
    question, evidence = problem.questions[at], None
    tried = last if last and not last.settles else None
    if tried and tried.line is not None and question.kind == "spotting":
        (evidence,) = proved(db, problem, player, [question.lines[tried.line]])[0]
    return view._replace(
        kind=question.kind,
        asked=question.asked(),
        draft=(tried.given if tried else ()) if draft is None else draft,
        evidence=evidence,
        can_show=venue_of(attempt).allows_hints(db, attempt),
        can_refute=counterexamples.line_to_refute(attempt) is not None,
    )


def read_as(problem: Problem, answer: Answer) -> list[Markup]:
    question = problem.questions[answer.question]
    if isinstance(question, Typed) and not answer.shown:
        with suppress(Refusal):  # an earlier version may have stored it
            return question.as_read(answer.given)
    return []


def proved(
    db: Connection, problem: Problem, player: str, lines: list[ProofLine]
) -> tuple[list[Proved], bool]:
    """The lines with their numbers, and whether the student has a game to show them on."""
    puzzle = problem.puzzle
    assert puzzle
    own = last_game(db, player, puzzle)
    return [Proved(each.says, each.claim, instance_of(puzzle, each, own)) for each in lines], bool(
        own
    )


def ending_of(db: Connection, attempt: Attempt, problem: Problem, player: str) -> Ending:
    first, puzzle = problem.questions[0], problem.puzzle
    if puzzle is None:
        return Ending(attempt.misses, attempt.helped, 0, [], [*problem.questions], None, None)
    lines, false = puzzle.proof, None
    if isinstance(first, Ordering):  # in the student's own order
        lines = [first.lines[int(at)] for at in attempt.answers[-1].given]
    elif isinstance(first, OfLines):
        false = next(line for line in first.lines if line.false)
    proof, has_played = proved(db, problem, player, lines)
    unplayed = None if has_played else puzzle.level
    hints = attempts.summaries(db, id=attempt.id)[0].hints
    return Ending(attempt.misses, attempt.helped, hints, proof, [], false, unplayed)
