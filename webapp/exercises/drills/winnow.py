import random

import numpy as np

from game import Feedback, Winnow
from game.learners.winnow import doublings, mistake_bound
from webapp.exercises.drills.base import Dealt, Drill, Wrong, ask, sum_of, table_of

SWITCHES = 8


class WinnowsStep(Drill):
    title = "A round of Winnow"
    summary = "Update Winnow’s weights, and then work out its bound."
    face = "bulb-on"
    reminder = (
        "Winnow guesses “on” if the switches that are on weigh d or more. It doubles their "
        "weights after a miss, and sets them to 0 after a false alarm. It makes at most $2r "
        "\\lceil \\log_2 d \\rceil$ mistakes."
    )

    def draw(self, luck: random.Random) -> Dealt | None:
        weights = np.array(luck.choices((1.0, 2.0, 4.0), (3, 2, 1), k=SWITCHES))
        example, lamp = np.array(luck.choices((0.0, 1.0), k=SWITCHES)), luck.randrange(2)
        on, total = weights @ example, weights.sum()
        guess = Winnow().predict(weights, example)
        if not 2 <= example.sum() <= 6 or (guess == lamp and luck.random() < 0.7):
            return None
        after = Winnow().learn(weights, Feedback(abs(example - lamp), lamp)).sum()
        rows = ["Weight", *weights], ["On", *np.where(example, "●", "")]
        table = table_of("Before the round", ["Switch", *"12345678"], rows)
        did = "It was right, so nothing changes."
        if guess != lamp:
            did = "It doubles them." if lamp else "It sets them to 0."
        update = ask(
            f"The lamp is {'on' if lamp else 'off'}. What is the total weight after this round?",
            after,
            Wrong(
                total,
                "Missed Winnow’s mistake",
                f"Compare the weight that is on with d = {SWITCHES}. Was its guess right?",
            ),
            Wrong(
                total + on if lamp else total - on,
                "Updated after a right guess",
                "Winnow changes its weights only after a mistake.",
            ),
            Wrong(
                total - on / 2,
                "Halved after a false alarm",
                "Some textbooks halve these weights. Our Winnow sets them to 0.",
            ),
            Wrong(2 * total, "Doubled every weight", "Only the switches that were on change."),
            solution=f"The switches that are on weigh {sum_of(weights[example > 0])}, so it "
            f"guesses “{'on' if guess else 'off'}”. {did} The total is then □.",
            slip="Miscalculated Winnow’s update",
            advice="First find its guess. Then change only the switches that are on.",
            table=table,
        )
        d, r = 1 << luck.randint(6, 20), luck.randint(2, 6)
        bound = ask(
            f"Now there are {d} switches, of which {r} are wired. How many mistakes does "
            "Winnow’s bound allow?",
            mistake_bound(d, r),
            Wrong(
                r * doublings(d),
                "Left out the false alarms",
                "That counts the misses. There can be as many false alarms.",
            ),
            Wrong(
                2 * doublings(d),
                "Left out the number of wired switches",
                "Each wired switch has doublings of its own.",
            ),
            Wrong(
                d,
                "Gave Elimination’s bound",
                "That is Elimination’s bound, and Winnow’s is far smaller.",
            ),
            solution=f"A weight can double log₂ {d} = {doublings(d)} times, so the bound is "
            f"2 · {r} · {doublings(d)} = □.",
            slip="Miscalculated Winnow’s bound",
            advice="How often can one wired weight double?",
        )
        return f"Winnow has d = {SWITCHES} switches.", [update, bound]
