"""One person on several devices, several persons on one device, and the merge of two persons."""

import re

import pytest

from tests.classroom import Student, rows_of
from tests.courses import CANVAS, Assignment, Course, went_to
from tests.exercises import Work
from tests.forms import submit
from tests.furnishing import player_of
from tests.homework import Homework, Pupil
from tests.support import HTMX, Visitor, shown, words
from webapp.storage import rooms
from webapp.storage.games import by_id
from webapp.storage.homework import SHEETS
from webapp.storage.people import MILESTONES
from webapp.storage.rows import On
from webapp.storage.schema import games

DRILL = "drill-regret"


@pytest.fixture
def course(teacher):
    return Course(teacher)


def merge(course, kept, other):
    address = f"{course.page}/students/{course.member(kept).id}/merge/{course.member(other).id}"
    page = course.teacher.get(address)
    for _ in range(2):  # a double click
        went_to(course.teacher.post(address))
    return page


def bet_from_an_old_cookie(visitor, slug):
    with visitor.client.session_transaction() as session:
        session.update({"path-bets": {slug: [0, True]}, "path-at": slug})
        del session["version"]
    visitor.get("/")


def test_a_merge_is_previewed_without_a_change_and_keeps_the_best_of_both(course):
    homework = Assignment(course, "halving", "false-bound", "leader", deadline="2090-01-10T12:00")
    ada, emmy, teacher = homework.pupil("Ada"), homework.pupil("Emmy"), course.teacher
    kept, other = course.member("Ada"), course.member("Emmy")
    ada.solve("halving"), emmy.solve("false-bound"), emmy.answer("halving", "Half go.")
    submit(teacher, homework.next_answer(teacher, "halving"), item=homework.rubric("halving")[0])
    for name, points in ("Ada", 0.5), ("Emmy", 1.5):
        sheet = homework.sheet(name)
        submit(teacher, sheet, f"{sheet}/overrides/leader", points=points, reason="On paper.")
    submit(teacher, sheet, f"{sheet}/extension", until="2090-01-20T12:00")
    open_page = emmy.writing_page("leader", "a")

    address = f"{course.page}/students/{kept.id}/merge/{other.id}"
    assert "Week 3 1.50 of 6 3.50 of 6 4.50 of 6" in words(teacher.get(address).text)
    assert course.totals() == {"Lovelace": 1.5, "Noether": 3.5, "Żuk": 0}
    assert teacher.post(address.replace(other.id, kept.id)).status_code == 422

    merge(course, "Ada", "Emmy")
    assert course.totals() == {"Lovelace": 4.5, "Żuk": 0}
    assert "Extended to" in shown(ada.get(homework.link).text, "due")
    assert emmy.answer("leader", "From the old page.", **open_page, stamp=1).status_code == 200
    assert "From the old page." in ada.get(f"{homework.link}/tasks/leader").text
    assert "Lovelace" in emmy.get("/me").text
    tablet = Visitor(course.app)
    went_to(tablet.post("/me", key=other.code))
    teacher.post(f"{course.page}/people/{kept.id}/reset")
    assert tablet.post("/me", key=other.code).status_code == 422


def test_two_different_answers_are_both_kept_and_marked_again(course):
    homework = Assignment(course, "halving")
    homework.pupil("Ada").answer("halving", "One")
    submit(course.teacher, homework.next_answer(course.teacher, "halving"), comment="Good.")
    homework.pupil("Emmy").answer("halving", "Two")
    merge(course, "Ada", "Emmy")
    row, _ = rows_of(course.teacher.get(f"{homework.page}/gradebook.csv"))
    assert row["answer: halving"] == "One\n\nTwo"
    assert "/answers/" in homework.next_answer(course.teacher, "halving")


def test_a_later_roster_finds_a_merged_student_by_either_id(course):
    merge(course, "Ada", "Emmy")
    for _ in range(2):
        course.enrol(CANVAS)
        assert len(course.members) == 2


def test_a_merge_leaves_one_seat_and_both_attendances(course):
    first, second = course.open_room(), course.open_room()
    ada, emmy = course.student("Ada"), course.student("Emmy")
    ada.post("/join", code=first), emmy.post("/join", code=first), emmy.post("/join", code=second)
    merge(course, "Ada", "Emmy")
    attended = [
        row["attended"] for row in rows_of(course.teacher.get(f"{course.page}/attendance.csv"))
    ]
    assert attended == ["2", "0"]
    assert course.store.fetch(rooms.present_count, first) == 1
    assert {each.get(f"/rooms/{second}").status_code for each in (ada, emmy)} == {200}


def test_a_guests_code_never_opens_the_student_whom_they_turn_out_to_be(course):
    code, guest = course.open_room(), Visitor(course.app)
    guest.post("/join", code=code, guest=1)
    personal = shown(guest.get(f"/rooms/{code}/seat").text, "personal-code")
    assert Visitor(course.app).post("/me", key=personal).status_code == 422
    went_to(guest.post("/join", code=code, personal=course.member("Ada").code))
    (seat,) = course.store.fetch(rooms.STUDENTS.all, room=code)
    assert seat.member == course.member("Ada").id
    assert Visitor(course.app).post("/join", code=code, personal=personal).status_code == 422


def test_a_student_who_was_counted_as_present_takes_that_seat(course):
    code = course.open_room()
    course.teacher.post(f"{course.page}/students/{course.member('Ada').id}/attendance/{code}")
    assert course.store.fetch(rooms.present_count, code) == 0
    course.student("Ada").post("/join", code=code)
    assert course.store.fetch(rooms.present_count, code) == 1
    assert len(course.store.fetch(rooms.STUDENTS.all, room=code)) == 1


