"""Choosing an assignment's tasks, their order and their points."""

from dataclasses import replace
from typing import Any

from flask import Response, abort, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from game.levels import LEVELS
from webapp.courses import level_tasks
from webapp.courses.assignment_pages import store_changes
from webapp.courses.pages import (
    ASSIGNMENT,
    Form,
    Points,
    Text,
    Titled,
    instructors,
    page,
    require_fresh,
)
from webapp.courses.parts import Task
from webapp.courses.progress import work_in
from webapp.courses.second_lecture import COMPETITIONS
from webapp.courses.tasks import ALTERNATIVES, by_level, offered, own_task, tasks_of
from webapp.drawing.prose import passage
from webapp.play.settings import level_called, settings_in
from webapp.play.solving import solved_once
from webapp.storage.grades import RUBRIC_ITEMS, RubricItem, marking_counts
from webapp.storage.homework import Assignment, end_previews
from webapp.storage.keys import new_token
from webapp.storage.plans import TaskPlan
from webapp.study.story.chapters import CHAPTERS
from webapp.web.pages import macro, see_other
from webapp.web.parsing import form_as, parsed
from webapp.web.submissions import submission_id
from webapp.web.typed_numbers import TypedNumber
from webapp.web.views import run

TASKS = ASSIGNMENT + "/tasks"
MOST_TASKS, LONGEST_QUESTION, MOST_CHOICES = 40, 3000, 50
FIRST_RUBRIC = ((1, "The answer is correct."), (0.5, "The answer is partly correct."))


def with_choice(text: str, at: int) -> str:
    return ALTERNATIVES.sub(lambda found: found[1].split("|")[at], text)


class OwnQuestion(Titled):
    question: Text = Field(
        min_length=1,
        max_length=LONGEST_QUESTION,
        title="the question",
        description="It may have Markdown and $LaTeX$. Write [[8|16|32]] to give each student one "
        "of those.",
    )
    model_answer: Text = Field(
        "",
        max_length=LONGEST_QUESTION,
        title="the markers’ good answer",
        description="A student who gets the question’s second choice also gets the second here.",
    )

    def checked(self) -> dict[str, Any]:
        groups = ALTERNATIVES.findall(f"{self.question} {self.model_answer}")
        if len(sizes := {each.count("|") + 1 for each in groups}) > 1:
            raise Refusal("Each [[…|…]] needs the same number of choices, to stay in step.")
        if (choices := max(sizes, default=1)) > MOST_CHOICES:
            raise Refusal(f"Each [[…|…]] may have up to {MOST_CHOICES} choices.")
        for text in (self.question, self.model_answer):
            for at in range(choices):
                passage(with_choice(text, at), strict=True)
        return dict(self)


class Worth(Form):
    points: Points = Field(0, title="the points")
    answer_points: Points = Field(0, title="the points for an answer")


class Share(Form):
    share: TypedNumber = Field(ge=-100, le=100, title="the target")


def plans_of(assignment: Assignment) -> dict[str, TaskPlan]:
    """In the order of the tasks."""
    return {slug: assignment.plans[slug] for slug in assignment.tasks}


def save(db: Connection, assignment: Assignment, plans: dict[str, TaskPlan]) -> Response:
    """Checks and stores the assignment's new plans, and redirects."""
    if len(plans) > MOST_TASKS:
        raise Refusal(f"An assignment may have {MOST_TASKS} tasks.")
    require_no_overlap(tasks_of(db, assignment._replace(tasks=tuple(plans), plans=plans)))
    for slug, plan in plans.items():
        if plan.answer_points not in (0, plan.rubric_points):
            fit_rubric(db, assignment.code, slug, plan)
            plans[slug] = replace(plan, rubric_points=plan.answer_points)
    store_changes(db, assignment, tasks=tuple(plans), plans=plans)
    return see_other(".assignment" if "done" in request.form else ".tasks")


def require_no_overlap(tasks: list[Task]) -> None:
    """Refuses two tasks that share a level or an exercise, which would earn points twice."""
    users: dict[str, Task] = {}
    for task in tasks:
        exercises = (f"exercise {part.slug}" for part in task.parts if part.kind == "exercise")
        for used in (*(f"level {each}" for each in by_level([task])), *exercises):
            if (other := users.setdefault(used, task)) is not task:
                raise Refusal(
                    f"“{task.title}” and “{other.title}” use the same {used.split()[0]}. "
                    "Put one of them in another assignment."
                )


def fit_rubric(db: Connection, code: str, slug: str, plan: TaskPlan) -> None:
    """Scales a task's rubric to the answer's new points, or starts one."""
    if plan.rubric_points:
        for item in RUBRIC_ITEMS.all(db, assignment=code, task=slug):
            scaled = item.points * plan.answer_points / plan.rubric_points
            RUBRIC_ITEMS.put(db, item._replace(points=scaled))
    else:
        for at, (share, words) in enumerate(FIRST_RUBRIC):
            points = share * plan.answer_points
            RUBRIC_ITEMS.insert(db, RubricItem(new_token(), code, slug, points, words, at))


