"""The mistake bound model: some rule is always right, and the learner has to find it."""

from game.learners.base import floor_log2
from webapp.drawing.numbers import amount
from webapp.path.chapter import Bet, Chapter, Line, Option, Reveal, RevealPage, Theorem, decline
from webapp.path.chapter_games import Attempt, Played

MILLION = 1_000_000


def against_par(played: Played, tip: str) -> Line:
    """The imp on the player's score. The tip is for whoever left mistakes on the table."""
    forced, par = played.game.cost, amount(played.par)
    if forced >= played.par:
        return Line("imp-happy", f"In your own game you forced all {par}. Deliciously done.")
    if not forced:
        return Line("imp-oops", f"Not one mistake in your own game, of a possible {par}? {tip}")
    return Line("imp", f"In your own game you forced {amount(forced)} of a possible {par}. {tip}")


def trail(what: str, values: list[float]) -> str:
    """A count at the start and after each mistake, as a sentence. Nothing, with no mistake."""
    steps = " → ".join(map(amount, values))
    return f" {what}, mistake by mistake: {steps}." if len(values) > 1 else ""


def suspects_cleared(played: Played) -> Reveal:
    suspects = played.at_mistakes(lambda position: sum(played.memory(position)))
    why = Line("robot", "Each mistake clears a suspect for good, and there are only 100 to clear.")
    score = against_par(played, "Turn on one suspect at a time, and keep the lamp off.")
    meaning = (
        Line(
            "professor",
            "That is a mistake bound: a cap on all the mistakes a learner will ever make, provided "
            "some rule of the agreed kind fits every answer.",
        ),
        Line("imp", "Ever? Even if I pick the questions, and we play for a century?"),
        Line("professor", "Even then. You choose when it errs. The bound says how often."),
    )
    scenes = (
        RevealPage("Mistakes run out", (why, score), decline("Suspects left", suspects)),
        RevealPage("A mistake bound", meaning),
    )
    instance = f"d = {played.game.setup.experts}, and M = {amount(played.game.cost)}."
    return Reveal(1, scenes, instance + trail("Suspects left", suspects))


ELIMINATION = Chapter(
    "elimination",
    "The lamp and the switches",
    "Elimination",
    "bulb-on",
    (
        Line(
            "imp",
            "Take my seat, and set the robot a puzzle. Some of six switches are secretly wired to "
            "a lamp. Any one of those lights it.",
        ),
        Line(
            "robot",
            "I suspect all six. If a suspect is on, I guess the lamp is too. If it stays dark, I "
            "clear those suspects. Elimination!",
        ),
        Line(
            "imp-happy",
            "Psst. Invent the wiring as you go; just never contradict yourself. “Par” is the most "
            "mistakes that anyone can force.",
        ),
    ),
    "Fool the robot",
    Attempt("elimination", "Flip a switch and hear its guess. Then make the lamp disagree."),
    Bet(
        Line(
            "robot",
            "Now take 100 switches and a million rounds. At most how many mistakes can you force?",
        ),
        (
            Option("7", "You can clear the switches one at a time."),
            Option("100", ""),
            Option("A million", "More rounds buy you nothing."),
        ),
    ),
    suspects_cleared,
    Theorem(
        "Elimination’s mistake bound",
        "If the lamp is the OR of some of d switches (a monotone disjunction), then Elimination’s "
        "mistakes M obey",
        (r"M \le d",),
        "It never clears a wired switch, so its only error is to guess “on” for a dark lamp. Some "
        "suspect was on just then, and is cleared. There are only d to clear.",
    ),
)


def pool_halved(played: Played) -> Reveal:
    trusted = played.at_mistakes(lambda position: position.totals.count(0))
    why = Line(
        "robot",
        "If I’m wrong, so were at least half of those I trust. A million can be halved only "
        f"{floor_log2(MILLION)} times.",
    )
    score = against_par(played, "Split the trusted evenly, then go against its vote.")
    moral = (
        Line(
            "robot-happy",
            "Either I’m right, or I learn a great deal. Double the advisors, and it costs me just "
            "one more mistake.",
        ),
        Line(
            "professor",
            "An advisor can be any rule at all. The price is time: Halving consults every one, "
            "where Elimination only glanced at the switches.",
        ),
    )
    scenes = (
        RevealPage("Half, and half again", (why, score), decline("Advisors trusted", trusted)),
        RevealPage("Win or learn", moral),
    )
    game = played.game
    instance = f"n = {game.setup.experts}, and M = {amount(game.cost)} ≤ {amount(played.bound)}."
    return Reveal(0, scenes, instance + trail("Advisors trusted", trusted))


HALVING = Chapter(
    "halving",
    "One is never wrong",
    "Halving",
    "psychic",
    (
        Line("imp", "One suspect per mistake? Give me a million suspects, and I’ll have a feast."),
        Line(
            "robot",
            "Then meet Halving. Eight advisors call the stock market, and one is never wrong. I "
            "side with the majority of those who haven’t slipped.",
        ),
        Line("imp-happy", "You write their advice and move the market. Just keep one perfect."),
    ),
    "Rig the vote",
    Attempt("halving", "Tap advisors to change their advice. Then go against the robot’s call."),
    Bet(
        Line(
            "robot",
            "Bring your million advisors, one of them perfect. At most how many mistakes can you "
            "force?",
        ),
        (
            Option(str(floor_log2(MILLION)), ""),
            Option("1,000", "Far fewer: halving is fierce."),
            Option("500,000", "That many are gone after one mistake."),
        ),
    ),
    pool_halved,
    Theorem(
        "Halving’s mistake bound",
        "If one of n advisors is never wrong, then Halving’s mistakes M obey",
        (r"M \le \lfloor \log_2\,n \rfloor",),
        "Each mistake removes at least half of those still trusted, and the perfect one is never "
        "removed.",
        by_weight=True,
    ),
)
