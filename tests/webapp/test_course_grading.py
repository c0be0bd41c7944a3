import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import UTC, datetime
from multiprocessing import Pipe
from types import SimpleNamespace

import pytest

from game import Refusal
from game.levels import LEVELS
from tests import furnishing
from tests.classroom import rows_of
from tests.courses import Assignment, Course, text_of, went_to
from tests.exercises import Work
from tests.forms import form_on, submit
from tests.furnishing import play_on
from tests.homework import Pupil, good_epsilon, stop_clock
from tests.support import left_on_disk
from webapp.courses import archive, task_editor
from webapp.courses.grading import credit_stored_work
from webapp.courses.level_tasks import measure_of
from webapp.courses.progress import work_in
from webapp.courses.tasks import TASKS, tasks_of
from webapp.exercises.tuning import question_for
from webapp.storage import courses, games, homework

DEADLINE = datetime(2030, 3, 1, 12, tzinfo=UTC).timestamp()
DAY = 86400


@pytest.fixture
def course(teacher):
    return Course(teacher)


def test_work_that_was_entered_in_time_and_arrives_late_loses_nothing(course, monkeypatch):
    dates = {"deadline": "2030-03-01T12:00", "late_days": 3, "penalty": 10}
    ada = Assignment(course, "drill-coin", **dates).pupil("Ada")
    work = Work(ada, ada.open("drill-coin"))
    work.answer(work.question.key())
    stop_clock(monkeypatch, DEADLINE + 100)
    work.answer(work.question.key(), age=101_000)
    assert course.totals()["Lovelace"] == 1


def test_order_weights_and_removal(course):
    assignment = Assignment(course, "halving", "elimination", "drill-coin")
    assignment.pupil("Ada").solve("halving")
    went_to(submit(course.teacher, assignment.tasks, up="elimination", **{"points halving": "2,5"}))
    assert assignment.stored.tasks[:2] == ("elimination", "halving")
    assert course.totals()["Lovelace"] == 2.5
    assert "have work" in text_of(submit(course.teacher, assignment.tasks, remove="halving"))
    went_to(submit(course.teacher, assignment.tasks, remove="elimination"))
    assert assignment.stored.tasks == ("halving", "drill-coin")
    same = course.teacher.post(f"{assignment.tasks}/level", level="halving")
    assert "use the same level" in text_of(same)
    same = course.teacher.post(f"{assignment.tasks}/ready", task="chapter-unpredictable")
    assert "use the same exercise" in text_of(same)


def test_every_level_can_be_set_and_its_credit_agrees_with_its_screen(course, monkeypatch):
    monkeypatch.setattr(task_editor, "MOST_TASKS", len(LEVELS) + 1)
    assignment = Assignment(course, "drill-coin")
    ada = assignment.pupil("Ada")
    for slug, level in LEVELS.items():
        share = (measure_of(level) or ("", 100))[1]
        went_to(course.teacher.post(f"{assignment.tasks}/level", level=slug, share=share))
        game = ada.open(f"level-{slug}").rpartition("/")[2]
        course.store.write(lambda db, game=game: play_on(db, games.by_id(db, game)))
        assert "Target" in text_of(ada.get(f"{ada.link}/tasks/level-{slug}")).replace(
            "Reached", "Target"
        )
    course.store.write(credit_stored_work, assignment.stored)
    with course.store.read() as db:
        sheet = homework.SHEETS.first(
            db, assignment=assignment.code, member=course.member("Ada").id
        )
        progress, verdicts = work_in(db, assignment.stored)[sheet.id], set()
        for (part,) in (task.parts for task in tasks_of(db, assignment.stored)[1:]):
            (game,) = games.matching(db, level=part.variants[0].level, entrant=sheet.id)
            verdicts.add(reached := game.over and part.mark(game).reached)
            assert (part.slug in progress.hand_ins) == reached, part.slug
            assert (
                len(part.variants) > 1
                or game.level in ("boss", "winnow", "winnow-two")
                or LEVELS[game.level].seat == "learner"
            )
    assert verdicts == {True, False}
    assert course.teacher.get(assignment.tasks).status_code == 200


