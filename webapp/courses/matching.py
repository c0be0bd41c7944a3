"""The one rule for whether a row of a file, or an LMS's user, is a student whom the course has.

They are the same if something agrees and nothing disagrees, or if the only student who shares an
identifier agrees in two things. An LMS's user is signed in by a match, so for them nothing counts
that they could have typed into their own profile.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from sqlalchemy import Connection

from webapp.people.names import key_of, searchable
from webapp.storage import schema
from webapp.storage.courses import PLATFORMS, course_called
from webapp.storage.people import IDENTIFIERS, IDENTIFYING, PEOPLE, Particulars, Person

ACCOUNTS = {"login", "email"}
KEPT_ROW = "row"  # an identifier's kind: a row that is theirs, although its details were not taken
ACADEMIC = re.compile(r"\.(edu|(edu|ac)\.[a-z]{2})$", re.IGNORECASE)  # so no public mail service
MOST_ALIKE = 5  # who are compared for one identifier, in case a whole column has the same value


class MatchKey(NamedTuple):
    """An identifier as it is compared."""

    kind: str
    whole: str
    handle: str = ""  # what it may be in another column, since one list has ab1 and another ab1@uni

    def fits(self, other: "MatchKey") -> bool:
        if self.kind == other.kind:
            return self.whole == other.whole
        return self.handle == other.handle != ""


class MemberMatch(NamedTuple):
    member: Person | None  # only if it is sure
    alike: list[Person]  # those who share an identifier, or else the name
    shares: str  # the kind of an identifier that is shared, or else "name"


def key_for(kind: str, value: str) -> MatchKey:
    """The key has no capitals or leading zeros, which a spreadsheet may have dropped."""
    if kind in ("lms_user", "canvas_id"):
        return MatchKey(kind, value)
    whole = key_of(value).lstrip("0") or "0"
    handle = whole.partition("@")[0]
    return MatchKey(kind, whole if kind == "email" else handle, handle)


@lru_cache(maxsize=2048)  # a row and its student are compared several times
def keys_of(person: Particulars) -> list[MatchKey]:
    return [key_for(kind, value) for kind in IDENTIFYING if (value := getattr(person, kind))]


def digest_of(row: Particulars) -> str:
    return sha256("\n".join(row._replace(section="")).encode()).hexdigest()


@lru_cache(maxsize=1024)
def words_of(name: str) -> frozenset[str]:
    """A name as it is compared, whatever its order, accents and capitals.

    >>> words_of("Ng, Zoë") == words_of("zoe  NG")
    True
    """
    return frozenset(map(searchable, re.split(r"[\s,-]+", name))) - {""}


def name_of(person: Particulars) -> frozenset[str]:
    """The words of their name, or none if an identifier stands in for it."""
    return words_of("" if person.name in person[1:] else person.name)


def shortened(words: frozenset[str]) -> list[frozenset[str]]:
    """A name without each of its words in turn, since one list has middle names and another not."""
    return [words - {each} for each in words if 2 < len(words) < 6]


class Directory:
    """A course's students, by all that they are known by."""

    def __init__(self, own_domains: Iterable[str] = (), trusts_numbers: bool = False) -> None:
        self.own_domains, self.trusts_numbers = set(own_domains), trusts_numbers
        self.members: dict[str, Person] = {}
        self.kept_rows: dict[str, str] = {}  # the member of each, by its digest
        self.keys: defaultdict[str, set[MatchKey]] = defaultdict(set)  # by member
        self._holders: defaultdict[object, dict[str, None]] = defaultdict(dict)  # of a key or name

    def put(self, member: Person, further: Iterable[MatchKey] = ()) -> None:
        self.members[member.id] = member
        keys = self.keys[member.id]
        keys.update(keys_of(member.particulars), further)
        words = words_of(member.name)
        parts = [("part", each) for each in shortened(words)]
        for clue in (words, *parts, *(part for key in keys for part in key[1:])):
            self._holders[clue][member.id] = None

    def match(self, person: Particulars) -> MemberMatch:
        if self.kept_rows and (kept := self.members.get(self.kept_rows.get(digest_of(person), ""))):
            return MemberMatch(kept, [kept], KEPT_ROW)
        keys = keys_of(person)
        sharing = {
            member: key.kind
            for key in keys
            for member in self._holding(key.whole, key.handle)
            if any(map(key.fits, self.keys[member.id]))
        }
        if person.lms_user:
            keys = self._vouched(person)
            if known := [each for each in sharing if keys[0] in self.keys[each.id]]:
                return MemberMatch(known[0], known, "lms_user")
        # Somebody who joined by a link may have typed an ID for their name.
        names = map(words_of, (person.name, person.number, person.login, person.email))
        alike = list(sharing) or self._namesakes(person, *names)
        if not alike:  # a weaker likeness is only ever asked about
            given = name_of(person)
            clues = [("part", given), *shortened(given)] if given else [k.handle for k in keys]
            return MemberMatch(None, self._namesakes(person, *clues), "name")
        counts = {each: self._compared(person, keys, each) for each in alike}
        sure = [
            each
            for each, (agreeing, disagreeing) in counts.items()
            if (agreeing and not disagreeing and (sharing or len(alike) == 1))
            or (agreeing > 1 and len(alike) == 1)
        ]
        return MemberMatch(
            sure[0] if len(sure) == 1 else None, alike, [*sharing.values(), "name"][0]
        )

    def _namesakes(self, person: Particulars, *clues: object) -> list[Person]:
        return [each for each in self._holding(*clues) if not (person.lms_user and each.lms_user)]

    def _holding(self, *clues: object) -> list[Person]:
        holders = (islice(self._holders.get(clue, ()), MOST_ALIKE) for clue in clues if clue)
        return list({self.members[each]: None for some in holders for each in some})

    def _vouched(self, person: Particulars) -> list[MatchKey]:
        """The keys of an LMS's user, without whatever they can choose themselves."""
        keys = keys_of(person if self.trusts_numbers else person._replace(number=""))
        domain = "." + person.email.lower().partition("@")[2]
        is_own = any(domain.endswith(own) or own.endswith(domain) for own in self.own_domains)
        if is_own and not person.login:  # only then does the address stand for a user name
            return keys
        return [key._replace(handle="") if key.kind == "email" else key for key in keys]

    def _compared(
        self, person: Particulars, keys: list[MatchKey], member: Person
    ) -> tuple[int, int]:
        """In how many things the two agree, and in how many they disagree."""
        known = self.keys[member.id]
        pairs = [(one, other) for one in keys for other in known if one.fits(other)]
        in_both = {each.kind for each in keys} & {each.kind for each in known}
        disputed = in_both - {each.kind for pair in pairs for each in pair}
        # A namesake whose user name does not fit the address may well be somebody else.
        is_other = not pairs and all({e.kind for e in some} & ACCOUNTS for some in (keys, known))
        if "lms_user" in disputed or is_other:
            return 0, 1
        given, own = words_of(person.name), name_of(member.particulars)
        is_namesake = not pairs or (given and own and (given <= own or own <= given))
        agreeing = {one.handle or one.whole for one, _ in pairs}
        is_stranger = pairs and name_of(person) and own and not given & own
        return (
            len(agreeing) + bool(is_namesake and not person.lms_user),
            len(disputed) + bool(is_stranger),
        )


def directory_of(db: Connection, course: str, *where: schema.Condition) -> Directory:
    directory = Directory()
    if platform := PLATFORMS.first(db, id=course_called(db, course).platform):
        # Anybody can have ab1@ at some domain, and Moodle lets its users type their own ID.
        instructors = PEOPLE.all(db, course=course, role="instructor")
        domains = [
            each.email.partition("@")[2] for each in instructors if ACADEMIC.search(each.email)
        ]
        domains.append(urlsplit(platform.site).hostname or "")
        is_canvas = platform.issuer.endswith(".instructure.com")
        directory = Directory((f".{each.lower()}" for each in domains if each), is_canvas)
    further = defaultdict(list)
    for member_id, kind, value in IDENTIFIERS.all(db, person=PEOPLE.keys(course=course)):
        if kind in IDENTIFYING:
            further[member_id].append(key_for(kind, value))
        elif kind == KEPT_ROW:
            directory.kept_rows[value] = member_id
    for member in PEOPLE.all(db, *where, course=course, role="student"):
        directory.put(member, further[member.id])
    return directory
