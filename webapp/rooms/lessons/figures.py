"""What a slide can show. Each says so when the class has played nothing to draw it from."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from statistics import fmean
from typing import NamedTuple, TypeVar

from flask import get_template_attribute
from markupsafe import Markup
from sqlalchemy import Connection

from game.boards.patterns import PATTERNS
from game.experiments.tuning import scripted_sweep
from webapp.homework import latest_assignment
from webapp.numbers import amount, counted, rounded
from webapp.play.actions import referee_of
from webapp.play.stories import story_of
from webapp.rooms.activities import AnyActivity
from webapp.rooms.activities.levelled import LevelPlan
from webapp.rooms.activities.lockstep import LockStep
from webapp.rooms.activities.selfpaced import VENUE, SelfPaced
from webapp.rooms.addresses import qr_code, site_of
from webapp.rooms.spread import histogram
from webapp.solo.tuning import sweep_chart
from webapp.storage import games, rooms
from webapp.storage.games import Game
from webapp.storage.rooms import ActivityRow, Student

FEWEST_FLIPPERS = 30
FACES = ("robot", "robot-dice", "robot-oops", "robot-boss", "imp", "trophy", "driver", "psychic")

Played = TypeVar("Played", bound=AnyActivity)


class Figure(NamedTuple):
    picture: Markup
    caption: str = ""
    link: str | None = None  # what the picture is the QR code of


def earlier(db: Connection, step: ActivityRow, kind: type[Played]) -> Iterator[Played]:
    """The room's activities of this kind before this step, the latest first."""
    rows = rooms.activities_of(db, room=step.room, kind=kind.kind)
    return (kind(row) for row in reversed(rows) if row.started <= step.started)


def latest(
    db: Connection, slide: ActivityRow, kind: type[Played], suits: Callable[[Played], bool]
) -> Played | None:
    return next(filter(suits, earlier(db, slide, kind)), None)


def finished(
    db: Connection, slide: ActivityRow, students: list[Student], suits: Callable[[LevelPlan], bool]
) -> list[Game]:
    """From the last such activity in which anybody finished: stepping back starts an empty one."""
    activity = latest(db, slide, SelfPaced, lambda each: suits(each.plan) and bool(each.done(db)))
    return list(activity.counted(db, students).values()) if activity else []


def portrait(face: str, *_: object) -> Figure:
    return Figure(get_template_attribute("parts.html", "face")(face, "giant"))


def nothing_yet(face: str) -> Figure:
    return portrait(face)._replace(caption="Nobody here has played that game yet.")


def coin_flippers(db: Connection, slide: ActivityRow, students: list[Student]) -> Figure:
    market = latest(
        db,
        slide,
        LockStep,
        lambda each: each.plan.setup.board == "market" and each.state.played > 0,
    )
    if market is None:
        return nothing_yet("newspaper")
    days, coins = market.state.played, random.Random(market.id)
    outcomes = market.outcomes(db, students).values()
    class_totals = [each.cost or 0 for each in outcomes if each.played == days]
    who = "students" if len(class_totals) == len(outcomes) else "students who called every day"
    flippers = max(len(class_totals), FEWEST_FLIPPERS)
    flipped = [coins.getrandbits(days).bit_count() for _ in range(flippers)]
    span = [min(flipped + class_totals), max(flipped + class_totals)]
    picture = (
        histogram(class_totals, f"{who}, by mistakes", 110, span) if class_totals else Markup()
    )
    picture += histogram(flipped, "simulated coin-flippers, by mistakes", 110, span, "muted")
    best = counted(market.game(db).best, "mistake")
    caption = (
        f"In {counted(days, 'day')} the best advisor made {best}"
        f", and the luckiest of {flippers:,} coins made {min(flipped)}."
    )
    return Figure(picture, caption)


def draws(db: Connection, slide: ActivityRow, students: list[Student]) -> Figure:
    def against_dice(plan: LevelPlan) -> bool:
        setup = plan.setup
        return setup.learner == "randomized-weighted-majority" and setup.board in (
            "labels",
            "traffic",
        )

    played = finished(db, slide, students, against_dice)
    if not played:
        return nothing_yet("robot-dice")
    luck = [rounded(game.paid - game.cost, 0) for game in played]
    caption = (
        f"Over {counted(len(played), 'game')} it expected to pay "
        f"{amount(fmean(game.cost for game in played))} on average, and its draws cost it "
        f"{amount(fmean(game.paid for game in played))}."
    )
    return Figure(histogram(luck, "games, by drawn minus expected cost (rounded)", 220), caption)


def habits(db: Connection, slide: ActivityRow, students: list[Student]) -> Figure:
    played = finished(db, slide, students, lambda plan: plan.setup.board == "taps")
    if not played:
        return nothing_yet("mind-reader")
    found: Counter[str] = Counter()
    story = story_of(referee_of(played[0]))
    ends = games.latest_positions(db, venue=VENUE, venue_id=played[0].venue_id, over=True)
    for game in played:
        strongest = story.details(ends[game.id])[0]
        found[strongest.words if strongest.telling else "nothing beyond chance"] += 1
    names, counts = zip(*found.most_common(), strict=True)
    picture = get_template_attribute("rooms/live.html", "tally")(names, counts)
    return Figure(picture, f"Students, by which of its {len(PATTERNS)} patterns gave them away.")


def homework(db: Connection, slide: ActivityRow, students: list[Student]) -> Figure:
    if assignment := latest_assignment(db, site_of(rooms.situation(db, slide.room).room)):
        title, link = assignment
        return Figure(qr_code(link), f"Homework: {title}", link)
    return portrait("trophy")._replace(caption="No homework is open.")


@cache
def two_phase_sweep() -> Figure:
    found = scripted_sweep("two-phase", 1000)
    caption = (
        f"Over 1,000 rounds, regret is least near ε = {found.best_epsilon:.2f}, where it is "
        f"{amount(found.regrets.min())}. The formula says {found.tuned.epsilon:.3g}."
    )
    return Figure(sweep_chart(found), caption)


FIGURES: dict[str, Callable[[Connection, ActivityRow, list[Student]], Figure]] = {
    "coin-flippers": coin_flippers,
    "draws": draws,
    "habits": habits,
    "homework": homework,
    "sweep": lambda *_: two_phase_sweep(),
    **{face: partial(portrait, face) for face in FACES},
}
