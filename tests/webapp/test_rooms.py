"""The ways in which classroom games fail, as far as they can be seen without a browser."""

import re
from html import unescape

import pytest
from markupsafe import escape

from game.levels import LEVELS
from tests import furnishing
from tests.classroom import Student, field, in_background
from tests.exercises import Work
from tests.support import HTMX, KEY, Visitor, bytes_on_disk, left_on_disk, shown, words
from webapp.people import codes
from webapp.rooms import attendance, background_tasks
from webapp.rooms.distribution import binned, histogram
from webapp.storage import picks, rooms
from webapp.web import addresses


def test_only_the_key_opens_or_runs_rooms(app, commute):
    (student,) = commute.admit()
    assert student.post("/sign-in", key=KEY + "é").status_code == 403
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith("/teach"):
            path = re.sub(
                r"<any\((\w+)[^>]*>", r"\1", rule.rule.replace("<code:code>", commute.code)
            )
            ask = student.get if "GET" in rule.methods else student.post
            assert ask(re.sub("<[^>]+>", "x", path)).status_code == 403, rule


def test_a_reload_and_a_double_tap_leave_one_seat_and_one_move(commute):
    (student,) = commute.admit()
    name = student.name
    student.post("/join", code=commute.code)
    assert student.pick(1).status_code == student.pick(2).status_code == 200
    assert "Saved: Hill Pass" in words(student.screen)
    commute.press()
    assert [(row["player"], row["choice"]) for row in commute.export()] == [(name, "2")]


def test_a_latecomers_regret_counts_rounds_played_but_the_ranking_counts_all(commute):
    (early,) = commute.admit()
    early.pick(0), commute.press()
    (late,) = commute.admit()
    early.pick(0), late.pick(1), commute.press()
    history = commute.client.post(f"/api/rooms/{commute.code}/players", json={}).json["token"]
    state = commute.get(
        f"/api/rooms/{commute.code}", headers={"Authorization": f"Bearer {history}"}
    )
    first, second = (each["costs"] for each in state.json["history"])
    summary = {row["player"]: row for row in commute.export("summary")}
    assert float(summary[late.name]["regret"]) == pytest.approx(second[1] - min(second))
    assert float(summary[late.name]["score"]) == pytest.approx(max(first) + second[1])
    assert float(summary[early.name]["score"]) == pytest.approx(first[0] + second[0])
    assert float(shown(late.screen, "regret")) == round(100 * (second[1] - min(second)))
    place = 1 + (round(first[0] + second[0], 6) < round(max(first) + second[1], 6))
    assert f"place {place} of 2" in words(late.screen)


@pytest.mark.parametrize("answered", [0, 1, 2])
def test_the_class_moves_on_however_many_have_answered(commute, answered):
    students = commute.admit(3)
    for student in students[:answered]:
        student.pick(0)
    commute.press()
    assert all(field(student.screen, "round") == "2" for student in students)
    assert sum(row["missed"] == "0" for row in commute.export()) == answered


def test_nothing_that_others_picked_shows_before_the_reveal(commute):
    watcher, mover = commute.admit(2)
    seen = set()
    for choice in range(4):
        mover.pick(choice)
        seen.add(re.sub(r'name="csrf_token" value="[^"]*"', "", watcher.screen + commute.projector))
    assert len(seen) == 1
    assert commute.export() == []


def test_a_bet_closes_shows_its_split_and_answers_in_separate_steps(teacher):
    teacher.begin("bet", question="Which <b>?", options="Left\n\nRight", answer="Neither!")
    one, other = teacher.admit(2)
    one.pick(1), other.pick(1)
    stages = []
    for command in ("next", "next", "repeat", "next", "next", "next"):
        teacher.press(command)
        both = one.screen + teacher.projector
        stages.append(("tally" in both, "Neither!" in both))
        if command == "repeat":
            one.pick(0)
    assert stages == [(0, 0), (1, 0), (0, 0), (0, 0), (1, 0), (1, 1)]
    assert "Vote 1 Vote 2 Left 0 1 Right 2 0" in words(teacher.projector)
    assert "<b>?" not in both
    assert [row["choice"] for row in teacher.export()] == ["Right", "Left", "Right", ""]


