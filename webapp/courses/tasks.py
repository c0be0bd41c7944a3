"""What can be set: ready games, every puzzle and drill, and tasks of one's own."""

import re
from functools import lru_cache, partial

from flask import abort
from sqlalchemy import Connection

from game.levels import LEVELS
from webapp.courses import first_lecture, second_lecture
from webapp.courses.level_tasks import challenge_on
from webapp.courses.parts import (
    Challenge,
    FindingEpsilon,
    Part,
    Reaching,
    Solving,
    Task,
    Written,
    dealt,
)
from webapp.exercises import catalogue
from webapp.storage.homework import Assignment, assignment_at
from webapp.storage.plans import TaskPlan
from webapp.study.story.chapters import CHAPTERS

NO_TASK = "There is no such task here."
ALTERNATIVES = re.compile(r"\[\[([^\[\]|]*(?:\|[^\[\]|]*)+)\]\]")

READY = *first_lecture.TASKS, *second_lecture.TASKS
TASKS = {task.slug: task for task in (*READY, *second_lecture.COMPETITIONS)}
SAME_LENGTHS = (
    FindingEpsilon("short", "100 rounds", lengths=(100,)),
    FindingEpsilon("long", "10,000 rounds", lengths=(10_000,)),
)


def task_for(topic: catalogue.Topic) -> Task:
    parts = tuple(Solving(each.slug, each.label, each.summary) for each in topic.exercises)
    title = f"The proof: {topic.title}" if topic.exercises[0].puzzle else topic.title
    return Task(topic.slug, topic.face, title, topic.summary, parts)


def offered(db: Connection) -> list[Task]:
    return [*READY, *map(task_for, catalogue.offered(db))]


@lru_cache(maxsize=512)
def own_task(slug: str, plan: TaskPlan) -> Task | None:
    kind, _, name = slug.partition("-")
    if kind == "level":
        level = LEVELS[name]
        return Task(
            slug, level.face, level.title, level.blurb, (challenge_on(level, plan.targets),)
        )
    if kind == "chapter":
        chapter = CHAPTERS[name]
        exercise = catalogue.built_in()[chapter.practice[0]]
        aim = "a finished game and a bet, which need not be right"
        brief = "Play it in the story, and then come back here from your course page."
        reading = Reaching(slug, "The chapter", brief, aiming=aim, is_chapter=True)
        parts = reading, Solving(exercise.slug, exercise.title, exercise.summary)
        summary = "Play this chapter of the story, and do its exercise."
        return Task(slug, chapter.face, chapter.title, summary, parts)
    if kind == "question":
        return Task(slug, "professor", plan.title, "Answer in your own words.", ())
    return TASKS[slug]._replace(parts=SAME_LENGTHS) if plan.same_lengths else TASKS.get(slug)


def question_in(plan: TaskPlan, slug: str, lot: str) -> Written:
    """The plan's own question, with the student's choice in place of each [[4|8|16]]."""

    def chosen(found: re.Match[str]) -> str:
        return dealt(found[1].split("|"), lot, slug).strip()

    return Written(*(ALTERNATIVES.sub(chosen, text) for text in (plan.question, plan.model_answer)))


def task_in(db: Connection, assignment: Assignment, slug: str) -> Task:
    if slug not in assignment.tasks:
        abort(404, NO_TASK)
    plan = assignment.plans[slug]
    task = own_task(slug, plan) or task_for(catalogue.topic_called(db, slug) or abort(404, NO_TASK))
    if plan.question:
        task = task._replace(question=partial(question_in, plan, slug))
    return task._replace(points=plan.points, answer_points=plan.answer_points)


def tasks_of(db: Connection, assignment: Assignment) -> list[Task]:
    return [task_in(db, assignment, slug) for slug in assignment.tasks]


def by_level(tasks: list[Task]) -> dict[str, tuple[Task, Challenge]]:
    """The task and part of each level. A game names only its level, so none may serve two."""
    return {
        variant.level: (task, part)
        for task in tasks
        for part in task.parts
        if isinstance(part, Challenge)
        for variant in part.variants
    }


def part_in(db: Connection, code: str, name: str) -> tuple[Task, Part]:
    tasks = tasks_of(db, assignment_at(db, code))
    found = ((task, part) for task in tasks for part in task.parts if name in part.names)
    return next(found, None) or abort(404, NO_TASK)
