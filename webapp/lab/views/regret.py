"""Regret against time, under the guarantees; and Fixed Share against a switching benchmark."""

from typing import NamedTuple

from game import AdaHedge, FixedShare, Learner, Refusal, Result, best_switching
from game.simulation import Progress
from game.simulation.result import excess, tidy
from game.vocabulary import Vector
from webapp.drawing.charts import Line
from webapp.drawing.numbers import counted, in_units
from webapp.lab import figures, findings
from webapp.lab.figures import COLOURS, from_zero, short
from webapp.lab.progress import Meter
from webapp.lab.sources import Source
from webapp.storage.lab_reports import Accuracy, Figure, Report, Score

MOST_GUARANTEES = 3  # that are drawn; more would crowd out the learners' own lines
MOST_STINTS = 6  # that are spelt out


class Run(NamedTuple):
    learner: Learner
    result: Result
    costs: Vector | None  # kept for Fixed Share only


def report(source: Source, meter: Meter) -> Report:
    def run(learner: Learner, progress: Progress) -> Run:
        result, costs = source.play(learner, progress)
        return Run(learner, result, costs if isinstance(learner, FixedShare) else None)

    found, (learners, about_scale) = Report(excuses=meter.excuses), line_up(source)
    meter.steps += any(isinstance(learner, FixedShare) for learner in learners)
    if runs := meter.in_turn(learners, run, source.rounds):
        found.figures.append(regret_figure(source, runs))
        found.scores = scores(source, runs)
    if runs and (table := source.table):
        played = [(each.learner, each.result) for each in runs]
        said = findings.who_won(table, played), findings.about_blend(table, played), about_scale
        found.findings = list(filter(None, said))
        found.accuracies = [accuracy(*each) for each in findings.signed_errors(table, played)]
    for each in runs:
        if each.costs is not None:
            try:
                progress = meter.step("The best switching sequence", source.rounds)
                found.figures.append(switching_figure(source, each, progress))
            except Refusal as reason:
                found.excuses.append(str(reason))
    return found


def line_up(source: Source) -> tuple[list[Learner], str | None]:
    """The chosen learners. If AdaHedge is worth comparing, it is added, with the reason."""
    learners = source.settings.learners()
    reason = findings.about_scale(source.table, learners) if source.table else None
    if reason and AdaHedge.name not in source.settings.learner:
        learners.append(AdaHedge())
    return learners, reason


def accuracy(forecast: str, errors: Vector) -> Accuracy:
    total = tidy(abs(errors).sum())
    return Accuracy(forecast, total, total / len(errors), float((errors**2).mean() ** 0.5))


def regret_figure(source: Source, runs: list[Run]) -> Figure:
    first = runs[0].result
    at = first.checkpoints
    lines = [Line("best expert", "best", [(0, 0), (source.rounds, 0)])]
    if source.as_played is not None:
        behind = excess(source.as_played[at - 1], first.best_curve)
        lines.append(Line("as played", "muted", from_zero(at, behind)))
    for run in runs:
        learner, colour = run.learner, COLOURS[run.learner.name]
        lines.append(Line(short(learner.title), colour, from_zero(at, run.result.regret_curve)))
    bounded = [
        (run.learner, run.result.allowed_regret)
        for run in runs
        if run.result.allowed_regret is not None
    ]
    shown = bounded if len(bounded) <= MOST_GUARANTEES else []
    lines += [
        Line("guarantee", COLOURS[learner.name], figures.points(at, allowed), dashed=True)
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
    if any(run.learner.randomized for run in runs):
        notes.append("A learner that chooses at random is scored on its expected cost.")
    if source.costs is None:
        notes.append("This adversary reacts, so each learner faces different costs.")
    if first.rescaled:
        notes.append("Learners see the costs scaled so that the lowest is 0 and the highest is 1.")
    axes = figures.rounds_axis(source.rounds), up
    sentence = f"Regret is a learner’s cost so far minus the best expert’s. {verdict(runs)}"
    return figures.line_figure("Regret against time", sentence, lines, axes, notes)


def verdict(runs: list[Run]) -> str:
    regrets = {run.learner.title: findings.shown_regret(run.result) for run in runs}
    least = min(regrets.values())
    leaders = [title for title, regret in regrets.items() if in_units(regret) == in_units(least)]
    ends = f"{' and '.join(leaders)} {'end' if len(leaders) > 1 else 'ends'}"
    return f"{ends} {'lowest, ' if len(runs) > len(leaders) else ''}at {in_units(least)}."


def scores(source: Source, runs: list[Run]) -> list[Score]:
    rows = [
        Score(
            run.learner.title,
            short(run.learner.title),
            COLOURS[run.learner.name],
            run.result.learner_cost,
            findings.shown_regret(run.result),
            None if run.result.allowed_regret is None else float(run.result.allowed_regret[-1]),
            run.learner.bound_on_average and run.result.allowed_regret is not None,
        )
        for run in runs
    ]
    first = runs[0].result
    if source.as_played is not None:
        cost = float(source.as_played[-1])
        regret = findings.shown_gap(cost, first.best_cost)
        rows.append(Score("As played", "", "muted", cost, regret))
    if source.costs is not None:
        name = f"{source.experts[first.best_expert]} (the best)"
        rows.append(Score(name, "", "best", first.best_cost, 0))
    return sorted(rows, key=lambda score: score.regret)


def switching_figure(source: Source, run: Run, progress: Progress) -> Figure:
    learner, result, costs = run
    assert isinstance(learner, FixedShare)
    assert costs is not None
    switches, at = source.settings.switches, result.checkpoints
    best = best_switching(costs, switches, learner, progress=progress)
    assert best.bound is not None
    curve = best.curve[at - 1]
    lines = [
        Line("best sequence", "ink", [(0, 0), (source.rounds, 0)]),
        Line("best expert", "best", from_zero(at, excess(result.best_curve, curve))),
        Line(
            short(learner.title),
            COLOURS[learner.name],
            from_zero(at, excess(result.learner_curve, curve)),
        ),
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
    return figures.line_figure(
        "A harder benchmark: switching experts",
        sentence,
        lines,
        (
            figures.rounds_axis(source.rounds),
            figures.fitting(lines, "cost above the best sequence"),
        ),
        [f"That sequence follows {', then '.join(stints)}{more}."],
    )
