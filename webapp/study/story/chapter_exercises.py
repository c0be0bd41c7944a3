"""A chapter's play that is an ordinary exercise, in the story's venue."""

from dataclasses import dataclass

from flask import session

from webapp.exercises import work
from webapp.exercises.routes import page_of
from webapp.people.browser import current_device
from webapp.storage.answers import Answer
from webapp.storage.attempts import ATTEMPTS, Attempt, on
from webapp.study.story.chapter_games import VENUE
from webapp.web.caller import current_person
from webapp.web.database import store
from webapp.web.submissions import submission_id


@dataclass(frozen=True)
class ExercisePlay:
    exercise: str
    cookie: str = ""  # under which version 0.5 and earlier kept its answers

    def blank(self, slug: str) -> Attempt:
        return Attempt(submission_id(), current_person(), self.exercise, VENUE, slug)

    def attempts(self, slug: str) -> list[Attempt]:
        """The player's attempts, newest first. Answers that a cookie holds become the first."""
        own, place = on(current_device()), {"exercise": self.exercise, "venue": VENUE}
        in_cookie = session.pop(self.cookie, ())
        if in_cookie and not store().fetch(ATTEMPTS.count, own, **place):
            work.answer_all(self.blank(slug), [(str(each),) for each in in_cookie])
        return store().fetch(ATTEMPTS.all, own, **place)

    def begin(self, slug: str) -> None:
        work.start(self.blank(slug))

    def under_way(self, slug: str) -> bool:
        """Whether an attempt is begun and has no answer yet. One is enough to bet on."""
        return any(not latest.answers for latest in self.attempts(slug)[:1])

    def record(self, slug: str) -> list[Answer] | None:
        return [answer for attempt in self.attempts(slug) for answer in attempt.answers] or None

    def page(self, slug: str) -> str | None:
        attempts = self.attempts(slug)
        return page_of(attempts[0].id) if attempts else None
