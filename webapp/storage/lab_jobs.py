"""Long jobs in the database, where any server process can follow, cancel or collect them."""

import time
from typing import NamedTuple

import sqlalchemy as sa

from webapp.storage.keys import new_token
from webapp.storage.lab_reports import Report
from webapp.storage.rows import Rows
from webapp.storage.schema import games, tables
from webapp.storage.schema import lab_jobs as jobs

UNWANTED_AFTER = 6  # seconds in which no page has asked about a job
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
    game_id: str | None  # the game or the table that it studies, with which it is deleted
    table_token: str | None

    @property
    def current(self) -> bool:
        """A failure may have been the machine's, so it is soon forgotten and tried again."""
        succeeded = self.report is not None and not self.report.failure
        return time.time() - self.heard < (KEPT_FOR if succeeded else LOST_AFTER)


JOBS = Rows(jobs, Job)


def by_address(db: sa.Connection, address: str) -> Job | None:
    job = JOBS.first(db, address=address)
    return job if job and job.current else None


def begin(db: sa.Connection, address: str, player: str, source: str) -> str | None:
    """The new job's id, or None if another request has just begun the same one."""
    if by_address(db, address):
        return None
    now = time.time()
    newest = sa.select(jobs.c.id).order_by(jobs.c.heard.desc()).limit(MOST_KEPT)
    JOBS.delete(db, (jobs.c.address == address) | jobs.c.id.not_in(newest))
    game = sa.select(games.c.id).filter_by(replay=source.removeprefix("game:"))
    table = sa.select(tables.c.token).filter_by(link=source.removeprefix("table:"), whole=True)
    job = Job(
        new_token(), address, player, "", now, now, 0, None, db.scalar(game), db.scalar(table)
    )
    JOBS.insert(db, job)
    return job.id


def note_interest(db: sa.Connection, job: Job, player: str) -> None:
    owner = player if player == job.player else SHARED
    JOBS.change(db, {"asked": time.time(), "player": owner}, id=job.id)


def record_news(db: sa.Connection, job_id: str, /, **news: object) -> bool:
    """Record progress or the report. False if the job is no longer wanted."""
    now, this = time.time(), jobs.c.id == job_id
    if "report" not in news:
        JOBS.delete(db, this, jobs.c.asked < now - UNWANTED_AFTER)
    return bool(db.execute(jobs.update().where(this).values(heard=now, **news)).rowcount)


def running_for(db: sa.Connection, player: str) -> bool:
    return JOBS.count(db, UNFINISHED, player=player) > 0


def cancel(db: sa.Connection, player: str) -> None:
    JOBS.delete(db, UNFINISHED, player=player)
