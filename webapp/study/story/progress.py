"""How far a person has come in the story: their bets, and where they left off."""

import json
import time
from typing import NamedTuple

from flask import url_for
from sqlalchemy import Connection

from webapp.people.browser import current_device
from webapp.people.progress import BOOKMARK, reach
from webapp.play.venues import Link
from webapp.storage.people import MILESTONES, Milestone, milestones_on
from webapp.study.story.chapter import AnyChapter
from webapp.study.story.chapters import CHAPTERS, STORIES, Story, after, story_of
from webapp.web.caller import current_person
from webapp.web.database import store


class Wager(NamedTuple):
    option: int
    won: bool


def bets_in(db: Connection) -> dict[str, Wager]:
    """Each chapter's first bet by anybody whom this browser holds. It makes the chapter done."""
    newest_first = reversed(milestones_on(db, current_device()))
    return {
        each.name: Wager(*json.loads(each.value)) for each in newest_first if each.name in CHAPTERS
    }


def bets() -> dict[str, Wager]:
    return store().fetch(bets_in)


def last_opened() -> str:
    reached = store().fetch(milestones_on, current_device())
    return next((json.loads(each.value) for each in reversed(reached) if each.name == BOOKMARK), "")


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
    following = after(chapter)
    if following is None:
        return finale_of(story_of(chapter))
    return Link(following.title, url_for("path.opening", slug=following.slug))


def unfinished_step(chapter: AnyChapter) -> str | None:
    """The address of what the player has begun in this chapter and not yet done."""
    slug = chapter.slug
    if chapter.exercise.under_way(slug):
        return url_for("path.play", slug=slug)
    if slug not in bets() and chapter.exercise.record(slug) is not None:
        return url_for("path.bet", slug=slug)
    return None


def resume() -> Link | None:
    """The chapter that was left in the middle, or else the first of its story that is not done.

    A newcomer has none.
    """
    if (last := CHAPTERS.get(last_opened())) is None:
        return None
    done = bets()
    if last.slug not in done and (step := unfinished_step(last)):
        return Link(last.title, step)
    ahead = (each for story in STORIES[story_of(last).number - 1 :] for each in story.chapters)
    if (chapter := next((each for each in ahead if each.slug not in done), None)) is None:
        return finale_of(STORIES[-1])
    return Link(
        chapter.title, unfinished_step(chapter) or url_for("path.opening", slug=chapter.slug)
    )
