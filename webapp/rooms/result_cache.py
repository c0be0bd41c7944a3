"""A class's results, worked out once for a whole hall that asks at the same moment."""

from threading import Condition
from typing import NamedTuple

from cachetools import TLRUCache, cached
from sqlalchemy import Connection

from webapp.boards.base import ShownScore
from webapp.play.scoring import score_of
from webapp.rooms.activities.selfpaced import SelfPaced
from webapp.rooms.counted_games import rank_key
from webapp.rooms.distribution import Ranking
from webapp.storage import rooms

SECONDS_PER_STUDENT = 0.001  # a hall of 1,000 is added up once a second, and a seminar every time


class FinishedGames(NamedTuple):
    """The finished games of a self-paced activity, as they were a moment ago."""

    students: int
    keys: dict[str, float]  # by student
    ranking: Ranking
    middle: ShownScore | None


def expiry(activity_id: object, results: FinishedGames, now: float) -> float:
    return now + results.students * SECONDS_PER_STUDENT


@cached(TLRUCache(64, expiry), lambda db, activity_id: activity_id, condition=Condition())
def results_so_far(db: Connection, activity_id: str) -> FinishedGames:
    (row,) = rooms.ACTIVITIES.all(db, id=activity_id)
    activity = SelfPaced(row)
    counted = activity.counted(db)
    keys = {student: rank_key(game) for student, game in counted.items()}
    order = sorted(keys, key=keys.__getitem__)
    middle = score_of(counted[order[len(order) // 2]]) if order else None
    return FinishedGames(rooms.present_count(db, row.room), keys, Ranking(keys.values()), middle)
