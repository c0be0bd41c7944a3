"""The ready tasks of the second lecture, and those that a competition earns."""

from dataclasses import replace

from sqlalchemy import Connection

from game import Doubling, simulate
from game.boards.cuts import ISLAND, turned
from game.levels import LEVELS
from webapp.boards.penalties import in_percent
from webapp.courses.parts import MARGIN, Challenge, Reaching, Task, Variant, par, varied
from webapp.rooms.kinds import open_coursework

COINS = Challenge(
    "coins",
    "Against the luckiest",
    varied("coin-flips", rounds=(16, 20, 24)),
    lambda setup: setup.rounds,  # luck is not marked
    "Call {setup.rounds} tosses, in any way that you think might help.",
    "a finished game, whatever its regret",
)
DOUBLING = Challenge(
    "doubling",
    "Against Doubling",
    varied("jam-doubling", rounds=(12, 13, 14, 15)),
    lambda setup: (1 - MARGIN) * simulate(Doubling(), [[1, 0]] * setup.rounds).regret,
    "There are two roads and {setup.rounds} rounds. Make it pay for forgetting.",
    "a final regret of {target} or more",
)
WINNOW = Challenge(
    "winnow",
    "Against Winnow",
    varied("winnow", experts=(16, 32, 64)),
    par,
    "One of your {setup.experts} switches is wired. You will need both misses and false alarms.",
    "{target} mistakes",
)
PENALTIES = Challenge(
    "penalties",
    "Against the keeper",
    varied("penalties", rounds=(16, 18, 20, 22)),
    lambda setup: 81.5,
    "Take {setup.rounds} kicks. The keeper’s odds tell you which side is better each time.",
    "an average chance of {target} or more",
    in_percent,
)
_ISLAND = LEVELS["boosting-island"]
BOOSTING = Challenge(
    "boosting",
    "Fence the island in",
    tuple(
        Variant(_ISLAND.slug, replace(_ISLAND.setup, table=turned(ISLAND, 50 * step)))
        for step in range(7)
    ),
    lambda setup: 10,
    "Make the vote perfect. A cut may miss all the points, and so give them all to one shape.",
    "a perfect vote with {target} cuts or fewer",
)

TASKS = (
    Task(
        "coins",
        "coin",
        "Nobody beats √T",
        "Call tossed coins, beside advisors who toss coins too.",
        (COINS,),
        "Why can no learner expect less regret here, and how does it grow with the tosses?",
        "Each call is wrong with the chance ½, whatever came before, so every learner expects "
        "T/2 mistakes. The luckiest advisor is below T/2 by a few standard deviations, and one "
        "of those is ½·√T.",
    ),
    Task(
        "doubling",
        "robot-dice",
        "No end in sight",
        "Force regret from a learner that keeps doubling its guess at the length of the game.",
        (DOUBLING,),
        "It starts afresh about log₂ T times. Why is its bound not log₂ T times as large?",
        "A phase of L rounds has a regret of about √L, and not √T. The lengths double, so the "
        "roots make a geometric sum that is less than 3.5 times its last term.",
    ),
    Task(
        "winnow",
        "bulb-on",
        "A wall of switches",
        "Force as many mistakes from Winnow as anyone can.",
        (WINNOW,),
        "Why can Winnow never give more false alarms than it has misses?",
        "The total weight starts at d and stays above 0. A miss adds less than d to it, and a "
        "false alarm removes d or more.",
    ),
    Task(
        "penalties",
        "keeper",
        "Beat the keeper",
        "Score more often than the value of the game, against a keeper that learns.",
        (PENALTIES,),
        "The value is 79.6%. Why could you beat it, and what limits your gain?",
        "Against any odds, the better kick has at least the value. But the keeper’s total "
        "exceeds his best dive’s by only his regret, and that dive lets in at most the value. So "
        "the gain is at most his regret divided by T, which nears 0 if he tunes ε to T.",
    ),
    Task(
        "boosting",
        "scissors",
        "The island",
        "Make a perfect vote out of poor straight cuts.",
        (BOOSTING,),
        "After the weights change, what is the error of the cut that you have just made, and why "
        "does that help?",
        "It is exactly ½, because the points that it got wrong now hold half of the weight. So "
        "the next cut must tell the vote something new.",
    ),
)

USUAL = *(task.slug for task in TASKS), "proof-winnow", "proof-minimax", "drill-mix", "drill-boost"

STEPS = {
    "entered": ("Enter", "a finished entry"),
    "most": ("Beat most of them", "a place at or above “beat most” on the competition’s board"),
    "all": ("Beat them all", "a place at or above “beat all” on the competition’s board"),
}
BRIEF = "While a competition is open, your course’s page links to it. Its room shows how to enter."
COMPETITIONS = tuple(
    Task(
        f"competition-{seat}",
        face,
        f"The competition of {plural}",
        f"Write {one}, and enter it in a competition in one of this course’s rooms.",
        tuple(
            Reaching(f"{seat}-{step}", *STEPS[step], BRIEF if step == "entered" else "")
            for step in STEPS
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
