"""Records a small class in the middle of its work, and then how this version lets it carry on.

Beside the database, kept.json holds:

- `cookies`: each browser's, and `cookie`, the instructor's, which is the newest.
- `work`: for each owner, such as "bea/week 1", what to read where, `before` and `after` the steps.
  The part before the slash is the person.
- `holds`: the owners whose work each browser opens.
- `codes`: each code, the page where it is typed, and the owners whose work it opens.
- `links`: a browser, an address, and some text that it must find there or must not.
- `downloads`: each CSV's rows, `before` and `after` the steps.
- `steps`: a browser, a method of `Browser`, and its arguments.
- `friends`: the picks still to be made in each round of a duel that has no instructor.
"""

import json
import re
import sqlite3
from collections import defaultdict
from contextlib import closing

from tests.classroom import Instructor, in_background, rows_of
from tests.courses import Assignment, Course
from tests.exercises import Work
from tests.forms import submit
from tests.homework import COUNTEREXAMPLES, Homework, Pupil, next_move, ones, turn_dial
from tests.path import BEST_PLAY
from tests.releases.browsing import Browser
from tests.support import Visitor, shown
from webapp.rooms.background_tasks import keep_time
from webapp.server.app import create_app
from webapp.storage import Store

DRILL = "drill-regret"
TASKS = ["elimination", "halving", "epsilon", "false-bound", DRILL]
LEFT_TO_CHANCE = ("cost", "regret", "score", "place")  # in rounds of a room that are yet to come


class Recording:
    def __init__(self, app, store):
        self.app, self.store, self.teacher = app, store, Instructor(app)
        self.visitors, self.holds = {"instructor": self.teacher}, defaultdict(list)
        self.work, self.codes, self.links, self.steps = defaultdict(list), [], [], []
        self.downloads, self.rest, self.friends = {}, [], []

    def visitor(self, name, owner=None, homework=None):
        """The browser of this name, which from now on holds the owner's work."""
        if name not in self.visitors:
            self.visitors[name] = Pupil(homework) if homework else Visitor(self.app)
        if homework:
            self.visitors[name].link = homework.link
        self.holds[name] += [owner] if owner else []
        return self.visitors[name]

    def keep(self, owner, kind, address):
        self.work[owner].append({"kind": kind, "address": address})

    def code(self, place, code, *owners):
        self.codes.append({"place": place, "code": code, "opens": owners})

    def link(self, browser, address, text, found=True):
        self.links.append([browser, address, text, found])

    def later(self, *step):
        self.rest.append([step])

    def cookie(self, name):
        return self.visitors[name].client.get_cookie(self.app.config["SESSION_COOKIE_NAME"]).value


def adversarys_moves(store, game):
    """Each winning move in turn, as it comes due."""
    number = 0
    while move := next_move(store, game):
        number += 1
        yield {"round": number, "up": ones(move.advice), "label": move.label}


def game_of(kept, name, owner, game, moves, rounds=None):
    """Plays these many rounds now, or all of them, and leaves the rest for later."""
    moves = iter(moves)
    for _, move in zip(range(rounds or 99), moves, strict=False):
        assert kept.visitors[name].move(game, **move).status_code == 200
    kept.keep(owner, "game", game)
    kept.rest.append((name, "move", game, move) for move in moves)


def homework_game(kept, name, owner, part, rounds=None):
    pupil = kept.visitors[name]
    game = pupil.open(part)
    game_of(kept, name, owner, game, adversarys_moves(kept.store, game), rounds)
    kept.link(name, pupil.link + game, game)


def written_answer(kept, name, owner):
    pupil, text = kept.visitors[name], f"Half go each time, says {owner}."
    assert pupil.answer("halving", text).status_code == 200
    kept.keep(owner, "answer", f"{pupil.link}/tasks/halving")
    return text