def test_a_level_at_par_earns_its_points(course):
    assignment = Assignment(course, "drill-coin")
    went_to(
        course.teacher.post(f"{assignment.tasks}/level", level="elimination", experts=3, share=100)
    )
    assert [each.score for each in assignment.stored.plans["level-elimination"].targets] == [
        3,
        4,
        5,
    ]
    assignment.pupil("Ada").solve("level-elimination")
    assert course.totals()["Lovelace"] == 1


def test_no_one_epsilon_suits_everybody(course):
    short, _ = TASKS["epsilon"].parts
    lots = {short.rounds(str(n)): str(n) for n in range(99)}.values()
    for epsilon in (each / 50 for each in range(1, 50)):
        assert not all(question_for(short.rounds(lot)).mark((str(epsilon),)).right for lot in lots)
    ada = Assignment(course, "epsilon").pupil("Ada")
    rounds = int(re.search(r"has (\d+) rounds", text_of(ada.get(f"{ada.link}/tasks/epsilon")))[1])
    assert 'id="solved"' in ada.try_epsilon("long", good_epsilon(100 * rounds)).text
    assert course.totals()["Lovelace"] == 0.5


def test_a_question_differs_and_its_answer_keeps_step(teacher):
    course = Course(teacher, "id\n" + "\n".join(f"s{n:02}" for n in range(14)))
    assignment = Assignment(course, "drill-coin")
    task, seen = assignment.ask("Take n = [[8|16|32]].", model_answer="It is [[3|4|5]]."), set()
    for member in course.members:
        assignment.pupil(member.name).answer(task, "No idea.")
        page = text_of(teacher.get(address := assignment.next_answer(teacher, task)))
        seen.add(re.search(r"n = (\d+)\..*It is (\d)", page).groups())
        went_to(submit(teacher, address, address.partition("?")[0], comment="Try."))
    assert len(seen) > 1 and seen <= {("8", "3"), ("16", "4"), ("32", "5")}
    uneven = teacher.post(f"{assignment.tasks}/question", title="A", question="[[1|2]] [[1|2|3]]")
    assert "same number of choices" in text_of(uneven)


def test_opening_lateness_and_an_extension(course, monkeypatch):
    dates = {
        "opens": "2030-02-01T00:00",
        "deadline": "2030-03-01T12:00",
        "late_days": 3,
        "penalty": 10,
    }
    assignment = Assignment(course, "halving", "elimination", "leader", **dates)
    ada = assignment.pupil("Ada")
    assert ada.get(f"{ada.link}/tasks/halving").status_code == 403
    assert "Opens Fri 1 Feb 2030" in text_of(ada.get(ada.link, follow_redirects=True))
    stop_clock(monkeypatch, DEADLINE - 1)
    ada.solve("halving")
    stop_clock(monkeypatch, DEADLINE + 1.5 * DAY)
    ada.solve("halving"), ada.solve("elimination")
    assert course.totals()["Lovelace"] == 1.8
    assert "Being late cost 0.20 points" in text_of(ada.get(f"{ada.link}/tasks/elimination"))
    stop_clock(monkeypatch, DEADLINE + 3 * DAY + 60)
    assert ada.post(f"{ada.link}/parts/leader/play").status_code == 409
    sheet = assignment.sheet("Ada")
    went_to(submit(course.teacher, sheet, f"{sheet}/extension", until="2030-03-03T12:00"))
    ada.solve("leader")
    assert course.totals()["Lovelace"] == 2.8


def test_a_preview_opens_a_draft_and_leaves_no_row(course):
    assignment = Assignment(course, "halving", opens="")
    previewer = Pupil(assignment)
    previewer.post("/sign-in", key=course.invite("assistant").member.code)
    went_to(previewer.post(f"{assignment.page}/preview"))
    previewer.solve("halving"), previewer.answer("halving", "Only a try.")
    assert "1 of 2 points" in text_of(previewer.get(assignment.link))
    assert "Read 1 answer" not in text_of(course.teacher.get(assignment.page))
    assert len(rows_of(course.teacher.get(f"{assignment.page}/work.csv"))) == 3
    went_to(previewer.post(f"{assignment.page}/preview/end"))
    assert len(course.store.fetch(homework.SHEETS.all, assignment=assignment.code)) == 3
    assert not course.store.fetch(games.count, venue_id=assignment.code)


