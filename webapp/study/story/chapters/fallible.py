"""Nobody is perfect: two ways to forgive, and the wall that every deterministic learner hits."""

from webapp.drawing.charts import Bar
from webapp.drawing.numbers import amount, counted
from webapp.study.story.chapter import FinishedGame, GameChapter, Reveal, comparison, decline


class Iterated(GameChapter):
    slug = level = puzzle = "iterated-majority"
    topic = "Iterated Majority"
    opening = """
        @imp No real advisor is perfect. Once each has been wrong, Halving has nobody left.
        @robot When nobody is left, I will forgive them all and start again. This is called Iterated
            Majority.
        @imp-happy This time your best advisor may be wrong twice. Use those two mistakes well.
    """
    invitation = "Test its patience"
    nudge = "Split the vote and go against it, until it trusts nobody."
    bet = """
        @robot Take 1,024 advisors, of whom the best is wrong 10 times. At most how many mistakes
            can you force?
        * 20 | Each of those mistakes can cost a whole new series of halvings.
        * 120
        * 1,024 | It still halves, so it is not that bad.
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        runs = [0.0]  # its mistakes from each fresh start to the next
        for each in game.rounds:
            runs[-1] += each.paid
            if any(each.costs) and not any(game.memory(game.positions[each.number])):
                runs.append(0.0)
        bars = [Bar(f"Run {number}", mistakes) for number, mistakes in enumerate(runs, 1)]
        amnesia = "You never made me start afresh. But after a fresh start"
        if restarts := len(runs) - 1:
            amnesia = f"You forced {counted(restarts, 'fresh start')} on me. After one"
        return Reveal(
            f"""
            # The price of one mistake
            @robot-oops Each of its 10 mistakes can cost me 11 of my own, and a fresh start. Then
                you get 10 more.
            {game.against_par("Split the trusted advisors evenly, down to the last one.")}

            # It forgets everything
            @robot-oops {amnesia}, the worst advisor in town has the same vote as the best.
            @barber After one mistake you ignore us, and then suddenly you forget everything. There
                must be something in between.
            """,
            f"{game.within_bound()} Run by run, that is {' + '.join(map(amount, runs))}.",
            {1: comparison("Its mistakes between fresh starts", *bars) if any(runs) else None},
        )

    theorem = "Iterated Majority’s bound"
    given = "If the best of n advisors makes OPT mistakes, then the learner’s mistakes M obey"
    your_turn = "break-iterated-majority"


class Weighted(GameChapter):
    slug = level = puzzle = "weighted-majority"
    topic = "Weighted Majority"
    opening = """
        @imp A robot that forgets can be fooled in the same way for ever.
        @robot Then I will remember. I give every advisor a weight, and halve it at each of their
            mistakes. The heavier side wins the vote. This is Weighted Majority.
        @imp-happy You have the same four advisors, and the best may again be wrong twice. Watch
            them shrink.
    """
    invitation = "Tip the scales"
    nudge = "Split the weight as evenly as you can. Then go against the vote."
    bet = """
        @robot Take 1,024 advisors again, of whom the best is wrong 10 times. Forgetting could cost
            me 120 mistakes. What can I promise now?
        * At most 10 | It still has to find the best advisor.
        * At most 48
        * Nothing under 120 | It no longer has to learn the same thing twice.
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        weights = game.at_mistakes(lambda position: sum(0.5**total for total in position.totals))
        fall = "You never made that happen."
        if game.cost:
            fall = f"You took it from {amount(weights[0])} to {amount(weights[-1])}."
        return Reveal(
            f"""
            # Memory pays
            @robot-happy It is 48, and not 120! Each mistake of the best advisor now adds less than
                2.41 to my bound, however many advisors there are.
            {game.against_par("Keep the seesaw nearly level, then go against it.")}

            # The squeeze
            @robot Each mistake of mine removes a quarter of the total weight, or more. {fall}
            @professor But the total cannot fall below the best advisor’s own weight. So the robot
                can be wrong often only if the best advisor is too.
            """,
            game.within_bound(),
            {2: decline("Total weight", weights)},
        )

    theorem = "Weighted Majority’s bound"
    given = """The best of n advisors makes OPT mistakes, and each mistake halves an advisor’s
        weight. Then the learner’s mistakes M obey"""
    your_turn = "build-weighted-majority drill-vote"


class FactorOfTwo(GameChapter):
    slug = puzzle = "factor-of-two"
    title = "Wrong every time"
    topic = theorem = "The factor of two"
    opening = """
        @imp Weighted Majority looks smug. Two advisors are all I need to ruin it.
        @optimist The market will go up! I say so every day.
        @pessimist The market will go down. I always say so.
        @imp-happy They may be wrong as often as you like. You only move the market.
    """
    invitation = "Ruin it"
    level = "optimist-pessimist"
    nudge = "It has shown you its call. What a pity if it were wrong."
    bet = """
        @robot Suppose that you improve me, but give me no randomness. Could I then always stay well
            under twice the best advisor’s mistakes?
        * Yes, with gentler weights | Any weights still give one known call.
        * Yes, by thinking ahead | The imp can think the same thoughts.
        * No, none could
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        rounds, mistakes, best = game.played, int(game.cost), int(game.best)
        coin = rounds // 2
        score = f"@imp-happy And you made it wrong in all {rounds} rounds. You are my hero."
        if spared := rounds - mistakes:
            score = f"""@imp You let it be right {counted(spared, "time")}. Go against its call
                every round."""
        versus = f"I made {mistakes} mistakes, just what a coin expects. And you were gentle."
        if mistakes > coin:
            versus = f"I made {mistakes} mistakes. A coin expects {coin}. I lost to a coin!"
        elif mistakes < coin:
            versus = f"I beat a coin today, {mistakes} to {coin}, but only because you let me."
        reached = "less than" if mistakes < 2 * best else "exactly"
        reached = "more than" if mistakes > 2 * best else reached
        forced = f"M = {mistakes}, {reached} twice OPT" if mistakes else "no mistake at all"
        bars = comparison(
            "Mistakes in your game",
            Bar("Robot", mistakes),
            Bar("Best advisor", best, "best"),
            Bar("Coin, expected", coin, "muted"),
        )
        return Reveal(
            f"""
            # No way out
            @imp It has no randomness, so I can work out its call in every round, and do the
                opposite.
            @pessimist Yet one of us is wrong at most half the time. So the robot makes twice as
                many mistakes.
            {score}

            # Worse than guessing
            @professor If the best advisor is wrong in 30% of the rounds, then twice that is 60%.
                Blind guessing averages only 50%.
            @robot-oops {versus}
            """,
            f"You had T = {rounds} and OPT = {best}. You forced {forced}.",
            {2: bars},
        )

    given = """A learner without randomness is called deterministic. For every such learner and
        every number of rounds T, some game with two advisors gives"""
    stated = "always", "bound"
