"""Tells whether somebody in a file, or from an LMS, is a student whom the course already has."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import sqlalchemy as sa
from sqlalchemy import Connection

from webapp.people.names import key_of, searchable
from webapp.storage import schema
from webapp.storage.people import IDENTIFIERS, PEOPLE, Identifier, Particulars, Person

# From the surest down. A match on one counts only if none of the surer ones disagrees.
SUREST = ("lms_user", "canvas_id", "number", "email", "login")


def key_for(value: str) -> str:
    """An ID as it is compared: without leading zeros, which a spreadsheet may have dropped."""
    key = key_of(value)
    return (key.lstrip("0") or "0") if key.isdigit() else key


def keys_of(person: Particulars) -> dict[str, str]:
    """Their identifiers as they are compared, by kind. An LMS's own IDs are exact."""
    keys = {name: key_for(value) for name in SUREST if (value := getattr(person, name))}
    if "login" in keys:  # the whole of one that is an address is also their email
        keys["login"] = keys["login"].partition("@")[0]
    return keys | ({"lms_user": person.lms_user} if person.lms_user else {})


def handles_of(keys: dict[str, str]) -> set[str]:
    """The identifiers without any @ part, since one list may say ab123 and another ab123@uni."""
    return {keys[name].partition("@")[0] for name in ("number", "login", "email") if name in keys}


def name_key(name: str) -> str:
    """A name as it is compared, whatever its order and capitals.

    >>> name_key("Lovelace, Ada") == name_key("ada  LOVELACE")
    True
    """
    return " ".join(sorted(map(key_of, name.replace(",", " ").split())))


def is_somebody_else(known: Particulars, listed: Particulars) -> bool:
    """Whether two that share one ID or address have nothing else in common."""
    names = [set(map(searchable, re.split(r"[\s,-]+", each.name))) for each in (known, listed)]
    is_unnamed = not listed.name or known.name in known[1:]
    shared = keys_of(known).items() & keys_of(listed).items()
    return not is_unnamed and not (names[0] & names[1]) - {""} and len(shared) < 2


class Directory:
    """A course's students, by all that they are known by."""

    def __init__(self, members: Iterable[Person], further: Iterable[Identifier] = ()) -> None:
        self.members: dict[str, Person] = {}
        self._keys: defaultdict[tuple[str, str], set[str]] = defaultdict(set)  # by id and kind
        self._ids: defaultdict[tuple[str, str], set[str]] = defaultdict(set)  # by kind and key
        for member in members:
            self.put(member)
        for member_id, kind, value in further:
            if member_id in self.members and kind in SUREST:
                self._learn(member_id, Particulars(**{kind: value}))

    def put(self, member: Person) -> None:
        self.members[member.id] = member
        self._learn(member.id, member.particulars)

    def _learn(self, member_id: str, person: Particulars) -> None:
        for kind, key in self._clues(keys_of(person), person.name):
            self._ids[kind, key].add(member_id)
            self._keys[member_id, kind].add(key)

    def _agrees(self, member_id: str, kind: str, key: str) -> bool:
        known = self._keys[member_id, kind]
        return not known or key in known

    def _clues(self, keys: dict[str, str], name: str) -> Iterator[tuple[str, str]]:
        yield from ((kind, keys[kind]) for kind in SUREST if kind in keys)
        yield from (("handle", each) for each in sorted(handles_of(keys)))
        if name:
            yield "name", name_key(name)

    def namesakes(self, person: Particulars) -> set[str]:
        return self._ids.get(("name", name_key(person.name)), set())

    def understood(self, person: Particulars) -> Particulars:
        """The row, with its ID taken as a user name if the roster knows it as one."""
        key = key_for(person.number)
        is_login = ("handle", key) in self._ids and ("number", key) not in self._ids
        if is_login and not person.login:
            return person._replace(number="", login=person.number)
        return person

    def find(self, person: Particulars, *, guessing: bool = True) -> Person | None:
        """The one student who fits. Without `guessing`, a name or half an address is too little."""
        keys = keys_of(person)
        for kind, key in self._clues(keys, person.name):
            if kind not in SUREST and not guessing:
                break
            surer = SUREST[: SUREST.index(kind)] if kind in SUREST else SUREST
            fitting = [
                each
                for each in self._ids.get((kind, key), ())
                if all(self._agrees(each, name, keys[name]) for name in surer if name in keys)
            ]
            if len(fitting) == 1:
                return self.members[fitting[0]]
        return None

    def surely(self, person: Particulars) -> Person | None:
        """The student with this ID, in any column. It never guesses, since a launch signs in."""
        bare = person._replace(name="")
        guesses = bare, bare._replace(number="", login=person.number)
        found = (self.find(each, guessing=False) for each in guesses)
        return next(filter(None, found), None)


def directory_of(db: Connection, course: str, *where: schema.Condition) -> Directory:
    in_course = sa.select(schema.people.c.id).filter_by(course=course)
    further = IDENTIFIERS.all(db, schema.identifiers.c.person.in_(in_course))
    return Directory(PEOPLE.all(db, *where, course=course, role="student"), further)
