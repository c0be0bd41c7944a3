"""Perfect play against Weighted Majority: the longest run of mistakes within the budget.

Lower totals are never worse for the adversary, who can copy any line from higher ones by making
the experts who are ahead wrong as well. So a round that fools nobody is wasted, and only minimal
sets that mislead the vote need trying. That holds with any threshold and prior, and if it updates
only on mistakes. With a floor, or updates on misses, it is left to the general search.
"""

import math

from game.learners import with_settings
from game.learners.changed_majority import ChangedMajority
from game.learners.weighted_majority import exact
from game.records import Setup
from game.search.forcing import Forcing, Options, State
from game.search.general import against_any_voter
from game.search.plans import Plan, RestOfGame, Work, misleading
from game.search.sets import alike, weighing
from game.vocabulary import DOWN, UP


def needs_general_search(setup: Setup) -> bool:
    return setup.floor > 0 or setup.updates == "misses"


def against_weighted_majority(rest: RestOfGame, work: Work) -> Plan:
    """A state has each expert's total, and its prior as a whole number."""
    rule, experts = with_settings(ChangedMajority, **vars(rest.setup)), len(rest.totals)
    # A round without an update leaves an expert's weight above what its total would give.
    if needs_general_search(rest.setup) or rest.memory != rest.totals:
        work.spend(1 / max(rule.epsilon**2, 1e-9))  # exact weights grow long
        return against_any_voter(rule, rest, work)
    work.spend(3 * experts)
    priors, eta = rule.whole_prior or [1] * experts, rule.eta
    side, denominator = rule.smaller_side.as_integer_ratio()
    top, bottom = (1 - exact(rule.epsilon)).as_integer_ratio()
    label = UP if rule.threshold >= 0.5 else DOWN  # whichever needs less to be wrong
    shrink = -math.log1p(rule.factor - 1)
    # Before the last mistake, the right side still holds an expert at the budget, or else the
    # total holds an expert just short of it. This is the log of the least that they can weigh.
    margin = min(-math.log1p(-rule.smaller_side), eta)
    before_last = math.log(min(priors)) - rest.budget * eta + margin - 1e-9

    def options(state: State, wanted: int) -> Options:
        """The minimal sets that mislead the vote."""
        low, high = min(state)[0], max(state)[0]
        work.spend(experts * (1 + ((high - low) * bottom.bit_length() / 64) ** 1.6 / 50))
        weights = [p * top ** (total - low) * bottom ** (high - total) for total, p in state]
        whole = sum(weights)
        # The learner's theorem says how much weight the later mistakes need. So the experts who
        # are right must hold this share of it, and yet lose the vote. A tie says down.
        log_total = math.log(whole) - (high - low) * math.log(bottom) - low * eta
        fall = min(0, before_last + (wanted - 2) * shrink - log_total)
        share = max(0, 1 + math.expm1(fall) / rule.epsilon) if wanted > 1 else 0
        least = whole * int(share * 2**50) >> 50
        most = (whole * (denominator - side) - 1 + label) // denominator
        groups = sorted([(weights[g[0]], g[::-1]) for g in alike(state).values()], reverse=True)
        cut = [(total + 1, prior) for total, prior in state]
        for right in weighing(groups, least, most, work, full=True):
            work.spend(experts / 2)
            wrong = [each for each in range(experts) if each not in right]
            after = sorted([state[each] for each in right] + [cut[each] for each in wrong])
            if after[0][0] <= rest.budget:
                yield wrong, [tuple(after)]

    search, start = Forcing(options, work), tuple(zip(map(int, rest.totals), priors, strict=True))
    # A proof is quick and a refutation slow, so count up from what greed achieves.
    mistakes, state = 0, start
    while mistakes < rest.left and (first := next(options(state, 1), None)):
        mistakes, (state,) = mistakes + 1, first[1]
    while mistakes < rest.left and search.forces(start, mistakes + 1):
        mistakes += 1
    if not search.most(start, mistakes):
        return Plan(0)
    return Plan(mistakes, misleading(search.plainest(start, mistakes), experts, label))
