"""The chapters in order. Each one breaks the winner of the one before."""

from webapp.path.chapter import AnyChapter
from webapp.path.chapters import claims, dice, fallible, perfect, warm_up

IN_ORDER: tuple[AnyChapter, ...] = (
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


def after(chapter: AnyChapter) -> AnyChapter | None:
    return next(iter(IN_ORDER[list(CHAPTERS).index(chapter.slug) + 1 :]), None)
