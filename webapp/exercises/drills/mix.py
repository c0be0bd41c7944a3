import random

from webapp.drawing.notation import figure
from webapp.exercises.drills.base import Dealt, Drill, Wrong, ask, table_of
from webapp.exercises.rounding import slack_of


class Mix(Drill):
    title = "Mix your kicks"
    summary = "Find a kicker’s best odds, and the value of the game."
    face = "keeper"
    reminder = (
        "A keeper who knows your odds takes the dive that is worst for you. Your best odds make "
        "his two dives equally good, and the chance of a goal is then the value of the game."
    )

    def draw(self, luck: random.Random) -> Dealt | None:
        a, d = luck.randint(30, 65), luck.randint(30, 65)  # the keeper guesses right
        b, c = luck.randint(75, 100), luck.randint(75, 100)
        left = (c - d) / (b - a + c - d)
        if abs(left - 0.5) < 0.04:
            return None
        table = table_of(
            "The chance of a goal, in per cent",
            ["", "Dive left", "Dive right"],
            [["Kick left", a, b], ["Kick right", c, d]],
        )
        halves, value = ((a + c) / 2, (b + d) / 2), left * a + (1 - left) * c
        even = ask(
            "You kick to each side half the time. How many of 100 kicks score, if the keeper "
            "takes his best dive?",
            min(halves),
            Wrong(
                max(halves),
                "Let the keeper choose the worse dive",
                "The keeper wants fewer goals, so he takes the other dive.",
            ),
            Wrong(
                sum(halves) / 2,
                "Let the keeper toss a coin too",
                "He knows your odds, so he takes whichever dive is better for him.",
            ),
            solution=f"Diving left lets in {halves[0]:g}, and diving right {halves[1]:g}. "
            "He takes the smaller, so the value is at least □.",
            slip="Miscalculated a lower bound on the value",
            advice="Average each column, and then think as the keeper.",
            per_cent=True,
            table=table,
        )
        odds = ask(
            "With which chance, from 0 to 1, should you kick left, so that neither dive is "
            "better for him?",
            left,
            Wrong(
                1 - left, "Gave the odds of the other side", "That is the chance of kicking right."
            ),
            Wrong(
                (b - d) / (b - a + c - d),
                "Found the keeper’s odds",
                "Those odds are the keeper’s. Make the two columns equal, and not the two rows.",
            ),
            solution=f"Solve {a}p + {c}(1 − p) = {b}p + {d}(1 − p). That gives p = □.",
            slip="Miscalculated the equilibrium odds",
            advice="Call it p, and write the chance of a goal against each dive.",
            table=table,
        )
        worth = ask(
            f"You kick left with the chance {figure(left)}. How many of 100 kicks score now?",
            value,
            solution="Against either dive it is □. That is the value of the game.",
            slip="Miscalculated the value of a game",
            advice="Either column will do, because they are now equal.",
            per_cent=True,
            slack=slack_of(lambda chance: chance * max(c - a, b - d), left),
            table=table,
        )
        return "You take penalties against a keeper who knows your odds.", [even, odds, worth]
