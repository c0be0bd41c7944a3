"""How far this browser has come. Games are in the database; bets are in its signed cookie."""

from typing import NamedTuple

from flask import session, url_for

from webapp.study.story.chapter import AnyChapter
from webapp.study.story.chapter_games import BETS
from webapp.study.story.chapters import CHAPTERS, STORIES, Story, after, story_of

BOOKMARK = "path-at"


class Wager(NamedTuple):
    option: int
    won: bool


class Place(NamedTuple):
    label: str
    address: str


def bets() -> dict[str, Wager]:
    """A chapter counts as done once its bet is placed."""
    return {slug: Wager(*each) for slug, each in session.get(BETS, {}).items() if slug in CHAPTERS}


def place_bet(slug: str, wager: Wager) -> None:
    """The first answer stands."""
    session[BETS] = {name: list(each) for name, each in ({slug: wager} | bets()).items()}
    bookmark(slug)


def bookmark(slug: str) -> None:
    session[BOOKMARK] = slug


def finale_of(story: Story) -> Place:
    return Place("Free play", url_for("path.finale", number=story.number))


def onward(chapter: AnyChapter) -> Place:
    following = after(chapter)
    if following is None:
        return finale_of(story_of(chapter))
    return Place(following.title, url_for("path.opening", slug=following.slug))


def unfinished_step(chapter: AnyChapter) -> str | None:
    """The address of what the player has begun in this chapter and not yet done."""
    slug = chapter.slug
    if chapter.exercise.under_way(slug):
        return url_for("path.play", slug=slug)
    if slug not in bets() and chapter.exercise.record(slug) is not None:
        return url_for("path.bet", slug=slug)
    return None


def resume() -> Place | None:
    """The chapter that was left in the middle, or else the first of its story that is not done.

    A newcomer has none.
    """
    if (last := CHAPTERS.get(session.get(BOOKMARK, ""))) is None:
        return None
    done = bets()
    if last.slug not in done and (step := unfinished_step(last)):
        return Place(last.title, step)
    ahead = (each for story in STORIES[story_of(last).number - 1 :] for each in story.chapters)
    if (chapter := next((each for each in ahead if each.slug not in done), None)) is None:
        return finale_of(STORIES[-1])
    return Place(
        chapter.title, unfinished_step(chapter) or url_for("path.opening", slug=chapter.slug)
    )
