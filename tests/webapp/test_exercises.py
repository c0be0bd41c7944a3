"""Doing a puzzle or a drill: alone, on the guided path, in a room and for homework."""

import random
import re
from datetime import UTC, datetime

import pytest

from tests.exercises import Work
from tests.homework import Homework, stop_clock
from tests.support import HTMX, Visitor, words
from webapp.drawing.prose import sentence, typeset
from webapp.exercises.catalogue import built_in
from webapp.storage import attempts, schema, space
from webapp.study.story.chapters import CHAPTERS


def false_line(work):
    return next(str(at) for at, line in enumerate(work.question.lines) if line.false)


@pytest.mark.parametrize("slug", built_in())
def test_every_exercise_can_be_solved_and_holds_back_its_answers(visitor, slug):
    work = Work.on(visitor, slug)
    question, page = work.question, visitor.get(work.address).text
    secrets = [line.because for line in getattr(question, "lines", ())] or [question.solution]
    assert not any(sentence(each) in page for each in secrets)
    assert "You solved it without a slip" in work.solve().page


def test_a_hall_shares_deals_but_never_the_numbers_of_a_students_own_game(teacher, monkeypatch):
    monkeypatch.setattr("webapp.exercises.work.TURNS", iter([0, 1, 1]))
    students = teacher.admit(3)
    teacher.begin("exercise", exercise="drill-odds")
    first, second, third = map(Work.in_class, students)
    assert first.attempt.problem != second.attempt.problem == third.attempt.problem
    third.solve()
    assert not second.attempt.answered
    teacher.begin("exercise", exercise="fill-halving")
    assert Work.in_class(students[0]).question  # though no turn is left


def test_the_markup_of_a_line_says_nothing_of_its_truth_or_its_place(visitor):
    for slug in ("build-weighted-majority", "break-weighted-majority"):
        items = re.findall(
            r"<li\b[^>]*> *(?:<input|<button).*?</li>", Work.on(visitor, slug).page, re.S
        )
        shapes = {
            re.sub(r'<span class="says-what">.*</math>|\d+', "", e, flags=re.S) for e in items
        }
        assert len(items) >= 6 and len(shapes) == 1
    assert len({Work.on(visitor, "build-halving", afresh=1).question.key() for _ in range(4)}) > 1


def test_true_lines_and_gaps_use_the_students_last_game(visitor):
    assert "of an example game" in Work.on(visitor, "build-weighted-majority").solve().page
    visitor.move(visitor.start("optimist-pessimist"), 1, routine="1 0")
    visitor.move(visitor.start("optimist-pessimist", epsilon=0.1), 1, label=1)  # not this proof's ε
    page = Work.on(visitor, "build-weighted-majority").solve().page
    assert "example game" not in page and "At the end of your last game" in page
    assert 'aria-label="20 is at most 2.41 times (10 plus log base 2 of 2)"' in page
    filling, keys = Work.on(visitor, "fill-weighted-majority"), []
    while not filling.attempt.over:
        filling.answer(key := filling.question.key())
        keys += key
    assert keys == ["0.75", "20", "M", "10", "OPT", "11", "OPT + log₂ n"]


def test_a_false_line_in_a_pile_opens_a_board_and_the_proof_is_kept(visitor):
    work = Work.on(visitor, "build-halving")
    assert visitor.post(f"{work.address}/board", HTMX).status_code == 422
    order = (work.question.key()[0], false_line(work))
    assert "Line 2 is false" in words(work.answer(order).text)
    assert "Play a game in which it fails" in visitor.post(f"{work.address}/board", HTMX).text
    hint = visitor.post(f"/games/{work.attempt.game_id}/hint", HTMX, round=1).text
    assert work.question.lines[int(order[1])].hint in words(hint)
    assert "You broke it" in work.refute().text and not work.attempt.over
    placed = re.findall(r'name="given" value="(\d+)">', work.close_board().text)
    assert tuple(placed) == order


def test_only_a_game_that_breaks_the_line_finishes_the_exercise(visitor):
    work = Work.on(visitor, "break-factor-of-two")
    assert "Break this line" in work.answer([false_line(work)]).text
    assert work.answer(["0"]).status_code == 422
    gentle = visitor.move(f"/games/{work.attempt.game_id}", 1, label=0).text
    assert "That game does not count" in gentle and not work.attempt.over
    visitor.post(f"{work.address}/board", HTMX)
    assert "You broke it" in work.refute().text and work.attempt.over


def test_copies_old_tabs_and_unreadable_answers_change_nothing(app, visitor):
    work = Work.on(visitor, "drill-coin", once="a")
    assert Work.on(visitor, "drill-coin").address == work.address
    key = work.question.key()
    refused = work.answer(["ten?"])
    assert refused.status_code == 422 and 'value="ten?"' in refused.text
    work.answer(["1"]), work.answer(["1"])
    assert [work.answer(given, turn=1).status_code for given in (key, key, ["2"])] == [
        200,
        200,
        409,
    ]
    assert (work.attempt.answered, work.attempt.misses) == (2, 1)
    assert Work(Visitor(app), work.address).answer(key).status_code == 404


