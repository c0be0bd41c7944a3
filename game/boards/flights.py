from game.boards.base import Board
from game.boards.level import FIXED_EXPERTS, LIMITS, Level, recorded
from game.records import Source

FLIGHTS = Source(
    "flights",
    "New York to Boston",
    (
        "American, JFK",
        "JetBlue, JFK",
        "JetBlue, Newark",
        "US Airways, LaGuardia",
        "United, Newark",
    ),
    span=120,  # minutes; fixed, since a scale taken from the days played would give away the worst
)


class FlightsBoard(Board):
    """The learner picks a flight, on a day that really happened."""

    seat = "learner"
    levels = (
        Level(
            "flights",
            "plane",
            FLIGHTS.title,
            "These five morning flights are real, and so are their delays. Which do you board?",
            recorded("flights", FLIGHTS, 15),
            FIXED_EXPERTS,
            own_limits={"rounds": LIMITS["rounds"]._replace(high=200)},
        ),
    )
