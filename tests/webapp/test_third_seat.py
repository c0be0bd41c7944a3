"""The third seat: attacking a changed rule, stating a bound for it, and proving one."""

import itertools
import random
from concurrent.futures import Future

import pytest

from game.records import Move
from game.solver.three_lines import judge_line
from tests.exercises import Work
from tests.support import HTMX, words
from webapp import jobs
from webapp.exercises import catalogue
from webapp.exercises.duels import WAYS
from webapp.exercises.theorist import conjecture
from webapp.exercises.theorist.imp import frames_of
from webapp.exercises.theorist.rules import DIALS, at_stops, learner_of

STOPS = [
    "".join(map(str, e)) for e in itertools.product(*(range(len(d.stops)) for d in DIALS.values()))
]


def said(work, text):
    """The page after this answer, and its verdict."""
    return work.answer([text]).text, work.attempt.answers[-1]


def test_the_imp_plays_its_counterexample_round_by_round(visitor):
    work = Work.on(visitor, "conjecture-weighted-majority")
    page, answer = said(work, "M <= 2.4*OPT + log2(n)")
    assert answer.slip and answer.slack is None and not work.attempt.over
    frames = [words(each.partition("</template>")[0]) for each in page.split("<template>")[1:]]
    assert len(frames) > 1 and all("That is a mistake" in each for each in frames)
    assert ["which is false" in each for each in frames] == [False] * (len(frames) - 1) + [True]


@pytest.mark.parametrize(
    ("slug", "bound"),
    [
        ("iterated-majority", "log2(n)(OPT + 1)"),
        ("halving", "log2 n - 1"),
        ("randomized", "OPT + ln n"),
        ("threshold", "2.41(OPT + log2 n)"),
        ("weighted-majority", "100"),
        ("prior", "-1"),
    ],
)
def test_false_bounds_fall(visitor, slug, bound):
    page, answer = said(Work.on(visitor, f"conjecture-{slug}"), bound)
    assert answer.slip and "Broken" in page


@pytest.mark.parametrize(
    ("slug", "bound"), [("weighted-majority", "100"), ("halving", "7"), ("randomized", "OPT + 9")]
)
def test_a_long_or_crowded_game_still_ends_on_the_broken_claim(visitor, slug, bound):
    page, _ = said(Work.on(visitor, f"conjecture-{slug}"), bound)
    last = page.rpartition("<template>")[2].partition("</template>")[0]
    assert 'class="chart"' in last and "which is false" in last


@pytest.mark.parametrize(
    ("slug", "hint"), [("iterated-majority", "run of Halving"), ("threshold", "a·OPT + b·log₂ n")]
)
def test_a_hint_suits_the_learner_s_bound(visitor, slug, hint):
    work = Work.on(visitor, f"conjecture-{slug}")
    pages = [said(work, bound)[0] for bound in ("1", "2", "3")]
    assert [hint in page for page in pages] == [False, False, True]


def test_one_way_of_practising_a_rule_leads_to_the_next(visitor):
    for done, sequel in itertools.pairwise(("attack", "conjecture", "prove")):
        address = f"/practice/{sequel}-10000"
        assert f'href="{address}"' in Work.on(visitor, f"{done}-10000").solve().page
        assert f'action="{address}"' in visitor.get(address).text
    assert 'href="/practice/' not in Work.on(visitor, "attack-misses").solve().page


@pytest.mark.parametrize(
    ("rule", "sum_"), [("threshold", "1 − (1/3)·(1/2) = 5/6"), ("floor", "1 − (1/4)·(1/2) = 7/8")]
)
def test_the_solution_works_out_the_share_that_a_mistake_leaves(visitor, rule, sum_):
    assert sum_ in Work.on(visitor, f"prove-{rule}").solve().page


def test_a_survivor_must_be_tight_and_is_never_called_proved(visitor):
    work = Work.on(visitor, "conjecture-weighted-majority")
    page, loose = said(work, "10(OPT + n)")
    assert not (loose.right or loose.slip) and 'class="chart"' in page
    page, tight = said(work, "2.41(OPT + log2 n)")
    assert tight.right and 0 < tight.slack < loose.slack
    assert "not a proof" in page and "That is right" not in page


@pytest.mark.parametrize("typed", ["", "T", "2*(OPT", "W", "log n", "1/OPT", "n+" * 60 + "n"])
def test_what_cannot_be_read_is_kept_and_costs_nothing(visitor, typed):
    work = Work.on(visitor, "conjecture-weighted-majority")
    reply = work.answer([typed])
    assert reply.status_code == 422 and f'value="{typed}"' in reply.text
    assert not work.attempt.answers