def test_marking_from_rubric_to_release(course):
    assignment, teacher = Assignment(course, "halving", "drill-coin"), course.teacher
    ada, grace = assignment.pupil("Ada"), course.invite("assistant")
    ada.answer("halving", "Half go each time.")
    address = assignment.next_answer(grace, "halving")
    page, (whole, half) = grace.get(address).text, assignment.rubric("halving")
    assert "Half go each time" in page and "Lovelace" not in page and "00123" not in page
    rival, mine = form_on(teacher.get(address).text, address), form_on(page, address)
    for _ in range(2):  # a double click
        went_to(grace.post(address, **mine | {"item": half, "comment": "Say why one stays."}))
    assert "Grace has just marked" in text_of(teacher.post(address, **rival | {"item": whole}))
    assert course.totals()["Lovelace"] == 0.5
    assert submit(grace, address, new_points="1", new_comment="Mine").status_code == 403

    overview = f"{assignment.page}/marking/halving"
    went_to(submit(teacher, overview, f"{overview}/rubric", **{f"points {half}": "0.25"}))
    assert course.totals()["Lovelace"] == 0.25
    went_to(submit(teacher, assignment.tasks, **{"answer_points halving": "4"}))
    assert course.totals()["Lovelace"] == 1
    assert "partly correct. Halve and halve again 1" in text_of(
        teacher.get(f"{assignment.page}/mistakes")
    )

    sheet, task = assignment.sheet("Ada"), f"{ada.link}/tasks/halving"
    override = f"{sheet}/overrides/drill-coin"
    assert submit(teacher, sheet, override, points="1").status_code == 422
    went_to(submit(teacher, sheet, override, points="1", reason="Done on paper."))
    assert "Say why" not in ada.get(task).text and "0 of 6" in text_of(ada.get("/me"))
    went_to(teacher.post(f"{assignment.page}/release"))
    assert "Say why one stays" in ada.get(task).text and "2 of 6" in text_of(ada.get("/me"))
    assert "Done on paper" in ada.get(f"{ada.link}/tasks/drill-coin").text

    stale = form_on(grace.get(address).text, address)
    ada.answer("halving", "A better answer.")
    assert "just changed" in text_of(grace.post(address, **stale))
    assert "Mark 1 answer" in text_of(teacher.get(assignment.page))


def test_the_commonest_slips_count_each_student_once(course):
    assignment = Assignment(course, "drill-regret")
    for name in ("Ada", "Emmy"):
        pupil = assignment.pupil(name)
        work = Work(pupil, went_to(pupil.post(f"{pupil.link}/parts/drill-regret/play")))
        work.answer(("1",)), work.answer(("2",))
    work.solve()
    page = text_of(course.teacher.get(f"{assignment.page}/mistakes"))
    assert "Added up the wrong costs 2" in page and "Work out a regret 2 1" in page
    assert course.totals()["Noether"] == 0.72


def test_copying_and_exporting(course):
    assignment = Assignment(course, "halving", deadline="2030-03-01T12:00")
    ada = assignment.pupil("Ada")
    ada.solve("halving"), ada.answer("halving", "Half go.")
    ada.post("/join", code=course.open_room())
    colleague = course.invite("instructor")
    copy = went_to(colleague.post(f"{course.page}/copy", title="Next term"))
    page = text_of(colleague.get(copy))
    assert "no students yet" in page and "Week 3 A draft" in page and "Lecture 1 ·" not in page
    with zipfile.ZipFile(io.BytesIO(course.teacher.get(f"{course.page}/export.zip").data)) as file:
        whole = "".join(file.read(name).decode() for name in file.namelist())
        assert file.read("records/rounds.jsonl").count(b"\n") > 3
    assert "Half go." in whole and "partly correct" in whole and "Lecture 1" in whole
    secrets = (
        value for each in (*course.members, colleague.member) for value in (each.code, each.secret)
    )
    assert not any(each in whole for each in secrets)


