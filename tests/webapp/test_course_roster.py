import io
from itertools import count

import pytest
from openpyxl import Workbook, load_workbook

from game import Refusal
from tests.classroom import rows_of
from tests.courses import CANVAS, MOODLE, Assignment, Course, text_of, went_to
from tests.path import BEST_PLAY
from tests.support import HTMX, Visitor
from webapp.courses.student_lists import person_in, read_list, read_pasted, roles_in, rows_to_strike
from webapp.storage.people import Particulars

PLAIN = "Name,Student ID,Email\nAda Lovelace,00123,al@example.edu\nZoë Ng,00456,zn@example.edu\n"
TWO = [
    Particulars("Ada Lovelace", "00123", email="al@example.edu"),
    Particulars("Zoë Ng", "00456", email="zn@example.edu"),
]


def people(content):
    sheet = read_pasted(content) if isinstance(content, str) else read_list(content)
    roles = roles_in(sheet)
    struck = rows_to_strike(sheet, roles)
    return [person_in(cells, roles) for row, cells in sheet.body.items() if row not in struck]


def workbook(text):
    book, file = Workbook(), io.BytesIO()
    for line in text.splitlines():
        book.active.append(line.split(","))
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN,
        PLAIN.replace(",", ";").encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        "Class list for spring\n\n" + PLAIN.replace("\n", "\r\n\r\n"),
        PLAIN.replace("Name,Student ID,Email", "\ufeffNAME , student_id,E-Mail"),
        PLAIN.partition("\n")[2],
        workbook(PLAIN + "Total,,"),
        PLAIN.replace("00123", "'00123").replace("00456", "00456.0"),
        PLAIN.replace(",00", ",#00").replace("Student ID", "OrgDefinedId"),
        *(PLAIN.replace("Student ID", each) for each in ("SID", "Perm #", "Matrikel")),
        PLAIN.replace("Name,Student ID,Email", "Nom,Matricule,Courriel"),
    ],
    ids=count(),
)
def test_a_roster_as_people_save_it(saved):
    assert people(saved) == TWO


def test_pasted_lists():
    assert people("ab123\ncd456") == [Particulars(number="ab123"), Particulars(number="cd456")]
    assert people("Ada L <al@x.edu>\nBo <bo@x.edu>")[1] == Particulars("Bo", email="bo@x.edu")
    assert people("Lovelace, Ada\nNg, Zoë")[0] == Particulars("Lovelace Ada")
    assert people('"Lee, Ann" <al@x.edu>; Bo <bo@x.edu>')[0].name == "Lee, Ann"
    with pytest.raises(Refusal, match="up to"):
        people("someone\n" * 6000)


@pytest.mark.parametrize("between", [", ", ";", " ", "\t", ",\n"])
@pytest.mark.parametrize("form", ["{1}", "{0} <{1}>", '"{0}" <{1}>', "'{0}' <{1}>"])
def test_every_address_from_a_mail_program_is_a_student(between, form):
    emails = [f"o'neil.{number}@students.example.edu" for number in range(1200)]
    found = people(between.join(form.format("Zoë O'Neil", each) for each in emails))
    name = "Zoë O'Neil" if "<" in form else ""
    assert found == [Particulars(name, email=each) for each in emails]


def test_a_line_of_addresses_is_enrolled_whole_or_refused(teacher):
    course = Course(teacher, ", ".join(f"s{number}@example.edu" for number in range(600)))
    assert len({each.email for each in course.members}) == 600
    too_many = (", ".join(f"t{n}@example.edu" for n in range(count)) for count in (4401, 6000))
    for pasted in (*too_many, "a\t" * 1001, "a" * 501 + "@x.edu"):
        assert teacher.post(f"{course.page}/roster", pasted=pasted).status_code == 422


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Student Last,Student First Middle,Section Name\nNg,Zoë,Lab A",
            Particulars("Zoë Ng", section="Lab A"),
        ),
        ("First Name,Preferred Name,Last Name\nZoë,Sam,Ng", Particulars("Sam Ng")),
        ("First Name,Preferred Name,Last Name\nZoë,Sam Ng,Ng", Particulars("Sam Ng")),
        ("First Name,Preferred Name,Last Name\nZoë,,Ng", Particulars("Zoë Ng")),
        ("Name,Preferred Name\nZoë Ng,Sam", Particulars("Zoë Ng (Sam)")),
        ("Name,Status,Role\nAl,Inactive,\nBo,Active,Student\nCy,Active,TA", Particulars("Bo")),
        ("Name,Student ID,Student SIS ID\nBo,5,77", Particulars("Bo", "77", canvas_id="5")),
        ("Student,ID\nPoints Possible,\nBo,5", Particulars("Bo", canvas_id="5")),
        ("Name,ID\nBo,2.027E+11", Particulars("Bo")),
    ],
)
def test_what_columns_mean(text, expected):
    assert people(text) == [expected]


