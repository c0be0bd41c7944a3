"""The ready tasks of the second lecture, and those that a competition earns."""

import math
from dataclasses import replace

from sqlalchemy import Connection

from game import Doubling, simulate
from game.boards.cuts import ISLAND, turned
from game.levels import LEVELS
from webapp.courses.parts import (
    MARGIN,
    Challenge,
    Reaching,
    Task,
    Variant,
    Written,
    asking,
    numbers,
    varied,
)
from webapp.rooms.kinds import open_coursework

_ISLAND = LEVELS["boosting-island"]


@asking(
    "coins",
    "coin",
    "Nobody beats √T",
    "Call tossed coins, beside advisors who toss coins too.",
    Challenge(
        "coins",
        "Against the luckiest",
        "Call {setup.rounds} tosses, in any way that you think might help.",
        varied("coin-flips", rounds=(16, 20, 24)),
        lambda setup: setup.rounds,  # luck is not marked
        aiming="a finished game, whatever its regret",
    ),
    points=0,  # only luck decides its game
)
def luck(lot: str) -> Written:
    faces, rolls = numbers(lot, (3, 12), (100, 900))
    return Written(
        f"Swap your coin for {rolls} rolls of a die with {faces} faces, which the advisors call at "
        "random. How many mistakes does a learner expect? Explain the size of its regret.",
        f"Whatever came before, a call is right with the chance 1/{faces}, so it expects "
        f"{rolls - rolls / faces:.2f} mistakes. The luckiest advisor is better by one or two "
        f"standard deviations. One is {math.sqrt(rolls * (faces - 1)) / faces:.2f}, and grows "
        "like √T.",
    )


@asking(
    "doubling",
    "robot-dice",
    "No end in sight",
    "Force regret from a learner that keeps doubling its guess at the length of the game.",
    Challenge(
        "doubling",
        "Against Doubling",
        "There are two roads and {setup.rounds} rounds. Make it pay for forgetting.",
        varied("jam-doubling", rounds=(12, 13, 14, 15)),
        lambda setup: (1 - MARGIN) * simulate(Doubling(), [[1, 0]] * setup.rounds).regret,
    ),
)
def phases(lot: str) -> Written:
    growth, constant = numbers(lot, (3, 30), (2, 40))
    series = 1 / (1 - growth**-0.5)
    return Written(
        f"Your own learner has phases of 1, {growth}, {growth**2}, … rounds. A phase of L rounds "
        f"has a regret of at most {constant}·√L. Prove a bound of the form c·√T for T rounds.",
        f"The roots make a geometric sum, of at most {series:.3f} times its last term. The last "
        f"phase has L ≤ {growth - 1}·T, so c = {constant * series * math.sqrt(growth - 1):.2f}.",
    )


@asking(
    "winnow",
    "bulb-on",
    "A wall of switches",
    "Force as many mistakes from Winnow as anyone can.",
    Challenge(
        "winnow",
        "Against Winnow",
        "One of your {setup.experts} switches is wired. You need both misses and false alarms.",
        varied("winnow", experts=(16, 32, 64)),
    ),
)
def winnow(lot: str) -> Written:
    factor, power, wired = numbers(lot, (3, 9), (3, 7), (2, 20))
    return Written(
        f"After a miss, your own Winnow multiplies weights by {factor}. It has {factor**power:,} "
        f"switches, of which {wired} are wired. Prove a bound on its mistakes.",
        f"A wired weight grows at most {power} times, so there are at most {wired * power} misses. "
        f"Each adds less than {factor - 1}·d to a total that starts at d and stays above 0, and a "
        f"false alarm removes d or more. So M ≤ {factor * wired * power}.",
    )


@asking(
    "penalties",
    "keeper",
    "Beat the keeper",
    "Score more often than the value of the game, against a keeper that learns.",
    Challenge(
        "penalties",
        "Against the keeper",
        "Take {setup.rounds} kicks. The keeper’s odds tell you which side is better each time.",
        varied("penalties", rounds=(16, 18, 20, 22)),
        lambda setup: 81.5,
    ),
)
def the_keeper(lot: str) -> Written:
    kicks, regret = numbers(lot, (200, 900), (5, 25))
    return Written(
        f"The value is 79.6%. You take {kicks} kicks at a keeper whose regret is at most {regret} "
        "goals. Prove a limit on your average chance. Why can you beat the value at all?",
        "His best dive against your mix lets in at most the value, and he is only his regret "
        f"worse. So the limit is {79.6 + 100 * regret / kicks:.2f}%. While he learns, his odds "
        "are off, and the better kick then beats the value.",
    )


@asking(
    "boosting",
    "scissors",
    "The island",
    "Make a perfect vote out of poor straight cuts.",
    Challenge(
        "boosting",
        "Fence the island in",
        "Make the vote perfect. A cut may miss all the points, and so give them all to one shape.",
        tuple(
            Variant(_ISLAND.slug, replace(_ISLAND.setup, table=turned(ISLAND, 50 * step)))
            for step in range(7)
        ),
        lambda setup: 10,
    ),
)
def cuts(lot: str) -> Written:
    points, error = numbers(lot, (50, 999), (20, 45))
    factor = math.sqrt(error * (100 - error)) / 50
    return Written(
        f"Your next island has {points} points, and you always find a cut with an error of at most "
        f"{error}%. Prove that the vote becomes perfect, and say after how many cuts.",
        f"Each cut multiplies the total weight by at most 2√(e(1 − e)) = {factor:.4f}. A point "
        f"that the vote gets wrong weighs at least 1, and the total starts at {points}. It is "
        f"below 1 after {math.floor(-math.log(points, factor)) + 1} cuts.",
    )


TASKS = luck, phases, winnow, the_keeper, cuts

USUAL = (
    *(task.slug for task in TASKS),
    "proof-winnow",
    "proof-minimax",
    "drill-luck",
    "drill-mix",
    "drill-boost",
)

BRIEF = "While a competition is open, your course’s page links to it. Its room shows how to enter."
STEPS = (
    ("entered", "Enter", BRIEF, "a finished entry"),
    ("most", "Beat most of them", "", "any entry of yours at or above “beat most” on the board"),
    ("all", "Beat them all", "", "any entry of yours at or above “beat all” on the board"),
)
COMPETITIONS = tuple(
    Task(
        f"competition-{seat}",
        face,
        f"The competition of {plural}",
        f"Write {one}, and enter it in a competition in one of this course’s rooms.",
        tuple(
            Reaching(f"competition-{seat}-{step}", title, brief, aiming=aim)
            for step, title, brief, aim in STEPS
        ),
    )
    for seat, face, plural, one in (
        ("learner", "robot-happy", "learners", "a learner"),
        ("adversary", "imp", "adversaries", "an adversary"),
    )
)


def scores_needed(db: Connection, course: str, milestone: str) -> dict[str, str]:
    """By room, what earns this step of a competition in each one that is open."""
    activities = open_coursework(db, course)
    return {each.row.room: words for each in activities if (words := each.score_needed(milestone))}
