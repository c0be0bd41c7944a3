"""The most work that one solution may take, and the answers that it has bought already."""

from functools import lru_cache

from game.search.plans import Plan, RestOfGame, Search
from game.search.work import LIMIT, TooHard, Work


@lru_cache(maxsize=1024)
def answer(search: Search, question: RestOfGame) -> tuple[Plan | None, int]:
    """The plan and the steps that it took. Giving up is remembered too."""
    work = Work(LIMIT)
    try:
        return search(question, work), int(work.steps)
    except TooHard:
        return None, work.limit
