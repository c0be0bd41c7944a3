"""Before any algorithm: data that fights back, and what doing well can mean against it."""

from game.vocabulary import DECIMALS
from webapp.boards.taps import habits_in
from webapp.boards.units import ON_THE_ROAD
from webapp.drawing.charts import Bar
from webapp.drawing.numbers import amount, percent
from webapp.study.story.chapter import (
    Chapter,
    Reveal,
    RevealPage,
    Speech,
    Theorem,
    bet,
    comparison,
)
from webapp.study.story.chapter_games import FinishedGame, LevelPlay
from webapp.web.pages import macro


def unmasked(played: FinishedGame) -> Reveal:
    taps = played.game.played
    hits = round(taps - played.game.paid)
    habits = habits_in(played.positions[-1])
    habit, table = habits[0], macro("boards/taps.html", "habits")(habits)
    hunch = f"My best hunch was right {percent(habit.share)}"
    if habit.telling:
        hunch += " of the time. That is more than luck."
    else:
        hunch += " of the time. Luck could explain that."
    if 2 * hits > taps:
        taunt = Speech(
            "imp-oops", f"It caught {hits} of your {taps} taps, and it knew nothing about you!"
        )
    elif 2 * hits == taps:
        taunt = Speech("imp", "You held it to exactly half, like a fair coin.")
    else:
        taunt = Speech("imp-happy", f"It caught just {hits} of your {taps} taps. I like you.")
    trick = "I keep ten hunches about you, and I trust those that have been right."
    samples = (
        Speech(
            "professor",
            "Most machine learning assumes that the data are independent draws from one fixed "
            "distribution (i.i.d.). Then yesterday is a fair guide to tomorrow.",
        ),
        Speech("imp", "But you could watch, scheme and change your mind. So can I."),
        Speech(
            "professor",
            "Online learning assumes no distribution, and it has no training phase. The learner "
            "guesses, sees the truth and adjusts. Every guess counts.",
        ),
    )
    scenes = (
        RevealPage("There is no magic", (Speech("mind-reader", f"{trick} {hunch}"), taunt), table),
        RevealPage("Data that fights back", samples),
    )
    instance = f"A coin would be caught {amount(taps / 2)} times in {taps}, on average. "
    return Reveal(scenes, f"{instance}Your count was {hits}.")


UNPREDICTABLE = Chapter(
    "unpredictable",
    "Be unpredictable",
    "Online learning",
    "mind-reader",
    (
        Speech(
            "mind-reader",
            "Will you tap left or right? I will guess before you tap. Do try to surprise me.",
        ),
    ),
    "Try me",
    LevelPlay("mind-reader", "Tap left or right.", {"rounds": 40}, first_goal="Be unpredictable."),
    bet(
        "mind-reader",
        "Now you read my mind. How do I make my guesses?",
        {
            "You peek at my tap": "Each guess was sealed before you tapped.",
            "You studied thousands of people": "It had no data but your taps.",
            "You started from nothing": "",
        },
    ),
    unmasked,
    Theorem(
        "Nobody reads a coin",
        "Suppose that you tap T times, and toss a fair coin for each tap. Then any guesser that "
        "commits first obeys",
        (r"E[\text{right guesses}] = \frac{T}{2}",),
        "Here E means the average over the tosses. Whatever the guess is, the toss agrees half "
        "the time. So no learner can promise few mistakes on every sequence. A promise has to "
        "compare the learner with something else.",
    ),
    ("drill-coin",),
)


def in_hindsight(played: FinishedGame) -> Reveal:
    game = played.game
    regret = round(game.regret, DECIMALS)
    foresight = sum(min(day.costs) for day in played.rounds)
    gain = round(game.best - foresight, DECIMALS)
    if gain:
        seer = (
            f"My regret is {ON_THE_ROAD.spelt(-gain)}. I may change roads every day, but the best "
            "single road may not."
        )
    else:
        seer = "My regret is 0 for once, because one road was the quickest on all your ten days."
    if regret < 0:
        yours = (
            f"And yours is {ON_THE_ROAD.gap(regret)}. You beat every road without seeing the "
            "future!"
        )
    elif regret == 0:
        yours = "And yours is 0. You exactly matched the best road, without being told which."
    else:
        yours = (
            f"Yours is {ON_THE_ROAD.gap(regret)}. That is what it cost you not to know the best "
            "road in advance."
        )
    bars = comparison(
        "Minutes in traffic",
        Bar("You", ON_THE_ROAD.value(game.cost)),
        Bar("Best road", ON_THE_ROAD.value(game.best), "best"),
        Bar("Psychic", ON_THE_ROAD.value(foresight), "violet"),
    )
    fair = (
        Speech(
            "imp",
            "If I ran the traffic, I would jam every road. Could you promise a short drive then?",
        ),
        Speech(
            "robot",
            "No. But that hurts the best road too, so it adds no regret. I only promise to keep "
            "up with the best single choice. Textbooks call each choice an expert.",
        ),
        Speech("imp", "You will do that against me, without knowing which is best? We shall see."),
    )
    scenes = (
        RevealPage("Hindsight", (Speech("psychic", seer), Speech("cabbie", yours)), bars),
        RevealPage("A fair promise", fair),
    )
    instance = f"You spent {ON_THE_ROAD.spelt(game.cost)} and OPT was {ON_THE_ROAD.gap(game.best)}"
    return Reveal(
        scenes,
        f"{instance}, so your regret was {ON_THE_ROAD.gap(regret)}.",
        answer=0 if gain else 1,
    )


REGRET = Chapter(
    "regret",
    "The road not taken",
    "Regret",
    "driver",
    (
        Speech(
            "imp",
            "If you toss a coin for each tap, that mind reader does no better than chance. "
            "Nobody can promise to be right. So what is “doing well”?",
        ),
        Speech(
            "cabbie",
            "Drive to campus for ten days. Afterwards I will tell you which single road was "
            "best. The minutes that you lose against it are your regret.",
        ),
    ),
    "Start the car",
    LevelPlay(
        "commute", "Pick a road. You find out only afterwards how much traffic each road had."
    ),
    bet(
        "psychic",
        "I foresaw your ten days, and took the quickest road every morning. What is my regret?",
        {
            "Below zero": "Usually it would be, but not this time.",
            "Exactly zero": "Zero would mean only a tie with the best single road.",
            "Above zero": "No road can beat the quickest of each day.",
        },
    ),
    in_hindsight,
    Theorem(
        "Regret, defined",
        "In round t, the expert i has a cost cₜ(i) from 0 to 1, and you follow the expert iₜ. On "
        "the commute, a cost of 1 is 100 minutes.",
        (
            r"\text{OPT} = \min_i \sum_t c_t(i)",
            r"\text{regret} = \sum_t c_t(i_t) - \text{OPT}",
        ),
        "OPT is the total of the best single expert in hindsight. If your regret grows more "
        "slowly than the number of rounds T, then in the long run your average round is as good "
        "as that expert’s.",
    ),
    ("drill-regret",),
)
