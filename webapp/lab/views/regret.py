"""Regret against time, under the guarantees; and Fixed Share against a switching benchmark."""

from game import AdaHedge, FixedShare, Learner, Refusal, Result, best_switching
from game.simulation import Progress
from game.simulation.result import excess
from game.vocabulary import Vector
from webapp.drawing.charts import Line, points_of
from webapp.drawing.numbers import counted, in_units
from webapp.lab import figures, findings
from webapp.lab.figures import COLOURS, from_zero, learner_line
from webapp.lab.findings import Played
from webapp.lab.progress import Meter
from webapp.lab.reports import FinalScore, Section
from webapp.lab.sources import LoadedSource

MOST_GUARANTEES = 3  # that are drawn; more would crowd out the learners' own lines
MOST_STINTS = 6  # that are spelt out


def sections(source: LoadedSource, meter: Meter) -> list[Section]:
    learners, about_scale = line_up(source)
    switching = []

    def play(learner: Learner, progress: Progress) -> tuple[Learner, Result]:
        result, costs = source.play(learner, progress)
        if isinstance(learner, FixedShare):
            progress = meter.step("The best switching sequence", source.rounds)
            try:
                switching.append(switching_section(source, learner, result, costs, progress))
            except Refusal as reason:
                meter.excuses.append(str(reason))
        return learner, result

    if any(isinstance(learner, FixedShare) for learner in learners):
        meter.steps += 1
    if not (played := meter.in_turn(learners, play, source.rounds)):
        return []
    first = regret_section(source, played)._replace(scores=scores(source, played))
    if table := source.table:
        said = findings.about_result(table, played) + ([about_scale] if about_scale else [])
        first = first._replace(findings=said, accuracies=findings.accuracies(table, played))
    return [first, *switching]


def line_up(source: LoadedSource) -> tuple[list[Learner], str | None]:
    """The chosen learners. If AdaHedge is worth comparing, it is added, with the reason."""
    learners = source.settings.learners()
    reason = findings.about_scale(source.table, learners) if source.table else None
    if reason and not any(isinstance(learner, AdaHedge) for learner in learners):
        learners.append(AdaHedge())
    return learners, reason


def regret_section(source: LoadedSource, played: Played) -> Section:
    _, first = played[0]
    at = first.checkpoints
    lines = [Line("best expert", "best", [(0, 0), (source.rounds, 0)])]
    if source.as_played is not None:
        behind = excess(source.as_played[at - 1], first.best_curve)
        lines.append(Line("as played", "muted", from_zero(at, behind)))
    lines += [
        learner_line(learner, from_zero(at, result.regret_curve)) for learner, result in played
    ]
    bounded = [
        (learner, result.allowed_regret)
        for learner, result in played
        if result.allowed_regret is not None
    ]
    shown = bounded if len(bounded) <= MOST_GUARANTEES else []
    lines += [
        Line("guarantee", COLOURS[learner.name], points_of(at, allowed), dashed=True)
        for learner, allowed in shown
    ]
    up = figures.fitting(lines, "regret")
    notes = []
    if any(allowed[0] <= up.high for _, allowed in shown):
        notes.append("A dashed line is the most regret that a learner’s guarantee allows.")
    if bounded and not shown:
        notes.append("Tick fewer learners to see their guarantees drawn.")
    if loose := [learner.title for learner, allowed in shown if allowed.max() > up.high]:
        notes.append(f"The chart cannot show the whole guarantee of {' or '.join(loose)}.")
    if any(learner.randomized for learner, _ in played):
        notes.append("A learner that chooses at random is scored on its expected cost.")
    if source.costs is None:
        notes.append("This adversary reacts, so each learner faces different costs.")
    if first.rescaled:
        notes.append("Learners see the costs scaled so that the lowest is 0 and the highest is 1.")
    axes = figures.rounds_axis(source.rounds), up
    sentence = f"Regret is a learner’s cost so far minus the best expert’s. {verdict(played)}"
    return figures.line_section("Regret against time", sentence, lines, axes, notes)


def verdict(played: Played) -> str:
    regrets = {learner.title: findings.shown_regret(result) for learner, result in played}
    least = in_units(min(regrets.values()))
    leaders = [title for title, regret in regrets.items() if in_units(regret) == least]
    ends = f"{' and '.join(leaders)} {'end' if len(leaders) > 1 else 'ends'}"
    return f"{ends} {'lowest, ' if len(played) > len(leaders) else ''}at {least}."


def scores(source: LoadedSource, played: Played) -> list[FinalScore]:
    rows = [
        FinalScore(
            learner.title,
            COLOURS[learner.name],
            result.learner_cost,
            findings.shown_regret(result),
            guarantee_of(learner, result),
        )
        for learner, result in played
    ]
    _, first = played[0]
    if source.as_played is not None:
        cost = float(source.as_played[-1])
        regret = findings.shown_gap(cost, first.best_cost)
        rows.append(FinalScore("As played", "muted", cost, regret))
    if source.costs is not None:
        name = f"{source.experts[first.best_expert]} (the best)"
        rows.append(FinalScore(name, "best", first.best_cost, 0))
    return sorted(rows, key=lambda score: score.regret)


def guarantee_of(learner: Learner, result: Result) -> str:
    if result.allowed_regret is None:
        return "none"
    return f"≤\xa0{in_units(result.allowed_regret[-1])}" + "\non average" * learner.bandit


def switching_section(
    source: LoadedSource, learner: FixedShare, result: Result, costs: Vector, progress: Progress
) -> Section:
    switches, at = source.settings.switches, result.checkpoints
    best = best_switching(costs, switches, learner, progress=progress)
    assert best.bound is not None
    curve = best.curve[at - 1]
    lines = [
        Line("best sequence", "ink", [(0, 0), (source.rounds, 0)]),
        Line("best expert", "best", from_zero(at, excess(result.best_curve, curve))),
        learner_line(learner, from_zero(at, excess(result.learner_curve, curve))),
    ]
    sentence = (
        f"The best sequence of experts with at most {counted(switches, 'switch')} costs "
        f"{in_units(best.cost)}. Fixed Share’s regret against it is "
        f"{in_units(findings.shown_gap(result.learner_cost, best.cost))}, and its guarantee allows "
        f"{in_units(best.bound - best.cost)}."
    )
    stints = [
        f"{source.experts[stint.expert]} from round {stint.first:,}"
        for stint in best.stints[:MOST_STINTS]
    ]
    more = ", and so on" if len(best.stints) > MOST_STINTS else ""
    notes = [f"That sequence follows {', then '.join(stints)}{more}."]
    axes = (
        figures.rounds_axis(source.rounds),
        figures.fitting(lines, "cost above the best sequence"),
    )
    title = "A harder benchmark: switching experts"
    return figures.line_section(title, sentence, lines, axes, notes)