def test_a_registrars_own_statuses_and_its_footer():
    text = "Name,ID,Status\nAda,101,E\nBo,102,W\nCy,103,E\nDee,104,\nTotal: 3,,\n"
    assert [each.name for each in people(text)] == ["Ada", "Cy", "Dee"]
    assert people("Name,Status\nAda,Dropped\nBo,Dropped\n") == []


def test_canvas_rows_that_are_nobody_are_left_out():
    found = people(CANVAS)
    assert len(found) == 3
    assert people("ID,SIS User ID,Student\n501,00123,Ada") == [
        Particulars("Ada", "00123", canvas_id="501")
    ]
    assert found[0] == Particulars(
        "Lovelace, Ada", "00123", "al101", canvas_id="501", section="Mornings"
    )


def test_one_student_under_several_spellings_stays_one(teacher):
    course = Course(teacher, "ab123\ncd456\n")
    codes = {each.code for each in course.members}
    course.enrol("name,email\nAda,AB123@uni.edu\nCy,cd456@uni.edu\n")
    assert {each.code for each in course.members} == codes and course.member(
        "Ada"
    ).number == "ab123"
    course.enrol("name,email\nAbe,ab123@elsewhere.edu\n", all="add")
    assert len(course.members) == 3


@pytest.mark.parametrize(
    "pair", [("Ilse M. Varnhagen", "Ilse Varnhagen"), ("wt12@other.org", "wt12@example.edu")]
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_likely_double_is_added_only_when_the_instructor_says_so(teacher, pair, order):
    first, second = pair[::order]
    course = Course(teacher, first)
    course.enrol(second)
    assert len(course.members) == 1
    course.enrol(second, all="add")
    assert len(course.members) == 2


def test_namesakes_stay_two_and_two_sections_stay_one(teacher):
    course = Course(teacher, "name,id,section\nLi Wei,1,A\nLi Wei,2,A\nLi Wei,2,Lab\n")
    assert sorted((each.number, each.section) for each in course.members) == [
        ("1", "A"),
        ("2", "A, Lab"),
    ]


def test_a_drop_loses_no_work_and_an_absent_student_has_a_row(teacher):
    course = Course(teacher)
    ada = Assignment(course, "halving").pupil("Ada")
    ada.solve("halving")
    assert course.totals() == {"Lovelace": 1, "Noether": 0, "Żuk": 0}
    assert "Drop the 2 students" in course.enrol("id\n456\n1000\n", drop="on")
    assert "/me" in ada.get(ada.link).location
    assert "no longer on" in text_of(Visitor(course.app).post("/me", key=course.member("Ada").code))
    course.enrol(MOODLE)
    assert "1 of 2 points" in text_of(ada.get(ada.link)) and course.totals()["1000"] == 0


def test_only_the_code_gives_access_and_a_new_one_signs_every_device_out(teacher, visitor):
    course = Course(teacher)
    assignment = Assignment(course, "halving")
    for guess in ("Lovelace, Ada", "00123", "al101", ""):
        assert visitor.post("/me", key=guess).status_code == 422
        visitor.post(assignment.link, name=guess)
    assert "/me" in visitor.get(assignment.link).location
    phone = assignment.pupil("Ada")
    game, solo = phone.open("halving"), phone.start("halving")
    went_to(teacher.post(f"{course.page}/people/{course.member('Ada').id}/reset"))
    assert phone.get(game, headers=HTMX).status_code == phone.get(solo).status_code == 404
    laptop = assignment.pupil("Ada")
    assert laptop.get(game, headers=HTMX).status_code == laptop.get(solo).status_code == 200
    links = rows_of(teacher.get(f"{course.page}/roster/links.csv"))
    assert f"/me#{course.member('Ada').code}" in links[-1]["link"]


def test_the_story_follows_a_student_and_earns_its_part(teacher):
    course = Course(teacher)
    Assignment(course, "chapter-halving")
    phone = Visitor(course.app)
    own = phone.start("commute")
    course.student("Ada", phone).post("/learn/halving")
    game = "/games/" + phone.get("/learn/halving/play").text.split("/games/")[1].split("/")[0]
    for number, (up, label) in enumerate(BEST_PLAY["halving"], 1):
        phone.move(game, number, up=list(up), label=label)
    laptop = course.student("Ada")
    went_to(laptop.post("/learn/halving/bet", option=0))
    assert phone.get("/learn/halving/reveal/1").status_code == laptop.get(own).status_code == 200
    assert course.totals() == {"Lovelace": 0.5, "Noether": 0, "Żuk": 0}
    course.student("Emmy", laptop)
    assert (
        laptop.get("/learn/halving/reveal/1").status_code == 303 and not course.totals()["Noether"]
    )


def test_a_room_records_attendance_and_shows_no_name(teacher, visitor):
    course = Course(teacher)
    code = course.open_room()
    assert "records attendance" in text_of(visitor.post("/join", code=code))
    went_to(visitor.post("/join", code=code, personal=course.member("Ada").code.lower()))
    went_to(Visitor(course.app).post("/join", code=code, guest=1))
    went_to((late := Visitor(course.app)).post("/join", code=code, guest=1))
    went_to(late.post("/join", code=code, personal=course.member("Emmy").code))
    assert "3 here" in text_of(teacher.get(f"/teach/{code}"))
    assert course.student("Ada").get(f"/rooms/{code}").status_code == 200
    teacher.post(f"/teach/{code}/settings", own_names=1, leaderboard=1)
    teacher.post(f"/teach/{code}/start", kind="lockstep", level="commute")
    for page in (f"/teach/{code}/projector", f"/teach/{code}"):
        assert "Lovelace" not in teacher.get(page).text
    assert "Lovelace" not in visitor.get(f"/rooms/{code}").text
    assert "Lovelace, Ada (00123)" in teacher.get(f"/teach/{code}/summary.csv").text
    assert [row["attended"] for row in rows_of(teacher.get(f"{course.page}/attendance.csv"))] == [
        "1",
        "1",
        "0",
    ]


def test_xlsx_keeps_ids_and_names_as_text(teacher):
    course = Course(teacher, "name,id\n=1+1,00123\n")
    Assignment(course, "halving")
    sheet = load_workbook(io.BytesIO(teacher.get(f"{course.page}/grades.xlsx").data)).active
    assert [(sheet[at].value, sheet[at].data_type) for at in ("A2", "B2", "G2")] == [
        ("=1+1", "s"),
        ("00123", "s"),
        (0, "n"),
    ]


def test_an_untidy_list_finds_the_students_that_are_there(teacher):
    untidy = (
        "Name, email\n1. Ada Lovelace <ada@uni.edu>\nBob Ng\tbob@uni.edu ;\nEmmy Noether, en202\n"
        "Cy <cy@uni.edu>; Di <di@uni.edu>\n"
    )
    assert people(untidy) == [
        Particulars("Ada Lovelace", email="ada@uni.edu"),
        Particulars("Bob Ng", email="bob@uni.edu"),
        Particulars("Emmy Noether", "en202"),
        *(Particulars(name, email=f"{name.lower()}@uni.edu") for name in ("Cy", "Di")),
    ]
    (course := Course(teacher)).enrol(untidy)
    assert course.member("Emmy").number == "00456" and len(course.members) == 6


def test_a_browser_is_one_person_and_a_student_has_one_seat_and_one_code(teacher):
    course = Course(teacher)
    code, shared = course.open_room(), course.invite("assistant")
    course.student("Ada").post("/join", code=code)
    shared.post("/join", code=code, guest=1)
    assert course.student("Ada", shared).get(course.page).status_code == 403
    assert "personal code" not in text_of(shared.get(f"/rooms/{code}"))
    went_to(teacher.post(f"{course.page}/students/{course.member('Emmy').id}/attendance/{code}"))
    assert "1 here" in text_of(teacher.get(f"/teach/{code}"))
    assert "2 came" in text_of(teacher.get(course.page))


@pytest.mark.parametrize(
    ("lists", "names"),
    [
        (
            ["1,Ada L,a@x.edu\n2,Bo N,b@x.edu", "1,Abe A,z@x.edu\n2,Ada L,a@x.edu"],
            "Abe A|Ada L|Bo N",
        ),
        (["name,id\nAda L,7", "name,id\nAbe A,7"], "Ada L"),
        (["name,id,email\nAda L,N/A,-\nBo N,n/a,-"], "Ada L|Bo N"),
        (["name,section\nWei Li,A\nLi Wei,B"], "Li Wei|Wei Li"),
        (["name,id\nLi Wei,1\nLi Wei,2", "name\nLi Wei\nLi Wei"], "Li Wei|Li Wei"),
        (["name,login\nAda L,ab123", "name,login\nAda L,ab123@x.edu"], "Ada L"),
        (["name,id\nWei Li,111", "name,email,lms user\nLi Wei,l@x.edu,u9"], "Wei Li"),
    ],
)
def test_nobody_takes_over_anothers_record_or_gets_two(teacher, lists, names):
    course = Course(teacher, lists[0])
    before = {each.code: each.name for each in course.members}
    for each in lists[1:]:
        course.enrol(each)
    assert "|".join(each.name for each in course.members) == names
    assert before.items() <= {each.code: each.name for each in course.members}.items()


def test_a_dropped_student_leaves_the_room_and_keeps_their_attendance(teacher):
    course = Course(teacher)
    (ada := course.student("Ada")).post("/join", code=(code := course.open_room()))
    for action, is_out in (("drop", True), ("readmit", False)):
        teacher.post(f"{course.page}/people/{course.member('Ada').id}/{action}")
        assert ("has removed you" in ada.get(f"/rooms/{code}").text) == is_out
        assert "1 came" in text_of(teacher.get(course.page))
