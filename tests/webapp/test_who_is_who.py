"""One rule says who a row of a list, or a user of an LMS, is. Where it is unsure, it asks."""

import pytest

from tests.classroom import rows_of
from tests.courses import CANVAS, Assignment, Course, as_file, text_of, went_to
from tests.forms import form_on
from webapp.courses.matching import ACADEMIC, Directory
from webapp.people.persons import new_person
from webapp.storage.people import PEOPLE, Particulars

ADA = Particulars("Ada Lovelace", "00123", "al101", "al101@uni.edu")
TWO = "name,id,email\nWei Tolland,12,wt@x.edu\nWei Marrable,13,wm@x.edu\n"


def verdict(known, given, **trust):
    directory = Directory([".uni.edu"], **trust)
    directory.put(new_person("", "student", known))
    match = directory.match(given)
    return "same" if match.member else "ask" if match.alike else "new"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (Particulars(number="123"), "same"),
        (Particulars(number="AL101"), "same"),
        (Particulars("LOVELACE, Ada"), "same"),
        (Particulars("Ada King Lovelace", "123", email="ada@new.edu"), "same"),
        (Particulars("Augusta King", "123", email="al101@uni.edu"), "same"),
        (Particulars("Bo Ng", "123"), "ask"),
        (Particulars("Ada Ng", "123", email="an@uni.edu"), "ask"),
        (Particulars("Ada Lovelace", email="ada@new.edu"), "ask"),
        (Particulars("Ada Lovelace", "124"), "ask"),
        (Particulars("Bo Ng", canvas_id="123"), "new"),
    ],
)
def test_a_row(given, expected):
    assert verdict(ADA, given) == expected


@pytest.mark.parametrize(
    ("known", "given", "expected"),
    [
        (ADA._replace(email=""), Particulars(email="al101@uni.edu"), "same"),
        (ADA._replace(email=""), Particulars(email="al101@students.uni.edu"), "same"),
        (ADA._replace(email=""), Particulars(login="al101"), "same"),
        (ADA, ADA._replace(number="999"), "same"),
        (ADA._replace(email=""), Particulars(ADA.name, email="al101@notuni.edu"), "ask"),
        (ADA, Particulars(ADA.name, "00123", email="al101@mail.test"), "ask"),
        (ADA, Particulars(ADA.name, "00123"), "ask"),
        (ADA._replace(email=""), Particulars(ADA.name, "", "bn7", "al101@students.uni.edu"), "ask"),
        (ADA, Particulars("Bo Ng", email=ADA.email), "ask"),
        (Particulars(ADA.email), Particulars(ADA.name, email=ADA.email), "ask"),
        (ADA._replace(lms_user="u1"), ADA, "ask"),
        (ADA._replace(lms_user="u1"), Particulars(ADA.name, email="other@uni.edu"), "new"),
    ],
)
def test_nothing_that_an_lms_user_can_type_makes_them_a_classmate(known, given, expected):
    assert verdict(known, given._replace(lms_user="u2")) == expected


@pytest.mark.parametrize(("login", "expected"), [("al101", "same"), ("zz77", "ask")])
def test_a_namesakes_user_name_must_fit_the_address(login, expected):
    assert verdict(ADA._replace(login=""), Particulars(ADA.name, login=login)) == expected


def test_canvas_vouches_for_a_students_id():
    assert verdict(ADA, Particulars(number="123", lms_user="u"), trusts_numbers=True) == "same"


def stored(course):
    return [(each.name, each.number, each.email) for each in course.members]


def test_two_people_with_one_id_are_shown_and_neither_replaces_the_other(teacher):
    course, shared = Course(teacher, ""), TWO.replace("13", "12")
    page = course.enrol(shared)
    assert "Wei Marrable" in page and "Wei Tolland" in page and "share: Student ID" in page
    assert stored(course) == [("Wei Tolland", "12", "wt@x.edu")]
    for _ in range(2):
        course.enrol(shared, all="add")
        assert [each.name for each in course.members] == ["Wei Marrable", "Wei Tolland"]


def test_a_changed_address_is_shown_and_adds_nobody(teacher):
    course = Course(teacher, TWO)
    page = course.enrol(TWO.replace("wt@", "wei@"))
    assert "wt@x.edu" in page and "wei@x.edu" in page and "Drop" not in page
    assert stored(course)[1] == ("Wei Tolland", "12", "wei@x.edu")
    without_ids = "name,email\nWei Tolland,new@x.edu\nWei Marrable,wm@x.edu"
    assert "Drop" not in course.enrol(without_ids)
    assert stored(course)[1:] == [("Wei Tolland", "12", "wei@x.edu")]
    course.enrol(without_ids, all="take")
    assert stored(course)[1:] == [("Wei Tolland", "12", "new@x.edu")]


def test_a_whole_class_can_change_its_addresses_at_once(teacher):
    text = "name,id,email\n" + "".join(f"Al N{n},{n},u{n}@old.edu\n" for n in range(1, 1101))
    (course := Course(teacher, text)).enrol(text.replace("@old", "@new"))
    assert [each.email[-7:] for each in course.members] == ["new.edu"] * 1100