def test_a_tally_of_many_roads_has_six_rows_and_counts_everyone(teacher):
    teacher.begin("lockstep", level="commute", experts=32)
    for road, student in enumerate(teacher.admit(8)):
        student.pick(road)
    teacher.press()
    assert teacher.projector.count('<td class="bar">') == 5
    assert "All the others 3" in words(teacher.projector)


@pytest.mark.parametrize("bet", ["nan", "1e300", "many", ""])
def test_a_bad_number_is_refused(teacher, bet):
    teacher.begin("bet", question="How many?")
    assert teacher.admit()[0].pick(bet).status_code == 422


def test_a_restart_keeps_the_roster_and_the_results_and_refuses_old_screens(commute):
    (student,) = commute.admit()
    old = student.screen
    student.pick(0), commute.press(), commute.press("restart")
    refused = student.pick(0, old)
    assert (refused.status_code, refused.headers["HX-Retarget"]) == (409, "#live")
    assert field(refused.text, "activity") != field(old, "activity")
    student.pick(3), commute.press()
    assert [(row["activity"], row["choice"]) for row in commute.export()] == [
        ("1", "0"),
        ("2", "3"),
    ]


def test_a_repeated_command_happens_once(commute):
    step = commute.step
    assert [commute.do("next", step=step).status_code for _ in range(2)] == [200, 409]
    assert "Round 2/5" in commute.projector
    for _ in range(2):
        commute.begin("bet", question="Once?", id="the-same-form")
    commute.admit()
    assert {row["activity"] for row in commute.export("summary")} == {"2"}


def test_a_show_of_hands_plays_for_a_room_without_phones(commute):
    commute.press(hands=2)
    assert "Hill Pass cost you" in words(commute.projector)
    assert commute.do("next", step=commute.step, hands=9).status_code == 422


def test_a_pause_stops_moves_and_the_timer(commute):
    (student,) = commute.admit()
    commute.do("settings", timer=30, paused=1)
    assert (student.pick(0).status_code, "data-seconds" in student.screen) == (409, False)
    commute.do("settings", paused=0)
    assert (student.pick(0).status_code, "data-seconds" in student.screen) == (200, True)


def test_reveal_when_all_have_moved_waits_for_all(app, commute):
    students = commute.admit(2)
    commute.do("settings", auto_reveal=1)
    for student, expected in zip(students, "12", strict=True):
        student.pick(0)
        in_background(app, background_tasks.keep_time, commute.code)
        assert field(student.screen, "round") == expected


def test_a_thousand_join_from_one_address_some_with_mistyped_codes(commute):
    api, typed = commute.client, " ".join(commute.code.lower())
    names = set()
    for number in range(1000):
        if number % 5 == 0:
            assert api.post("/api/rooms/OOPS/players", json={}).status_code == 404
        names.add(api.post(f"/api/rooms/{typed}/players", json={}).json["name"])
    assert len(names) == 1000
    assert Student(commute.app, typed).room.endswith(commute.code)
    assert not set(codes.ALPHABET) & set("0OQD1IL2Z5S8B6GUV")


def test_a_personal_code_moves_a_seat_and_its_game(app, teacher):
    teacher.begin("selfpaced", level="optimist-pessimist")
    (student,) = teacher.admit()
    game = student.own_game()
    student.move(game, 1, label=1)
    personal = shown(student.get(f"{student.room}/seat").text, "personal-code")
    other = Visitor(app)
    assert other.post("/join", code=teacher.code, personal="CCCC").status_code == 422
    other.post("/join", code=teacher.code, personal=personal.lower())
    assert 'data-played="1"' in other.get(student.room).text
    assert other.move(game, 2, label=0).status_code == 200
    assert student.move(game, 3, label=1).status_code == 404
    assert personal.replace(" ", "") not in teacher.projector.replace(" ", "")


