import random

from game.boards.coins import expected_regret
from webapp.drawing.notation import figure
from webapp.exercises.drills.base import Dealt, Drill, Wrong, ask


class Luck(Drill):
    title = "The price of luck"
    summary = "Work out the regret that nobody can avoid, and how it grows."
    face = "coin"
    reminder = "The luck in T tosses grows like $\\sqrt{T}$, and so does the regret."

    def draw(self, luck: random.Random) -> Dealt:
        experts, tosses = luck.randint(4, 30), 2 * luck.randint(20, 150)
        times = luck.choice((4, 9, 16, 25))
        regret = round(expected_regret(experts, tosses), 1)
        best = tosses / 2 - regret
        given = (
            f"A fair coin is tossed {tosses} times, and {experts} advisors each call it at random. "
            f"On average, the luckiest of them makes about {figure(best)} mistakes."
        )
        own = ask(
            "What regret can the cleverest learner expect?",
            regret,
            Wrong(
                0,
                "Thought that a learner can keep up with luck",
                "An advisor who has been lucky is no more likely to be right next time.",
            ),
            Wrong(
                tosses / 2,
                "Gave the mistakes, and not the regret",
                "Those are its expected mistakes. Now subtract the best advisor’s.",
            ),
            solution=f"Half of its calls are wrong, so it is {tosses // 2} − {figure(best)} = □.",
            slip="Miscalculated the regret against coins",
            advice="How many mistakes does any learner expect?",
        )
        longer = ask(
            f"That regret is {regret}. By the square-root law, about what is it in a game "
            f"that is {times} times as long?",
            regret * times**0.5,
            Wrong(
                regret * times,
                "Let regret grow in step with T",
                "Good and bad luck partly cancel, so it grows more slowly than the game.",
            ),
            Wrong(
                regret,
                "Thought that regret stays the same",
                "The luckiest advisor’s lead keeps growing.",
            ),
            solution=f"It grows by √{times}, to about □. Per round, it falls by that factor.",
            slip="Misused the square-root law",
            advice="Multiply by the square root of the ratio of the lengths.",
        )
        return given, [own, longer]
