import random

import numpy as np

from game import Feedback, WeightedMajority
from game.moments import true_weights
from game.vocabulary import Vector
from webapp.drawing.words import listed
from webapp.exercises.drills.base import Dealt, Drill, Wrong, ask, sum_of, table_of
from webapp.exercises.problem import AnyQuestion
from webapp.exercises.questions import Choice, FactTable, Option

NAMES, CALLS, ROUNDS = ("Pundit", "Psychic", "Cabbie", "Barber"), ("down", "up"), 3
LEARNER = WeightedMajority(0.5)


class Vote(Drill):
    title = "Be Weighted Majority"
    summary = "Take the vote and change the weights, for three rounds."
    face = "professor"
    reminder = (
        "Weighted Majority calls the side that has more weight, and calls down on a tie. After "
        "every round it halves the weight of each expert who was wrong."
    )

    def draw(self, luck: random.Random) -> Dealt | None:
        memory, questions, seen = LEARNER.start(len(NAMES)), list[AnyQuestion](), set[str]()
        for number in range(1, ROUNDS + 1):
            advice, label = np.array([luck.randrange(2) for _ in NAMES]), luck.randrange(2)
            if advice.all() or not advice.any():
                return None
            call, weights = LEARNER.predict(memory, advice), true_weights(LEARNER, memory)
            rows = zip(NAMES, weights, np.take(CALLS, advice), strict=True)
            table = table_of(f"Round {number}", ["Expert", "Weight", "Says"], rows)
            memory = LEARNER.learn(memory, Feedback((advice != label).astype(float), label))
            after = true_weights(LEARNER, memory)
            questions.append(vote_question(table, weights, advice, call))
            questions.append(weights_question(table, weights, after, call, label))
            seen.add("right" if call == label else "wrong")
            if is_outweighed(advice, call):
                seen.add("outweighed")
        given = (
            "You are Weighted Majority with ε = ½. Four experts call the market. On a tie, you "
            "call down."
        )
        return (given, questions) if len(seen) == 3 else None


def is_outweighed(advice: Vector, call: int) -> bool:
    """Whether a count of heads would have gone the other way."""
    return int(2 * advice.sum() > len(advice)) != call


def vote_question(table: FactTable, weights: Vector, advice: Vector, call: int) -> Choice:
    down, up = (weights[advice == side] for side in (0, 1))
    is_tied = np.isclose(down.sum(), up.sum())
    solution = f"The weight on down is {sum_of(down)}, and on up it is {sum_of(up)}. "
    solution += "A tie goes to down." if is_tied else f"So you call {CALLS[call]}."
    if is_tied:
        slip = "Forgot the rule for a tie"
        why = "Both sides weigh the same, and a tie goes to down."
    elif is_outweighed(advice, call):
        slip, why = "Counted heads and not weights", "Add up the weights, and not the experts."
    else:
        slip, why = "Voted for the lighter side", "Add up the weights on each side again."
    options = [Option(label=label, slip=slip, why=why) for label in ("▼ Down", "▲ Up")]
    return Choice(
        prompt="What do you call?", table=table, options=options, right=call, solution=solution
    )


def weights_question(
    table: FactTable, weights: Vector, after: Vector, call: int, label: int
) -> AnyQuestion:
    wrong = after < 0.9 * weights
    unchanged = Wrong(
        weights,
        "Updated the weights only after a mistake" if call == label else "Changed no weight",
        "The weights change in every round, even when your own call was right."
        if call == label
        else "Some experts were wrong in this round, so their weights must change.",
    )
    losers = listed([name for name, erred in zip(NAMES, wrong, strict=True) if erred])
    return ask(
        f"You called {CALLS[call]}, and the market went {CALLS[label]}. What are the new weights?",
        after,
        unchanged,
        Wrong(
            np.where(wrong, 0, weights),
            "Removed the wrong experts, as Halving does",
            "That is what Halving does. Weighted Majority only halves a wrong expert’s weight.",
        ),
        Wrong(
            np.where(wrong, weights, weights / 2),
            "Halved the experts who were right",
            "You halved the experts who were right. It is the others who lose weight.",
        ),
        solution=f"You halve the weight of {losers}, who said {CALLS[1 - label]}. "
        "The weights are now □.",
        slip="Got a new weight wrong",
        advice="Was that expert right or wrong in this round?",
        table=table,
        labels=NAMES,
    )