def test_a_chosen_name_reaches_the_projector_only_by_leave_and_as_text(teacher):
    rude = "=<i>rude</i>"
    teacher.client.post(f"/api/rooms/{teacher.code}/players", json={"name": rude})
    (student,) = teacher.admit()
    assert "rude" not in teacher.projector
    assert student.post(f"{student.room}/seat", name="Ada").status_code == 422
    teacher.do("settings", own_names=1)
    student.post(f"{student.room}/seat", name="Ada\u202e\n")
    assert escape(rude) in teacher.projector
    assert student.name == "Ada"
    teacher.begin("bet", question="+1?")
    row = teacher.export("summary")[0]
    assert (row["player"], row["title"]) == (f"'{rude}", "'+1?")


def test_rename_remove_readmit_and_lock(app, commute):
    (student,) = commute.admit()
    (who,) = commute.student_ids()
    screen = student.screen
    commute.do(f"students/{who}/rename", name="Grace")
    commute.do(f"students/{who}/remove")
    student.post("/join", code=commute.code)
    assert student.pick(0, screen).status_code == 403
    commute.do("settings", locked=1)
    assert Visitor(app).post("/join", code=commute.code).status_code == 403
    commute.do(f"students/{who}/readmit")
    assert (student.pick(0).status_code, student.name) == (200, "Grace")


def test_a_pick_that_never_counted_is_not_exported(commute):
    commute.admit()[0].pick(1)
    commute.do(f"students/{commute.student_ids()[0]}/remove")
    commute.press()
    assert [(row["missed"], row["status"]) for row in commute.export()] == [("1", "removed")]


def test_300_students_and_100_rounds_export_30000_rows(app, teacher):
    teacher.begin("lockstep", level="commute", rounds=100)
    store, code = app.extensions["store"], teacher.code

    def fill(db):
        activity = rooms.situation(db, code).activity.id
        for seat in range(300):
            student = attendance.join(db, code, f"player-{seat}")
            for number in range(1, 101 if seat < 10 else 3):
                picks.record(db, activity, number, student.id, seat % 4)

    store.write(fill)
    for number in range(1, 101):
        teacher.do("next", step=number)
    rows = teacher.export()
    assert len(rows) == 30_000
    assert sum(row["missed"] == "0" for row in rows) == 10 * 100 + 290 * 2


def test_with_chance_the_first_game_counts_and_a_retry_gets_new_rounds(teacher):
    teacher.begin("selfpaced", level="commute", rounds=3)
    (student,) = teacher.admit()
    first = student.own_game()
    assert student.own_game(again=1) == first
    pages = [student.move(first, number, choice=0).text for number in (1, 2, 3)]
    second = student.own_game(again=1)
    retry = [student.move(second, number, choice=0).text for number in (1, 2, 3)]
    traffic = [
        each[-1].partition('id="history"')[2].partition("</table>")[0] for each in (pages, retry)
    ]
    assert traffic[0] != traffic[1]
    (row,) = teacher.export("summary")
    assert round(100 * float(row["cost"])) == float(shown(pages[-1], "cost"))
    assert [row["try"] for row in teacher.export()] == list("111222")


def test_undo_and_hints_cannot_show_the_future_in_a_room(teacher):
    teacher.begin("selfpaced", level="market-maker")
    (student,) = teacher.admit()
    game = student.own_game()
    student.move(game, 1, label=1)
    assert student.post(f"{game}/undo", HTMX, round=2).status_code == 422
    teacher.begin("selfpaced", level="halving")
    assert student.move(game, 2, label=1).status_code == 409
    assert student.post(f"{student.own_game()}/hint", HTMX, round=1).status_code == 422


