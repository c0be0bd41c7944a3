"""The practice page, which brings back what the student got wrong."""

from itertools import pairwise

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from webapp.exercises import catalogue, work
from webapp.exercises.catalogue import Topic
from webapp.exercises.duels import WAYS
from webapp.exercises.theorist.rules import DIALS, NAMED
from webapp.people import staff
from webapp.people.browser import current_device
from webapp.play.venues import Link, Surroundings, Venue
from webapp.storage import attempts
from webapp.storage.attempts import ATTEMPTS, Attempt, Summary
from webapp.storage.rows import On
from webapp.web.caller import current_person
from webapp.web.database import store
from webapp.web.lanes import in_lane
from webapp.web.pages import see_other
from webapp.web.submissions import submission_id

blueprint = Blueprint("practice", __name__, url_prefix="/practice")
in_lane("study")(blueprint)


class Practice(Venue):
    name = "practice"

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        """One way of working on a rule leads to the next way, with the same rule."""
        usual = super().surroundings(db, attempt)
        way, _, rule = attempt.exercise.partition("-")
        sequel = catalogue.ready(f"{dict(pairwise(WAYS)).get(way)}-{rule}")
        onward = sequel and Link(sequel.label, url_for("practice.offer", slug=sequel.slug))
        return usual._replace(onward=onward or usual.onward)


def rules_to_practise() -> list[Topic]:
    """A rule of one's own, and the learners that the dials cannot reach."""
    others = tuple(
        catalogue.built_in()[f"conjecture-{name}"]._replace(label=rule.title)
        for name, rule in NAMED.items()
        if rule.proved
    )
    return [
        catalogue.rules()[0],
        Topic("other-rules", "State a bound for another learner", "", "robot-dice", others),
    ]


@blueprint.get("", strict_slashes=False)
def index(db: Connection) -> str:
    tries = attempts.SUMMARIES.all(db, player=On(current_device()), limit=attempts.REMEMBERED)
    latest: dict[str, Summary] = {}  # of each exercise's tries that went wrong or were finished
    for each in tries:
        if each.over or each.misses or each.helped:
            latest.setdefault(each.exercise, each)
    owed = [
        (exercise, each.slips)
        for slug, each in latest.items()
        if (each.misses or each.helped) and (exercise := catalogue.find(db, slug))
    ]
    return render_template(
        "study/practice/index.html",
        owed=owed,
        solved={each.exercise for each in tries if each.over and not each.helped},
        catalogue=catalogue,
        rules=rules_to_practise(),
        dials=DIALS,
    )


def is_open_to(db: Connection, slug: str, player: str) -> bool:
    """Whether the player may practise this. An instructor's puzzle must have been set for them."""
    if catalogue.ready(slug):
        return True
    was_set = ATTEMPTS.count(db, player=On(player), exercise=slug) or staff.current(db).highest
    return bool(was_set and catalogue.find(db, slug))


@blueprint.post("/dials")
def start_on_dials() -> ResponseReturnValue:
    """Start on the rule that the student has set. One that has no bound can only be attacked."""
    topic = catalogue.dialled("".join(request.form.get(name, "") for name in DIALS))
    ways = topic.exercises if topic else abort(404, "The dials have no such stops.")
    return start(next((e for e in ways if e.label == request.form.get("way")), ways[0]).slug)


@blueprint.get("/<slug>")
def offer(slug: str) -> str:
    exercise = catalogue.ready(slug) or abort(404, "There is no such exercise.")
    return render_template("study/practice/offer.html", exercise=exercise)


@blueprint.post("/<slug>")
def start(slug: str) -> ResponseReturnValue:
    if not store().fetch(is_open_to, slug, current_device()):
        abort(404, "There is no such exercise.")
    blank = Attempt(submission_id(), current_person(), slug, Practice.name)
    attempt = work.start(blank, resume="afresh" not in request.values)
    return see_other("exercises.show", attempt_id=attempt.id)