def test_a_slip_in_homework_comes_back_on_every_device(teacher):
    homework = Homework(teacher, task=[DRILL])
    phone, laptop = homework.admit("ada"), Pupil(homework)
    address = phone.post(f"{homework.link}/parts/{DRILL}/play").location
    laptop.post(homework.link, personal=phone.personal_code)
    before = laptop.get("/practice").text
    Work(laptop, address).answer(("12345",))
    owed = [each.get("/practice").text.count(DRILL) for each in (phone, laptop)]
    assert owed[0] == owed[1] > before.count(DRILL)


def test_a_visitors_story_and_games_follow_them_and_leave_with_them(course):
    homework, library = Assignment(course, "chapter-halving"), Visitor(course.app)
    bet_from_an_old_cookie(library, "halving")
    before = library.start("halving")
    course.student("Ada", library)
    after, room = library.start("elimination"), library.post("/join", code=course.teacher.code)
    phone = course.student("Ada")
    assert {phone.get(game).status_code for game in (before, after)} == {200}
    assert course.totals()["Lovelace"] == 0.5

    library.post("/me/leave")
    assert {library.get(game).status_code for game in (before, after)} == {404}
    assert library.get(room.location).status_code == 303
    assert library.get(homework.link).status_code == 303
    with course.store.read() as db:
        held = [MILESTONES.all(db, person=On(player_of(each))) for each in (phone, library)]
    assert [len(each) for each in held] == [2, 0]  # the bet and the bookmark


def test_two_courses_on_one_browser_stay_two_persons(teacher):
    one, two = Homework(teacher), Homework(teacher)
    library = one.admit("Gus")
    library.post(two.link, name="Hal")
    game, gus_elsewhere = library.start("halving"), Pupil(one)
    gus_elsewhere.post(one.link, personal=library.personal_code)
    assert [each.get(game).status_code for each in (library, gus_elsewhere)] == [200, 404]
    assert gus_elsewhere.get(library.start("halving")).status_code == 200  # it was last Gus's
    assert "Hal" not in gus_elsewhere.get(two.link).text


def test_a_bet_counts_in_a_second_course_once_its_chapter_is_begun_there(course, teacher):
    other = Course(teacher)
    Assignment(other, "chapter-halving")
    ada = course.student("Ada")
    bet_from_an_old_cookie(ada, "halving")
    other.student("Ada", ada)
    assert other.totals()["Lovelace"] == 0
    ada.post("/learn/halving")
    assert other.totals()["Lovelace"] == 0.5


def test_an_instructors_own_work_does_not_go_to_a_student_whom_they_try_out(teacher):
    homework = Homework(teacher)
    game = teacher.start("halving")
    went_to(teacher.post(f"{homework.page}/preview"))
    went_to(teacher.post(homework.link, name="a test"))
    code = re.search(r'"personal-code">([^<]+)', teacher.get(homework.link).text)[1]
    (student := Pupil(homework)).post(homework.link, personal=code)
    assert [each.get(game).status_code for each in (teacher, student)] == [200, 404]
    assert teacher.get(homework.page).status_code == 403
    assert not student.store.fetch(SHEETS.count, assignment=homework.code, preview=True)


def test_one_browser_keeps_a_seat_in_each_room(app, teacher):
    student, other_room = Student(app, teacher.code), teacher.post("/teach").location
    name = student.name
    student.post("/join", code=other_room.rpartition("/")[2])
    assert student.name == name
    assert 'id="own-name"' in student.get(other_room.replace("teach", "rooms"), headers=HTMX).text


def test_a_copy_of_a_cookie_gains_nothing_when_somebody_later_signs_in(app, teacher):
    homework, name = Homework(teacher), app.config["SESSION_COOKIE_NAME"]
    code, library, thief = homework.admit("Ada").personal_code, Pupil(homework), Pupil(homework)
    thief.client.set_cookie(name, library.client.get_cookie(name).value)
    library.post(homework.link, personal=code)
    assert code in library.get(homework.link).text and code not in thief.get(homework.link).text


def test_a_name_that_is_sent_again_after_a_lost_reply_makes_one_student(app, teacher):
    homework, name = Homework(teacher), app.config["SESSION_COOKIE_NAME"]
    before = (ada := Pupil(homework)).client.get_cookie(name).value
    for _ in range(2):
        ada.client.set_cookie(name, before)
        assert ada.post(homework.link, name="Ada", once="one").status_code == 303
    assert ada.personal_code and list(homework.gradebook()) == ["Ada"]


def as_before_the_upgrade(pupil, player):
    """An old cookie, whose solo game still belongs to the browser."""
    with pupil.client.session_transaction() as cookie:
        del cookie["version"], cookie["member"]
        device = cookie["player"]
    pupil.store.write(
        lambda db: db.execute(games.update().filter_by(player=player).values(player=device))
    )


@pytest.mark.parametrize(("other_name", "is_claimed"), [("ada", True), ("Bo", False)])
def test_an_old_browsers_games_go_to_its_student_unless_it_is_shared(
    teacher, other_name, is_claimed
):
    first, second = Homework(teacher), Homework(teacher, course="")
    ada = first.admit("Ada")
    ada.post(second.link, name=other_name)
    game = ada.start("commute")
    as_before_the_upgrade(ada, ada.store.fetch(by_id, game.rpartition("/")[2]).player)
    assert ada.get(game).status_code == 200
    ada.post("/me/leave")
    assert ada.get(game).status_code == (404 if is_claimed else 200)


def test_an_assignment_shows_namesakes_and_how_many_reached_each_task(teacher):
    homework = Homework(teacher, task=["halving"])
    homework.admit("Ada").solve("halving")
    assert 'id="doubles"' not in teacher.get(homework.page).text
    homework.admit("ada", afresh=1)
    page = teacher.get(homework.page).text
    assert 'id="doubles"' in page