@pytest.mark.parametrize("level", ["commute", "halving", "elimination", "traffic-leader"])
def test_bots_finish_a_game_that_the_projector_replays_without_a_name(app, teacher, level):
    teacher.do("bots", count=2)
    teacher.begin("selfpaced", level=level)
    for _ in range(400):
        if in_background(app, background_tasks.move_bots, teacher.code) is None:
            break
    assert "2 of 2 have finished" in words(teacher.projector)
    teacher.do("replay"), teacher.press()
    assert "Round 1 of" in teacher.projector
    assert "(bot)" not in teacher.projector
    teacher.do("bots", count=0)
    assert teacher.export() == []


def test_the_console_says_whether_another_device_has_got_through(app, teacher, monkeypatch):
    assert "--classroom" in teacher.get(teacher.room).text
    assert 'class="qr"' not in teacher.projector
    monkeypatch.setitem(app.config, "CLASSROOM_PORT", 8000)
    monkeypatch.setattr(addresses, "own_addresses", lambda: ["192.0.2.1", "198.51.100.1"])
    teacher.admit()
    assert "No other device" in teacher.get(teacher.room).text
    elsewhere = {"REMOTE_ADDR": "192.0.2.77"}
    teacher.client.post(f"/api/rooms/{teacher.code}/players", json={}, environ_base=elsewhere)
    assert "Another device has reached" in teacher.get(teacher.room).text
    teacher.do("settings", address="http://198.51.100.1:8000")
    assert "198.51.100.1:8000/join" in teacher.projector


@pytest.mark.sqlite
def test_deleting_a_room_leaves_no_trace_on_disk(app, teacher):
    teacher.begin("selfpaced", level="commute")
    (student,) = teacher.admit()
    teacher.do(f"students/{teacher.student_ids()[0]}/rename", name="Zebedee Quux")
    game = student.own_game()
    assert b"Zebedee" in bytes_on_disk(app.extensions["store"])
    teacher.do("delete")
    assert student.get(student.room).status_code == student.get(game).status_code == 404
    assert b"Zebedee" not in left_on_disk(app.extensions["store"])


def test_a_replay_stops_the_timer(commute):
    (student,) = commute.admit()
    student.pick(0), commute.press(), commute.do("settings", timer=30), commute.do("replay")
    assert "data-seconds" not in student.screen
    commute.press("end-replay")
    assert "data-seconds" in student.screen


def test_a_replay_cannot_show_rounds_that_classmates_have_yet_to_play(teacher):
    teacher.begin("selfpaced", level="flights", rounds=1)
    (student,) = teacher.admit()
    student.move(student.own_game(), 1, choice=0)
    assert teacher.do("replay").status_code == 422
    teacher.press()
    assert teacher.do("replay").status_code == 200


def test_a_removed_students_bet_stays_in_the_export(teacher):
    teacher.begin("bet", question="How many?")
    teacher.admit()[0].pick(7), teacher.press()
    teacher.do(f"students/{teacher.student_ids()[0]}/remove")
    assert [(row["choice"], row["missed"]) for row in teacher.export()] == [("7.0", "0")]


def test_a_students_results_keep_up_with_a_self_paced_class(teacher):
    teacher.begin("selfpaced", level="optimist-pessimist", rounds=1)
    for place, (student, label) in enumerate(zip(teacher.admit(2), (1, 0), strict=True), 1):
        student.move(student.own_game(), 1, label=label)
        assert f"in place {place} of {place}" in words(student.get(f"{student.room}/results").text)


def test_the_mind_reader_keeps_its_secret_until_the_activity_ends(teacher):
    teacher.begin("selfpaced", level="mind-reader", rounds=10)
    (student,) = teacher.admit()
    game = student.own_game()
    assert "Randomized" not in student.move(game, 1, taps="01" * 5).text
    teacher.press()
    assert "Randomized" in student.get(game).text