def ready_tasks(db: Connection) -> dict[str, Task]:
    chapters = (own_task(f"chapter-{slug}", TaskPlan()) for slug in CHAPTERS)
    return {each.slug: each for each in (*offered(db), *chapters, *COMPETITIONS) if each}


def worths_in(assignment: Assignment) -> list[object]:
    plans = plans_of(assignment).items()
    return [(slug, float(each.points), float(each.answer_points)) for slug, each in plans]


@instructors.get(TASKS)
def tasks(db: Connection, assignment: Assignment) -> str:
    return page(
        "task_editor",
        shape=OwnQuestion,
        tasks=tasks_of(db, assignment),
        worths=worths_in(assignment),
        ready=[each for each in ready_tasks(db).values() if each.slug not in assignment.tasks],
        levels=list(LEVELS.values()),
        measure_of=level_tasks.measure_of,
    )


@instructors.get(TASKS + "/level")
def level_fields() -> str:
    level = level_called(request.args.get("level", ""))
    return macro("courses/parts.html", "level_fields")(level, level_tasks.measure_of(level))


@instructors.post(TASKS + "/ready")
def add_ready(db: Connection, assignment: Assignment) -> Response:
    ticked, ready, plans = request.form.getlist("task"), ready_tasks(db), plans_of(assignment)
    if not ticked or not set(ticked) <= set(ready):
        raise Refusal("Tick at least one of the tasks listed.")
    for slug in ticked:
        plans.setdefault(slug, TaskPlan(ready[slug].points, 1 if ready[slug].question else 0))
    return save(db, assignment, plans)


@instructors.post(TASKS + "/level")
def add_level() -> Any:
    form, level = request.form, level_called(request.form.get("level", ""))
    share = parsed(Share, {"share": form.get("share", "100").rstrip("% ")}).share / 100
    if share <= 0 and level.seat == "adversary":
        raise Refusal("The target must be more than 0.")
    setup = level.customised(**settings_in(form, level.settings))
    key = level.slug, setup, share
    targets = solved_once(level_tasks.targets_for, level, setup, share, key=key)

    def add(db: Connection, assignment: Assignment) -> Response:
        plans = plans_of(assignment)
        if plans.setdefault(f"level-{level.slug}", TaskPlan(targets=targets)).targets != targets:
            raise Refusal("This assignment has that level already. Remove it first.")
        return save(db, assignment, plans)

    return run(add)


@instructors.post(TASKS + "/question", TASKS + "/<slug>/question")
def write_question(slug: str = "") -> Any:
    words = form_as(OwnQuestion).checked()  # which is too slow for a write job

    def write(db: Connection, assignment: Assignment) -> Response:
        plans = plans_of(assignment)
        if not slug:
            plans.setdefault(f"question-{submission_id()}", TaskPlan(0, 1, **words))
        elif (old := plans.get(slug)) and old.title:
            new = plans[slug] = replace(old, **words)
            require_fresh(old, new)
            is_redealt = ALTERNATIVES.findall(old.question) != ALTERNATIVES.findall(new.question)
            if is_redealt and slug in marking_counts(db, assignment):
                raise Refusal(
                    "Students have answered this question, so each [[…|…]] must stay as it is. You "
                    "can change the other words, or add a new question."
                )
        else:
            abort(404, "There is no such question.")
        return save(db, assignment, plans)

    return run(write)


@instructors.post(TASKS)
def arrange(db: Connection, assignment: Assignment) -> Response:
    """Saves the points, whichever button was pressed."""
    require_fresh(worths_in(assignment))
    form, order, plans = request.form, tasks_of(db, assignment), {}
    if form.get("up") in assignment.tasks[1:]:
        at = assignment.tasks.index(form["up"])
        order.insert(at - 1, order.pop(at))
    for task in order:
        has = {"points": task.parts, "answer_points": task.question}
        worth = {name: form.get(f"{name} {task.slug}", "") for name in has if has[name]}
        if task.slug == form.get("remove"):
            clear_away(db, assignment, task)
        else:
            plans[task.slug] = replace(assignment.plans[task.slug], **dict(parsed(Worth, worth)))
    return save(db, assignment, plans)


def clear_away(db: Connection, assignment: Assignment, task: Task) -> None:
    """Removes a task's rubric, and refuses if a student has work in it other than a milestone."""
    end_previews(db, assignment=assignment.code)
    parts = {part.slug for part in task.parts if part.kind != "milestone"}
    for work in work_in(db, assignment).values():
        if parts & work.begun or task.slug in {*work.answers, *work.overrides}:
            raise Refusal("Students have work in that task, so it stays. You can give it 0 points.")
    RUBRIC_ITEMS.delete(db, assignment=assignment.code, task=task.slug)
