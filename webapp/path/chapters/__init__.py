"""The chapters in order. Each one breaks the winner of the one before."""

from typing import Any

from webapp.path.chapter import Chapter
from webapp.path.chapters import claims, dice, fallible, perfect, warm_up

IN_ORDER: tuple[Chapter[Any], ...] = (
    warm_up.UNPREDICTABLE,
    warm_up.REGRET,
    perfect.ELIMINATION,
    perfect.HALVING,
    fallible.ITERATED,
    fallible.WEIGHTED,
    fallible.FACTOR_OF_TWO,
    dice.RANDOMIZE,
    dice.TUNE,
    claims.TEMPTING_BOUND,
)
CHAPTERS = {chapter.slug: chapter for chapter in IN_ORDER}
FIRST = IN_ORDER[0]


def after(chapter: Chapter[Any]) -> Chapter[Any] | None:
    return next(iter(IN_ORDER[list(CHAPTERS).index(chapter.slug) + 1 :]), None)
