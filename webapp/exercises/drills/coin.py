import random

from webapp.exercises.drills.base import Dealt, Drill, Wrong, ask


class Coin(Drill):
    title = "Guess a coin, then a person"
    summary = "Work out how often a guesser can expect to be right."
    face = "mind-reader"
    reminder = "The expected number of right guesses is the sum of each guess’s chance to be right."

    def draw(self, luck: random.Random) -> Dealt:
        taps, switching = 2 * luck.randint(20, 300), luck.randint(55, 90)
        caught = taps * switching / 100
        coin = ask(
            f"A player tosses a fair coin to choose each tap. In {taps} guesses, how many can the "
            "guesser expect to get right?",
            taps / 2,
            Wrong(
                0,
                "Thought that a coin is never guessed",
                "A coin cannot be predicted, but a guess still matches it by luck.",
            ),
            solution=f"Whatever it guesses, the coin agrees with a chance of ½. So it expects "
            f"{taps} · ½ = □ right guesses.",
            slip="Expected a rule to help against a coin",
            advice="What is the chance that one guess matches the next toss?",
        )
        person = ask(
            f"Another player switches sides on {switching}% of taps. In {taps} guesses, how many "
            "can the guesser expect to get right now?",
            caught,
            Wrong(
                taps / 2,
                "Treated a person with a habit as a coin",
                "That is the answer for a coin. This player switches more often than a coin does.",
            ),
            Wrong(
                taps - caught,
                "Counted the wrong guesses",
                "That counts the taps on which the player stays, and those are the wrong guesses.",
            ),
            solution=f"The guess is right exactly when the player switches, so it expects "
            f"{taps} · {switching}% = □ right guesses. Any habit can be used.",
            slip="Miscounted the right guesses",
            advice="When is the guess right?",
        )
        return "A guesser always says that your next tap will be on the other side.", [coin, person]
