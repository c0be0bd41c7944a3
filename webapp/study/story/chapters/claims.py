"""A bound is about every game: one game can break it, and no search can prove it."""

from game.boards.advice import TOO_GOOD
from game.claims import allowed_by
from webapp.drawing.numbers import amount, counted
from webapp.storage.answers import Answer
from webapp.study.story.chapter import ExerciseChapter, FinishedGame, GameChapter, Reveal


class ThirdSeat(ExerciseChapter):
    slug = "third-seat"
    title = "The third seat"
    topic = "A theorem of your own"
    face = "imp"
    opening = """
        @robot I have grown cautious. From now on I say up only if more than two thirds of the
            weight says up. No textbook has my bound.
        @professor Then take the theorist’s seat, and state one. The old rule had
            M ≤ 2.41·(OPT + log₂ n).
        @imp-happy And this time it is you that I attack.
    """
    invitation = "State a bound"
    exercise = "conjecture-threshold"
    bet = """
        @imp Suppose that I try every game of up to 100 rounds, and none of them breaks your bound.
            Is it then true?
        * Yes, that proves it | There are always longer games.
        * It may still be false
    """

    def reveal(self, answers: list[Answer]) -> Reveal:
        broken = sum(bool(each.slip) for each in answers)
        return Reveal(
            """
            # Surviving is not proof
            @imp-happy M ≤ 100 survives every game of 100 rounds, and I break it in the next round.
                A search can only ever look so far.

            # Three lines
            @professor One game refutes a bound, but only an argument proves one. You need three
                lines: the total weight at the start, what a mistake leaves of it, and the least
                that the best advisor weighs.
            @robot My new rule changes just one of the three. Can you find which?
            """,
            f"The imp broke {broken} of the {counted(len(answers), 'bound')}.",
        )

    theorem = "Every proof by total weight"
    given = """Suppose that the total weight starts at S and never grows, that each mistake leaves
        at most the share k of it, and that the best advisor weighs at least L. Then"""
    stated = r"L \le S \cdot k^M", r"M \le \frac{\log_2 (S/L)}{\log_2 (1/k)}"
    remark = "Changing a rule changes S, k or L, and the rest of the proof stays as it is."
    your_turn = "prove-threshold attack-threshold attack-misses prove-own"


class TemptingBound(GameChapter):
    slug = "tempting-bound"
    topic = "Breaking a bound"
    opening = f"""
        @pundit Who needs dice? I have improved plain Weighted Majority’s bound to
            {TOO_GOOD.formula}. You can trust me, because I am on television.
        @imp Take n = 4 advisors, one of them perfect, so that OPT = 0. Then you say that it makes
            at most 2 mistakes. I think we can get a third.
    """
    invitation = "Prove the pundit wrong"
    level = "break-weighted"
    nudge = "Keep one advisor perfect and fool the robot three times. A tied vote says down."
    bet = """
        @pundit I tested my bound on 1,000 games of 12 rounds, tossing coins for the advice and the
            market. How many broke it?
        * Hardly any
        * About a quarter | Chance is a very weak adversary.
        * Most of them | Chance is a very weak adversary.
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        allowed = allowed_by(TOO_GOOD, self.setup.experts, game.best)
        reply = """@imp It survived you, but try this. Send the market up three times. First let
            Newspaper and Pundit say up, then Newspaper and Psychic, and then Newspaper alone."""
        if game.cost > allowed:
            reply = f"""@imp-happy My friend here broke it in {counted(game.played, "round")}, with
                M = {amount(game.cost)} where you allowed {amount(allowed)}. We do not play at
                random."""
        return Reveal(
            f"""
            # Practically true
            @pundit Only 5 of the 1,000 broke it! So my bound is
                practically true.
            {reply}

            # A bound is about every game
            @professor A test on random data shows what usually happens. A bound speaks of every
                sequence, so a single game can refute it.
            @robot-happy My real bound is 2.41·(OPT + log₂ n), with the factor on both terms. That
                one has a proof, so you can attack it as much as you like.
            """,
            f"{game.within_bound()} The claim allowed {amount(allowed)}.",
        )

    theorem = "The bound, repaired"
    given = """After M mistakes, Weighted Majority’s total weight lies between the two sides of the
        first line. Take log₂ to get the second, and solve for M."""
    puzzle = "weighted-majority"
    stated = "squeeze", "logs", "bound"
    known = 5
    remark = """The division applies to both terms. And 1/log₂(4/3) is 2.4094…, so it must be
        rounded up to 2.41, never down to 2.4."""
    your_turn = """break-weighted-majority drill-bound build-weighted-majority-any-epsilon
        fill-weighted-majority-any-epsilon break-weighted-majority-any-epsilon"""
