"""The proofs themselves: their truth, their marking and their files."""

import io
import random
import re
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from game import Refusal
from game.claims import verdict_on
from game.referee import Referee
from game.trials import trial_games
from tests.exercises import Work, counterexample
from tests.homework import Homework
from tests.support import CHECKOUT, Visitor, words
from webapp.exercises import dealing
from webapp.exercises.catalogue import PROOFS
from webapp.exercises.checking import check_on_games
from webapp.exercises.instances import instance_of, moments_in
from webapp.exercises.lines import Ordering
from webapp.exercises.puzzles import read_puzzle, ready_text

PUZZLES = {name: read_puzzle(ready_text(name)) for name in PROOFS}
EXAMPLE = (CHECKOUT / "docs/puzzles.md").read_text("utf-8").split("```")[1].removeprefix("toml\n")
FALSE_LINES = [(name, line) for name, each in PUZZLES.items() for line in each.lines if line.false]
every_puzzle = pytest.mark.parametrize("puzzle", PUZZLES.values(), ids=PUZZLES)


def variants_of(puzzle, luck):
    """Other sizes, other values of ε, and costs between 0 and 1, wherever the proof allows them."""
    for _ in range(6):
        setup = replace(puzzle.setup, rounds=luck.randint(5, 25))
        setup = setup if setup.script or setup.table else replace(setup, experts=luck.randint(2, 9))
        setup = setup if puzzle.fixed else replace(setup, epsilon=luck.choice((0.01, 0.3, 0.9)))
        for rounds in trial_games(setup, 6, seed=luck.randrange(999)):
            yield setup, rounds
            if setup.board == "traffic":
                shaded = [tuple(round(luck.random(), 2) for _ in each.costs) for each in rounds]
                yield setup, [replace(r, costs=c) for r, c in zip(rounds, shaded, strict=True)]


@every_puzzle
def test_every_true_line_holds_on_generated_games(puzzle):
    games = variants_of(puzzle, random.Random(0))
    moments = [moment for game in games if game[1] for moment in moments_in(puzzle, *game)]
    for line in puzzle.proof:
        verdicts = [verdict_on(puzzle.claim_of(line), moment) for moment in moments]
        assert False not in verdicts and verdicts.count(True) >= 10, line.claim
        assert instance_of(puzzle, line, None)


@pytest.mark.parametrize(("name", "line"), FALSE_LINES, ids=[e.claim for _, e in FALSE_LINES])
def test_every_false_line_has_a_counterexample_on_its_board(name, line):
    setup = replace(PUZZLES[name].setup, claim=PUZZLES[name].claim_of(line))

    def is_broken(seed):
        referee, chance, history = Referee(setup), np.random.default_rng(seed), []
        position = referee.begin(chance)
        for move in counterexample(setup):
            latest, position = referee.play(position, move, chance, history)
            history.append(latest)
            if position.over:
                return verdict_on(setup.claim, position.quantities) is False
        return False

    # Only a line that no exercise insists on breaking may need luck.
    assert (all if line.instead_of else any)(map(is_broken, range(20)))
    assert line.hint


def first_fault(lines):
    """By brute force: the first line that is false, or that stands above anything it rests on."""
    for at, line in enumerate(lines):
        if line.false or any(need not in [e.name for e in lines[:at]] for need in line.needs):
            return at
    return None


@every_puzzle
def test_every_ordering_is_marked_as_brute_force_marks_it(puzzle):
    pile = random.Random(1).sample(puzzle.lines, len(puzzle.lines))
    question = Ordering(prompt="", lines=pile)
    true, right = [at for at, line in enumerate(pile) if not line.false], 0
    for order in permutations(true):
        fault, marked = (
            first_fault([pile[at] for at in order]),
            question.mark(tuple(map(str, order))),
        )
        assert (marked.right, marked.line) == (
            fault is None,
            None if fault is None else order[fault],
        )
        right += marked.right
    assert right > 1 and question.mark(question.key()).right


