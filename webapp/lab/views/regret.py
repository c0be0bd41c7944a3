"""Regret against time, under the guarantees; and Fixed Share against a switching benchmark."""

from game import FixedShare, Result, best_switching
from game.simulation.result import excess
from game.vocabulary import Vector
from webapp.drawing.charts import Line, points_of
from webapp.drawing.numbers import counted, in_units
from webapp.lab.experiment import Experiment
from webapp.lab.figures import (
    COLOURS,
    FinalScore,
    Section,
    curve,
    fitting,
    line_section,
    rounds_axis,
)
from webapp.lab.findings import Played, about_result, accuracies, shown_gap

MOST_GUARANTEES = 3  # that are drawn; more would crowd out the learners' own lines
MOST_STINTS = 6  # that are spelt out


def sections(lab: Experiment) -> list[Section]:
    about_scale, played, switching = lab.add_adahedge(), Played(), []
    for learner in lab.learners:
        with lab.turn(learner, games=1 + isinstance(learner, FixedShare)):
            played[learner], costs = lab.play(learner)
            if isinstance(learner, FixedShare):
                switching.append(switching_section(lab, learner, played[learner], costs))
    if not played:
        return []
    first = regret_section(lab, played)
    if table := lab.table:
        said = about_result(table, played) + about_scale
        first = first._replace(findings=said, accuracies=accuracies(table, played))
    return [first, *switching]


def regret_section(lab: Experiment, played: Played) -> Section:
    first = next(iter(played.values()))
    at, scores, limits = first.checkpoints, [], {}
    lines = [curve("best expert", "best", [lab.rounds], [0])]
    for learner, result in played.items():
        colour, cost, guarantee = COLOURS[learner.name], result.learner_cost, "none"
        if (allowed := result.allowed_regret) is not None:
            limits[learner.title] = Line("guarantee", colour, points_of(at, allowed), dashed=True)
            guarantee = f"≤\xa0{in_units(allowed[-1])}" + "\non average" * learner.bandit
        lines.append(curve(learner.title, colour, at, result.regret_curve))
        scores.append(
            FinalScore(learner.title, colour, cost, shown_gap(cost, result.best_cost), guarantee)
        )
    sentence = f"Regret is a learner’s cost so far minus the best expert’s. {verdict(scores)}"
    if lab.as_played is not None:
        lines.insert(
            1, curve("as played", "muted", at, excess(lab.as_played[at - 1], first.best_curve))
        )
        cost = lab.as_played[-1]
        scores.append(FinalScore("As played", "muted", cost, shown_gap(cost, first.best_cost)))
    if lab.costs is not None:
        name = f"{lab.experts[first.best_expert]} (the best)"
        scores.append(FinalScore(name, "best", first.best_cost, 0))
    shown = limits if len(limits) <= MOST_GUARANTEES else {}
    up = fitting(lines := [*lines, *shown.values()], "regret")
    loose = [title for title, line in shown.items() if max(y for _, y in line.points) > up.high]
    notes = []
    if any(line.points[0][1] <= up.high for line in shown.values()):
        notes.append("A dashed line is the most regret that a learner’s guarantee allows.")
    if limits and not shown:
        notes.append("Tick fewer learners to see their guarantees drawn.")
    if loose:
        notes.append(f"The chart cannot show the whole guarantee of {' or '.join(loose)}.")
    if any(learner.randomized for learner in played):
        notes.append("A learner that chooses at random is scored on its expected cost.")
    if lab.costs is None:
        notes.append("This adversary reacts, so each learner faces different costs.")
    if first.rescaled:
        notes.append("Learners see the costs scaled to run from 0 to 1.")
    section = line_section(
        "Regret against time", sentence, lines, (rounds_axis(lab.rounds), up), notes
    )
    return section._replace(scores=sorted(scores, key=lambda score: score.regret))


def verdict(scores: list[FinalScore]) -> str:
    least = in_units(min(score.regret for score in scores))
    leaders = [score.learner for score in scores if in_units(score.regret) == least]
    ends = f"{' and '.join(leaders)} {'end' if leaders[1:] else 'ends'}"
    return f"{ends} {'lowest, ' * (len(scores) > len(leaders))}at {least}."


def switching_section(
    lab: Experiment, learner: FixedShare, result: Result, costs: Vector
) -> Section:
    switches, at = lab.settings.switches, result.checkpoints
    best = best_switching(costs, switches, learner, progress=lab.progress)
    assert best.bound is not None
    lines = [
        curve(title, colour, at, excess(totals, best.curve[at - 1]))
        for title, colour, totals in (
            ("best sequence", "ink", best.curve[at - 1]),
            ("best expert", "best", result.best_curve),
            (learner.title, COLOURS[learner.name], result.learner_curve),
        )
    ]
    sentence = (
        f"The best sequence of experts with at most {counted(switches, 'switch')} costs "
        f"{in_units(best.cost)}. Fixed Share’s regret against it is "
        f"{in_units(shown_gap(result.learner_cost, best.cost))}, and its guarantee allows "
        f"{in_units(best.bound - best.cost)}."
    )
    stints = [f"{lab.experts[stint.expert]} from round {stint.first:,}" for stint in best.stints]
    more = ", and so on" * (len(stints) > MOST_STINTS)
    notes = [f"That sequence follows {', then '.join(stints[:MOST_STINTS])}{more}."]
    axes = rounds_axis(lab.rounds), fitting(lines, "cost above the best sequence")
    return line_section("A harder benchmark: switching experts", sentence, lines, axes, notes)