def test_altered_ids_add_drop_and_replace_nobody(teacher):
    course = Course(teacher, TWO)
    before = stored(course)
    for twelve, thirteen in ("1.2E+1", "1.2E+1"), ("'12", "13.0"), ("10", "20"):
        page = course.enrol(TWO.replace("12", twelve).replace("13", thirteen))
        assert ("rounded" in page) == ("E" in twelve) and "Drop" not in page
        assert stored(course) == before


def test_a_withdrawn_student_is_left_out_unless_their_row_is_ticked(teacher):
    course, text = Course(teacher, ""), "Name,Status\nAda,Enrolled\nBo,Withdrawn"
    page = course.enrol(text)
    assert "Withdrawn" in page and "1 row will be left out" in page and len(course.members) == 1
    course.enrol(text, keep=[2, 3])
    assert len(course.members) == 2


def test_canvass_class_list_and_then_its_gradebook_are_the_same_students(teacher):
    listed = "Student Name,Student ID,Student SIS ID,Email\nAda Lovelace,501,00123,ada@x.edu"
    (course := Course(teacher, listed)).enrol(CANVAS)
    assert course.member("Ada").particulars[1:5] == ("00123", "al101", "ada@x.edu", "501")
    assert len(course.members) == 3


def test_a_name_is_not_put_back_unless_the_instructor_says_so(teacher):
    course = Course(teacher, TWO.replace("Wei T", "Sam T"))
    page = course.enrol(TWO)
    assert "Sam Tolland" in page and "Wei Tolland" in page and course.member("Sam")
    other = Course(teacher, TWO.replace("Wei T", "Sam T"))
    other.enrol(TWO, all="take")
    assert other.member("Wei Tolland")


def test_a_row_that_means_two_students_offers_their_merge(teacher):
    course = Course(teacher, "name,id,email\nA Ng,12,\nAnn Ng,,an@x.edu")
    before, ids = stored(course), [each.id for each in course.members]
    row = "id,email\n12,an@x.edu"
    assert "/{}/merge/{}".format(*ids) in teacher.post(f"{course.page}/roster", pasted=row).text
    course.enrol(row, all="take")
    assert stored(course) == before


def test_a_doubt_that_was_not_shown_changes_nothing(teacher):
    course, action = Course(teacher, ""), "/roster/confirm"
    page = teacher.post(f"{course.page}/roster", file=as_file(TWO.replace("wt@", "old@"))).text
    course.enrol(TWO)
    went_to(teacher.post(course.page + action, **form_on(page, course.page + action)))
    assert course.member("Tolland").email == "wt@x.edu" and len(course.members) == 2


def test_a_new_namesake_of_a_listed_student_is_no_double(teacher):
    course = Course(teacher, "name,id\nLi Wei,2")
    course.enrol("name,id\nLi Wei,1\nLi Wei,2")
    assert sorted(each.number for each in course.members) == ["1", "2"]


def test_a_student_is_in_each_of_their_sections_and_the_mail_merge_has_user_names(teacher):
    course = Course(teacher, CANVAS.replace("al101,Mornings", "al101,Evenings and Mornings"))
    for section, found in ("Mornings", False), ("Evenings", True):
        for page in ("students", "grades"):
            text = text_of(teacher.get(f"{course.page}/{page}?section={section}"))
            assert "Lovelace" in text and ("Noether" in text) == found
    links = rows_of(teacher.get(f"{course.page}/roster/links.csv"))
    assert {each["username"] for each in links} == {"al101", "en202", "lz303"}


def test_the_keys_holder_does_not_become_the_assistant_whose_link_they_open(teacher):
    course = Course(teacher)
    homework = Assignment(course, "halving")
    went_to(teacher.post("/sign-in", key=course.invite("assistant").member.code))
    copy = went_to(teacher.post(f"{course.page}/copy", title="Next")).rpartition("/")[2]
    assert not course.store.fetch(PEOPLE.count, course=copy)
    sheet = homework.sheet("Ada")
    fields = form_on(teacher.get(sheet).text, action := f"{sheet}/overrides/halving")
    went_to(teacher.post(action, **fields | {"points": 1, "reason": "On paper."}))
    assert "Grace" not in teacher.get(sheet).text


@pytest.mark.parametrize(
    ("address", "is_own"),
    [("p@uni.edu", True), ("p@cam.ac.uk", True), ("p@gmail.com", False), ("edu@mail.test", False)],
)
def test_an_instructors_public_mail_service_vouches_for_nobody(address, is_own):
    assert bool(ACADEMIC.search(address)) == is_own


def test_a_row_that_was_kept_as_it_is_is_not_asked_about_again(teacher):
    course, renamed = Course(teacher, TWO), "name,email\nWei Tolland,new@x.edu"
    assert "new@x.edu" in course.enrol(renamed, all="keep")
    before = stored(course)
    assert "they share" not in course.enrol(renamed) and stored(course) == before
    assert "they share" in course.enrol(renamed.replace("new@", "newer@"))
