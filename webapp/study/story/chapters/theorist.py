"""The third seat: the robot changes its rule, and the player has to say what it can promise."""

from webapp.drawing.numbers import counted
from webapp.storage.answers import Answer
from webapp.study.story.chapter import Chapter, Reveal, RevealPage, Speech, Theorem, bet
from webapp.study.story.chapter_exercises import ExercisePlay


def unproved(answers: list[Answer]) -> Reveal:
    broken = sum(bool(each.slip) for each in answers)
    search = Speech(
        "imp-happy",
        "M ≤ 100 survives every game of 100 rounds, and I break it in the next round. A search "
        "can only ever look so far.",
    )
    moral = (
        Speech(
            "professor",
            "One game refutes a bound, but only an argument proves one. You need three lines: the "
            "total weight at the start, what a mistake leaves of it, and the least that the best "
            "advisor weighs.",
        ),
        Speech("robot", "My new rule changes just one of the three. Can you find which?"),
    )
    scenes = (RevealPage("Surviving is not proof", (search,)), RevealPage("Three lines", moral))
    return Reveal(scenes, f"The imp broke {broken} of the {counted(len(answers), 'bound')}.")


THIRD_SEAT = Chapter(
    "third-seat",
    "The third seat",
    "A theorem of your own",
    "imp",
    (
        Speech(
            "robot",
            "I have grown cautious. From now on I say up only if more than two thirds of the "
            "weight says up. No textbook has my bound.",
        ),
        Speech(
            "professor",
            "Then take the theorist’s seat, and state one. The old rule had "
            "M ≤ 2.41·(OPT + log₂ n).",
        ),
        Speech("imp-happy", "And this time it is you that I attack."),
    ),
    "State a bound",
    ExercisePlay("conjecture-threshold"),
    bet(
        "imp",
        "Suppose that I try every game of up to 100 rounds, and none of them breaks your bound. "
        "Is it then true?",
        {
            "Yes, that proves it": "There are always longer games.",
            "It may still be false": "",
        },
    ),
    unproved,
    Theorem(
        "Every proof by total weight",
        "Suppose that the total weight starts at S and never grows, that each mistake leaves at "
        "most the share k of it, and that the best advisor weighs at least L. Then",
        (r"L \le S \cdot k^M", r"M \le \frac{\log_2 (S/L)}{\log_2 (1/k)}"),
        "Changing a rule changes S, k or L, and the rest of the proof stays as it is.",
    ),
    ("prove-threshold", "attack-threshold", "attack-misses", "prove-own"),
)
