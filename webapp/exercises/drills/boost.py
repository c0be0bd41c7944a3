import random

from game.learners.adaboost import vote_for
from webapp.exercises.drills.base import Dealt, Drill, Wrong, ask, in_other_bases
from webapp.exercises.rounding import slack_of


class Boost(Drill):
    title = "A round of boosting"
    summary = "Work out a cut’s vote, the new weights, and the next cut’s error."
    face = "scissors"
    reminder = (
        "A cut with the weighted error e gets the vote ½·ln((1 − e)/e). The points that it got "
        "wrong then share half of the weight, and the rest share the other half."
    )

    def draw(self, luck: random.Random) -> Dealt | None:
        points, wrong, later = luck.randint(8, 50), luck.randint(2, 20), luck.randint(2, 20)
        error, right = wrong / points, points - wrong
        if error > 0.4 or later >= right:
            return None
        given = (
            f"There are {points} points, with equal weights that add up to 1. The first cut gets "
            f"{wrong} of them wrong."
        )
        vote = ask(
            "What is this cut’s vote, α?",
            vote_for(error),
            Wrong(2 * vote_for(error), "Left out the half in a vote", "The formula begins with ½."),
            Wrong(
                -vote_for(error),
                "Turned the vote’s fraction upside down",
                "A cut that beats a coin gets a positive vote.",
            ),
            *in_other_bases(lambda log: log(right / wrong) / 2),
            solution=f"Its error is {wrong}/{points}, so α = ½ · ln({right}/{wrong}) = □.",
            slip="Miscalculated a cut’s vote",
            advice="Find its error first.",
            slack=slack_of(vote_for, error),
        )
        weights = ask(
            "The new weights add up to 1 again. What does each point weigh now?",
            (0.5 / wrong, 0.5 / right),
            Wrong(
                (0.5 / right, 0.5 / wrong),
                "Made the right points heavier",
                "It is the points that were wrong that grow.",
            ),
            Wrong(
                (0.5, 0.5),
                "Gave the weight of a whole group",
                "Each group shares a half among its points.",
            ),
            solution=f"The {wrong} wrong points share ½, as do the other {right}. So they weigh □.",
            slip="Miscalculated the boosted weights",
            advice="The points that it got wrong now hold half of the weight.",
            labels=("A wrong point", "A right point"),
        )
        following = ask(
            f"The second cut gets {later} points wrong, all of which the first got right. What is "
            "its error?",
            later / (2 * right),
            Wrong(
                later / points,
                "Ignored the new weights",
                "That is its share of the points. Its error is its share of the weight.",
            ),
            solution=f"Each of them weighs 1/{2 * right}, so its error is {later}/{2 * right} = □.",
            slip="Miscalculated a weighted error",
            advice="Add up the new weights of the points that it gets wrong.",
            slack=slack_of(lambda weight: later * weight, 0.5 / right),
        )
        return given, [vote, weights, following]
