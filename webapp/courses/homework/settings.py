"""Reads the instructor's form for an assignment."""

from typing import Any

from werkzeug.datastructures import MultiDict

from game import Refusal
from webapp.courses.homework import deadlines, first_lecture, second_lecture
from webapp.courses.homework.parts import Task
from webapp.storage.errors import Stale
from webapp.storage.homework import Assignment

LONGEST_LINE = 80
READY = {  # by lecture
    "1": (
        *(task.slug for task in first_lecture.TASKS),
        "proof-weighted-majority",
        "proof-randomized",
        "drill-odds",
    ),
    "2": (
        *(task.slug for task in second_lecture.TASKS),
        "proof-winnow",
        "proof-minimax",
        "drill-mix",
        "drill-boost",
    ),
}
LABELS = {
    "title": "Title",
    "deadline": "Deadline",
    "zone": "Time zone",
    "hints": "Hints",
    "asks_for": "Ask students for",
}


class Outdated(Stale):
    """Its `form` has the present settings, under the instructor's own edits."""

    def __init__(self, changes: list[tuple[str, str, str]], form: MultiDict[str, str]) -> None:
        super().__init__("Not saved: the settings were changed after you opened this page.")
        self.changes, self.form = changes, form


def one_line(typed: str, what: str) -> str:
    line = "".join(filter(str.isprintable, " ".join(typed.split()))).strip()
    if not 1 <= len(line) <= LONGEST_LINE:
        raise Refusal(f"{what} needs 1 to {LONGEST_LINE} characters.")
    return line


def settings_in(form: MultiDict[str, str]) -> dict[str, Any]:
    """All that can still be changed once students have begun."""
    zone = form.get("zone", "")
    return {
        "title": one_line(form.get("title", ""), "The title"),
        "asks_for": one_line(form.get("asks_for", ""), "What students are asked for"),
        "deadline": deadlines.from_field(form.get("deadline", ""), zone),
        "zone": zone,
        "hints": bool(form.get("hints")),
    }


def tasks_in(form: MultiDict[str, str], offered: list[Task]) -> tuple[str, ...]:
    ticked, slugs = set(form.getlist("task")), [task.slug for task in offered]
    if not ticked or not ticked <= set(slugs):
        raise Refusal("Tick at least one of the tasks listed.")
    return tuple(slug for slug in slugs if slug in ticked)


def blank_form(previous: Assignment | None, lecture: str) -> MultiDict[str, str]:
    """A course keeps its time zone and its way of naming students."""
    form = MultiDict([("task", slug) for slug in READY.get(lecture, READY["1"])])
    form.update(
        {
            "title": "Online learning homework" + " 2" * (lecture == "2"),
            "asks_for": previous.asks_for if previous else "Your student ID or name",
            "zone": previous.zone if previous else "",
            "hints": "on",
        }
    )
    return form


def form_of(assignment: Assignment) -> MultiDict[str, str]:
    """It carries a copy of each value, which tells later whether it has gone stale."""
    shown = {name: getattr(assignment, name) for name in ("title", "asks_for", "zone")}
    shown["deadline"] = deadlines.as_field(assignment.deadline, assignment.zone)
    shown["hints"] = "on" if assignment.hints else ""
    return MultiDict(shown | {f"was-{name}": value for name, value in shown.items()})


def check_fresh(form: MultiDict[str, str], assignment: Assignment) -> None:
    """A form that would change nothing is not stale: it may have been sent twice."""
    now = form_of(assignment)
    shown = {name: form.get(f"was-{name}", now[name]) for name in LABELS}
    changes = [
        (LABELS[name], in_words(name, was), in_words(name, now[name]))
        for name, was in shown.items()
        if was != now[name]
    ]
    if changes and assignment._replace(**settings_in(form)) != assignment:
        for name, was in shown.items():
            if form.get(name, "") != was:
                now[name] = form.get(name, "")
        raise Outdated(changes, now)


def in_words(name: str, value: str) -> str:
    if name == "deadline":
        return value.replace("T", " ") or "none"
    return value or ("off" if name == "hints" else "the server’s")
