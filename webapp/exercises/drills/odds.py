import random
from typing import NamedTuple

import numpy as np

from game import Feedback, RandomizedWeightedMajority
from game.moments import true_weights
from game.vocabulary import Vector
from webapp.drawing.notation import figure
from webapp.exercises.drills.base import ROADS, Dealt, Drill, Wrong, ask, sum_of, table_of
from webapp.exercises.questions import FactTable
from webapp.exercises.rounding import slack_of
from webapp.exercises.typed import Typed

ROUNDS = 3
DRAWN = "Gave the drawn cost in place of the expected cost"


class Day(NamedTuple):
    number: int
    weights: Vector
    odds: Vector
    costs: Vector
    drawn: int
    after: Vector

    @property
    def expected(self) -> float:
        return float(self.odds @ self.costs)

    @property
    def table(self) -> FactTable:
        rows = zip(ROADS, self.weights, self.costs, strict=True)
        return table_of(f"Round {self.number}", ["Road", "Weight", "Cost"], rows)


class Odds(Drill):
    title = "Be Randomized Weighted Majority"
    summary = "Work out weights, odds and expected costs, for three rounds."
    face = "robot-dice"
    reminder = (
        "It draws a road with odds in proportion to the weights. Its expected cost is the sum of "
        "odds times costs. After every round, each jammed road’s weight is multiplied by 1 − ε."
    )

    def draw(self, luck: random.Random) -> Dealt | None:
        learner = RandomizedWeightedMajority(luck.randint(10, 70) / 100)
        memory, days = learner.start(len(ROADS)), list[Day]()
        for number in range(1, ROUNDS + 1):
            costs = np.array(luck.sample((0.0, 0.0, 1.0, 1.0), len(ROADS)))  # never all alike
            before, odds = true_weights(learner, memory), learner.odds(memory)
            drawn = luck.choices(range(len(ROADS)), odds.tolist())[0]
            memory = learner.learn(memory, Feedback(costs))
            days.append(Day(number, before, odds, costs, drawn, true_weights(learner, memory)))
        first, second, third = days
        if first.costs[first.drawn] or not memory.min():
            return None
        given = (
            f"You are Randomized Weighted Majority with ε = {learner.epsilon}. A jammed road "
            "costs 1, and a clear road costs 0."
        )
        return given, [
            weights_question(first, learner.epsilon),
            odds_question(second),
            cost_question(second),
            weights_question(second, learner.epsilon),
            cost_question(third),
            regret_question(days),
        ]


def weights_question(day: Day, epsilon: float) -> Typed:
    only_drawn = np.where(np.arange(len(ROADS)) == day.drawn, day.after, day.weights)
    missed = day.costs[day.drawn]
    return ask(
        f"You drew {ROADS[day.drawn]}. What are the new weights?",
        day.after,
        Wrong(
            only_drawn,
            "Updated only the drawn road" if missed else "Updated the weights only after a mistake",
            "You see every road’s cost, so every jammed road loses weight, whichever one you drew.",
        ),
        Wrong(
            day.weights * epsilon**day.costs,
            "Multiplied by ε in place of 1 − ε",
            "A jammed road *loses* the share ε of its weight, so it keeps 1 − ε.",
        ),
        Wrong(
            day.after / day.after.sum(),
            "Gave the odds in place of the weights",
            "Those are the odds. Do not divide the weights by their total.",
        ),
        solution=f"Each jammed road’s weight is multiplied by {figure(1 - epsilon)}. "
        "The weights are now □.",
        slip="Got a new weight wrong",
        advice="A clear road keeps its weight, and a jammed road keeps the share 1 − ε.",
        table=day.table,
        labels=ROADS,
    )


def odds_question(day: Day) -> Typed:
    road = day.weights.argmin()
    return ask(
        f"What is the chance that you draw {ROADS[road]}?",
        day.odds[road],
        Wrong(
            day.weights[road],
            "Took a weight for a chance",
            "That is its weight. The chances must add up to 1, so divide by the total weight.",
        ),
        Wrong(
            1 / len(ROADS), "Gave every road the same odds", "A lighter road is drawn less often."
        ),
        Wrong(
            0,
            "Never drew a road that is behind",
            "Follow the Leader would never take it, but you draw every road that has any weight.",
        ),
        solution=f"The total weight is {sum_of(day.weights)}, so its share is □.",
        slip="Miscalculated the odds",
        advice="Divide its weight by the total weight.",
        table=table_of(day.table.caption, ["Road", "Weight"], zip(ROADS, day.weights, strict=True)),
    )


def cost_question(day: Day) -> Typed:
    jammed, total = float(day.weights @ day.costs), day.weights.sum()
    return ask(
        f"You drew {ROADS[day.drawn]}. What was your *expected* cost in this round?",
        day.expected,
        Wrong(
            day.costs[day.drawn],
            DRAWN,
            "That is what this one draw cost. The expected cost averages over all the draws that "
            "you could have made.",
        ),
        Wrong(
            day.costs.mean(),
            "Gave every road the same odds",
            "That is the plain average of the costs. A heavier road must count for more.",
        ),
        Wrong(
            jammed,
            "Took a weight for a chance",
            "That is the weight on the jammed roads. Divide it by the total weight.",
        ),
        solution=f"The jammed roads weigh {figure(jammed)} of a total of {figure(total)}, so the "
        f"expected cost is □. The draw makes no difference to it.",
        slip="Miscalculated an expected cost",
        advice="It is the chance that you draw a jammed road.",
        slack=slack_of(lambda *weights: np.average(day.costs, weights=weights), *day.weights),
        table=day.table,
    )


def regret_question(days: list[Day]) -> Typed:
    expected = [day.expected for day in days]
    best = np.sum([day.costs for day in days], axis=0).min()
    rows = ([d.number, *d.costs, ROADS[d.drawn], d.expected] for d in days)
    return ask(
        "What is your expected regret after the three rounds?",
        sum(expected) - best,
        Wrong(
            sum(expected),
            "Compared with the best choice of each round",
            "Some road was clear in each round, but no *single* road was clear in all three. "
            "Subtract the total of the best single road.",
        ),
        Wrong(
            sum(day.costs[day.drawn] for day in days) - best,
            DRAWN,
            "That uses the roads that you happened to draw. Use the expected costs.",
        ),
        solution=f"Your expected cost is {sum_of(expected)}. The best road "
        f"cost {figure(best)}, so your expected regret is about □.",
        slip="Miscalculated the regret",
        advice="Add up the expected costs, and subtract the total of the best single road.",
        slack=slack_of(lambda *costs: sum(costs), *expected),
        table=table_of("Costs", ["Round", *ROADS, "Drawn", "Expected"], rows),
    )
