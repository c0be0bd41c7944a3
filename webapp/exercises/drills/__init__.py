"""Short calculations with fresh numbers each time. A drill is one file, and one line here."""

from game.catalogue import classes_in
from webapp.exercises.drills.base import Drill

FILES = (
    "coin",
    "regret",
    "vote",
    "odds",
    "bound",
    "epsilon",
    "luck",
    "phases",
    "winnow",
    "mix",
    "boost",
)
DRILLS = {name: kind() for name, kind in classes_in(__name__, FILES, Drill).items()}
