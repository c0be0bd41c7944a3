from game.boards.coins import expected_regret
from game.records import Position
from webapp.boards.calls import CallsPresenter
from webapp.drawing.numbers import amount, counted


class CoinsPresenter(CallsPresenter):
    opening = "Each advisor has tossed a coin of their own. What do you call?"
    choices = "tails", "heads"
    event = "it came up"
    headings = "Advice", "Coin"
    signs = "TH"

    def goal(self) -> str:
        return "Make no more mistakes than the luckiest advisor. The gap is your regret."

    def why(self, position: Position) -> str:
        tosses = position.played
        now, later = (amount(expected_regret(self.setup.experts, n)) for n in (tosses, 4 * tosses))
        return (
            f"Nobody had any skill. Every learner expects a regret of {now} in "
            f"{counted(tosses, 'toss')}, and of {later} in four times as many."
        )
