"""Records what a person reaches outside an assignment, and tells those who grade it."""

import json
import time
from collections.abc import Mapping

from blinker import Signal
from sqlalchemy import Connection

from webapp.storage.people import MILESTONES, Milestone

BOOKMARK = "bookmark"  # kept as a milestone, whose value is the chapter that was last opened
# Sent with the write job's connection and a `person`, whose points may have changed.
work_added = Signal()


def reach(db: Connection, person: str, milestones: Mapping[str, object]) -> None:
    """A write job: record milestones. One that is known keeps its first time and value."""
    known = {each.name for each in MILESTONES.all(db, person=person)}
    fresh = [
        Milestone(person, name, json.dumps(value), time.time())
        for name, value in milestones.items()
        if name not in known
    ]
    if fresh:
        MILESTONES.insert_all(db, fresh)
        work_added.send(db, person=person)
