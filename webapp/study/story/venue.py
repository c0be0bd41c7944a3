"""The house rules for a chapter's game and its exercises."""

from flask import url_for
from sqlalchemy import Connection

from webapp.people.browser import current_device
from webapp.play.venues import Link, Surroundings, Venue, Work
from webapp.storage.attempts import Attempt
from webapp.storage.games import Game
from webapp.storage.people import holds
from webapp.study.story import progress
from webapp.study.story.chapter_games import VENUE, latest
from webapp.study.story.chapters import CHAPTERS, after


class OnThePath(Venue):
    """The venue of the guided path. Its `venue_id` is the chapter."""

    name = VENUE
    label = "guided path"
    template = "study/story/venue.html"
    deletable = False

    def explains(self, db: Connection, game: Game) -> bool:
        # The chapter explains it after the bet. Anyone but its player may read it sooner.
        has_bet = game.venue_id in progress.bets_in(db)
        return has_bet or not holds(db, current_device(), game.player)

    def retry_address(self, game: Game) -> str:
        return url_for("path.begin", slug=game.venue_id)

    def details(self, db: Connection, game: Game) -> dict[str, object]:
        return {"slug": game.venue_id}

    def address(self, db: Connection, work: Work) -> str | None:
        newest = latest(db, work.venue_id)
        is_current = newest is not None and newest.id == work.id
        return url_for("path.play", slug=work.venue_id) if is_current else None

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        chapter = CHAPTERS[attempt.venue_id]
        if attempt.exercise not in chapter.practice:  # it is the chapter's own play
            opening, bet = (
                url_for(page, slug=chapter.slug) for page in ("path.opening", "path.bet")
            )
            return Surroundings(Link(chapter.title, opening), Link("Now a bet", bet))
        back = Link(chapter.title, url_for("path.your_turn", slug=chapter.slug))
        onward = progress.onward(chapter)
        return Surroundings(
            back, Link("Next chapter" if after(chapter) else "Finish", onward.address)
        )