def test_an_answer_is_sent_again_while_the_imp_searches(visitor, monkeypatch):
    conjecture.attacked.cache_clear()
    monkeypatch.setattr(jobs, "start_once", lambda *_: Future())
    work = Work.on(visitor, "conjecture-halving")
    assert "Name a limit" in work.page
    reply = visitor.post(f"{work.address}/moves", HTMX, turn=0, box0="n")
    assert reply.headers["Retry-After"] and not work.attempt.answers


def test_three_lines_become_a_theorem_and_a_weak_one_earns_part(visitor):
    work = Work.on(visitor, "prove-threshold")
    assert said(work, "n")[1].share == 1
    page, false = said(work, "3/4")
    assert false.slip and "which is false" in page
    for neither in ("1", "0.833"):  # true but useless, and rounded the wrong way
        answer = said(work, neither)[1]
        assert not (answer.right or answer.slip)
    weak = said(work, "0.9")[1]
    assert weak.right and weak.share == pytest.approx(0.58, abs=0.01)  # ln 0.9 / ln (5/6)
    page, last = said(work, "(1/2)^OPT")
    assert last.share == 1 and work.attempt.over and "6.58" in page  # 1/log₂(1/0.9)


@pytest.mark.parametrize("rule", ["weighted-majority", "penalty", "threshold", "prior", "floor"])
def test_a_false_line_fails_in_the_last_round_that_is_shown(app, rule):
    questions = catalogue.ready(f"prove-{rule}").make(random.Random(0)).questions
    for question, wrong in zip(questions[1:], ("1/2", "0.9^OPT"), strict=True):
        found = judge_line(question.line, wrong, learner_of(question.setup)).counterexample
        with app.test_request_context():
            frames = frames_of(found, question.claim.format(wrong))
        assert frames[-1].is_broken, question.line


def test_an_attack_must_reach_par(visitor):
    work = Work.on(visitor, "attack-threshold")
    assert "8 times" in work.page
    # The robot is right while three of the four advisors use up their one mistake.
    gentle = [Move(label=0, advice=tuple(int(at == e) for at in range(4))) for e in (0, 1, 2, 3)]
    work.attack(gentle)
    assert not work.attempt.over and "ln(6/5)" not in work.page, "that is the next exercise"
    work.close_board(), work.attack()
    assert work.attempt.over


def test_a_broken_rule_can_only_be_attacked_and_for_ever(visitor):
    dials = dict.fromkeys(DIALS, 0) | {"updates": 2}
    work = Work(visitor, visitor.post("/practice/dials", way="Prove", **dials).location)
    assert work.attempt.exercise == "attack-00002" and "for ever" in work.page
    assert work.solve().attempt.over
    assert visitor.post("/practice/dials", **dials | {"floor": 9}).status_code == 404
    assert visitor.post("/practice/prove-00002").status_code == 404


def test_the_model_proof_of_any_rule_earns_full_credit():
    luck = random.Random(0)
    dialled = (catalogue.ready(f"prove-{places}") for places in luck.sample(STOPS, 60))
    for exercise in [*filter(None, dialled), *[catalogue.ready("prove-own")] * 40]:
        for question in exercise.make(luck).questions:
            answer = question.mark(question.key())
            assert answer.right and answer.share == 1, question


def test_no_one_conjecture_suits_many_students_own_rules():
    luck = random.Random(0)
    questions = [catalogue.ready("conjecture-own").make(luck).questions[0] for _ in range(12)]
    for question in questions:
        conjecture.search_for(question.setup).result()
        assert question.mark(question.key()).right
    for guess in ("3·OPT + 4·log₂ n", "4·(OPT + log₂ n)", "3·OPT + 3·log₂ n", "3·OPT + n"):
        assert sum(question.mark((guess,)).right for question in questions) <= 2, guess


def test_own_rules_are_many_and_none_is_on_the_dials():
    luck = random.Random(0)
    own = {WAYS["prove"].problem(None, luck).questions[0].setup for _ in range(1000)}
    assert len(own) > 300 and not own & set(map(at_stops, STOPS))


def test_the_projector_drops_the_bounds_until_the_tightest_is_left(teacher):
    teacher.begin("exercise", exercise="conjecture-weighted-majority")
    bounds = "2 OPT + log2 n", "2*OPT+log2(n)", "OPT", "9(OPT + n)", "2.41(OPT + log2 n)"
    for student, bound in zip(teacher.admit(len(bounds)), bounds, strict=True):
        Work.in_class(student).answer([bound])
    pages = []
    while 'id="next"' in teacher.get(teacher.room).text and len(pages) < 5:
        teacher.press()
        pages.append(teacher.projector)
    assert [page.count("proof-line fallen") for page in pages] == [0, 1, 2, 2, 2]
    assert "2 students" in pages[0] and "imp-game" in pages[1]
    assert ["tightest" in page for page in pages] == [False] * 4 + [True]