@pytest.mark.parametrize(
    ("answer", "ticked"),
    [("no", ["No"]), ("1. Really.", ["1"]), ("1.5.", ["1.5"]), ("No one knows.", [])],
)
def test_an_option_is_ticked_only_when_the_revealed_answer_names_it(teacher, answer, ticked):
    teacher.begin("bet", question="Which?", options="No\n1\n1.5", answer=answer)
    (student,) = teacher.admit()
    student.pick(0), teacher.press(), teacher.press()
    assert not re.search("✓|That is right", teacher.projector + student.screen)
    teacher.press()
    assert re.findall("✓ ([^<]+)", teacher.projector) == ticked
    assert ("That is right" in student.screen) == (ticked == ["No"])


def test_a_large_bet_is_shown_as_it_was_typed(teacher):
    teacher.begin("bet", question="How many?")
    assert "Saved: 1,048,576" in words(teacher.admit()[0].pick(1048576).text)


def test_a_link_with_a_wrong_code_leads_to_the_form(visitor):
    page = visitor.get("/join/oops")
    assert (page.status_code, field(page.text, "code")) == (404, "OOPS")
    assert "no room" in page.text


def test_the_roster_keeps_its_search_and_page_through_a_change(teacher):
    teacher.do("bots", count=51)
    page = teacher.get(f"{teacher.room}/roster?name=bot&page=2").text
    remove = unescape(re.search(r'action="([^"]+/remove[^"]*)"', page)[1])
    assert teacher.post(remove).location == f"{teacher.room}/roster?name=bot&page=2"


def test_the_console_follows_a_replay_to_its_end(commute):
    commute.admit()[0].pick(0), commute.press(), commute.do("replay")
    assert "Next round of the replay" in commute.get(commute.room).text
    commute.press()
    console = commute.get(commute.room).text
    assert shown(console, "status") == "Round 1 of 1" and "Back to the class" in console
    commute.press()
    assert shown(commute.projector, "status") == "Round 2/5"


def test_the_projector_shows_a_better_second_try(teacher):
    teacher.begin("selfpaced", level="optimist-pessimist", rounds=1)
    (student,) = teacher.admit()
    for label in (0, 1):
        student.move(student.own_game(again=1), 1, label=label)
        assert shown(teacher.projector, "regret") == str(label)


def test_a_few_wild_values_do_not_blur_everyone_elses():
    bets = {bar.label: bar.height for bar in binned([*range(1, 17), 4, 4] * 2 + [1000]).bars}
    assert [bets[label] for label in ("3", "4", "16", "≥17")] == [2, 6, 2, 1]
    regrets = binned([5 / 3] * 200 + [0.1, 0.2, 0.3, 2.1, 2.2, 2.3]).bars
    assert "1.67" in max(regrets, key=lambda bar: bar.height).label


def test_the_report_numbers_activities_as_the_export_does_and_keeps_a_show_of_hands(teacher):
    teacher.begin("bet", question="Anyone?")
    teacher.begin("lockstep", level="commute")
    teacher.press(hands=1)
    teacher.admit()
    teacher.begin("congestion")
    teacher.press()
    report = words(teacher.get(f"{teacher.room}/report").text)
    assert re.findall(r"(\d)\. [\w ]+ by show of hands", report) == ["2"]
    assert "You are the traffic" not in report
    assert {row["activity"] for row in teacher.export()} == {"2", "3"}


def test_a_histogram_says_when_its_bars_hold_rounded_values():
    bets = [*range(3, 17), 4, 8] * 2
    assert "nearest" not in histogram([*bets, 1000], "bets")
    assert "bets, to the nearest 1: 2 for 3, 4 for 4, 3 for 5" in histogram([*bets, 4.5], "bets")
    assert "bets, to the nearest 20:" in histogram([10 * bet for bet in bets], "bets")


def test_the_back_key_reopens_games_that_were_ended_by_mistake(teacher):
    teacher.begin("selfpaced", level="mind-reader", rounds=10)
    (student,) = teacher.admit()
    game = student.own_game()
    student.move(game, 1, label=1)
    teacher.press()
    assert student.move(game, 2, label=0).status_code == 409
    teacher.press("back")
    assert student.move(game, 2, label=0).status_code == 200
    assert [row["choice"] for row in teacher.export()] == ["1", "0"]


