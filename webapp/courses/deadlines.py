"""When homework closes. The server's clock decides; an assignment's zone only names the moment."""

import math
import time
import zoneinfo
from datetime import datetime
from functools import cache
from typing import Annotated

from pydantic import AfterValidator, Field

from game import Refusal
from webapp.drawing.numbers import counted
from webapp.storage.errors import Stale
from webapp.storage.homework import Assignment, Sheet
from webapp.web.submissions import Arrival

FIELD = "%Y-%m-%dT%H:%M"  # what a datetime-local input sends
NO_BREAK = "\N{NO-BREAK SPACE}"
YEARS = range(2000, 2100)
DAY = 24 * 3600
UNITS = (("day", DAY), ("hour", 3600), ("minute", 60))
GRACE = 300  # seconds in which what was entered before a deadline may still arrive
TRANSIT = 10  # seconds that a request may spend on its way, which its age leaves out


def now() -> float:
    return time.time()


@cache
def zones() -> list[str]:
    """The time zones on offer, without the Etc/GMT names, whose signs are reversed."""
    known = zoneinfo.available_timezones()
    return sorted(name for name in known if name == "UTC" or ("/" in name and name[:4] != "Etc/"))


def zone_labels() -> dict[str, str]:
    own = f"The server’s ({local(now(), '').tzname()})"
    return {"": own} | {name: name.replace("_", " ") for name in zones()}


def listed_zone(name: str) -> str:
    if name and name not in zones():
        raise Refusal("choose a time zone from the list.")
    return name


Zone = Annotated[str, AfterValidator(listed_zone)]
TypedMoment = Annotated[str, Field(json_schema_extra={"format": "datetime-local"})]


def zone_called(name: str) -> zoneinfo.ZoneInfo | None:
    return zoneinfo.ZoneInfo(name) if name else None


def local(seconds: float, zone: str) -> datetime:
    return datetime.fromtimestamp(seconds, zone_called(zone)).astimezone(zone_called(zone))


def written(seconds: float, zone: str) -> str:
    """A moment as pages show it, in that time zone.

    >>> written(1_800_000_000, "America/New_York")
    'Fri 15 Jan 2027, 03:00 EST (New York)'
    """
    moment = local(seconds, zone)
    place = f" ({zone.rpartition('/')[2].replace('_', ' ')})" if "/" in zone else ""
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M %Z}{place}"


def as_field(seconds: float | None, zone: str) -> str:
    return "" if seconds is None else local(seconds, zone).strftime(FIELD)


def from_field(typed: str, zone: str, what: str = "deadline") -> float | None:
    if not typed.strip():
        return None
    try:
        moment = datetime.strptime(typed.strip().replace(" ", "T"), FIELD)
    except ValueError:
        raise Refusal(f"Give the {what} a date and a time, such as 2030-01-31 23:59.") from None
    if moment.year not in YEARS:
        raise Refusal(f"The {what}’s year must be from {YEARS[0]} to {YEARS[-1]}.")
    seconds = moment.replace(tzinfo=zone_called(zone)).timestamp()
    if local(seconds, zone).replace(tzinfo=None) != moment:
        raise Refusal("The clocks skip that time when they go forward. Choose another.")
    return seconds


def require_ahead(deadline: float | None, is_confirmed: bool) -> None:
    if deadline is not None and deadline <= now() and not is_confirmed:
        raise Refusal(
            "That deadline has passed. Change it, or tick “Allow a deadline in the past”."
        )


def extension_of(assignment: Assignment, student: Sheet | None) -> float | None:
    """The student's own deadline, while it is later than the class's."""
    own = student.extension if student else None
    return own if own and assignment.deadline and own > assignment.deadline else None


def deadline_for(assignment: Assignment, student: Sheet | None = None) -> float | None:
    return extension_of(assignment, student) or assignment.deadline


def closing_for(assignment: Assignment, student: Sheet | None = None) -> float | None:
    """The time after which not even late work is taken."""
    deadline = deadline_for(assignment, student)
    if deadline is None or (student and student.preview):
        return None
    return deadline + assignment.late_days * DAY


def is_closed(assignment: Assignment, student: Sheet | None = None) -> bool:
    closing = closing_for(assignment, student)
    return closing is not None and now() >= closing


def is_extended(assignment: Assignment, student: Sheet) -> bool:
    """Whether the student can still work, under an extension."""
    return bool(extension_of(assignment, student)) and not is_closed(assignment, student)


def is_released(assignment: Assignment, student: Sheet) -> bool:
    """Whether the student sees their marks, which wait for the end of an extension."""
    return assignment.released and not is_extended(assignment, student)


def has_opened(assignment: Assignment, student: Sheet | None = None) -> bool:
    return assignment.has_opened(now()) or bool(student and student.preview)


def share_lost(assignment: Assignment, student: Sheet, handed_in: float) -> float:
    """The share of its points that late work loses. A day that has begun counts in full."""
    deadline = deadline_for(assignment, student)
    if deadline is None or handed_in < deadline:
        return 0
    days = min(math.floor((handed_in - deadline) / DAY) + 1, assignment.late_days)
    return min(days * assignment.penalty / 100, 1)


def time_entered(arrived: Arrival) -> float:
    """When a form counts as sent. A browser could lie about its age, so that has a limit."""
    at, age = arrived
    return at if age is None else at - min(age / 1000 + TRANSIT, GRACE)


def require_open(assignment: Assignment, student: Sheet, entered: float) -> None:
    if not has_opened(assignment, student):
        raise Stale("This homework is not open, so that was not saved.")
    closing = closing_for(assignment, student)
    if closing is not None and entered >= closing:
        raise Stale("The deadline has passed, so that was not saved. Ask for an extension.")


def due(assignment: Assignment, student: Sheet | None = None) -> str:
    deadline = deadline_for(assignment, student)
    if student and student.excused:
        return "Excused, so it does not count in the total"
    if deadline is None:
        return "No deadline"
    when, left = written(deadline, assignment.zone), deadline - now()
    if left <= 0:
        closes = written(deadline + assignment.late_days * DAY, assignment.zone)
        is_late = -left < assignment.late_days * DAY
        return (
            f"Was due {when} · late work is taken until {closes}" if is_late else f"Closed {closes}"
        )
    spans = (counted(left // length, unit) for unit, length in UNITS if left >= length)
    verb = "Due" if deadline == assignment.deadline else "Extended to"
    return f"{verb} {when} · " + f"{next(spans, 'under a minute')} left".replace(" ", NO_BREAK)


def late_rule(assignment: Assignment) -> str:
    if not assignment.late_days or assignment.deadline is None:
        return ""
    taken = f"Late work is taken for {counted(assignment.late_days, 'day')}."
    loss = (
        f" A part that you first finish late loses {assignment.penalty:g}% for each day begun, "
        "and so does an answer that you change late."
    )
    return taken + (loss if assignment.penalty else "")