def test_a_proof_can_be_arranged_without_javascript(visitor):
    work = Work.on(visitor, "build-halving")
    for fields, order in (({"toggle": 3}, "123"), ({"toggle": 1}, "2"), ({"lift": 2}, "21")):
        page = visitor.post(f"{work.address}/moves", turn=0, given=["1", "2"], **fields).text
        assert "".join(re.findall(r'name="given" value="(\d+)">', page)) == order
    assert work.attempt.answered == 0


def first_usual_slip(work):
    return work.question.mark(tuple(work.question.usual[0].answers)).slip.what


def test_practice_brings_back_a_slip_until_a_clean_try(visitor):
    def owed():
        above_proofs = visitor.get("/practice").text.partition('id="proofs"')[0]
        return words(above_proofs.partition('id="owed"')[2])

    work = Work.on(visitor, "drill-regret")
    work.answer(work.question.key())
    assert not owed()
    slip = first_usual_slip(work)
    work.answer(work.question.usual[0].answers)
    work.solve()
    assert slip in owed()
    helped = Work.on(visitor, "drill-regret")
    assert slip in owed()
    helped.answer(show=1), helped.solve()
    assert "see a solution" in owed()
    Work.on(visitor, "drill-regret").solve()
    assert not owed()


def test_each_chapter_has_one_exercise_and_between_them_they_offer_all(visitor):
    offered = {each for chapter in CHAPTERS.values() for each in chapter.practice}
    others = "epsilon-", "attack-", "conjecture-", "prove-"
    assert {slug for slug in built_in() if not slug.startswith(others)} <= offered <= {*built_in()}
    page = visitor.get("/learn/halving/your-turn").text
    start = re.search(r'action="([^"]+)" data-queue', page)[1]
    assert (
        'href="/learn/iterated-majority"'
        in Work(visitor, visitor.post(start).location).solve().page
    )
    assert "Next: Nobody is perfect" in visitor.get("/learn/halving/your-turn").text


def test_the_projector_shows_where_the_class_went_wrong_only_when_asked(teacher):
    students = teacher.admit(4)
    teacher.begin("exercise", exercise="drill-regret")
    works = [Work.in_class(student) for student in students[:3]]
    for work in works[:2]:
        work.answer(work.question.key())
        slip = first_usual_slip(work)
        for _ in range(2):
            work.answer(work.question.usual[0].answers), work.answer(["777"])
    works[1].solve(), works[2].solve()
    assert "2 of 4 have finished" in words(teacher.projector)
    assert slip not in teacher.projector and "Question 2" in students[0].screen
    teacher.press()
    shown = words(teacher.projector)
    assert re.search(r"3 students\D+1 solved", shown)
    assert f"{slip} 2" in shown
    assert "after 4 slips" in students[1].screen and "no answer" in students[3].screen
    assert works[0].answer(works[0].question.key()).status_code == 409
    assert [row["cost"] for row in teacher.export("summary")] == ["4", "4", "0", ""]
    assert teacher.export()[1]["choice"] == slip
    assert 'id="owed"' in students[0].get("/practice").text
    teacher.press("back")
    works[0].solve()
    teacher.do("delete")
    assert works[0].attempt is None


def test_an_exercise_moves_with_its_seat(app, teacher):
    (student,) = teacher.admit()
    personal = re.search(r'id="personal-code">([^<]+)', student.screen)[1]
    teacher.begin("exercise", exercise="break-halving")
    work = Work.in_class(student)
    work.answer(work.question.key())
    teacher.do("groups/idle/delete")
    other = Visitor(app)
    other.post("/join", code=teacher.code, personal=personal)
    assert work.answer(show=1).status_code == 404
    assert work.refute().status_code == 404 and not work.attempt.over
    assert Work(other, work.address).solve().attempt.over


def test_a_board_counts_on_whichever_device_it_is_finished(app, teacher):
    homework = Homework(teacher, task=["proof-halving"])
    phone = homework.admit("Ada")
    work = Work(phone, phone.open("break-halving"))
    work.answer(work.question.key())
    first = work.attempt.game_id
    laptop = Work(Visitor(app), work.address)
    laptop.visitor.post(homework.link, personal=phone.personal_code)
    assert f"/games/{first}/moves" in laptop.page
    laptop.close_board()
    laptop.visitor.post(f"{work.address}/board", HTMX)
    assert work.attempt.game_id != first
    assert "You broke it" in work.refute(first).text
    work.close_board()
    assert work.solve().attempt.over and homework.gradebook()["Ada"]["points"] == "0.33"