def test_the_mind_reader_has_results_when_it_is_ended_early(teacher):
    done, stopped, _ = teacher.admit(3)
    teacher.begin("selfpaced", level="mind-reader", rounds=10)
    done.move(done.own_game(), 1, taps="0" * 10)
    stopped.move(stopped.own_game(), 1, taps="0" * 7)
    assert students_charted(teacher) == 1 and "Unfinished" not in teacher.projector
    teacher.press()
    assert students_charted(teacher) == 2 and "Unfinished games count" in teacher.projector
    assert "has no place" in stopped.screen


def test_totals_that_were_cut_short_are_shown_only_if_nobody_finished(teacher):
    first, second = teacher.admit(2)
    teacher.begin("selfpaced", level="commute", rounds=2)
    games = first.own_game(), second.own_game()
    first.move(games[0], 1, choice=0), second.move(games[1], 1, choice=0)
    teacher.press()
    assert students_charted(teacher) == 2 and "On average" in teacher.projector
    teacher.press("back")
    first.move(games[0], 2, choice=0)
    teacher.press()
    assert students_charted(teacher) == 1 and "Unfinished" not in teacher.projector


@pytest.mark.parametrize("level", LEVELS)
def test_any_level_has_results_after_one_round(teacher, level):
    def play_a_round(db):
        activity = furnishing.current(db, teacher.code)
        furnishing.play_on(db, activity.api_start(activity.students[0]), 1)

    teacher.admit()
    teacher.begin("selfpaced", level=level)
    teacher.app.extensions["store"].write(play_a_round)
    teacher.press()
    assert students_charted(teacher) == 1


def students_charted(teacher):
    bars = re.search(r'aria-label="students, by [^:]*: ([^"]*)"', teacher.projector)[1]
    return sum(map(int, re.findall(r"(\d+) for", bars)))


def test_reopened_games_offer_to_carry_on(teacher):
    begun, idle = teacher.admit(2)
    teacher.begin("selfpaced", level="mind-reader")
    begun.move(begun.own_game(), 1, label=1)
    teacher.press(), teacher.press("back")
    assert "Carry on" in pushed(begun) and "Play" in pushed(idle)


def test_a_reopened_exercise_offers_to_carry_on(teacher):
    begun, idle = teacher.admit(2)
    teacher.begin("exercise", exercise="epsilon-100")
    Work.in_class(begun).answer(["0.9"])
    teacher.press(), teacher.press("back")
    assert "Carry on" in pushed(begun) and "Start" in pushed(idle)


def pushed(student):
    """What a live update shows, which never holds the student's own work."""
    code, player = student.room.rpartition("/")[2], furnishing.player_of(student)
    app = student.client.application
    with app.test_request_context(), app.extensions["store"].read() as db:
        seated = rooms.situation(db, code, player).student
        return words(furnishing.current(db, code).phones()(seated))


def test_a_show_of_hands_is_refused_once_a_phone_has_moved(commute):
    (student,) = commute.admit()
    student.pick(0)
    assert commute.do("next", step=commute.step, hands=2).status_code == 422
    assert commute.export() == []


def test_a_name_that_the_instructor_gave_stays(teacher):
    teacher.do("settings", own_names=1)
    (student,) = teacher.admit()
    assert student.post(f"{student.room}/seat", name="Rude").status_code == 303
    teacher.do(f"students/{teacher.student_ids()[0]}/rename", name="Polite")
    assert student.post(f"{student.room}/seat", name="Rude").status_code == 422
    assert student.name == "Polite"


def test_each_phone_without_javascript_gets_its_own_token_in_a_shared_screen(commute):
    for student in commute.admit(2):
        page = student.get(student.room).text
        form = {name: field(page, name) for name in ("csrf_token", "activity", "round")}
        assert student.post(f"{student.room}/moves", choice=1, **form).status_code == 303
