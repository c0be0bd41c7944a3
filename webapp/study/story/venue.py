"""The house rules for a chapter's game and its exercises."""

from sqlalchemy import Connection

from webapp.people.browser import current_device
from webapp.play.venues import Link, Surroundings, Venue, Work
from webapp.storage.attempts import Attempt
from webapp.storage.games import Game
from webapp.storage.people import holds
from webapp.study.story import progress
from webapp.study.story.chapters import CHAPTERS, STORY_OF
from webapp.study.story.playing import VENUE, latest


class OnThePath(Venue):
    """The venue of the guided path. Its `venue_id` is the chapter."""

    name = VENUE
    label = "guided path"
    template = "study/story/venue.html"
    deletable = False

    def explains(self, db: Connection, game: Game) -> bool:
        # The chapter explains it after the bet. Anyone but its player may read it sooner.
        return game.venue_id in progress.bets_in(db) or not holds(db, current_device(), game.player)

    def retry_address(self, game: Game) -> str:
        return CHAPTERS[game.venue_id].url("begin")

    def details(self, db: Connection, game: Game) -> dict[str, object]:
        return {"chapter": CHAPTERS[game.venue_id]}

    def address(self, db: Connection, work: Work) -> str | None:
        newest = latest(db, work.venue_id)
        return CHAPTERS[work.venue_id].url("play") if newest and newest.id == work.id else None

    def surroundings(self, db: Connection, attempt: Attempt) -> Surroundings:
        chapter = CHAPTERS[attempt.venue_id]
        if attempt.exercise not in chapter.practice:  # it is the chapter's own play
            back, onward = "opening", Link("Now a bet", chapter.url("bet"))
        else:
            label = "Finish" if chapter is STORY_OF[chapter].chapters[-1] else "Next chapter"
            back, onward = "your_turn", Link(label, progress.onward(chapter).address)
        return Surroundings(Link(chapter.title, chapter.url(back)), onward)