def test_homework_credits_an_exercise_that_was_finished_without_help(teacher, monkeypatch):
    homework = Homework(teacher, task=["proof-halving", "drill-coin"], deadline="2090-01-01T00:00")
    homework.change(checks=0, slip_cost=0)
    pupil = homework.admit("Ada")
    helped = Work(pupil, pupil.open("drill-coin"))
    helped.answer(show=1)
    assert "earns no credit" in helped.solve().page
    for part in ("build-halving", "break-halving"):
        work = Work(pupil, pupil.open(part))
        is_spotting = work.question.kind == "spotting"  # where the slip is to pick a true line
        slip = next(at for at, line in enumerate(work.question.lines) if line.false != is_spotting)
        work.answer((str(slip),))
        assert "earned 100%" in work.solve().page
    row = homework.gradebook()["Ada"]
    assert (row["points"], row["hints"]) == ("0.67", "1") and "answer: drill-coin" not in row
    late = Work(pupil, pupil.open("fill-halving"))
    twin = homework.admit("ada", afresh=1)
    Work(twin, twin.open("drill-coin")).solve()
    teacher.post(f"{homework.page}/empty-sheets/delete", sure=1)
    homework.merge(pupil, twin)
    assert homework.gradebook()["Ada"]["points"] == "1.67"
    for page in (f"{homework.course}/grades", homework.sheet("Ada")):
        assert "1.67" in teacher.get(page).text
    assert "Solved after" in words(pupil.get(f"{pupil.link}/tasks/proof-halving").text)
    stop_clock(monkeypatch, 4e9)
    assert late.answer(late.question.key()).status_code in (409, 422) and not late.attempt.answered
    teacher.post(f"{homework.page}/delete", sure=1)
    assert late.attempt is None


def test_hints_on_a_counterexamples_board_are_counted_and_outlast_pruning(teacher):
    homework = Homework(teacher, task=["proof-halving"])
    work = Work(pupil := homework.admit("Ada"), pupil.open("break-halving"))
    work.answer(work.question.key())
    for _ in range(2):
        pupil.post(f"/games/{work.attempt.game_id}/hint", HTMX, round=1)
    assert "You solved it with 1 hint" in work.solve().page
    work.store.write(
        lambda db: db.execute(
            schema.games.update().values(created=5).filter_by(attempt_id=work.attempt.id)
        )
    )
    space.delete_visitors_data(work.store, before=10)
    row = homework.gradebook()["Ada"]
    assert (row["points"], row["hints"]) == ("0.33", "1")


@pytest.mark.parametrize(
    ("late", "age", "status"), [(200, 201, 200), (200, 100, 409), (301, 999, 409)]
)
def test_whatever_was_entered_before_the_deadline_has_five_minutes(
    teacher, monkeypatch, late, age, status
):
    homework = Homework(
        teacher, task=["halving", "drill-coin"], deadline="2090-01-01T00:00", zone="UTC"
    )
    pupil = homework.admit("Ada")
    work, game = Work(pupil, pupil.open("drill-coin")), pupil.open("halving")
    assert "Due Sun 1 Jan 2090" in words(work.page)
    stop_clock(monkeypatch, datetime(2090, 1, 1, tzinfo=UTC).timestamp() + late)
    replies = (
        work.answer(work.question.key(), age=1000 * age),
        pupil.move(game, 1, label=0, age=1000 * age),
        pupil.answer("halving", "In time.", age=1000 * age),
    )
    assert [each.status_code for each in replies] == [status] * 3


def test_a_line_that_a_gap_leans_on_keeps_its_condition():
    ceiling = built_in()["fill-weighted-majority"].make(random.Random(0)).questions[1]
    assert [says[:12] for says, _ in ceiling.before] == ["At the start", "At a mistake", ""]


def test_homework_without_hints_shows_no_solution(teacher):
    pupil = Homework(teacher, task=["proof-halving"], hints=None).admit("Ada")
    work = Work(pupil, pupil.open("break-halving"))
    assert work.answer(show=1).status_code == 422
    assert 'id="hint"' not in work.answer(work.question.key()).text
    assert pupil.post(f"/games/{work.attempt.game_id}/hint", HTMX, round=1).status_code == 422


def test_pruning_deletes_practice_and_keeps_a_classs_work(teacher):
    (student,) = teacher.admit()
    teacher.begin("exercise", exercise="drill-coin")
    works = Work.in_class(student), Work.on(student, "drill-coin")
    for work in works:
        work.store.write(attempts.ATTEMPTS.change, {"created": 5}, id=work.attempt.id)
    space.delete_visitors_data(works[0].store, before=10)
    assert [work.attempt is None for work in works] == [False, True]


def test_the_projector_shows_each_false_line_failing(teacher):
    teacher.begin("exercise", exercise="break-halving")
    teacher.press(), teacher.press()
    assert words(teacher.projector).count("of one game, it says") == 4
    teacher.press()
    assert "The perfect expert is always trusted" in teacher.projector


def test_a_bet_may_have_latex_and_no_other_markup(teacher):
    teacher.begin("bet", question=r"Is $\begin{aligned} a &= b \end{aligned}$ 2*3*4 <i>?")
    assert "<mtable" in teacher.projector and "2*3*4 &lt;i&gt;" in teacher.projector


def test_an_indicator_is_a_bold_or_a_double_struck_one():
    drawn = typeset(r"\mathbf{1} + \mathbb{1} + 1")
    assert re.findall(r">(\d)</mn>", drawn) == ["\U0001d7cf", "\U0001d7d9", "1"]
