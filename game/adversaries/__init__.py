"""The scripted opponents of a learner, one to a file."""

from game.adversaries.advisors import ADVISORS
from game.adversaries.base import Oblivious, Scene, Script
from game.adversaries.reactive import Reactive
from game.adversaries.satnav import Satnav
from game.catalogue import classes_in

__all__ = ["ADVERSARIES", "SCRIPTS", "Oblivious", "Reactive", "Scene", "Script"]

FILES = (
    "steady",
    "shifting",
    "adaptive",
    "alternating",
    "two_phase",
    "coin_flips",
    "insider",
    "jammer",
)
KINDS: dict[str, type[Script]] = classes_in(__name__, FILES, Script)  # type: ignore[type-abstract]
ADVERSARIES = {kind.name: kind() for kind in KINDS.values()}
# With those that serve only a level, and cannot fill a table for the lab.
SCRIPTS = ADVERSARIES | ADVISORS | {Satnav.name: Satnav()}
