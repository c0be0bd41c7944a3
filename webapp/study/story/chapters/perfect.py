"""The mistake bound model: some rule is always right, and the learner has to find it."""

from game.learners.base import floor_log2
from webapp.drawing.numbers import amount
from webapp.study.story.chapter import (
    Chapter,
    FromPuzzle,
    Reveal,
    RevealPage,
    Speech,
    Theorem,
    bet,
    decline,
)
from webapp.study.story.chapter_games import FinishedGame, LevelPlay

MILLION = 1_000_000


def against_par(played: FinishedGame, tip: str) -> Speech:
    """The imp on the player's score. The tip is for whoever left mistakes on the table."""
    forced, par = played.game.cost, amount(played.par)
    if forced >= played.par:
        return Speech("imp-happy", f"In your own game you forced all {par}. That was delicious.")
    if not forced:
        return Speech("imp-oops", f"In your own game you forced none of a possible {par}. {tip}")
    return Speech("imp", f"In your own game you forced {amount(forced)} of a possible {par}. {tip}")


def trail(what: str, values: list[float]) -> str:
    """A count at the start and after each mistake, as a sentence. Nothing, with no mistake."""
    steps = " → ".join(map(amount, values))
    return f" With each mistake, the {what} fell: {steps}." if len(values) > 1 else ""


def suspects_cleared(played: FinishedGame) -> Reveal:
    suspects = played.at_mistakes(lambda position: sum(played.memory(position)))
    why = Speech(
        "robot", "Each mistake clears a suspect for good, and there are only 100 to clear."
    )
    score = against_par(played, "Turn on one suspect at a time, and keep the lamp off.")
    meaning = (
        Speech(
            "professor",
            "That is a mistake bound. It limits all the mistakes that a learner will ever make, "
            "if some rule of an agreed kind fits every answer. Textbooks call that case "
            "realizable.",
        ),
        Speech("imp", "Does it hold even if I pick the questions, and we play for a century?"),
        Speech("professor", "Yes. You choose when it is wrong, but the bound says how often."),
    )
    scenes = (
        RevealPage("Mistakes run out", (why, score), decline("Suspects left", suspects)),
        RevealPage("A mistake bound", meaning),
    )
    instance = (
        f"There were d = {played.game.setup.experts} switches, and M = {amount(played.game.cost)}."
    )
    return Reveal(scenes, instance + trail("suspects", suspects))


ELIMINATION = Chapter(
    "elimination",
    "The lamp and the switches",
    "Elimination",
    "bulb-on",
    (
        Speech(
            "imp",
            "Take my seat, and set the robot a puzzle. Some of six switches are secretly wired to "
            "a lamp. Any one of those lights it.",
        ),
        Speech(
            "robot",
            "I suspect all six. If a suspect is on, I guess the lamp is too. If it stays dark, I "
            "clear those suspects. This is called Elimination.",
        ),
        Speech(
            "imp-happy",
            "You may invent the wiring as you go, but never contradict yourself. “Par” is the most "
            "mistakes that anyone can force.",
        ),
    ),
    "Fool the robot",
    LevelPlay("elimination", "Flip a switch and hear its guess. Then make the lamp disagree."),
    bet(
        "robot",
        "Now take 100 switches and a million rounds. At most how many mistakes can you force?",
        {
            "7": "You can clear the switches one at a time.",
            "100": "",
            "A million": "More rounds do not give you more mistakes.",
        },
    ),
    suspects_cleared,
    Theorem(
        "Elimination’s mistake bound",
        "Suppose that the lamp is the OR of some of d switches. Such a rule is a monotone "
        "disjunction, and the set of all such rules is the hypothesis class. Then the number M "
        "of Elimination’s mistakes obeys",
        FromPuzzle("elimination"),
    ),
    ("build-elimination", "fill-elimination", "break-elimination"),
)


def pool_halved(played: FinishedGame) -> Reveal:
    trusted = played.at_mistakes(lambda position: position.totals.count(0))
    why = Speech(
        "robot",
        "If I am wrong, then so were at least half of those I trust. A million can be halved only "
        f"{floor_log2(MILLION)} times.",
    )
    score = against_par(played, "Split the trusted advisors evenly, and then go against its vote.")
    moral = (
        Speech(
            "robot-happy",
            "Either I am right, or I learn a great deal. If you double the advisors, it costs me "
            "just one more mistake.",
        ),
        Speech(
            "professor",
            "An advisor, or expert, can be any rule at all. The price is time, because Halving "
            "must ask every rule, while Elimination only looks at the switches.",
        ),
    )
    scenes = (
        RevealPage("Half, and half again", (why, score), decline("Advisors trusted", trusted)),
        RevealPage("Win or learn", moral),
    )
    game = played.game
    instance = (
        f"There were n = {game.setup.experts} advisors, and M = {amount(game.cost)} ≤ "
        f"{amount(played.bound)}."
    )
    return Reveal(scenes, instance + trail("trusted advisors", trusted))


HALVING = Chapter(
    "halving",
    "One is never wrong",
    "Halving",
    "psychic",
    (
        Speech(
            "imp",
            "You clear only one suspect for each mistake? Give me a million suspects, and I will "
            "have a feast.",
        ),
        Speech(
            "robot",
            "Then meet Halving. Eight advisors call the stock market, and one is never wrong. I "
            "follow the majority of those who have not been wrong yet.",
        ),
        Speech(
            "imp-happy",
            "You write their advice and move the market. You only have to keep one advisor "
            "perfect.",
        ),
    ),
    "Rig the vote",
    LevelPlay("halving", "Tap advisors to change their advice. Then go against the robot’s call."),
    bet(
        "robot",
        "Bring your million advisors, one of them perfect. At most how many mistakes can you "
        "force?",
        {
            str(floor_log2(MILLION)): "",
            "1,000": "It is far fewer, because halving is very fast.",
            "500,000": "That many are gone after one mistake.",
        },
    ),
    pool_halved,
    Theorem(
        "Halving’s mistake bound",
        "Suppose that there are n advisors (experts), and that one is never wrong. Then the "
        "number M of Halving’s mistakes obeys",
        FromPuzzle("halving"),
        "The brackets ⌊ ⌋ mean “round down”.",
    ),
    ("fill-halving", "build-halving", "break-halving"),
)