def drill_with_a_slip(kept, name, owner):
    pupil = kept.visitors[name]
    work = Work(pupil, pupil.post(f"{pupil.link}/parts/{DRILL}/play").location)
    work.answer(work.question.key()), work.answer(("12345",))
    assert work.attempt.answered == 2 and not work.attempt.over
    kept.keep(owner, "drill", work.address)

    def rest():
        while not work.attempt.over:
            given = {"turn": work.attempt.answered, "given": list(work.question.key())}
            yield name, "move", work.address, given

    kept.rest.append(rest())


def sheet(kept, homework, name, owner, typed, **fields):
    """A new sheet with a written answer. Returns its page for the instructor."""

    def listed():
        page = kept.teacher.get(f"{homework.page}/answers/halving").text
        return set(re.findall(r'href="([^"]+/students/[\w-]+)', page))

    pupil, before = kept.visitor(name, owner, homework), listed()
    assert pupil.post(homework.link, name=typed, **fields).status_code == 303
    kept.code(homework.link, pupil.personal_code, owner)
    text = written_answer(kept, name, owner)
    (page,) = listed() - before
    kept.link("instructor", page, text)
    kept.link("instructor", f"{homework.page}/answers/halving", text)
    return page


def homework_by_link(kept):
    teacher = kept.teacher
    one = Homework(teacher, title="Week 1", task=TASKS, deadline="2090-01-10T12:00", zone="UTC")
    two = Homework(teacher, title="Week 2", task=["halving", "elimination"])
    for each, title in (one, "Week 1"), (two, "Week 2"):
        kept.downloads[f"{each.page}/gradebook.csv"] = ()
        kept.link("stranger", each.link, title), kept.link("stranger", each.page, title, False)
        for page in (each.page, each.course, f"/teach/homework/{each.code}"):
            kept.link("instructor", page, title)

    page = sheet(kept, one, "cy's phone", cy := "cy/week 1", "Cy O'Neil")
    assert one.extend(page, "2090-01-20T12:00").status_code == 303
    phone, laptop = kept.visitors["cy's phone"], kept.visitor("cy's laptop", cy, one)
    laptop.post(one.link, personal=phone.personal_code)
    homework_game(kept, "cy's phone", cy, "halving")
    homework_game(kept, "cy's laptop", cy, "elimination", 1)
    phone.try_epsilon("short", 0.02)
    kept.keep(cy, "epsilon", f"{one.link}/tasks/epsilon"), kept.keep(cy, "points", one.link)
    kept.later("cy's laptop", "post", f"{one.link}/parts/short/try", {"epsilon": 0.3})
    kept.later("cy's phone", "write", f"{one.link}/tasks/halving", "Cy thought again.")
    drill_with_a_slip(kept, "cy's phone", cy)

    sheet(kept, one, "dev", "dev/week 1", "Dev")
    homework_game(kept, "dev", "dev/week 1", "false-bound")
    sheet(kept, one, "dev's rival", rival := "rival/week 1", "Dev", afresh=1)
    homework_game(kept, "dev's rival", rival, "halving")
    homework_game(kept, "dev's rival", rival, "false-bound", 1)
    kept.keep("dev/week 1", "points", one.link), kept.keep(rival, "points", one.link)
    kept.later("dev's rival", "write", f"{one.link}/tasks/halving", "The rival thought again.")

    sheet(kept, one, "eve's phone", eve := "eve/week 1", "Eve")
    homework_game(kept, "eve's phone", eve, "halving")
    tablet = kept.visitor("eve's tablet", eve, one)
    tablet.post(one.link, name="Eve", afresh=1), tablet.answer("halving", "From a tablet.")
    kept.code(one.link, tablet.personal_code, eve)
    homework_game(kept, "eve's tablet", eve, "elimination", 1)
    assert one.merge(kept.visitors["eve's phone"], tablet).status_code == 303

    sheet(kept, one, "signed out", "fay/week 1", "Fay")
    homework_game(kept, "signed out", "fay/week 1", "halving")
    kept.links.pop(), kept.holds["signed out"].clear()
    kept.visitors["signed out"].post(f"{one.link}/leave")

    sheet(kept, one, "library", "gus/week 1", "Gus")  # two people have used this browser
    sheet(kept, two, "library", "hal/week 2", "Hal")
    sheet(kept, one, "bea", "bea/week 1", "Bea")
    sheet(kept, two, "bea", "bea/week 2", "Bea")
    homework_game(kept, "bea", "bea/week 2", "halving", 1)


