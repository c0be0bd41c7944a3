"""The mistake bound model: some rule is always right, and the learner has to find it."""

from webapp.drawing.numbers import amount
from webapp.study.story.chapter import FinishedGame, GameChapter, Reveal, decline


class EliminationChapter(GameChapter):
    slug = level = puzzle = "elimination"
    topic = "Elimination"
    opening = """
        @imp Take my seat, and set the robot a puzzle. Some of six switches are secretly wired to a
            lamp. Any one of those lights it.
        @robot I suspect all six. If a suspect is on, I guess the lamp is too. If it stays dark, I
            clear those suspects. This is called Elimination.
        @imp-happy You may invent the wiring as you go, but never contradict yourself. “Par” is the
            most mistakes that anyone can force.
    """
    invitation = "Fool the robot"
    bet = """
        @robot Now take 100 switches and a million rounds. At most how many mistakes can you force?
        * 7 | You can clear the switches one at a time.
        * 100
        * A million | More rounds do not give you more mistakes.
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        suspects = game.at_mistakes(lambda position: sum(game.memory(position)))
        return Reveal(
            f"""
            # Mistakes run out
            @robot Each mistake clears a suspect for good, and there are only 100 to clear.
            {game.against_par("Turn on one suspect at a time, and keep the lamp off.")}

            # A mistake bound
            @professor That is a mistake bound. It limits all the mistakes that a learner will ever
                make, if some rule of an agreed kind fits every answer. Textbooks call that case
                realizable.
            @imp Does it hold even if I pick the questions, and we play for a century?
            @professor Yes. You choose when it is wrong, but the bound says how often.
            """,
            f"There were d = {self.setup.experts} switches, and M = {amount(game.cost)}.",
            {1: decline("Suspects left", suspects)},
        )

    theorem = "Elimination’s mistake bound"
    given = """Suppose that the lamp is the OR of some of d switches. Such a rule is a monotone
        disjunction, and the set of all such rules is the hypothesis class. Then the number M of
        Elimination’s mistakes obeys"""


class HalvingChapter(GameChapter):
    slug = level = puzzle = "halving"
    topic = "Halving"
    opening = """
        @imp You clear only one suspect for each mistake? Give me a million suspects, and I will
            have a feast.
        @robot Then meet Halving. Eight advisors call the stock market, and one is never wrong. I
            follow the majority of those who have not been wrong yet.
        @imp-happy You write their advice and move the market. You only have to keep one advisor
            perfect.
    """
    invitation = "Rig the vote"
    bet = """
        @robot Bring your million advisors, one of them perfect. At most how many mistakes can you
            force?
        * 19
        * 1,000 | It is far fewer, because halving is very fast.
        * 500,000 | That many are gone after one mistake.
    """

    def reveal(self, game: FinishedGame) -> Reveal:
        trusted = game.at_mistakes(lambda position: position.totals.count(0))
        return Reveal(
            f"""
            # Half, and half again
            @robot If I am wrong, then so were at least half of those I trust. A million can be
                halved only 19 times.
            {game.against_par("Split the trusted advisors evenly, and then go against its vote.")}

            # Win or learn
            @robot-happy Either I am right, or I learn a great deal. If you double the advisors, it
                costs me just one more mistake.
            @professor An advisor, or expert, can be any rule at all. The price is time, because
                Halving must ask every rule, while Elimination only looks at the switches.
            """,
            game.within_bound(),
            {1: decline("Advisors trusted", trusted)},
        )

    theorem = "Halving’s mistake bound"
    given = "If one of n advisors is never wrong, then Halving’s mistakes M obey"
    remark = "The brackets ⌊ ⌋ mean “round down”."
    your_turn = "fill-halving"
