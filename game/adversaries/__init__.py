"""The scripted opponents of a learner, one to a file."""

from game.adversaries.adaptive import Adaptive
from game.adversaries.advisors import ADVISORS
from game.adversaries.alternating import Alternating
from game.adversaries.base import Oblivious, Scene, Script
from game.adversaries.coin_flips import CoinFlips
from game.adversaries.insider import Insider
from game.adversaries.jammer import Jammer
from game.adversaries.reactive import Reactive
from game.adversaries.satnav import Satnav
from game.adversaries.shifting import Shifting
from game.adversaries.steady import Steady
from game.adversaries.two_phase import TwoPhase

__all__ = ["ADVERSARIES", "SCRIPTS", "Oblivious", "Reactive", "Scene", "Script"]

ADVERSARIES: dict[str, Script] = {
    kind.name: kind()
    for kind in (
        Steady,
        Shifting,
        Adaptive,
        Alternating,
        TwoPhase,
        CoinFlips,
        Insider,
        Jammer,
    )
}
# With those that serve only a level, and cannot fill a table for the lab.
SCRIPTS = ADVERSARIES | ADVISORS | {Satnav.name: Satnav()}
