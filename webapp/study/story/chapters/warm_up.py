"""Before any algorithm: data that fights back, and what doing well can mean against it."""

from game.levels import LEVELS
from game.vocabulary import DECIMALS
from webapp.boards.taps import habits_in
from webapp.boards.units import ON_THE_ROAD
from webapp.drawing.charts import Bar
from webapp.drawing.numbers import amount, percent
from webapp.study.story.chapter import FinishedGame, GameChapter, Reveal, comparison
from webapp.web.pages import macro


class Unpredictable(GameChapter):
    slug = "unpredictable"
    title = "Be unpredictable"
    topic = "Online learning"
    level = "mind-reader"
    opening = """
        @mind-reader Will you tap left or right? I will guess before you tap. Do try to surprise me.
    """
    invitation = "Try me"
    setup = LEVELS[level].customised(rounds=40)
    first_goal = "Be unpredictable."
    nudge = "Tap left or right."
    bet = """
        @mind-reader Now you read my mind. How do I make my guesses?
        * You peek at my tap | Each guess was sealed before you tapped.
        * You studied thousands of people | It had no data but your taps.
        * You started from nothing
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        taps, habits = game.played, habits_in(game.positions[-1])
        hits = round(taps - game.paid)
        luck = "That is more than luck" if habits[0].telling else "Luck could explain that"
        taunt = "@imp You held it to exactly half, like a fair coin."
        if 2 * hits > taps:
            taunt = f"@imp-oops It caught {hits} of your {taps} taps, knowing nothing about you!"
        elif 2 * hits < taps:
            taunt = f"@imp-happy It caught just {hits} of your {taps} taps. I like you."
        return Reveal(
            f"""
            # There is no magic
            @mind-reader I keep ten hunches about you, and I trust those that have been right.
                My best hunch was right {percent(habits[0].share)} of the time. {luck}.
            {taunt}

            # Data that fights back
            @professor Most machine learning assumes that the data are independent draws from one
                fixed distribution (i.i.d.). Then yesterday is a fair guide to tomorrow.
            @imp But you could watch, scheme and change your mind. So can I.
            @professor Online learning assumes no distribution, and it has no training phase. The
                learner guesses, sees the truth and adjusts. Every guess counts.
            """,
            f"""A coin would be caught {amount(taps / 2)} times in {taps}, on average. Your count
                was {hits}.""",
            {1: macro("boards/taps.html", "habits")(habits)},
        )

    theorem = "Nobody reads a coin"
    given = "If a fair coin decides each of your T taps, then any guesser that commits first obeys"
    stated = (r"E[\text{right guesses}] = \frac T2",)
    remark = """Here E means the average over the tosses. Whatever the guess is, the toss agrees
        half the time. So no learner can promise few mistakes on every sequence. A promise has to
        compare the learner with something else."""
    your_turn = "drill-coin"


class RegretChapter(GameChapter):
    slug = "regret"
    title = "The road not taken"
    topic = "Regret"
    opening = """
        @imp If you toss a coin for each tap, that mind reader does no better than chance. Nobody
            can promise to be right. So what is “doing well”?
        @cabbie Drive to campus for ten days. Afterwards I will tell you which single road was best.
            The minutes that you lose against it are your regret.
    """
    invitation = "Start the car"
    level = "commute"
    bet = """
        @psychic I foresaw your ten days, and took the quickest road every morning. What is my
            regret?
        * Below zero | Usually it would be, but not this time.
        * Exactly zero | Zero would mean only a tie with the best single road.
        * Above zero | No road can beat the quickest of each day.
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        minutes = ON_THE_ROAD
        foresight = sum(min(day.costs) for day in game.rounds)
        regret, gain = round(game.regret, DECIMALS), round(game.best - foresight, DECIMALS)
        seer = "0 for once, because one road was the quickest on all your ten days."
        if gain:
            seer = f"""{minutes.spelt(-gain)}. I may change roads every day, but the best single
                road may not."""
        meaning = "You exactly matched the best road, without being told which."
        if regret < 0:
            meaning = "You beat every road without seeing the future!"
        elif regret > 0:
            meaning = "That is what it cost you not to know the best road in advance."
        bars = comparison(
            "Minutes in traffic",
            Bar("You", minutes.value(game.cost)),
            Bar("Best road", minutes.value(game.best), "best"),
            Bar("Psychic", minutes.value(foresight), "violet"),
        )
        return Reveal(
            f"""
            # Hindsight
            @psychic My regret is {seer}
            @cabbie And yours is {minutes.gap(regret)}. {meaning}

            # A fair promise
            @imp If I ran the traffic, I would jam every road. Could you promise a short drive then?
            @robot No. But that hurts the best road too, so it adds no regret. I only promise to
                keep up with the best single choice. Textbooks call each choice an expert.
            @imp You will do that against me, without knowing which is best? We shall see.
            """,
            f"""You spent {minutes.spelt(game.cost)} and OPT was {minutes.gap(game.best)}, so your
                regret was {minutes.gap(regret)}.""",
            {1: bars},
            answer=0 if gain else 1,
        )

    theorem = "Regret, defined"
    given = """In round t, the expert i has a cost cₜ(i) from 0 to 1, and you follow the expert iₜ.
        On the commute, a cost of 1 is 100 minutes."""
    stated = r"\text{OPT} = \min_i \sum_t c_t(i)", r"\text{regret} = \sum_t c_t(i_t) - \text{OPT}"
    remark = """OPT is the total of the best single expert in hindsight. If your regret grows more
        slowly than the number of rounds T, then in the long run your average round is as good as
        that expert’s."""
    your_turn = "drill-regret"
