"""Two students at graded exercises: one who guesses and copies, and one who knows the work."""

import re
from collections import Counter, defaultdict
from itertools import chain

from tests.exercises import Work
from webapp.exercises.graded import problem_for
from webapp.exercises.problem import problem_in
from webapp.storage.attempts import Attempt

HOPELESS = 10  # slips, after which a part is worth less than a fifth
WRONG = {"typed": -77, "proving": 77}
# Lines that are true of every rule, and bounds of the usual shape, the likeliest first.
TIMID = {"start": ("n", "26"), "factor": ("0.97",), "least": ("0.25^OPT", "0.2^OPT")}
BOUNDS = [f"{factor}·(OPT + log₂ n)" for factor in (4, 6, 3, 9, 2)]


def begin(pupil, part):
    return Work(pupil, pupil.open(part))


def solve_with_slips(pupil, part, slips):
    """Makes its slips at the last question that takes a number or a bound."""
    work = begin(pupil, part)
    questions = problem_in(work.attempt.problem).questions
    for last in [each for each in questions if each.kind in WRONG and slips][-1:]:
        while work.question != last:
            work.solve_one()
        for number in range(slips):
            work.answer([str(WRONG[last.kind] + number)] * len(last.key()))
    assert work.attempt.misses == slips
    return work.solve()


class Guesser:
    """Copies every answer that it has been shown, and otherwise tries the likeliest ones.

    It plays every board perfectly, as hints allow. All that it will not do is a calculation.
    """

    def __init__(self):
        self.known, self.refused = {}, defaultdict(set)
        self.usual = defaultdict(Counter)  # by a question's words, without its numbers
        self.true_lines = {}

    def study(self, store, slug, deals):
        """Goes through Practice with “Show me”."""
        for _ in range(deals):
            self.copy(store.fetch(problem_for, Attempt("", "", slug, "practice")))

    def copy(self, problem):
        for question in problem.questions:
            self.learn(problem, question)

    def learn(self, problem, question):
        if question.kind == "ordering":
            self.true_lines |= dict.fromkeys(question.lines[int(at)].says for at in question.key())
        elif question.kind in ("typed", "choice", "proving", "conjecturing"):
            self.known[seen(problem, question)] = question.key()
            self.usual[wording(question)][question.key()] += 1

    def guesses(self, problem, question):
        asked = question.asked()
        if question.kind in ("ordering", "spotting"):
            places = {says: str(at) for at, (says, _) in enumerate(asked["lines"])}
            if question.kind == "ordering":
                return [tuple(places[says] for says in self.true_lines if says in places)]
            return [(at,) for says, at in places.items() if says not in self.true_lines]
        if question.kind in ("proving", "conjecturing"):
            lines = TIMID[question.line] if question.kind == "proving" else BOUNDS
            known = self.known.get(seen(problem, question), ())
            return [(each,) for each in (*known, *lines)]
        shown = re.findall(r"\d+(?:\.\d+)?", repr(asked["table"]))
        return chain(
            filter(None, [self.known.get(seen(problem, question))]),
            (given for given, _ in self.usual[wording(question)].most_common()),
            ((each,) * len(asked.get("labels", "1")) for each in (*shown, *map(str, range(99)))),
        )

    def attack(self, pupil, part):
        """Uses every check, and starts again until it has solved the part or that is hopeless."""
        slips = 0
        while slips < HOPELESS:
            work = begin(pupil, part)
            problem = problem_in(work.attempt.problem)
            while not work.attempt.over:
                question = work.question
                if question.kind in ("refuting", "attacking"):
                    work.solve_one()
                    continue
                refused = self.refused[seen(problem, question)]
                given = next(e for e in self.guesses(problem, question) if e not in refused)
                work.answer(given)
                if work.attempt.over or work.question != question:
                    self.learn(problem, question)  # it was right, or the ending shows the solution
                else:
                    refused.add(given)
            if work.attempt.share == 1:
                return
            slips += work.attempt.misses


def seen(problem, question):
    return problem.given, repr(question.asked())


def wording(question):
    asked = question.asked()
    return re.sub(r"[\d.]+", "", asked["prompt"]), asked.get("claim"), bool(asked.get("symbols"))