@every_puzzle
def test_each_false_line_is_caught_in_each_position(puzzle):
    question = Ordering(prompt="", lines=random.Random(2).sample(puzzle.lines, len(puzzle.lines)))
    key = question.key()
    for at, line in enumerate(question.lines):
        for place in range(len(key) + 1) if line.false else ():
            for rest in (key[place:], key[place + 1 :]):
                marked = question.mark((*key[:place], str(at), *rest))
                assert (marked.right, marked.line) == (False, at)
                assert marked.words == f"**Line {place + 1} is false.** {line.because}"
    for length in range(1, len(key)):
        marked = question.mark(key[:length])
        assert (marked.right, marked.slip) == (False, None)
        assert f"need {len(key) - length} more" in marked.words


@every_puzzle
def test_a_proof_to_break_has_one_false_line_which_may_be_the_last(puzzle):
    places = set()
    for seed in range(40):
        spotting, refuting = dealing.to_break(puzzle, random.Random(seed)).questions
        (right,) = (at for at in range(len(spotting.lines)) if spotting.mark((str(at),)).right)
        assert spotting.lines[right] == refuting.line and refuting.line.false
        places.add(right)
    assert len(places) >= 3 and len(puzzle.proof) - 1 in places


@every_puzzle
def test_gaps_come_in_numbers_and_then_in_symbols(puzzle):
    questions = dealing.to_fill(puzzle, random.Random(0)).questions
    assert {bool(each.symbols) for each in questions} == {False, True}
    for at, question in enumerate(questions):
        assert not question.symbols or questions[at - 1].claim == question.claim
        assert not {claim for _, claim in question.before} & {q.claim for q in questions[at:]}
        assert question.mark(question.key()).right and not question.mark(("777",)).right
        for usual in question.usual if question.symbols else ():
            marked = question.mark(tuple(usual.answers))
            assert not marked.right and marked.words.endswith(usual.why)


def load(teacher, text):
    return teacher.post("/teach/puzzles", file=(io.BytesIO(text.encode()), "mine.toml"))


def test_the_manuals_puzzle_can_be_set_everywhere_and_is_hidden_until_then(app, teacher):
    assert load(teacher, "\ufeff" + EXAMPLE.replace("\n", "\r\n")).status_code == 303
    name = "own-the-leader-can-fail"
    assert Visitor(app).post(f"/practice/build-{name}").status_code == 404
    (student,) = teacher.admit()
    step = f'title = "A"\n[[step]]\ntitle = "B"\nkind = "exercise"\nexercise = "break-{name}"'
    assert teacher.do("lesson", file=(io.BytesIO(step.encode()), "a")).status_code == 200
    Work.in_class(student).solve()
    homework = Homework(teacher, task=[f"proof-{name}"])
    teacher.post(f"/teach/puzzles/{name}/remove")
    assert name not in teacher.get("/teach/homework/new").text
    pupil = homework.admit("Ada")
    Work(pupil, pupil.open(f"fill-{name}")).solve()
    assert homework.gradebook()["Ada"]["points"] == "0.33"
    assert "has been set already" in words(load(teacher, EXAMPLE.replace("[T/2]", "T/2")).text)
    assert load(teacher, EXAMPLE.replace("so its regret", "so the regret")).status_code == 303
    assert "so the regret" in Work.on(student, f"break-{name}").page


def test_an_assumption_is_about_every_round_so_far():
    text = EXAMPLE.replace("C = T = A + B", "F = 1").replace("OPT ≤ [T/2]", "C = T")
    assert check_on_games(text.replace("R ≥ T/2", "R = T − OPT")).title


def test_only_the_very_same_title_replaces_a_puzzle(teacher):
    titles = ["M ≤ 2·OPT", "M ≥ 2·OPT", "m ≥ 2·opt", "M ≥ 2·OPT", "?", "!"]
    texts = [
        EXAMPLE.replace("The leader can fail", title).replace("An adversary", f"Adversary {at}")
        for at, title in enumerate(titles)
    ]
    pages = [teacher.get(load(teacher, text).location).text for text in texts]
    assert ["in place of" in page for page in pages] == [False] * 3 + [True] + [False] * 2
    names = re.findall(r'href="(/teach/puzzles/own[\w-]*\.toml)"', pages[-1])[-5:]
    assert [teacher.get(name).text for name in names] == [texts[at] for at in (0, 3, 2, 4, 5)]


