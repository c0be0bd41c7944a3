"""For a student in a course, keeps what the path has in the cookie in the database too."""

import json

from flask import Response, g, session
from sqlalchemy import Connection

from webapp.people import members
from webapp.people.browser import current_player
from webapp.storage.courses import MEMBERS, Member
from webapp.study.story.chapter_games import BETS
from webapp.study.story.progress import BOOKMARK
from webapp.web.database import store

KEYS = (BETS, BOOKMARK)


def load() -> None:
    """A `before_request`. Bets that were placed before signing in are added to those stored."""
    g.member = "member" in session and store().fetch(members.student_on, current_player())
    if g.member:
        stored = json.loads(g.member.path)
        stored[BETS] = session.get(BETS, {}) | stored.get(BETS, {})
        if any(session.get(key) != value for key, value in stored.items()):
            session.update(stored)


def save(response: Response) -> Response:
    place = {key: session[key] for key in KEYS if key in session}
    if g.get("member") and place != json.loads(g.member.path):
        store().write(keep, g.member, place)
    return response


def keep(db: Connection, member: Member, place: dict[str, dict[str, object]]) -> None:
    MEMBERS.change(db, {"path": json.dumps(place)}, id=member.id)
    members.reach(db, member.id, place[BETS])
