"""How far a person has come in the story, and the house rules that follow from it."""

import json
import time
from itertools import pairwise
from typing import NamedTuple

from flask import url_for
from sqlalchemy import Connection

from webapp.people.browser import current_device
from webapp.people.progress import BOOKMARK, reach
from webapp.play.venues import Link, Surroundings, Venue, Work
from webapp.storage.attempts import Attempt
from webapp.storage.games import Game
from webapp.storage.people import MILESTONES, Milestone, holds
from webapp.storage.rows import On
from webapp.study.story.chapter import VENUE, AnyChapter, latest
from webapp.study.story.chapters import CHAPTERS, STORIES, STORY_OF, Story
from webapp.web.caller import current_person
from webapp.web.database import store


class Wager(NamedTuple):
    option: int
    won: bool


def bets_in(db: Connection) -> dict[str, Wager]:
    """Each chapter's first bet by anybody whom this browser holds. It makes the chapter done."""
    newest_first = reversed(MILESTONES.all(db, person=On(current_device())))
    return {
        each.name: Wager(*json.loads(each.value)) for each in newest_first if each.name in CHAPTERS
    }


def bets() -> dict[str, Wager]:
    return store().fetch(bets_in)


def bookmark(slug: str, wager: Wager | None = None) -> None:
    """Notes that the chapter was opened, and keeps its first bet, from any of their courses."""
    person, placed = current_person(), bets().get(slug, wager)

    def job(db: Connection) -> None:
        MILESTONES.put(db, Milestone(person, BOOKMARK, json.dumps(slug), time.time()))
        if placed:
            reach(db, person, {slug: placed})

    store().write(job)


def finale_of(story: Story) -> Link:
    return Link("Free play", url_for("path.finale", number=story.number))


def onward(chapter: AnyChapter) -> Link:
    story = STORY_OF[chapter]
    following = dict(pairwise(story.chapters)).get(chapter)
    return Link(following.title, following.url("opening")) if following else finale_of(story)


def unfinished_step(chapter: AnyChapter) -> str | None:
    """The address of what the player has begun in this chapter and not yet done."""
    if chapter.under_way():
        return chapter.url("play")
    return chapter.url("bet") if chapter.slug not in bets() and chapter.record() else None


def resume() -> Link | None:
    """The chapter that was left in the middle, or else the first of its story that is not done.

    A newcomer has none.
    """
    reached = {
        each.name: each.value for each in store().fetch(MILESTONES.all, person=On(current_device()))
    }
    if (last := CHAPTERS.get(json.loads(reached.get(BOOKMARK, "null")))) is None:
        return None
    ahead = [each for story in STORIES[STORY_OF[last].number - 1 :] for each in story.chapters]
    for chapter in [last, *ahead] if unfinished_step(last) else ahead:
        if chapter.slug not in reached:
            return Link(chapter.title, unfinished_step(chapter) or chapter.url("opening"))
    return finale_of(STORIES[-1])


class OnThePath(Venue):
    """The venue of the guided path. Its `venue_id` is the chapter."""

    name = VENUE
    label = "guided path"
    template = "study/story/venue.html"
    deletable = False

    def explains(self, db: Connection, game: Game) -> bool:
        # The chapter explains it after the bet. Anyone but its player may read it sooner.
        return game.venue_id in bets_in(db) or not holds(db, current_device(), game.player)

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
            back, ahead = "opening", Link("Now a bet", chapter.url("bet"))
        else:
            label = "Finish" if chapter is STORY_OF[chapter].chapters[-1] else "Next chapter"
            back, ahead = "your_turn", Link(label, onward(chapter).address)
        return Surroundings(Link(chapter.title, chapter.url(back)), ahead)
