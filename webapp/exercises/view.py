"""Builds all that an exercise's template gets. It holds no answer to an open question."""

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


class ExerciseEnding(NamedTuple):
    misses: int
    helped: bool
    hints: int
    failed: bool = False  # a graded try ended early
    proof: Sequence[tuple[ProofLine, Instance | None]] = ()  # of a puzzle
    worked: Sequence[Question] = ()  # of a drill
    false: ProofLine | None = None  # the line that “Break it” had
    unplayed: str | None = None  # the level to play, to see the proof on a game of one's own


class ExerciseView(NamedTuple):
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
    chart: Markup | None
    scene: Markup | None  # of a duel with the imp, who then gives the verdicts
    last: Answer | None
    read_as: Sequence[Markup]  # how the last answer was understood
    complaint: str | None
    kind: str = ""
    asked: dict[str, object] | None = None
    draft: Given = ()
    evidence: Instance | None = None  # for a true line that the student called false
    can_refute: bool = False
    can_show: bool = False
    hint: str = ""
    checks_left: int = 0  # in graded work
    board: Screen | None = None
    ending: ExerciseEnding | None = None


def view_of(
    db: Connection,
    attempt: Attempt,
    player: str,
    draft: Given | None = None,
    complaint: str | None = None,
) -> ExerciseView:
    problem, at = problem_in(attempt.problem), work.settled_count(attempt)
    last = attempt.answers[-1] if attempt.answers else None
    view = ExerciseView(
        attempt.id,
        problem.title,
        problem.face,
        problem.given,
        problem.goal,
        problem.reminder,
        bool(problem.puzzle),
        venue_of(attempt).surroundings(db, attempt),
        attempt.answered,
        at + 1,
        len(problem.questions),
        chart=problem.questions[-1].chart(attempt.answers),
        scene=problem.questions[-1].scene(attempt.answers),
        last=last,
        read_as=read_as(problem, last) if last else (),
        complaint=complaint,
    )
    if attempt.game_id and not view.place.closed and (game := games.by_id(db, attempt.game_id)):
        return view._replace(board=screen_of(db, game))
    if attempt.over:
        return view._replace(ending=ending_of(db, attempt, problem, player))
    question, evidence = problem.questions[at], None
    if draft is None:
        draft = last.given if last and not last.settles else ()
    if last and last.line is not None and question.kind == "spotting" and problem.puzzle:
        own = last_game(db, player, problem.puzzle)
        evidence = instance_of(problem.puzzle, question.lines[last.line], own)
    can_show = venue_of(attempt).allows_hints(db, attempt)
    return view._replace(
        kind=question.kind,
        asked=question.asked(),
        draft=draft,
        evidence=evidence,
        can_show=can_show,
        hint=hint_for(question, work.wrong_answers(attempt)) if can_show else "",
        checks_left=attempt.checks and work.checks_left(attempt),
        can_refute=counterexamples.board_to_play(attempt) is not None,
    )


def hint_for(question: Question, wrong: list[Answer]) -> str:
    """A hint that goes further with each wrong answer. The first has only its own explanation."""
    with suppress(Refusal):  # an earlier version may have stored it
        if wrong[1:] and (hints := question.hints(wrong[-1])):
            if len(wrong) - 2 < len(hints):
                return hints[len(wrong) - 2]
            return f"{hints[-1]} If you are still stuck, press “Show me”."
    return ""


def read_as(problem: Problem, answer: Answer) -> list[Markup]:
    question = problem.questions[answer.question]
    if isinstance(question, Typed) and not answer.shown:
        with suppress(Refusal):  # an earlier version may have stored it
            return question.as_read(answer.given)
    return []


def ending_of(db: Connection, attempt: Attempt, problem: Problem, player: str) -> ExerciseEnding:
    first, puzzle = problem.questions[0], problem.puzzle
    [summary] = attempts.SUMMARIES.all(db, id=attempt.id)
    ending = ExerciseEnding(attempt.misses, attempt.helped, summary.hints)
    if attempt.checks and not attempt.share:
        at, may_show = attempt.answers[-1].question, venue_of(attempt).allows_hints(db, attempt)
        worked = [each for each in problem.questions[at : at + 1] if may_show and each.solution]
        return ending._replace(failed=True, worked=worked)
    if puzzle is None:
        return ending._replace(worked=problem.questions)
    lines, false, own = puzzle.proof, None, last_game(db, player, puzzle)
    if isinstance(first, Ordering):  # in the student's own order
        orders = (answer.given for answer in attempt.answers if answer.settles)
        piles = (each.lines for each in problem.questions if isinstance(each, Ordering))
        lines = [pile[int(at)] for pile, order in zip(piles, orders, strict=False) for at in order]
    elif isinstance(first, OfLines):
        false = next(line for line in first.lines if line.false)
    return ending._replace(
        proof=[(line, instance_of(puzzle, line, own)) for line in lines],
        false=false,
        unplayed=None if own else puzzle.level,
    )
