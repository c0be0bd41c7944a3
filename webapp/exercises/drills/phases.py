import math
import random

from game.learners.doubling import lengths_in
from game.quantities import epsilon_for
from webapp.drawing.notation import figure
from webapp.exercises.drills.base import Dealt, Drill, Wrong, ask


class FindThePhase(Drill):
    title = "Find the phase"
    summary = "Work out where Doubling stands in some round, and which ε it uses there."
    face = "robot-dice"
    reminder = (
        "A phase of L rounds begins in round L. It takes $s = \\sqrt{(\\ln n)/L}$ and "
        "$\\varepsilon = s/(1+s)$."
    )

    def draw(self, luck: random.Random) -> Dealt | None:
        experts, number = luck.randint(3, 60), luck.randint(9, 250)
        lengths = lengths_in(number)
        length = lengths[-1]
        if number < 1.2 * length:
            return None
        s, epsilon = math.sqrt(math.log(experts) / length), epsilon_for(experts, length)
        given = (
            f"Doubling plays with n = {experts} experts, in phases of 1, 2, 4, … rounds. "
            f"It is about to play round {number}."
        )
        phase = ask(
            "How many rounds does this phase have?",
            length,
            Wrong(
                2 * length,
                "Took the next phase",
                f"That phase does not begin until round {2 * length}.",
            ),
            Wrong(
                len(lengths),
                "Counted the phases",
                "That is the number of this phase, and not its length.",
            ),
            solution=f"The earlier phases fill {length - 1} rounds, so this one has □.",
            slip="Found the wrong phase",
            advice="Add up 1 + 2 + 4 + … until you reach this round.",
        )
        rate = ask(
            f"Which ε does it use in this phase of {length} rounds?",
            epsilon,
            Wrong(s, "Took s for ε", "That is s. Now use ε = s/(1 + s)."),
            Wrong(
                epsilon_for(experts, number),
                "Tuned for the rounds so far",
                "It tunes ε once for each phase, by that phase’s length.",
            ),
            solution=f"Here s = √(ln {experts} / {length}) = {figure(s)}, so ε = s/(1 + s) = □.",
            slip="Miscalculated a phase’s ε",
            advice="Tune it as for a whole game of that length.",
        )
        return given, [phase, rate]
