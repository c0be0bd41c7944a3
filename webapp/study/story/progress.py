"""How far a person has come in the story: their bets, and where they left off."""

import json
import time
from itertools import pairwise
from typing import NamedTuple

from flask import url_for
from sqlalchemy import Connection

from webapp.people.browser import current_device
from webapp.people.progress import BOOKMARK, reach
from webapp.play.venues import Link
from webapp.storage.people import MILESTONES, Milestone
from webapp.storage.rows import On
from webapp.study.story.chapters import CHAPTERS, STORIES, STORY_OF, Story
from webapp.study.story.playing import AnyChapter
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
