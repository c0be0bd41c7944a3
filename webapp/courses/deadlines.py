"""When homework closes. The server's clock decides; an assignment's zone only names the moment."""

import time
from datetime import datetime
from functools import cache
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from flask import request
from pydantic import AfterValidator, Field

from game import Refusal
from webapp.drawing.numbers import counted
from webapp.storage.errors import Stale
from webapp.storage.schema import Assignment, HandIn, Sheet
from webapp.web.submissions import Arrival

FIELD = "%Y-%m-%dT%H:%M"  # what a datetime-local input sends
NO_BREAK = "\N{NO-BREAK SPACE}"
YEARS = range(2000, 2100)
DAY = 24 * 3600
UNITS = (("day", DAY), ("hour", 3600), ("minute", 60))
GRACE = 300  # seconds in which what was entered before a deadline may still arrive
TRANSIT = 10  # seconds that a request may spend on its way, which its age leaves out
ANYBODYS = Sheet("", "", "", None, "")


def now() -> float:
    return time.time()


@cache
def zones() -> dict[str, str]:
    """The time zones on offer with their labels. The Etc/GMT names have reversed signs."""
    named = sorted(name for name in available_timezones() if "/" in name and name[:4] != "Etc/")
    return {"": "The server’s"} | {name: name.replace("_", " ") for name in ("UTC", *named)}


def listed_zone(name: str) -> str:
    if name not in zones():
        raise Refusal("choose a time zone from the list.")
    return name


Zone = Annotated[str, AfterValidator(listed_zone)]
TypedMoment = Annotated[str, Field(json_schema_extra={"format": "datetime-local"})]


def local(seconds: float, zone: str) -> datetime:
    return datetime.fromtimestamp(seconds).astimezone(ZoneInfo(zone) if zone else None)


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
    seconds = moment.replace(tzinfo=ZoneInfo(zone) if zone else None).timestamp()
    if local(seconds, zone).replace(tzinfo=None) != moment:
        raise Refusal("The clocks skip that time when they go forward. Choose another.")
    return seconds


def require_ahead(deadline: float | None) -> None:
    if deadline and deadline <= now() and "passed" not in request.form:
        raise Refusal(
            "That deadline has passed. Change it, or tick “Allow a deadline in the past”."
        )


def time_entered(arrived: Arrival) -> float:
    """When a form counts as sent. A browser could lie about its age, so that has a limit."""
    at, age = arrived
    return at if age is None else at - min(age / 1000 + TRANSIT, GRACE)


class Terms:
    """An assignment's dates and rules as they stand now, for one sheet or for the class."""

    def __init__(self, assignment: Assignment, sheet: Sheet = ANYBODYS) -> None:
        self.assignment, self.sheet = assignment, sheet
        usual, own = assignment.deadline, sheet.extension
        self.extension = own if own and usual and own > usual else None
        self.deadline = self.extension or usual
        self.closing = None  # after which not even late work is taken
        if self.deadline and not sheet.preview:
            self.closing = self.deadline + assignment.late_days * DAY
        self.has_opened = assignment.has_opened(now()) or sheet.preview
        self.is_closed = bool(self.closing and now() >= self.closing)
        self.is_extended = bool(self.extension) and not self.is_closed
        self.is_released = assignment.released and not self.is_extended
        # A replay's review names better moves, and its link would pass them on.
        self.may_study = assignment.hints or self.is_closed

    def share_earned(self, hand_in: HandIn) -> float:
        """The share of a part's points that a hand-in earns, if it is on time."""
        return hand_in.share * self.assignment.kept_after(hand_in.slips)

    def share_kept(self, hand_in: HandIn) -> float:
        """The same, less what it loses by being late."""
        return self.share_earned(hand_in) * (1 - self.share_lost(hand_in.at))

    def share_lost(self, handed_in: float) -> float:
        """The share of its points that late work loses. A day that has begun counts in full."""
        if not self.deadline or handed_in < self.deadline:
            return 0
        days = min((handed_in - self.deadline) // DAY + 1, self.assignment.late_days)
        return min(days * self.assignment.penalty / 100, 1)

    def require_open(self, entered: float) -> None:
        if not self.has_opened:
            raise Stale("This homework is not open, so that was not saved.")
        if self.closing and entered >= self.closing:
            raise Stale("The deadline has passed, so that was not saved. Ask for an extension.")

    @property
    def state(self) -> str:
        """When it opens or is due, in a few words."""
        opens, zone = self.assignment.opens, self.assignment.zone
        if not self.has_opened:
            return (
                f"Opens {written(opens, zone)}" if opens else "A draft, which students cannot see"
            )
        if self.sheet.excused:
            return "Excused, so it does not count in the total"
        if not self.deadline:
            return "No deadline"
        when, left = written(self.deadline, zone), self.deadline - now()
        if left <= 0:
            closing = self.deadline + self.assignment.late_days * DAY  # a preview never closes
            if now() < closing:
                return f"Was due {when} · late work is taken until {written(closing, zone)}"
            return f"Closed {written(closing, zone)}"
        spans = (counted(left // length, unit) for unit, length in UNITS if left >= length)
        verb = "Extended to" if self.extension else "Due"
        return f"{verb} {when} · " + f"{next(spans, 'under a minute')} left".replace(" ", NO_BREAK)
