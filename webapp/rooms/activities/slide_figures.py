"""What a slide can show. Each says so when the class has played nothing to draw it from."""

import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache, partial
from statistics import fmean
from typing import NamedTuple

from markupsafe import Markup

from game.adversaries.patterns import PATTERNS
from game.boards import Board
from game.boards.abilities import Attackable
from game.boards.coins import expected_regret
from game.boards.penalties import GOALS, KEEPERS, KICKERS, shootout_in, solution_of
from game.boards.prediction import PredictionBoard
from game.experiments.tuning import scripted_sweep
from game.learners.randomized_weighted_majority import RandomizedWeightedMajority
from game.levels import LEVELS
from game.quantities import epsilon_for
from webapp.boards.taps import habits_in
from webapp.drawing import charts
from webapp.drawing.chord import chord_chart
from webapp.drawing.equilibrium import penalty_charts
from webapp.drawing.numbers import amount, counted, percent, rounded
from webapp.drawing.sweep import sweep_chart
from webapp.drawing.words import listed
from webapp.rooms.activities.base import Activity
from webapp.rooms.activities.lockstep import LockStep
from webapp.rooms.activities.selfpaced import SelfPaced
from webapp.rooms.distribution import histogram
from webapp.storage.homework import on_offer_in
from webapp.web.addresses import homework_link, qr_code, site_of
from webapp.web.pages import macro

FEWEST_FLIPPERS = 30
FACES = (
    "robot",
    "robot-dice",
    "robot-oops",
    "robot-boss",
    "imp",
    "trophy",
    "driver",
    "psychic",
    "bulb-on",
    "scissors",
)


class SlideFigure(NamedTuple):
    picture: Markup
    caption: str = ""
    link: str | None = None  # what the picture is the QR code of
    own: Mapping[str, Markup] = {}  # by student, what their phone shows in its place


def last_played(slide: Activity, suits: Callable[[Board], bool]) -> SelfPaced | None:
    """The last activity on such a board that has results."""
    held = slide.earlier(SelfPaced)
    return next((each for each in held if suits(each.presenter.board) and each.charted), None)


def portrait(face: str, slide: object = None) -> SlideFigure:
    return SlideFigure(macro("parts.html", "face")(face, "giant"))


def nothing_yet(face: str) -> SlideFigure:
    return portrait(face)._replace(caption="Nobody here has finished that game yet.")


def coin_flippers(slide: Activity) -> SlideFigure:
    begun = (each for each in slide.earlier(LockStep) if each.state.played)
    market = next(
        (each for each in begun if isinstance(each.presenter.board, PredictionBoard)), None
    )
    if market is None:
        return nothing_yet("newspaper")
    days, coins = market.state.played, random.Random(market.id)
    outcomes = [*map(market.outcome, market.standings.values())]
    class_totals = [each.cost or 0 for each in outcomes if each.played == days]
    who = "students" if len(class_totals) == len(outcomes) else "students who called every day"
    flippers = max(len(class_totals), FEWEST_FLIPPERS)
    flipped = [coins.getrandbits(days).bit_count() for _ in range(flippers)]
    span = [min(flipped + class_totals), max(flipped + class_totals)]
    picture = (
        histogram(class_totals, f"{who}, by mistakes", 110, span) if class_totals else Markup()
    )
    picture += histogram(flipped, "simulated coin-flippers, by mistakes", 110, span, "muted")
    best = counted(market.game.best, "mistake")
    caption = (
        f"In {counted(days, 'day')} the best advisor made {best}"
        f", and the luckiest of {flippers:,} coins made {min(flipped)}."
    )
    if left_out := len(outcomes) - len(class_totals):
        caption += f" The chart leaves out {counted(left_out, 'student')} who missed a day."
    return SlideFigure(picture, caption)


def is_randomized(board: Board) -> bool:
    return isinstance(board, Attackable) and isinstance(board.learner, RandomizedWeightedMajority)


def draws(slide: Activity) -> SlideFigure:
    if not (attack := last_played(slide, is_randomized)):
        return nothing_yet("robot-dice")
    played = attack.charted
    gaps = [rounded(game.paid - game.cost, 0) for game in played]
    caption = (
        f"Over {counted(len(played), 'game')} it expected to pay "
        f"{amount(fmean(game.cost for game in played))} on average, and its draws cost it "
        f"{amount(fmean(game.paid for game in played))}."
    )
    return SlideFigure(
        histogram(gaps, "games, by drawn minus expected cost (rounded)", 220), caption
    )


