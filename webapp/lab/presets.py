"""Questions that one click answers."""

from typing import NamedTuple

from webapp.lab.settings import LabSettings

RANDOMIZED = "randomized-weighted-majority"


class Preset(NamedTuple):
    question: str  # after "What if"
    answer: str
    settings: LabSettings


WHAT_IF = (
    Preset(
        "it reads your mind?",
        "A deterministic learner is wrong in every round. A learner that chooses at random stays "
        "close to the best expert, because even a mind reader cannot predict dice.",
        LabSettings(source="jammer", rounds=200, learner=(RANDOMIZED, "weighted-majority")),
    ),
    Preset(
        "the best expert changes?",
        "Fixed Share keeps a little weight on every expert, so it can move quickly to the new "
        "leader. Here it beats every single expert, so its regret is negative!",
        LabSettings(source="shifting", experts=4, learner=(RANDOMIZED, "fixed-share")),
    ),
    Preset(
        "ε is too bold, or too shy?",
        "If ε is too large, the learner overreacts to every round. If it is too small, the "
        "learner is slow to notice a real change. Drag ε to the lowest point of the solid curve.",
        LabSettings(view="sweep", learner=(RANDOMIZED,), epsilon=0.5),
    ),
    Preset(
        "you are just unlucky?",
        "The guarantee limits your average regret over many runs. A single run can do much "
        "better than the guarantee, or worse.",
        LabSettings(
            view="luck", source="alternating", rounds=100, learner=(RANDOMIZED,), seeds=300
        ),
    ),
    Preset(
        "you fly to Boston?",
        "For months, no flight is clearly the best. Then one takes the lead, and the learner "
        "moves its weight to that flight.",
        LabSettings(view="weights", source="flights", learner=(RANDOMIZED,), epsilon=0.5),
    ),
    Preset(
        "you bet on stocks?",
        "You do nearly as well as the best expert, who always says “up” and is wrong on 47% of "
        "days. Low regret does not make you rich.",
        LabSettings(source="sp500", learner=(RANDOMIZED, "follow-the-leader"), epsilon=0.03),
    ),
)
