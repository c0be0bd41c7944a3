"""What multiplicative weights can do: find a few relevant variables, solve a game, and boost."""

from game.boards.cuts import cuts_in, limits_after
from game.boards.penalties import GOALS, KEEPERS, KICKERS, solution_of
from game.learners.winnow import mistake_bound
from webapp.boards.penalties import in_percent
from webapp.drawing.charts import Bar
from webapp.drawing.equilibrium import penalty_charts
from webapp.drawing.numbers import amount, counted, percent
from webapp.study.story.chapter import (
    FIGURE_HEIGHT,
    Chapter,
    FromPuzzle,
    Reveal,
    RevealPage,
    Speech,
    Theorem,
    bet,
    comparison,
)
from webapp.study.story.chapter_games import FinishedGame, LevelPlay
from webapp.study.story.chapters.perfect import MILLION, against_par


def winnowed(played: FinishedGame) -> Reveal:
    game = played.game
    switches, misses = game.setup.experts, sum(each.paid for each in played.rounds if each.label)
    most = mistake_bound(MILLION, 1)
    score = against_par(played, "Light the lamp with as many switches as it will still miss.")
    bars = comparison(
        f"The most mistakes with {switches} switches",
        Bar("Elimination", switches - 1, "muted"),
        Bar("Winnow", played.par),
        Bar("You forced", game.cost, "adversary"),
    )
    other = Speech("imp", "Elimination’s worst case is different: clear one switch at a time.")
    why = (
        Speech(
            "robot",
            "Each miss doubles the wired switch. After 20 doublings it weighs more than a "
            "million, and I never miss it again.",
        ),
        Speech(
            "professor",
            "A false alarm destroys more weight than a miss creates, so false alarms never "
            f"outnumber misses. That makes {most} in all.",
        ),
        Speech("imp-oops", "So my useless switches hardly slow it down!"),
    )
    scenes = (
        RevealPage("The worst that can happen", (score, other), bars),
        RevealPage("Why so few", why),
    )
    instance = (
        f"With d = {switches} and r = 1, the bound is {amount(played.bound)}, and the best attack "
        f"gets {amount(played.par)}. You forced {counted(misses, 'miss')} and "
        f"{counted(game.cost - misses, 'false alarm')}."
    )
    return Reveal(scenes, instance)


WINNOW = Chapter(
    "winnow",
    "A wall of switches",
    "Winnow",
    "bulb-on",
    (
        Speech(
            "imp",
            "Remember the lamp? I now have 64 switches, and only one is wired. Elimination will "
            "be wrong 63 times.",
        ),
        Speech(
            "robot",
            "Then I will use weights. I guess “on” if the lit switches weigh 64 or more. "
            "This is called Winnow.",
        ),
        Speech(
            "robot",
            "If I miss the lamp, I double those weights. After a false alarm, I set them to 0.",
        ),
    ),
    "Attack Winnow",
    LevelPlay("winnow", "Slide to turn on many switches, or tap one. Then say what the lamp does."),
    bet(
        "imp",
        "Now I have a million switches, and one of them is wired. How many mistakes does "
        "Winnow’s guarantee allow?",
        {
            "40": "",
            "About 2,000": "The bound grows like a logarithm, and not like a square root.",
            "About a million": "That is Elimination’s bound.",
        },
    ),
    winnowed,
    Theorem(
        "Winnow’s mistake bound",
        "If the lamp is the OR of r among d switches, then Winnow’s mistakes M obey",
        FromPuzzle("winnow", ("M ≤ 2·wired·⌈log₂ d⌉",)),
        "The brackets ⌈ ⌉ mean “round up”. We prove it for a d that is a power of two.",
    ),
    ("drill-winnow", "build-winnow", "fill-winnow", "break-winnow"),
)


def balanced(played: FinishedGame) -> Reveal:
    game, exact = played.game, solution_of(GOALS)
    orbit, bounds = penalty_charts(FIGURE_HEIGHT + 50)
    value = in_percent(100 * exact.value)
    circling = Speech(
        "robot-dice",
        "I kick more to where he is not, so he follows, so I change again. We circle for ever, "
        "but our averages settle.",
    )
    meeting = Speech(
        "professor",
        "The kicker’s average mix scores at least the lower line, and the keeper’s lets in at "
        f"most the upper. They meet at {value}, the game’s value.",
    )
    real = (
        Speech(
            "professor",
            f"The best mixes are called an equilibrium. In it, {percent(exact.column[0])} of the "
            f"kicks and {percent(exact.row[0])} of the dives go to the natural side.",
        ),
        Speech(
            "pundit",
            f"I have seen the real figures, and they are {percent(KICKERS)} and "
            f"{percent(KEEPERS)}. Footballers play minimax!",
        ),
        Speech(
            "imp",
            "My friend’s kicks had an average chance of "
            f"{in_percent(100 * game.cost / game.played)}. Only the keeper’s regret lets anyone "
            f"pass {value}.",
        ),
    )
    scenes = (
        RevealPage("Round and round", (circling,), orbit),
        RevealPage("The bounds meet", (meeting,), bounds),
        RevealPage("What professionals do", real),
    )
    instance = (
        f"Your mix of kicks would score {in_percent(100 * game.best / game.played)} against the "
        f"best dive, so the value is at least that. It is {value}."
    )
    return Reveal(scenes, instance)