@pytest.mark.parametrize(("name", "experts"), [("boosting", "points"), ("halving", "experts")])
def test_a_proof_calls_its_experts_what_they_are(name, experts):
    reminder = dealing.to_build(PUZZLES[name], random.Random(0)).reminder
    assert f"$n$ is the number of {experts}." in reminder and f"all the {experts}." in reminder


@every_puzzle
def test_a_proof_is_built_in_small_stages_that_recall_what_they_need(puzzle):
    stages, known = dealing.to_build(puzzle, random.Random(0)).questions, set()
    needs = {line.name: set(line.needs) for line in puzzle.proof}
    for stage in stages:
        own = {line.name for line in stage.lines if not line.false}
        needed = set().union(*(needs[name] for name in own)) - own
        assert needed <= known and stage.before == puzzle.recalled(needed)
        assert len(stage.lines) <= 8 and stage.mark(stage.key()).right
        known |= own
    assert known == set(needs)


def test_a_stored_puzzle_may_still_call_the_suspects_k():
    assert "K" not in PUZZLES["elimination"].symbols
    assert "K" in check_on_games(re.sub(r"\bW(?=[ _])", "K", ready_text("elimination"))).symbols


def test_a_lesson_that_names_no_exercise_is_refused(teacher):
    step = b'title = "A"\n[[step]]\ntitle = "B"\nkind = "exercise"\nexercise = "build-own-none"'
    refused = teacher.post(f"{teacher.room}/lesson", file=(io.BytesIO(step), "a"))
    assert "line 5: There is no exercise called" in words(refused.text)


def test_an_instructors_words_stay_text(teacher):
    text = re.sub(r'(title|given|says|because|hint) = "', r"\g<0><x-ploit>", EXAMPLE)
    assert load(teacher, text).status_code == 303
    for way in ("build", "fill", "break"):
        work = Work.on(teacher, f"{way}-own-x-ploit-the-leader-can-fail")
        pages = [work.page, work.answer(work.question.key()[:1]).text, work.solve().page]
        assert all("<x-ploit>" not in page and "&lt;x-ploit" in page for page in pages)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("R ≥ T/2", "R ≥ T", "Step 2, line 15: .*not true.*round 2 .* 1 ≥ 2"),
        ("OPT = 0", "OPT ≤ T", "Step 3, line 22: None of 300"),
        ("R ≥ T/2", "R ≥ ε", "Step 2, line 15: .*value in none"),
        ("C = T = A + B", "C > T", "the top.*line 3: .*“assumes”"),
        ("C = T = A + B", "wired = 1", "the top.*line 3: .*“assumes”"),
        ('needs = ["half"]', 'needs = ["half"]\nwhen = "F > 1"', "line 14: This “when” was never"),
        ("false = true", 'false = true\nwhen = "round = 0"', "line 20: This “when” was never"),
        ("R ≥ T/2", "R ≥ x", "Step 2, line 15: .*“claim”: “x” has no meaning"),
        ("R ≥ T/2", "R", "Step 2, line 15: .*“claim”.*signs"),
        ('needs = ["half"]', 'needs = ["halve"]', "Step 2, line 13: No earlier true step"),
        ('needs = ["half"]', "", "Step 1, line 6: No later step"),
        ('instead_of = "half"', 'instead_of = "x"', "Step 3, line 20: No true step"),
        ("jam-leader", "commute", "the top.*line 2: .*level must be"),
        ("assumes", "experts = 9\nassumes", "line 3: .*“experts”.*at most 8"),
        ("hint =", "hnit =", "Step 3, line 24: “hnit” is none of"),
        ("The clear road", r"$\\oops$", "Step 3, line 23: .*“because”.*LaTeX"),
    ],
)
def test_a_mistake_in_a_file_is_named_with_its_line(right, wrong, message):
    with pytest.raises(Refusal, match=message):
        check_on_games(EXAMPLE.replace(right, wrong))


def test_a_loaded_puzzle_can_be_told_from_the_ready_one_with_its_title(teacher):
    load(teacher, ready_text("halving"))
    offered = re.findall(r"The proof: Halving[^<]*", teacher.get("/teach/homework/new").text)
    assert offered == ["The proof: Halving", "The proof: Halving (loaded)"]
