"""The scripted opponents of a learner."""

from game.adversaries.base import Scene, Script
from game.adversaries.characters import OptimistAndPessimist, PatternSpotters, Satnav, Townsfolk
from game.adversaries.oblivious import (
    Alternating,
    CoinFlips,
    Insider,
    Oblivious,
    Shifting,
    Steady,
    TwoPhase,
)
from game.adversaries.reactive import Adaptive, Jammer, Reactive

__all__ = ["ADVERSARIES", "SCRIPTS", "Oblivious", "Reactive", "Scene", "Script"]

ADVERSARIES = {
    kind.name: kind()
    for kind in (Steady, Shifting, Adaptive, Alternating, TwoPhase, CoinFlips, Insider, Jammer)
}
SCRIPTS = ADVERSARIES | {
    kind.name: kind() for kind in (OptimistAndPessimist, Townsfolk, PatternSpotters, Satnav)
}
