"""The sets of experts that are worth trying. Of experts who are alike, only the first are taken."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import TypeVar

from game.search.plans import Work

Experts = list[int]
Trait = TypeVar("Trait", bound=Hashable)


def alike(traits: Iterable[Trait]) -> dict[Trait, Experts]:
    """The experts who have each trait."""
    groups = defaultdict(list)
    for expert, trait in enumerate(traits):
        groups[trait].append(expert)
    return groups


def subsets(traits: Iterable[Hashable]) -> Iterator[Experts]:
    """Each different set.

    >>> list(subsets("aab"))
    [[], [2], [0], [0, 2], [0, 1], [0, 1, 2]]
    """
    groups = alike(traits).values()
    for counts in product(*(range(len(group) + 1) for group in groups)):
        yield firsts(groups, counts)


def firsts(groups: Iterable[Experts], counts: Iterable[int]) -> Experts:
    chosen = []
    for group, count in zip(groups, counts, strict=True):
        chosen += group[:count]
    return chosen


def weighing(
    groups: Sequence[tuple[int, Experts]], least: int, most: int, work: Work, full: bool
) -> Iterator[Experts]:
    """The sets that weigh from `least` to `most`, given what an expert of each group weighs.

    With `full` they have room for no other expert. Without it, the nearest to half come first.
    """
    whole = sum(weight * len(group) for weight, group in groups)
    stack: list[tuple[tuple[int, ...], int, int, int]] = [((), 0, whole, least)]
    while stack and least <= min(most, whole):
        counts, held, unseen, needed = stack.pop()
        if len(counts) == len(groups):
            yield firsts((group for _, group in groups), counts)
            continue
        weight, group = groups[len(counts)]
        work.spend((len(group) + 2) * (0.5 + whole.bit_length() / 1000))
        unseen, start = unseen - weight * len(group), len(stack)
        for count in range(len(group) + 1):
            need = max(needed, most - weight + 1) if full and count < len(group) else needed
            if need - unseen <= held <= most:
                stack.append(((*counts, count), held, unseen, need))
            held += weight
        if not full:
            stack[start:] = sorted(stack[start:], key=lambda e: -abs(2 * e[1] + unseen - whole))
