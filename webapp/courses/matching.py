"""Tells whether somebody in a file, or from an LMS, is a student whom the course already has."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from webapp.people.names import key_of, searchable
from webapp.storage.courses import Member, Person

# From the surest down. A match on one counts only if none of the surer ones disagrees.
SUREST = ("lms_user", "canvas_id", "number", "email", "login")


def key_for(value: str) -> str:
    """A spreadsheet may have taken the zeros off the front of an ID."""
    key = key_of(value)
    return (key.lstrip("0") or "0") if key.isdigit() else key


def keys_of(person: Person) -> dict[str, str]:
    """An LMS's own IDs are exact."""
    keys = {name: key_for(value) for name in SUREST if (value := getattr(person, name))}
    if "login" in keys:  # the whole of one that is an address is also their email
        keys["login"] = keys["login"].partition("@")[0]
    return keys | ({"lms_user": person.lms_user} if person.lms_user else {})


def handles_of(keys: dict[str, str]) -> set[str]:
    """One list may call a student ab123, and another ab123@uni."""
    return {keys[name].partition("@")[0] for name in ("number", "login", "email") if name in keys}


def name_key(name: str) -> str:
    """
    >>> name_key("Lovelace, Ada") == name_key("ada  LOVELACE")
    True
    """
    return " ".join(sorted(map(key_of, name.replace(",", " ").split())))


def is_somebody_else(known: Person, listed: Person) -> bool:
    """Whether two that share one ID or address have nothing else in common."""
    names = [set(map(searchable, re.split(r"[\s,-]+", each.name))) for each in (known, listed)]
    is_unnamed = not listed.name or known.name in known[1:]
    shared = keys_of(known).items() & keys_of(listed).items()
    return not is_unnamed and not (names[0] & names[1]) - {""} and len(shared) < 2


class Directory:
    def __init__(self, members: Iterable[Member]) -> None:
        self.members: dict[str, Member] = {}
        self._keys: dict[str, dict[str, str]] = {}
        self._ids: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for member in members:
            self.put(member)

    def put(self, member: Member) -> None:
        self.members[member.id] = member
        self._keys[member.id] = keys = keys_of(member.person)
        for kind, key in self._clues(keys, member.name):
            self._ids[kind, key].add(member.id)

    def _clues(self, keys: dict[str, str], name: str) -> Iterator[tuple[str, str]]:
        yield from ((kind, keys[kind]) for kind in SUREST if kind in keys)
        yield from (("handle", each) for each in sorted(handles_of(keys)))
        if name:
            yield "name", name_key(name)

    def namesakes(self, person: Person) -> set[str]:
        return self._ids.get(("name", name_key(person.name)), set())

    def understood(self, person: Person) -> Person:
        """What one list calls an ID, the roster may know as a user name."""
        key = key_for(person.number)
        is_login = ("handle", key) in self._ids and ("number", key) not in self._ids
        return (
            person._replace(number="", login=person.number)
            if is_login and not person.login
            else person
        )

    def find(self, person: Person, *, guessing: bool = True) -> Member | None:
        """Without `guessing`, neither a name nor the start of an address is enough."""
        keys = keys_of(person)
        for kind, key in self._clues(keys, person.name):
            if kind not in SUREST and not guessing:
                break
            surer = SUREST[: SUREST.index(kind)] if kind in SUREST else SUREST
            fitting = [
                each
                for each in self._ids.get((kind, key), ())
                if all(self._keys[each].get(n, keys[n]) == keys[n] for n in surer if n in keys)
            ]
            if len(fitting) == 1:
                return self.members[fitting[0]]
        return None

    def surely(self, person: Person) -> Member | None:
        """For a launch, which signs somebody in. A roster may have their ID in any column."""
        bare = person._replace(name="")
        guesses = bare, bare._replace(number="", login=person.number)
        found = (self.find(each, guessing=False) for each in guesses)
        return next(filter(None, found), None)