def habits(slide: Activity) -> SlideFigure:
    if not (taps := last_played(slide, lambda board: board.sealed)):
        return nothing_yet("mind-reader")
    theirs = {who: tuple(habits_in(end)) for who, end in taps.endings().items()}
    found = Counter(
        first.words if first.telling else "no clear habit" for first, *_ in theirs.values()
    )
    table = cache(macro("boards/taps.html", "habits"))
    names, counts = zip(*found.most_common(), strict=True)
    picture = macro("rooms/figures.html", "tally")(names, [counts])
    caption = f"It knew {len(PATTERNS)} habits. The bars count students by their clearest one."
    return SlideFigure(picture, caption, own={who: table(each) for who, each in theirs.items()})


def luck(slide: Activity) -> SlideFigure:
    """The class's mean regret at each length of the coin game, on the exact curve."""
    level = LEVELS["coin-flips"]
    held = [each for each in slide.earlier(SelfPaced) if each.plan.level == level.slug]
    experts, regrets = (held[0].plan.setup if held else level.setup).experts, defaultdict(list)
    for activity in (each for each in held if each.plan.setup.experts == experts):
        for game in activity.counted:
            regrets[game.played].append(game.regret)
    shortest = min(regrets, default=level.setup.rounds)
    last = min(1000, max([16 * shortest, *regrets]))
    lengths = sorted({round(last * (step / 24) ** 2) for step in range(25)})
    lines = [
        charts.Line("Expected", "adversary", [(n, expected_regret(experts, n)) for n in lengths])
    ]
    means = [(rounds, fmean(each)) for rounds, each in sorted(regrets.items())]
    lines += [
        charts.Line(f"Class {amount(mean)}", "learner", [(rounds, mean)]) for rounds, mean in means
    ]
    marked = [each for each in (shortest, 4 * shortest, 16 * shortest) if each <= last]
    caption = (
        f"In {listed([f'{n:,}' for n in marked])} tosses, every learner expects a regret of "
        f"{listed([amount(expected_regret(experts, n)) for n in marked])}."
    )
    across = charts.Axis(0, last, "tosses", marked)
    return SlideFigure(
        charts.line_chart(lines, across, charts.covering(lines, "regret"), caption, 230), caption
    )


def kicks(slide: Activity) -> SlideFigure:
    exact = solution_of(GOALS)
    shares = {"Equilibrium": (exact.column[0], "best"), "Professionals": (KICKERS, "violet")}
    if shootout := last_played(slide, lambda board: board.setup.table == GOALS):
        natural = (
            shootout_in(end).natural_kicks / end.played for end in shootout.endings().values()
        )
        shares["The class"] = fmean(natural), "learner"
    bars = [
        charts.Bar(name, rounded(100 * share, 0), colour)
        for name, (share, colour) in shares.items()
    ]
    caption = (
        f"Keepers should dive there {percent(exact.row[0])} of the time, and professionals do so "
        f"{percent(KEEPERS)} of the time."
    )
    return SlideFigure(charts.bar_chart(bars, "kicks to the natural side (%)", 210), caption)


def homework(slide: Activity) -> SlideFigure:
    room, now = slide.room, time.time()
    for assignment in on_offer_in(slide.db, room.course):
        if assignment.has_opened(now) and now < (assignment.deadline or math.inf):
            link = homework_link(assignment.code, site_of(room))
            return SlideFigure(qr_code(link), f"Homework: {assignment.title}", link)
    return portrait("trophy")._replace(caption="No homework is open.")


@cache
def two_phase_sweep() -> SlideFigure:
    found, marked = scripted_sweep("two-phase", 1000), epsilon_for(2, 1000)
    caption = (
        f"Over 1,000 rounds, regret is least near ε = {found.best_epsilon:.2f}, where it is "
        f"{amount(found.regrets.min())}. "
        f"The formula says {marked:.3f}, because it must be safe against all traffic."
    )
    return SlideFigure(sweep_chart(found, marked), caption)


FIGURES: dict[str, Callable[[Activity], SlideFigure]] = {
    "chord": lambda _: SlideFigure(chord_chart(250), "A convex curve stays below its chord."),
    "coin-flippers": coin_flippers,
    "draws": draws,
    "habits": habits,
    "homework": homework,
    "luck": luck,
    "kicks": kicks,
    "orbit": lambda _: SlideFigure(penalty_charts(250)[0], "Two learners take 1,000 penalties."),
    "bounds": lambda _: SlideFigure(
        penalty_charts(250)[1], "These are the bounds on the game’s value."
    ),
    "sweep": lambda _: two_phase_sweep(),
    **{face: partial(portrait, face) for face in FACES},
}