def numbered(moves):
    return [{"round": number, **move} for number, move in enumerate(moves, 1)]


def chapter(kept, name, owner, slug, rounds=None, option=0):
    visitor = kept.visitors[name]
    visitor.post(f"/learn/{slug}")
    game = re.search(r'action="([^"]+)/moves"', visitor.get(f"/learn/{slug}/play").text)[1]
    moves = numbered({"up": list(up), "label": label} for up, label in BEST_PLAY[slug])
    game_of(kept, name, owner, game, moves, rounds)
    if not rounds:
        assert visitor.post(f"/learn/{slug}/bet", option=option).status_code == 303
        kept.keep(owner, "bet", f"/learn/{slug}/reveal/1")


def dial(kept, name, owner, *tried):
    for epsilon in tried:
        turn_dial(kept.visitors[name], epsilon)
    kept.keep(owner, "epsilon", "/learn/tune/play")
    kept.link(name, "/learn", 'href="/learn/tune/bet"')  # where the story is taken up again


def playing_alone(kept):
    bea = kept.visitor("bea", owner := "bea/alone")
    for level, learner in ("iterated", "iterated-majority"), ("weighted", "weighted-majority"):
        moves = numbered({"up": ones(up), "label": x} for up, x in COUNTEREXAMPLES[learner])
        game_of(kept, "bea", owner, game := bea.start(f"break-{level}"), moves)
        replay = re.search(r'href="(/replays/[\w-]+)', bea.get(game).text)[1]
        kept.downloads[f"{replay}/rounds.csv"] = ()
        kept.link("stranger", replay, "data-played")
        game_of(kept, "bea", owner, game := bea.start(f"break-{level}"), moves, 2)
        kept.link("bea", "/games", game)
    chapter(kept, "bea", owner, "elimination")
    chapter(kept, "bea", owner, "iterated-majority", option=1)
    chapter(kept, "bea", owner, "weighted-majority", rounds=2)
    dial(kept, "bea", owner, 0.01, 0.5)


def open_room(kept, unforeseen=LEFT_TO_CHANCE):
    teacher = kept.teacher
    teacher.room = teacher.post("/teach").location
    code = teacher.room.rpartition("/")[2]
    for table in ("moves", "summary"):
        kept.downloads[f"{teacher.room}/{table}.csv"] = unforeseen
    for page in ("", "/projector", "/roster", "/report"):
        kept.link("instructor", teacher.room + page, code)
    kept.link("stranger", f"/join/{code}", code)
    return code


def seat(kept, name, owner, code):
    """Returns its personal code."""
    visitor, room = kept.visitor(name, owner), f"/rooms/{code}"
    visitor.post("/join", code=code)
    personal = shown(visitor.get(f"{room}/seat").text, "personal-code")
    kept.keep(owner, "seat", room), kept.code(f"/join/{code}", personal, owner)
    return personal


def take(kept, name, method, *arguments):
    response = getattr(Browser(kept.app, kept.cookie(name)), method)(*arguments)
    assert response.status_code in (200, 204), (name, method, arguments, response.text)


def rounds_of(kept, steps, taken):
    for step in steps[:taken]:
        take(kept, *step)
    kept.rest.append(steps[taken:])


