import random

from webapp.exercises.drills.base import ROADS, Dealt, Drill, Wrong, ask, table_of

DAYS = 4


class Regret(Drill):
    title = "Work out a regret"
    summary = "Compare four days of driving with the best single road."
    face = "cabbie"
    reminder = (
        "Your regret is your total minus the total of the best single road in hindsight. "
        "It can be negative."
    )

    def draw(self, luck: random.Random) -> Dealt | None:
        days = [[10 * luck.randint(1, 9) for _ in ROADS] for _ in range(DAYS)]
        taken = [luck.randrange(len(ROADS)) for _ in days]
        paid = [day[road] for day, road in zip(days, taken, strict=True)]
        totals = [sum(road) for road in zip(*days, strict=True)]
        mine, best, daily = sum(paid), min(totals), sum(map(min, days))
        if daily == best or mine == best or totals.count(best) > 1:
            return None
        rows = ([at + 1, *days[at], ROADS[road]] for at, road in enumerate(taken))
        table = table_of("Minutes on each road", ["Day", *ROADS, "You took"], rows)
        total = ask(
            "How many minutes did you drive in all?",
            mine,
            solution=f"You drove for {' + '.join(map(str, paid))} = □ minutes.",
            slip="Added up the wrong costs",
            advice="For each day, take the minutes of the road in the last column.",
            table=table,
        )
        by_road = ", ".join(f"{road} {each}" for road, each in zip(ROADS, totals, strict=True))
        regret = ask(
            "What is your regret, in minutes?",
            mine - best,
            Wrong(
                mine - daily,
                "Compared with the best choice of each round",
                f"You compared with the quickest road of each day, which comes to {daily}. Regret "
                "compares with the best *single* road, taken on all four days.",
            ),
            Wrong(
                best - mine,
                "Subtracted in the wrong order",
                "The size is right, but not the sign. Subtract the best road’s total from yours.",
            ),
            Wrong(
                best,
                "Gave the best total in place of the regret",
                "That is the total of the best road. Your regret is how far you are above it.",
            ),
            solution=f"The roads’ totals are {by_road}. The best is {ROADS[totals.index(best)]}, "
            f"so your regret is {mine} − {best} = □.",
            slip="Miscalculated the regret",
            advice="Add up each road’s column first, and find the smallest total.",
            table=table,
        )
        return "You drove to campus on four days.", [total, regret]