def test_workers_write_the_same_export(course, monkeypatch):
    teacher, store = course.teacher, course.store
    Assignment(course, "halving").pupil("Ada").answer("halving", "Half go.")
    code = course.open_room()
    store.write(furnishing.seat_students, code, 2)
    for kind in ("lockstep", "selfpaced", "duel", "experts", "congestion", "exercise"):
        plan = {"level": "commute", "rounds": 2, "exercise": "drill-regret"}
        assert teacher.post(f"/teach/{code}/start", kind=kind, **plan).status_code < 400
        store.write(furnishing.class_does_it_all, code)

    def exported():
        with zipfile.ZipFile(io.BytesIO(teacher.get(f"{course.page}/export.zip").data)) as file:
            return {name: file.read(name) for name in file.namelist()}

    here = exported()
    monkeypatch.setattr(archive, "SMALL_COURSE", 0)
    assert exported() == here
    assert here[f"rooms/{code}-summary.csv"].count(b"\n") == 1 + 2 * 6


def test_both_workers_export_one_moment(course, monkeypatch):
    store, (first, second), titles, writes = course.store, Pipe(), [], []
    stored = store.fetch(courses.COURSES.first)

    def recv_and_rename():
        """Whenever the second worker hears from the first, somebody tries to write."""
        second.recv()
        title = {"title": f"Title {len(writes)}"}
        writes.append(store.submit(lambda db: courses.COURSES.change(db, title)))
        wait(writes, 0.2)

    def note_title(db, *_):
        wait(writes)
        titles.append(courses.COURSES.first(db).title)

    monkeypatch.setattr(archive, "write_parts", note_title)
    slow = SimpleNamespace(send=second.send, poll=second.poll, recv=recv_and_rename)
    with ThreadPoolExecutor() as workers:
        job = archive.share_work, store.engine.url, stored, ""
        for each in [workers.submit(*job, first, True), workers.submit(*job, slow, False)]:
            each.result()
    assert titles[0] == titles[1] != store.fetch(courses.COURSES.first).title


def test_an_export_gives_up_on_a_worker_that_never_comes(course, monkeypatch):
    monkeypatch.setattr(archive, "PATIENCE", 0)
    store, (end, _silent) = course.store, Pipe()
    with pytest.raises(Refusal, match="Try again"):
        archive.share_work(store.engine.url, store.fetch(courses.COURSES.first), "", end, True)


@pytest.mark.sqlite
def test_erasing_leaves_nothing(teacher):
    course = Course(teacher, "name,id\nQuentin Erased,q9\nRosalind Erased,r9\n", "To be erased")
    assignment, room = Assignment(course, "halving"), course.open_room("An erased lecture")
    for name in ("Quentin", "Rosalind"):
        pupil = assignment.pupil(name)
        (
            pupil.solve("halving"),
            pupil.answer("halving", f"{name} wrote this"),
            pupil.post("/join", code=room),
        )
    went_to(teacher.post(f"{course.page}/students/{course.member('Quentin').id}/delete", sure="on"))
    assert b"Quentin" not in (left := left_on_disk(course.store)) and b"Rosalind wrote" in left
    assert teacher.post(f"{course.page}/delete", title="Another").status_code == 422
    went_to(teacher.post(f"{course.page}/delete", title="to be erased"))
    assert not re.search(b"Rosalind|be erased|erased lecture", left_on_disk(course.store))


def test_marks_and_overrides_follow_a_tasks_points(course):
    assignment, teacher = Assignment(course, "halving"), course.teacher
    assignment.pupil("Ada").answer("halving", "Half go.")
    items = assignment.rubric("halving")
    went_to(submit(teacher, assignment.next_answer(teacher, "halving"), item=items))
    for points in (0, 10, 1, 10):
        went_to(submit(teacher, assignment.tasks, **{"answer_points halving": points}))
        assert course.totals()["Lovelace"] == points
    sheet = assignment.sheet("Emmy")
    went_to(submit(teacher, sheet, f"{sheet}/overrides/halving", points=11, reason="On paper."))
    went_to(submit(teacher, assignment.tasks, **{"answer_points halving": 1}))
    assert course.totals()["Noether"] == 2
    overview = f"{assignment.page}/marking/halving"
    for item, marked in zip(items, (1, 0), strict=True):
        went_to(submit(teacher, overview, f"{overview}/rubric", remove=item))
        assert f"{marked} of 1 answer marked" in text_of(teacher.get(overview))


def test_a_preview_ends_with_its_sign_in(course):
    assignment, grace = Assignment(course, "halving", opens=""), course.invite("assistant")
    grace.post(f"{assignment.page}/preview"), grace.post("/sign-out")
    assert grace.get(f"{assignment.link}/tasks/halving").status_code == 303