def lock_step_room(kept):
    code, teacher = open_room(kept), kept.teacher
    room, api = f"/rooms/{code}", f"/api/rooms/{code}"
    seat(kept, "bea", "bea/lock-step", code)
    personal = seat(kept, "ivy's old phone", ivy := "ivy/lock-step", code)
    seat(kept, "removed", "removed/lock-step", code)
    removed = teacher.student_ids()[-1]
    token = kept.app.test_client().post(f"{api}/players", json={}).json["token"]
    teacher.begin("lockstep", level="commute", rounds=3)
    for name in ("ivy's old phone", "removed"):
        take(kept, name, "pick", room, {"choice": 1})
    kept.visitor("ivy's new phone", ivy).post("/join", code=code, personal=personal)
    kept.holds["ivy's old phone"].clear()
    teacher.post(f"{teacher.room}/students/{removed}/remove")
    kept.holds["removed"].clear(), kept.work.pop("removed/lock-step")
    kept.codes[-1]["opens"] = ()
    steps = []
    for number in (1, 2, 3):
        steps += [
            ("bea", "pick", room, {"choice": number % 2}),
            ("instructor", "call", f"{api}/moves", token, {"round": number, "choice": 1}),
            ("ivy's new phone", "pick", room, {"choice": 1}),
            ("instructor", "reveal", teacher.room),
        ]
    rounds_of(kept, steps, 6)


def self_paced_room(kept):
    code = open_room(kept)
    kept.teacher.begin("selfpaced", level="commute", rounds=4)
    for name, rounds in ("jo", 2), ("dev", None):
        seat(kept, name, owner := f"{name}/self-paced", code)
        visitor, room = kept.visitors[name], f"/rooms/{code}"
        activity = re.search(r'id="own-(?!name)([\w-]+)"', visitor.get(room).text)[1]
        page = visitor.post(f"{room}/play", {"HX-Request": "true"}, activity=activity).text
        game = re.search(r'action="([^"]+)/moves"', page)[1]
        game_of(kept, name, owner, game, numbered({"choice": x} for x in (0, 1, 1, 0)), rounds)


def friends_round(kept, room, choices):
    for name, choice in choices.items():
        take(kept, name, "pick", room, {"choice": choice})
    in_background(kept.app, keep_time, room.rpartition("/")[2])


def duels(kept):
    """Both have swapped seats, and have a round open in which some have moved."""
    code, steps = open_room(kept, unforeseen=()), []
    names = ("jo", "dev", "dev's rival", "cy's phone")
    for name, person in zip(names, ("jo", "dev", "rival", "cy"), strict=True):
        seat(kept, name, f"{person}/duel", code)
    kept.teacher.begin("duel", rounds=4), kept.teacher.press()
    for choices in (0, 0, 0, 0), (1, 2, 1, 2), (2, 2, 2, 0), (1, 1, 0, 0):
        for name, choice in zip(names, choices, strict=True):
            steps.append((name, "pick", f"/rooms/{code}", {"choice": choice}))
        steps.append(("instructor", "reveal", kept.teacher.room))
    rounds_of(kept, steps, 12)

    room = kept.visitor("jo", "jo/friends").post("/duel", rounds=4).location
    kept.visitor("bea", "bea/friends").post(link := room.replace("rooms", "duel"))
    kept.keep("jo/friends", "seat", room), kept.keep("bea/friends", "seat", room)
    kept.link("bea", link, 'id="my-jams"'), kept.link("jo", "/duel", room)
    friends_round(kept, room, {"jo": 0, "bea": 0}), friends_round(kept, room, {"jo": 1, "bea": 2})
    friends_round(kept, room, {"jo": 2})
    kept.friends = [(room, 3, {"bea": 2}), (room, 4, {"jo": 1, "bea": 1})]


