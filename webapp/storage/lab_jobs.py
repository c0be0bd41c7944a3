"""Long jobs in the database, where any server process can follow, cancel or collect them."""

import time
from typing import Any, NamedTuple

import sqlalchemy as sa

from webapp.storage.keys import new_token
from webapp.storage.lab_reports import Report
from webapp.storage.schema import lab_jobs as jobs

FORSAKEN_AFTER = 6  # seconds in which no page has asked about a job
LOST_AFTER = 15  # seconds of silence from the process that runs it
KEPT_FOR, MOST_KEPT = 24 * 3600, 40  # finished reports
SHARED = ""  # in place of the player, once a second browser waits for the same job

UNFINISHED = jobs.c.report.is_(None)


class Job(NamedTuple):
    id: str
    address: str
    player: str
    doing: str
    asked: float
    heard: float
    share: float
    report: Report | None

    @property
    def current(self) -> bool:
        """A failure may have been the machine's, so it is soon forgotten and tried again."""
        succeeded = self.report is not None and not self.report.failure
        return time.time() - self.heard < (KEPT_FOR if succeeded else LOST_AFTER)


def at(db: sa.Connection, address: str) -> Job | None:
    row = db.execute(sa.select(jobs).filter_by(address=address)).first()
    return job if row and (job := Job(*row)).current else None


def begin(db: sa.Connection, address: str, player: str) -> str | None:
    """The new job's id, or None if another request has just begun the same one."""
    if at(db, address):
        return None
    now = time.time()
    newest = sa.select(jobs.c.id).order_by(jobs.c.heard.desc()).limit(MOST_KEPT)
    db.execute(jobs.delete().where((jobs.c.address == address) | jobs.c.id.not_in(newest)))
    job = Job(new_token(), address, player, "", now, now, 0, None)
    db.execute(jobs.insert(), job._asdict())
    return job.id


def ask(db: sa.Connection, job: Job, player: str) -> None:
    owner = player if player == job.player else SHARED
    db.execute(jobs.update().filter_by(id=job.id).values(asked=time.time(), player=owner))


def tell(db: sa.Connection, job_id: str, **news: Any) -> bool:
    """Record progress or the report. False if the job is no longer wanted."""
    now, this = time.time(), jobs.c.id == job_id
    if "report" not in news:
        db.execute(jobs.delete().where(this, jobs.c.asked < now - FORSAKEN_AFTER))
    return bool(db.execute(jobs.update().where(this).values(heard=now, **news)).rowcount)


def running_for(db: sa.Connection, player: str) -> bool:
    return db.scalar(sa.select(jobs.c.id).filter_by(player=player).where(UNFINISHED)) is not None


def cancel(db: sa.Connection, **columns: str) -> None:
    db.execute(jobs.delete().filter_by(**columns).where(UNFINISHED))


def forget(db: sa.Connection, source: str) -> None:
    """Drop all that was worked out from a source that has been deleted."""
    db.execute(jobs.delete().where(jobs.c.address.contains(source, autoescape=True)))
