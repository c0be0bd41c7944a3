"""What a list of students would change in a course's roster, and what must be asked first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection

from webapp.courses import enrolment
from webapp.courses.matching import (
    KEPT_ROW,
    Directory,
    MemberMatch,
    digest_of,
    directory_of,
    keys_of,
    name_of,
)
from webapp.courses.pages import version_of
from webapp.people.persons import new_person
from webapp.storage.people import IDENTIFIERS, IDENTIFYING, Identifier, Particulars, Person

ANSWERS = {
    "skip": "Leave this row out",
    "take": "Same person: use this row",
    "keep": "Same person: keep as now",
    "add": "Another person: add them",
}


class Doubt(NamedTuple):
    """A row that may be one of these students, or that disagrees with the one that it is."""

    row: Particulars
    match: MemberMatch
    usual: str  # the answer that is proposed

    @property
    def name(self) -> str:
        """Its field in the form. An answer does not carry over to a changed row or student."""
        return f"answer-{version_of([self.row, *(each.particulars for each in self.match.alike)])}"

    @property
    def choices(self) -> dict[str, str]:
        is_one = self.match.member or len(self.match.alike) == 1
        return ANSWERS if is_one else {each: ANSWERS[each] for each in ("skip", "add")}


class RosterChanges(NamedTuple):
    before: dict[str, Person]
    listed: dict[str, Person]  # as they are to be
    doubts: dict[str, tuple[Doubt, str]]  # with their answers

    @property
    def added(self) -> list[Person]:
        return [each for each in self.listed.values() if each.id not in self.before]

    @property
    def changed(self) -> list[Person]:
        return [each for each in self.listed.values() if self.before.get(each.id, each) != each]

    @property
    def returning(self) -> list[Person]:
        return [each for each in self.changed if self.before[each.id].dropped]

    @property
    def absent(self) -> list[Person]:
        """Those who are enrolled, and whom no row could mean."""
        skipped = (doubt for doubt, answer in self.doubts.values() if answer == "skip")
        meant = self.listed.keys() | {each.id for doubt in skipped for each in doubt.match.alike}
        return [each for each in self.before.values() if not (each.id in meant or each.dropped)]

    def save(self, db: Connection, course: str, drops_absent: bool) -> None:
        enrolment.admit(db, course, self.added)
        dropped = [each._replace(dropped=True) for each in self.absent if drops_absent]
        for member in self.changed + dropped:
            enrolment.save(db, member)
        for doubt, answer in self.doubts.values():
            if answer == "keep":
                IDENTIFIERS.put(
                    db, Identifier(doubt.match.alike[0].id, KEPT_ROW, digest_of(doubt.row))
                )


def distinct(people: Iterable[Particulars]) -> list[Particulars]:
    """One row for each student, who may have had one for each of their sections."""
    sections = defaultdict[Particulars, set[str]](set)
    for person in people:
        sections[person._replace(section="")] |= {person.section} - {""}
    return [each._replace(section=", ".join(sorted(sections[each]))) for each in sections]


def details_of(person: Particulars) -> dict[str, str]:
    """The name and identifiers that they have, by the name of the field."""
    kinds = (*IDENTIFYING, "name") if name_of(person) else IDENTIFYING
    return {kind: value for kind in kinds if (value := getattr(person, kind))}


def news_in(row: Particulars, member: Person, directory: Directory) -> dict[str, str]:
    """What a row says of a student that is not known already, by the name of the field."""
    news = {}
    for key in keys_of(row):
        # A list with one column of IDs may have user names in it.
        fitting = {each.kind for each in directory.keys[member.id] if key.fits(each)}
        if not fitting or key.kind not in (*fitting, "number"):
            news[key.kind] = getattr(row, key.kind)
    if name_of(row) not in (frozenset(), name_of(member.particulars)):
        news["name"] = row.name
    return news


def changes_for(
    db: Connection, course: str, people: Iterable[Particulars], answer_to: Callable[[Doubt], str]
) -> RosterChanges:
    directory, rows = directory_of(db, course), distinct(people)
    changes = RosterChanges(dict(directory.members), {}, {})
    at_first = list(map(directory.match, rows))
    # A name says nothing about a student who has a row of their own, or if two rows have it.
    taken = {each.member.id for each in at_first if each.member and each.shares != "name"}
    claims = Counter(each.member for each in at_first)
    for row in rows:
        member, alike, shares = directory.match(row)
        if shares == "name":
            alike = [each for each in alike if each.id not in taken]
            member = member if member in alike and claims[member] == 1 else None
        other = member or next(iter(alike), None)
        news = news_in(row, other, directory) if other else {}
        stored = details_of(other.particulars) if other else {}
        answer = "keep" if shares == KEPT_ROW else "take" if other else "add"
        disputed = news.keys() & stored.keys()
        if other and answer == "take" and (disputed or not member):
            # Addresses change, but a name may have been set here, and an ID altered on the way.
            usual = "keep" if disputed & {"name", "number"} or row.lms_user else "take"
            is_open = not member or member.id in changes.listed
            alike = [other, *(each for each in alike if each != other)]
            doubt = Doubt(row, MemberMatch(member, alike, shares), "skip" if is_open else usual)
            given = answer_to(doubt)
            answer = given if given in doubt.choices else "skip"
            changes.doubts[doubt.name] = doubt, answer
        if answer == "add":
            student = new_person(course, "student", row)
        elif other and answer in ("take", "keep"):
            details: dict[str, Any] = news | stored if answer == "keep" else news
            student = other._replace(**details, section=row.section or other.section, dropped=False)
        else:
            continue
        directory.put(student)
        taken.add(student.id)
        changes.listed[student.id] = student
    enrolment.require_room(len(directory.members))
    return changes
