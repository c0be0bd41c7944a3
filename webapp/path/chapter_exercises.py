"""A chapter's puzzles and drills: the ordinary ones, in the path's own venue."""

from flask import url_for
from sqlalchemy import Connection

from webapp.exercises.venues import Link, Practice, Surroundings
from webapp.path import progress
from webapp.path.chapter_games import OnThePath
from webapp.path.chapters import CHAPTERS, after
from webapp.storage.attempts import Attempt


class InChapter(Practice):
    """`venue_id` is the chapter."""

    name = OnThePath.name

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        chapter = CHAPTERS[attempt.venue_id]
        back = Link(chapter.title, url_for("path.your_turn", slug=chapter.slug))
        onward = progress.onward(chapter)
        return Surroundings(
            back, Link("Next chapter" if after(chapter) else "Finish", onward.address)
        )
