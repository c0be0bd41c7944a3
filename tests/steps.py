"""Counts work instead of timing it, so that a bound holds on any machine."""

import sys
from contextlib import contextmanager
from functools import cache
from itertools import islice
from re import _compiler, _parser


class TooMuchWork(BaseException):
    """It is no Exception, so that the code being measured cannot swallow it."""


@contextmanager
def lines_of_python(most):
    """Fails as soon as this thread has run more."""
    left, before = most, sys.gettrace()

    def count(*_):
        nonlocal left
        if (left := left - 1) < 0:
            raise TooMuchWork
        return count

    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(before)
    assert left >= 0


@cache
def matcher_of(atom, flags):
    """The real engine's test of one character or one position."""
    return _compiler.compile(_parser.SubPattern(_parser.State(), [atom]), flags).match


def frozen(part):
    if isinstance(part, list | tuple | _parser.SubPattern):
        return tuple(map(frozen, part))
    return part


@cache
def tree_of(pattern):
    return frozen(_parser.parse(pattern.pattern, pattern.flags))


class Backtracker:
    """Tries a regular expression's choices in the order that `re` does, which counts nothing."""

    def __init__(self, pattern, text, most):
        self.pattern, self.text, self.most = pattern, text, most
        self.steps, self.groups = 0, {}

    def run(self, method):
        """The spans that this method of a pattern finds."""
        spans, at = [], 0
        while at <= len(self.text) * (method not in ("match", "fullmatch")):
            ends = self.ends(tree_of(self.pattern), at, self.pattern.flags)
            end = next((e for e in ends if method != "fullmatch" or e == len(self.text)), None)
            spans += [] if end is None else [(at, end)]
            at = max(at + 1, end or 0)
        return spans

    def ends(self, parts, at, flags):
        if not parts:
            yield at
            return
        for end in self.ends_of_one(parts[0], at, flags):
            yield from self.ends(parts[1:], end, flags)

    def ends_of_one(self, part, at, flags):
        self.steps += 1
        if self.steps > self.most:
            raise TooMuchWork
        match str(part[0]), part[1]:
            case "BRANCH", (_, branches):
                for branch in branches:
                    yield from self.ends(branch, at, flags)
            case "SUBPATTERN", (group, on, off, inner):
                for end in self.ends(inner, at, (flags | on) & ~off):
                    self.groups[group] = self.text[at:end]
                    yield end
            case "MAX_REPEAT" | "MIN_REPEAT" as kind, (low, high, inner):
                yield from self.repeats(inner, low, high, kind == "MIN_REPEAT", at, flags)
            case "POSSESSIVE_REPEAT", (low, high, inner):
                yield from islice(self.repeats(inner, low, high, False, at, flags), 1)
            case "ASSERT" | "ASSERT_NOT" as kind, (direction, inner):
                starts = [at] if direction > 0 else range(max(0, at - 3), at)
                ends = (end for start in starts for end in self.ends(inner, start, flags))
                if any(direction > 0 or end == at for end in ends) == (kind == "ASSERT"):
                    yield at
            case "GROUPREF", group:
                if self.text.startswith(said := self.groups.get(group, ""), at):
                    yield at + len(said)
            case _:
                if found := matcher_of(part, flags)(self.text, at):
                    yield found.end()

    def repeats(self, inner, low, high, lazy, at, flags):
        if lazy and low <= 0:
            yield at
        for end in self.ends(inner, at, flags) if high else ():
            if end > at or low > 0:
                yield from self.repeats(inner, low - 1, high - 1, lazy, end, flags)
        if not lazy and low <= 0:
            yield at