def course_under_way(kept):
    course = Course(teacher := kept.teacher)
    homework = Assignment(course, "halving", "elimination", "chapter-halving", DRILL)
    code, ada = course.open_room(), "ada/course"
    for name, owner, listed in (
        ("ada's laptop", ada, "Ada"),  # its cookie never hears of the story
        ("ada's phone", ada, "Ada"),
        ("emmy", "emmy/course", "Emmy"),
        ("dropped", None, "Łucja"),
    ):
        course.student(listed, kept.visitor(name, owner, homework))
    text = written_answer(kept, "ada's phone", ada)
    assistant = kept.visitors["assistant"] = course.invite("assistant")
    answer = homework.next_answer(assistant, "halving")
    submit(assistant, answer, item=homework.rubric("halving")[1], comment="Say why one stays.")
    teacher.post(f"{homework.page}/release")
    homework_game(kept, "ada's phone", ada, "halving")
    homework_game(kept, "ada's laptop", ada, "elimination", 1)
    drill_with_a_slip(kept, "ada's laptop", ada)
    chapter(kept, "ada's phone", ada, "halving"), dial(kept, "ada's phone", ada, 0.03)
    kept.visitors["ada's phone"].post("/join", code=code)
    kept.keep(ada, "seat", f"/rooms/{code}"), kept.keep(ada, "points", homework.link)
    written_answer(kept, "emmy", "emmy/course")
    kept.visitors["dropped"].answer("halving", "Written before the drop.")
    teacher.post(f"{course.page}/people/{course.member('Łucja').id}/drop")
    for place in ("/me", f"/join/{code}", homework.link):
        kept.code(place, course.member("Ada").code, ada)
    kept.code("/me", course.member("Emmy").code, "emmy/course")
    kept.code("/me", course.member("Łucja").code)

    previewer = kept.visitor("previewer", preview := "previewer/course", homework)
    previewer.post("/sign-in", key=course.invite("instructor", "Alan").member.code)
    previewer.post(f"{homework.page}/preview")
    written_answer(kept, "previewer", preview)
    homework_game(kept, "previewer", preview, "halving", 1)

    kept.link("ada's laptop", f"{homework.link}/tasks/halving", "Say why one stays.")
    kept.link("ada's laptop", "/me", "Week 3"), kept.link("ada's laptop", answer, text, False)
    kept.link("dropped", f"{homework.link}/tasks/halving", "before the drop", False)
    kept.link("instructor", homework.sheet("Łucja"), "before the drop")
    kept.link("instructor", homework.sheet("Ada"), text), kept.link("assistant", answer, text)
    kept.link("assistant", course.page, "Week 3")
    kept.link("assistant", "/teach/homework", "Week 1", False)
    for table in ("grades", "attendance", "roster/links"):
        kept.downloads[f"{course.page}/{table}.csv"] = ()
    kept.downloads[f"{homework.page}/work.csv"] = ()


def observe(kept, moment):
    """Each owner's work is read by a browser that holds it, or else with its code."""
    for owner, pieces in kept.work.items():
        holder = next((name for name, held in kept.holds.items() if owner in held), None)
        browser = Browser(kept.app, holder and kept.cookie(holder))
        if not holder:
            code = next(each for each in kept.codes if owner in each["opens"])
            browser.type_code(code["place"], code["code"])
        for piece in pieces:
            piece[moment] = browser.read(piece["kind"], piece["address"])
            assert piece[moment] or moment == "after", (owner, piece)
        if not holder:
            browser.post(f"{code['place']}/leave", {})
    return {
        address: [
            {name: cell for name, cell in row.items() if moment == "before" or name not in skipped}
            for row in rows_of(kept.teacher.get(address))
        ]
        for address, skipped in kept.downloads.items()
    }


SCENES = (homework_by_link, playing_alone, lock_step_room, self_paced_room, duels, course_under_way)


def record_class(folder, archive):
    with closing(Store(str(folder / "arena.sqlite3"))) as store:
        kept = Recording(create_app(store), store)
        for scene in SCENES:
            scene(kept)
        downloads = {"before": observe(kept, "before")}
        cookies = {name: kept.cookie(name) for name in kept.visitors}
        with kept.teacher.client.session_transaction() as session:
            session.modified = True  # so that no cookie is newer
        facts = {"cookie": kept.cookie("instructor"), "cookies": cookies, "downloads": downloads}
        with closing(sqlite3.connect(folder / "arena.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [str(folder / "copy.sqlite3")])
        for step in (step for steps in kept.rest for step in steps):
            take(kept, *step), kept.steps.append(step)
        for room, _, choices in kept.friends:
            friends_round(kept, room, choices)
        downloads["after"] = observe(kept, "after")
    for name in ("work", "holds", "codes", "links", "steps", "friends"):
        facts[name] = getattr(kept, name)
    archive.write(folder / "copy.sqlite3", "arena.sqlite3")
    archive.writestr("kept.json", json.dumps(facts))
