"""Before any algorithm: data that fights back, and what doing well can mean against it."""

from game.vocabulary import DECIMALS
from webapp.boards.taps import habits_in
from webapp.drawing.charts import Bar
from webapp.drawing.numbers import amount, percent
from webapp.path.chapter import Bet, Chapter, Line, Option, Reveal, RevealPage, Theorem, comparison
from webapp.path.chapter_games import Attempt, Played


def unmasked(played: Played) -> Reveal:
    taps = played.game.played
    hits = round(taps - played.game.paid)
    habit = habits_in(played.positions[-1])[0]
    hunch = f"My best hunch, that you would “{habit.words}”, was right {percent(habit.share)}"
    if habit.telling:
        hunch += " of the time. That is more than luck."
    else:
        hunch += " of the time. Luck could explain that."
    if 2 * hits > taps:
        taunt = Line("imp-oops", f"It caught {hits} of your {taps} taps, knowing nothing at all?")
    elif 2 * hits == taps:
        taunt = Line("imp", "You held it to exactly half, like a fair coin.")
    else:
        taunt = Line("imp-happy", f"It caught just {hits} of your {taps} taps. I like you.")
    trick = Line("mind-reader", "I keep ten hunches, and lean on whichever have been right so far.")
    samples = (
        Line(
            "professor",
            "Most machine learning assumes i.i.d. samples: independent draws from one fixed "
            "distribution. Then yesterday is a fair guide to tomorrow.",
        ),
        Line("imp", "But you could watch, scheme and change your mind. So can I."),
        Line(
            "professor",
            "Online learning assumes no distribution, and has no training phase. Guess, see the "
            "truth, adjust. Every guess counts.",
        ),
    )
    scenes = (
        RevealPage("No magic", (trick, Line("mind-reader", hunch), taunt)),
        RevealPage("Data that fights back", samples),
    )
    instance = f"A coin would be caught {amount(taps / 2)} times in {taps}, on average. "
    return Reveal(2, scenes, f"{instance}Your count was {hits}.")


UNPREDICTABLE = Chapter(
    "unpredictable",
    "Be unpredictable",
    "Online learning",
    "mind-reader",
    (Line("mind-reader", "Left or right? I’ll guess before you tap. Do try to surprise me."),),
    "Try me",
    Attempt("mind-reader", "Tap left or right.", {"rounds": 40}, first_goal="Be unpredictable."),
    Bet(
        Line("mind-reader", "Now you read my mind. How do I make my guesses?"),
        (
            Option("You peek at my tap", "Each guess was sealed before you tapped."),
            Option("You studied thousands of people", "It had no data but your taps."),
            Option("You started from nothing", ""),
        ),
    ),
    unmasked,
    Theorem(
        "Nobody reads a coin",
        "Let T taps be tosses of a fair coin. For any guesser that commits first,",
        (r"E[\text{right guesses}] = \frac{T}{2}",),
        "Whatever it guessed, the next toss agrees half the time. So no learner can promise few "
        "mistakes on every sequence: a promise has to compare it with something.",
    ),
)


def in_hindsight(played: Played) -> Reveal:
    game = played.game
    regret = round(game.regret, DECIMALS)
    foresight = sum(min(day.costs) for day in played.rounds)
    gain = round(game.best - foresight, DECIMALS)
    if gain:
        seer = f"My regret is {amount(-gain)}. I may switch roads daily; the benchmark may not."
    else:
        seer = "My regret is 0, for once: on your ten days, a single road was never beaten."
    if regret < 0:
        yours = f"And yours is {amount(regret)}. You beat every road, with no crystal ball!"
    elif regret == 0:
        yours = "And yours is 0. You exactly matched the best road, without being told which."
    else:
        yours = f"Yours is {amount(regret)}: what it cost you not to know the best road in advance."
    bars = comparison(
        "Time in traffic",
        Bar("You", game.cost),
        Bar("Best road", game.best, "best"),
        Bar("Psychic", foresight, "violet"),
    )
    fair = (
        Line("imp", "If I ran the traffic, I’d jam every road. Promise a short drive then!"),
        Line(
            "robot",
            "I can’t. But that hurts the best road too, so it adds no regret. I only promise to "
            "keep up with the best single choice.",
        ),
        Line("imp", "Without knowing which it is? Against me? We’ll see about that."),
    )
    scenes = (
        RevealPage("Hindsight", (Line("psychic", seer), Line("cabbie", yours)), bars),
        RevealPage("A fair promise", fair),
    )
    instance = f"You paid {amount(game.cost)} and OPT was {amount(game.best)}"
    return Reveal(0 if gain else 1, scenes, f"{instance}, for a regret of {amount(regret)}.")


REGRET = Chapter(
    "regret",
    "The road not taken",
    "Regret",
    "driver",
    (
        Line(
            "imp",
            "Toss a coin for each tap, and that mind reader is no better than chance. Nobody can "
            "promise to be right. So what is “doing well”?",
        ),
        Line(
            "cabbie",
            "Drive to campus for ten days. Afterwards I’ll say which one road you should have "
            "stuck to. How far you fall behind it is your regret.",
        ),
    ),
    "Start the car",
    Attempt("commute", "Pick a road. Clear costs 0, jammed costs 1, and you find out afterwards."),
    Bet(
        Line(
            "psychic",
            "I foresaw your ten days, and took the quickest road every morning. What is my regret?",
        ),
        (
            Option("Below zero", "Usually it would be, but not this time."),
            Option("Exactly zero", "Zero only ties with the best single road."),
            Option("Above zero", "No road can beat the quickest of each day."),
        ),
    ),
    in_hindsight,
    Theorem(
        "Regret, defined",
        "In round t, choice i costs cₜ(i), between 0 and 1, and you choose iₜ. Then",
        (
            r"\text{OPT} = \min_i \sum_t c_t(i)",
            r"\text{regret} = \sum_t c_t(i_t) - \text{OPT}",
        ),
        "OPT is the total of the best single choice in hindsight. If regret grows more slowly than "
        "the number of rounds, your average round becomes at least as good as that choice’s.",
    ),
)
