"""Choosing an assignment's tasks, their order and their points."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, abort, render_template, request
from pydantic import Field
from sqlalchemy import Connection

from game import Refusal
from game.levels import LEVELS
from webapp.courses import level_tasks
from webapp.courses.assignment_pages import store_changes
from webapp.courses.forms import (
    Line,
    Points,
    Text,
    TrimmedForm,
    assignment_in,
    form_as,
    go,
    require_fresh,
)
from webapp.courses.parts import Task
from webapp.courses.progress import progress_by_student
from webapp.courses.second_lecture import COMPETITIONS
from webapp.courses.tasks import ALTERNATIVES, by_level, offered, own_task, task_in, tasks_of
from webapp.drawing.prose import passage
from webapp.people.staff import Rank
from webapp.play.settings import level_called, settings_in
from webapp.play.solving import solved_once
from webapp.storage import homework, schema
from webapp.storage.grades import OVERRIDES, RUBRIC_ITEMS, RubricItem, marking_counts, of_sheets
from webapp.storage.homework import Assignment
from webapp.storage.keys import new_token
from webapp.storage.plans import TaskPlan
from webapp.study.story.chapters import CHAPTERS
from webapp.web.database import store
from webapp.web.pages import macro
from webapp.web.parsing import parsed
from webapp.web.sign_in import open_to
from webapp.web.submissions import submission_id
from webapp.web.typed_numbers import TypedNumber

blueprint = Blueprint("task_editor", __name__, url_prefix="/<course>/assignments/<code:code>/tasks")

MOST_TASKS, LONGEST_QUESTION, MOST_CHOICES = 40, 3000, 50
FIRST_RUBRIC = ((1, "The answer is correct."), (0.5, "The answer is partly correct."))

Plans = dict[str, TaskPlan]  # in the order of the tasks


def with_choice(text: str, at: int) -> str:
    return ALTERNATIVES.sub(lambda found: found[1].split("|")[at], text)


class OwnQuestion(TrimmedForm):
    title: Line = Field(min_length=1, max_length=80, title="the title")
    question: Text = Field(min_length=1, max_length=LONGEST_QUESTION, title="the question")
    model_answer: Text = Field("", max_length=LONGEST_QUESTION, title="the good answer")

    def checked(self) -> dict[str, Any]:
        groups = ALTERNATIVES.findall(f"{self.question} {self.model_answer}")
        if len(sizes := {each.count("|") + 1 for each in groups}) > 1:
            raise Refusal(
                "Each [[…|…]] needs the same number of choices, so that they stay in step."
            )
        if (choices := max(sizes, default=1)) > MOST_CHOICES:
            raise Refusal(f"Each [[…|…]] may have up to {MOST_CHOICES} choices.")
        for text in (self.question, self.model_answer):
            for at in range(choices):
                passage(with_choice(text, at), strict=True)
        return self.model_dump()


class Worth(TrimmedForm):
    points: Points = Field(0, title="the points")
    answer_points: Points = Field(0, title="the points for an answer")


class Share(TrimmedForm):
    share: TypedNumber = Field(100, ge=-100, le=100, title="the target")


def share_asked_for() -> float:
    return parsed(Share, {"share": request.form.get("share", "100").rstrip("% ")}).share / 100


def plans_of(assignment: Assignment) -> Plans:
    return {slug: assignment.plans[slug] for slug in assignment.tasks}


def edited(
    course: str, code: str, edit: Callable[[Connection, Assignment, Plans], object]
) -> Response:
    """Has `edit` change the plans in place, checks and stores them, and redirects."""

    def job(db: Connection) -> None:
        assignment = assignment_in(db, course, code)
        plans = plans_of(assignment)
        edit(db, assignment, plans)
        if len(plans) > MOST_TASKS:
            raise Refusal(f"An assignment may have {MOST_TASKS} tasks.")
        changed = assignment._replace(tasks=tuple(plans), plans=plans)
        tasks = tasks_of(db, changed)
        require_no_overlap(tasks)
        for task in tasks:
            fit_rubric(db, code, task, assignment.plans.get(task.slug))
            if task.answer_points:
                plans[task.slug] = replace(plans[task.slug], rubric_points=task.answer_points)
        store_changes(db, assignment, tasks=changed.tasks, plans=plans)

    store().write(job)
    return go("courses.assignments.show" if "done" in request.form else ".show")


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


def fit_rubric(db: Connection, code: str, task: Task, before: TaskPlan | None) -> None:
    """Starts a task's rubric, or scales its items to the answer's new points."""
    rubric_points = before.rubric_points if before else 0
    if task.answer_points and not rubric_points:
        items = (
            RubricItem(new_token(), code, task.slug, share * task.answer_points, words, at)
            for at, (share, words) in enumerate(FIRST_RUBRIC)
        )
        RUBRIC_ITEMS.insert_all(db, items)
    elif task.answer_points not in (0, rubric_points):
        scaled = schema.rubric_items.c.points * task.answer_points / rubric_points
        db.execute(
            schema.rubric_items.update()
            .filter_by(assignment=code, task=task.slug)
            .values(points=scaled)
        )


def ready_tasks(db: Connection) -> dict[str, Task]:
    chapters = (own_task(f"chapter-{slug}", TaskPlan()) for slug in CHAPTERS)
    return {each.slug: each for each in (*offered(db), *chapters, *COMPETITIONS) if each}


@blueprint.get("")
@open_to(Rank.INSTRUCTOR)
def show(course: str, code: str) -> str:
    with store().read() as db:
        assignment = assignment_in(db, course, code)
        return render_template(
            "courses/task_editor.html",
            assignment=assignment,
            tasks=tasks_of(db, assignment),
            worths=worths_in(plans_of(assignment)),
            ready=[each for each in ready_tasks(db).values() if each.slug not in assignment.tasks],
            levels=list(LEVELS.values()),
            measure_of=level_tasks.measure_of,
        )


@blueprint.get("/level")
@open_to(Rank.INSTRUCTOR)
def level_fields(course: str, code: str) -> str:
    level = level_called(request.args.get("level", ""))
    return macro("courses/parts.html", "level_fields")(level, level_tasks.measure_of(level))


def worths_in(plans: Plans) -> list[tuple[str, float, float]]:
    return [(slug, float(each.points), float(each.answer_points)) for slug, each in plans.items()]


@blueprint.post("/ready")
@open_to(Rank.INSTRUCTOR)
def add_ready(course: str, code: str) -> Response:
    ticked = request.form.getlist("task")

    def edit(db: Connection, assignment: Assignment, plans: Plans) -> None:
        ready = ready_tasks(db)
        if not ticked or not set(ticked) <= set(ready):
            raise Refusal("Tick at least one of the tasks listed.")
        for slug in ticked:
            plans.setdefault(slug, TaskPlan(ready[slug].points, 1 if ready[slug].question else 0))

    return edited(course, code, edit)


@blueprint.post("/level")
@open_to(Rank.INSTRUCTOR)
def add_level(course: str, code: str) -> Response:
    level, share = level_called(request.form.get("level", "")), share_asked_for()
    if share <= 0 and level.seat == "adversary":
        raise Refusal("The target must be more than 0.")
    setup = level.customised(**settings_in(request.form, level.settings))
    plan = TaskPlan(
        targets=solved_once(
            level_tasks.targets_for, level, setup, share, key=(level.slug, setup, share)
        )
    )

    def edit(db: Connection, assignment: Assignment, plans: Plans) -> None:
        if plans.setdefault(f"level-{level.slug}", plan).targets != plan.targets:
            raise Refusal("This assignment has that level already. Remove it first.")

    return edited(course, code, edit)


@blueprint.post("/question")
@blueprint.post("/<slug>/question")
@open_to(Rank.INSTRUCTOR)
def write_question(course: str, code: str, slug: str | None = None) -> Response:
    words, fresh = form_as(OwnQuestion).checked(), f"question-{submission_id()}"
    seen = request.form.get("seen", "")

    def edit(db: Connection, assignment: Assignment, plans: Plans) -> None:
        if slug is None:
            plans[fresh] = TaskPlan(0, 1, **words)
        elif slug in plans and plans[slug].title:
            wanted = replace(plans[slug], **words)
            require_fresh(seen, plans[slug], wanted)
            require_same_choices(db, code, slug, plans[slug].question, wanted.question)
            plans[slug] = wanted
        else:
            abort(404, "There is no such question.")

    return edited(course, code, edit)


def require_same_choices(db: Connection, code: str, slug: str, old: str, new: str) -> None:
    """Refuses an edit that would deal other values to students who have answered."""
    is_answered = slug in marking_counts(db, homework.assignment_at(db, code))
    if is_answered and ALTERNATIVES.findall(old) != ALTERNATIVES.findall(new):
        raise Refusal(
            "Students have answered this question, so each [[…|…]] must stay as it is. You can "
            "change the other words, or add a new question."
        )


@blueprint.post("")
@open_to(Rank.INSTRUCTOR)
def arrange(course: str, code: str) -> Response:
    """Saves the points, whichever button was pressed."""
    form = request.form.to_dict()

    def edit(db: Connection, assignment: Assignment, plans: Plans) -> None:
        before, order = worths_in(plans), list(plans)
        require_fresh(form.get("seen", ""), before, None)
        if (raised := form.get("up")) in order[1:]:
            at = order.index(raised)
            order[at - 1 : at + 1] = order[at], order[at - 1]
        for slug in order:
            task, plan = task_in(db, assignment, slug), plans.pop(slug)
            names = ["points"] if task.parts else []
            if task.question:
                names.append("answer_points")
            worth = parsed(Worth, {name: form.get(f"{name} {slug}", "") for name in names})
            if slug == form.get("remove"):
                clear_away(db, assignment, task)
            else:
                plans[slug] = replace(plan, **worth.model_dump())

    return edited(course, code, edit)


def clear_away(db: Connection, assignment: Assignment, task: Task) -> None:
    """Removes a task's rubric, and refuses if a student has work in it other than a milestone."""
    homework.end_previews(db, assignment=assignment.code)
    own = task._replace(parts=tuple(part for part in task.parts if part.kind != "milestone"))
    progress = progress_by_student(db, assignment.code).values()
    is_overridden = any(
        each.task == task.slug for each in of_sheets(db, OVERRIDES, assignment.code, None)
    )
    if is_overridden or any(each.has_begun(own) or task.slug in each.answered for each in progress):
        raise Refusal("Students have work in that task, so it stays. You can set its points to 0.")
    RUBRIC_ITEMS.delete(db, assignment=assignment.code, task=task.slug)
