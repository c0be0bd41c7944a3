from game.boards.level import FIXED_EXPERTS, FTL, RWM, WITH_EPSILON, WM, Level, recorded
from game.boards.prediction import PredictionBoard
from game.records import Setup, Source

STOCKS = Source(
    "sp500",
    "The S&P 500",
    ("Always up", "Momentum", "Contrarian", "Weekly trend", "20-day average", "50-day average"),
    faces=("optimist", "pundit", "pessimist", "newspaper", "barber", "professor"),
)


def market(opponent: str, rounds: int) -> Setup:
    rivals = (WM, "iterated-majority", FTL)
    return Setup("market", RWM, 4, rounds, script=opponent, rivals=rivals)


class MarketBoard(PredictionBoard):
    """The learner hears the advisors, and then calls up or down."""

    seat = "learner"
    levels = (
        Level(
            "market",
            "newspaper",
            "Call the market",
            "Hear the advisors, then call up or down. One of them knows something.",
            market("steady", 12),
            WITH_EPSILON,
            opponent="Steady",
        ),
        Level(
            "market-shifting",
            "pundit",
            "The star advisor fails",
            "The best advisor will not stay the best. Will you notice in time?",
            market("shifting", 20),
            WITH_EPSILON,
            opponent="Changing",
        ),
        Level(
            "market-adaptive",
            "imp-happy",
            "The market is out to get you",
            "It learns whom you trust, and then makes them wrong.",
            market("adaptive", 20),
            WITH_EPSILON,
            opponent="Hostile",
        ),
        Level(
            "sp500",
            "optimist",
            STOCKS.title,
            "Six simple rules advise you on real trading days. The dates are secret until the end.",
            recorded("market", STOCKS, 20, WM),
            FIXED_EXPERTS,
        ),
    )
