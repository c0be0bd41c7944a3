"""A slow second implementation of the learners: plain weights, in exact fractions."""

from decimal import Decimal
from fractions import Fraction
from itertools import pairwise, product


def vote(weights, advice):
    up = sum(w for w, call in zip(weights, advice, strict=True) if call)
    return int(up > sum(weights) - up)


def weighted_majority(rounds, epsilon):
    """Predictions. The weights are scaled to stay whole numbers, which is far quicker."""
    keep = 1 - Fraction(epsilon)
    weights = [1] * len(rounds[0][0])
    for advice, label in rounds:
        yield vote(weights, advice)
        weights = [
            w * (keep.denominator if call == label else keep.numerator)
            for w, call in zip(weights, advice, strict=True)
        ]


def halving(rounds, restart=False):
    everyone = pool = set(range(len(rounds[0][0])))
    for advice, label in rounds:
        yield vote([int(i in pool) for i in sorted(everyone)], advice)
        pool = {i for i in pool if advice[i] == label}
        if restart and not pool:
            pool = everyone


def elimination(rounds):
    kept = set(range(len(rounds[0][0])))
    for example, label in rounds:
        prediction = int(any(example[i] for i in kept))
        yield prediction
        if prediction != label:
            kept = {i for i in kept if not example[i]}


def follow_the_leader(table):
    """Roads taken, with costs given as decimal strings."""
    totals = [Fraction(0)] * len(table[0])
    for costs in table:
        yield totals.index(min(totals))
        totals = [total + Fraction(cost) for total, cost in zip(totals, costs, strict=True)]


def randomized_weighted_majority(table, epsilon):
    """Each round's expected cost, for costs of 0 or 1, rounded to a float only at the end."""
    keep = 1 - Fraction(epsilon)
    weights = [1] * len(table[0])
    for costs in table:
        yield sum(w * cost for w, cost in zip(weights, costs, strict=True)) / sum(weights)
        weights = [
            w * (keep.numerator if cost else keep.denominator)
            for w, cost in zip(weights, costs, strict=True)
        ]


def some_disjunction_fits(rounds):
    """Tries all 2 ** d of them."""
    return any(
        all(any(x and r for x, r in zip(example, rule, strict=True)) == y for example, y in rounds)
        for rule in product((0, 1), repeat=len(rounds[0][0]))
    )


def fixed_share(table, epsilon, alpha):
    """Each round's expected cost, for costs of 0 or 1."""
    keep, alpha, n = 1 - Fraction(epsilon), Fraction(alpha), len(table[0])
    weights = [Fraction(1, n)] * n
    for costs in table:
        yield float(sum(w * cost for w, cost in zip(weights, costs, strict=True)))
        weights = [w * keep**cost for w, cost in zip(weights, costs, strict=True)]
        weights = [alpha / n + (1 - alpha) * w / sum(weights) for w in weights]


def adahedge(table):
    """Each round's expected cost, straight from the definition, in 28-digit decimals."""
    totals, gaps = [Decimal(0)] * len(table[0]), Decimal(0)
    for row in table:
        costs = list(map(Decimal, row))
        if gaps:
            eta = Decimal(len(totals)).ln() / gaps
            weights = [(-eta * total).exp() for total in totals]
        else:
            weights = [Decimal(total == min(totals)) for total in totals]
        pairs = list(zip(weights, costs, strict=True))
        expected = sum(w * cost for w, cost in pairs) / sum(weights)
        if gaps:
            mix = -(sum(w * (-eta * cost).exp() for w, cost in pairs) / sum(weights)).ln() / eta
        else:
            mix = min(cost for w, cost in pairs if w)
        gaps += expected - mix
        totals = [total + cost for total, cost in zip(totals, costs, strict=True)]
        yield float(expected)


def exp3(table, followed):
    """Each round's expected cost, given the experts that were drawn."""
    n = len(table[0])
    eta, weights = (2 * Decimal(n).ln() / (len(table) * n)).sqrt(), [Decimal(1)] * n
    for row, drawn in zip(table, followed, strict=True):
        odds = [w / sum(weights) for w in weights]
        yield float(sum(p * Decimal(cost) for p, cost in zip(odds, row, strict=True)))
        weights[drawn] *= (-eta * Decimal(row[drawn]) / odds[drawn]).exp()


def best_switching(table, switches):
    """Tries every sequence of experts."""
    return min(
        sum(costs[expert] for costs, expert in zip(table, path, strict=True))
        for path in product(range(len(table[0])), repeat=len(table))
        if sum(a != b for a, b in pairwise(path)) <= switches
    )


class ChangedRule:
    """Weighted Majority with changed rules, on plain weights."""

    def __init__(self, epsilon="1/2", threshold="1/2", prior=(), updates="always", floor="0"):
        self.keep, self.threshold = 1 - Fraction(epsilon), Fraction(threshold)
        self.prior, self.updates, self.floor = prior, updates, Fraction(floor)
        numbers = {"epsilon": 1 - self.keep, "threshold": self.threshold, "floor": self.floor}
        self.settings = {name: float(each) for name, each in numbers.items()}
        self.settings |= {"prior": prior, "updates": updates}

    def start(self, experts):
        return tuple(Fraction(str(each)) for each in self.prior or (1,) * experts)

    def step(self, weights, advice, label):
        """Whether the vote is wrong, and the weights after the round."""
        up = sum(w for w, call in zip(weights, advice, strict=True) if call)
        wrong = (up > self.threshold * sum(weights)) != label
        if not {"always": True, "mistakes": wrong, "misses": wrong and label}[self.updates]:
            return wrong, weights
        floor = self.floor * sum(weights) / len(weights)
        pairs = zip(weights, advice, strict=True)
        return wrong, tuple(w * self.keep if a != label and w >= floor else w for w, a in pairs)

    def most_mistakes(self, experts, budget, rounds):
        """Tries every game of that length, with the rounds in which the vote is right."""
        games = {(self.start(experts), (0,) * experts): 0}
        for _ in range(rounds):
            longer = {}
            for (weights, totals), mistakes in games.items():
                for *advice, label in product((0, 1), repeat=experts + 1):
                    pairs = zip(totals, advice, strict=True)
                    now = tuple(min(budget + 1, total + (a != label)) for total, a in pairs)
                    if min(now) <= budget:
                        wrong, after = self.step(weights, advice, label)
                        longer[after, now] = max(longer.get((after, now), 0), mistakes + wrong)
            games = longer
        return max(games.values())