MINIMAX = Chapter(
    "minimax",
    "Penalty kicks",
    "The minimax theorem",
    "keeper",
    (
        Speech(
            "robot-dice",
            "I am in goal today. My two experts are “dive left” and “dive right”, and I learn "
            "which lets in fewer goals.",
        ),
        Speech(
            "imp",
            "Every kicker has a natural side, on which she shoots better. But if she always uses "
            "it, he will be waiting. Take twenty kicks.",
        ),
    ),
    "Take the kicks",
    LevelPlay("penalties", "The goal shows how likely each dive is. Where will you shoot?"),
    bet(
        "imp",
        "Now a second robot takes the kicks, and both learn as they play. What do their odds do?",
        {
            "They settle down": "Only their averages do.",
            "They go in circles": "",
            "One robot gives up a side": "The other would soon punish that.",
        },
    ),
    balanced,
    Theorem(
        "The minimax theorem",
        "Let A hold the chances of a goal, and let p and q be the kicker’s and the keeper’s "
        "odds. It does not matter who announces their odds first:",
        FromPuzzle("minimax", ("maximin = minimax",)),
    ),
    ("drill-mix", "build-minimax", "fill-minimax", "break-minimax"),
)


def boosted(played: FinishedGame) -> Reveal:
    game, cuts = played.game, cuts_in(played.positions[-1])
    points, least = game.setup.experts, min(cut.error for cut in cuts)
    allowed = limits_after(cuts, points)[-1]
    wrong = (Bar(str(each.played), each.paid, "adversary") for each in played.positions[1:])
    result = (
        f"their vote still gets {amount(game.paid)} wrong" if game.paid else "their vote is perfect"
    )
    own = (
        Speech(
            "professor",
            f"The best of your {game.played} cuts got {percent(least)} of the weight wrong, "
            f"and {result}.",
        ),
        Speech("robot-happy", "Each cut only has to be a little better than a coin."),
    )
    moral = (
        Speech(
            "robot-dice",
            "It is the same game, turned round. The points are my experts, and I trust those "
            "that you keep getting wrong.",
        ),
        Speech(
            "professor",
            "Your cuts beat a coin on average. The robot has little regret, so enough such cuts "
            "must beat it on every single point. That is boosting.",
        ),
        Speech("imp-oops", "All that from not wanting to have regrets!"),
    )
    scenes = (
        RevealPage("Weak becomes strong", own, comparison("Points wrong after each cut", *wrong)),
        RevealPage("The same game again", moral),
    )
    return Reveal(
        scenes,
        f"With n = {points}, your cuts’ errors allow {amount(allowed)} points wrong. The vote "
        f"got {amount(game.paid)} wrong.",
    )


BOOSTING = Chapter(
    "boosting",
    "Poor cuts, perfect vote",
    "Boosting",
    "scissors",
    (
        Speech(
            "imp",
            "Separate the circles from the triangles with one straight cut. You cannot! Every "
            "cut gets some wrong.",
        ),
        Speech(
            "robot-happy",
            "Then draw a poor cut. I will make the points that it gets wrong heavier, and ask "
            "for another. In the end the cuts vote.",
        ),
    ),
    "Draw the cuts",
    LevelPlay(
        "boosting", "Drag across the picture to draw a cut. Get as little weight wrong as you can."
    ),
    bet(
        "imp",
        "Suppose that every cut gets 49% of the weight wrong, which hardly beats a coin. How "
        "good can the vote of very many become?",
        {
            "49% wrong": "The cuts are wrong about different points.",
            "About 25% wrong": "The total weight keeps on shrinking.",
            "Perfect": "",
        },
    ),
    boosted,
    Theorem(
        "AdaBoost’s guarantee",
        "Each cut is wrong on a share of the weight, which is its error. Of n points, the number "
        "that the vote gets wrong obeys",
        FromPuzzle("boosting"),
        "This is about the points that you have. New points need a theory of their own.",
    ),
    ("drill-boost", "build-boosting", "fill-boosting", "break-boosting"),
)
