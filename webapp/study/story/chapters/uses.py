"""What multiplicative weights can do: find a few relevant variables, solve a game, and boost."""

from game.boards.cuts import cuts_in, most_wrong
from game.boards.penalties import GOALS, KEEPERS, KICKERS, solution_of
from webapp.boards.penalties import in_percent
from webapp.drawing.charts import Bar
from webapp.drawing.equilibrium import penalty_charts
from webapp.drawing.numbers import amount, counted, percent
from webapp.study.story.chapter import FIGURE_HEIGHT, FinishedGame, GameChapter, Reveal, comparison


class WinnowChapter(GameChapter):
    slug = level = puzzle = "winnow"
    topic = "Winnow"
    opening = """
        @imp Remember the lamp? I now have 64 switches, and only one is wired. Elimination will be
            wrong 63 times.
        @robot Then I will use weights. I guess “on” if the lit switches weigh 64 or more. This is
            called Winnow.
        @robot If I miss the lamp, I double those weights. After a false alarm, I set them to 0.
    """
    invitation = "Attack Winnow"
    nudge = "Slide to turn on many switches, or tap one. Then say what the lamp does."
    bet = """
        @imp Now I have a million switches, and one of them is wired. How many mistakes does
            Winnow’s guarantee allow?
        * 40
        * About 2,000 | The bound grows like a logarithm, and not like a square root.
        * About a million | That is Elimination’s bound.
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        misses = sum(each.paid for each in game.rounds if each.label)
        bars = comparison(
            "The most mistakes with 64 switches",
            Bar("Elimination", 63, "muted"),
            Bar("Winnow", game.par),
            Bar("You forced", game.cost, "adversary"),
        )
        return Reveal(
            f"""
            # The worst that can happen
            {game.against_par("Light the lamp with as many switches as it will still miss.")}
            @imp Elimination’s worst case is different: clear one switch at a time.

            # Why so few
            @robot Each miss doubles the wired switch. After 20 doublings it weighs more than a
                million, and I never miss it again.
            @professor A false alarm destroys more weight than a miss creates, so false alarms never
                outnumber misses. That makes 40 in all.
            @imp-oops So my useless switches hardly slow it down!
            """,
            f"""With d = 64 and r = 1, the bound is {amount(game.bound)}, and the best attack gets
                {amount(game.par)}. You forced {counted(misses, "miss")} and
                {counted(game.cost - misses, "false alarm")}.""",
            {1: bars},
        )

    theorem = "Winnow’s mistake bound"
    given = "If the lamp is the OR of r among d switches, then Winnow’s mistakes M obey"
    stated = ("M ≤ 2·wired·⌈log₂ d⌉",)
    remark = "The brackets ⌈ ⌉ mean “round up”. We prove it for a d that is a power of two."
    your_turn = "drill-winnow"


class MinimaxChapter(GameChapter):
    slug = puzzle = "minimax"
    topic = theorem = "The minimax theorem"
    opening = """
        @robot-dice I am in goal today. My two experts are “dive left” and “dive right”, and I learn
            which lets in fewer goals.
        @imp Every kicker has a natural side, on which she shoots better. But if she always uses it,
            he will be waiting. Take twenty kicks.
    """
    invitation = "Take the kicks"
    level = "penalties"
    bet = """
        @imp Now a second robot takes the kicks, and both learn as they play. What do their odds do?
        * They settle down | Only their averages do.
        * They go in circles
        * One robot gives up a side | The other would soon punish that.
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        exact = solution_of(GOALS)
        shares = exact.value, game.cost / game.played, game.best / game.played
        value, scored, assured = (in_percent(100 * each) for each in shares)
        return Reveal(
            f"""
            # Round and round
            @robot-dice I kick more to where he is not, so he follows, so I change again. We circle
                for ever, but our averages settle.

            # The bounds meet
            @professor The kicker’s average mix scores at least the lower line, and the keeper’s
                lets in at most the upper. They meet at {value}, the game’s value.

            # What professionals do
            @professor The best mixes are called an equilibrium. In it, {percent(exact.column[0])}
                of the kicks and {percent(exact.row[0])} of the dives go to the natural side.
            @pundit I have seen the real figures, and they are {percent(KICKERS)} and
                {percent(KEEPERS)}. Footballers play minimax!
            @imp My friend’s kicks had an average chance of {scored}. Only the keeper’s regret lets
                anyone pass {value}.
            """,
            f"""Your mix of kicks would score {assured} against the best dive, so the value is at
                least that. It is {value}.""",
            dict(enumerate(penalty_charts(FIGURE_HEIGHT + 50), 1)),
        )

    given = """Let A hold the chances of a goal, and let p and q be the kicker’s and the keeper’s
        odds. It does not matter who announces their odds first:"""
    stated = ("maximin = minimax",)
    your_turn = "drill-mix"


class Boosting(GameChapter):
    slug = level = puzzle = "boosting"
    title = "Poor cuts, perfect vote"
    topic = "Boosting"
    opening = """
        @imp Separate the circles from the triangles with one straight cut. You cannot! Every cut
            gets some wrong.
        @robot-happy Then draw a poor cut. I will make the points that it gets wrong heavier, and
            ask for another. In the end the cuts vote.
    """
    invitation = "Draw the cuts"
    bet = """
        @imp Suppose that every cut gets 49% of the weight wrong, which hardly beats a coin. How
            good can the vote of very many become?
        * 49% wrong | The cuts are wrong about different points.
        * About 25% wrong | The total weight keeps on shrinking.
        * Perfect
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        cuts, wrong = cuts_in(game.positions[-1]), game.paid
        bars = (Bar(str(each.played), each.paid, "adversary") for each in game.positions[1:])
        result = f"still gets {amount(wrong)} wrong" if wrong else "is perfect"
        return Reveal(
            f"""
            # Weak becomes strong
            @professor The best of your {len(cuts)} cuts got {percent(min(e.error for e in cuts))}
                of the weight wrong, and their vote {result}.
            @robot-happy Each cut only has to be a little better than a coin.

            # The same game again
            @robot-dice It is the same game, turned round. The points are my experts, and I trust
                those that you keep getting wrong.
            @professor Your cuts beat a coin on average. The robot has little regret, so enough such
                cuts must beat it on every single point. That is boosting.
            @imp-oops All that from not wanting to have regrets!
            """,
            f"""With n = {self.setup.experts}, your cuts’ errors allow
                {amount(most_wrong(game.positions[-1]))} points wrong. The vote got
                {amount(wrong)} wrong.""",
            {1: comparison("Points wrong after each cut", *bars)},
        )

    theorem = "AdaBoost’s guarantee"
    given = """Each cut is wrong on a share of the weight, which is its error. Of n points, the
        number that the vote gets wrong obeys"""
    remark = "This is about the points that you have. New points need a theory of their own."
    your_turn = "drill-boost"
