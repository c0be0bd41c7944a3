"""What a server that stays up needs: several processes, a new key, and limits on strangers."""

import logging
import os
import signal
import socket
import sys
from contextlib import ExitStack

import httpx
import psutil
import pytest
from click.testing import CliRunner
from sqlalchemy import event

from tests.remote import Room, bearing, sign_in, take_a_seat, wait_for
from tests.support import KEY, Server, Visitor, eventually
from webapp.commands import main
from webapp.play import actions
from webapp.rooms import wrong_codes
from webapp.server.app import create_app
from webapp.storage import Store
from webapp.web import lanes, size_limit


def client(server):
    return httpx.Client(base_url=server.url, timeout=20)


def command(*arguments):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    return result.output.strip()


def test_two_processes_serve_one_room_and_either_may_be_killed(own_server):
    with Server(own_server.database) as other, client(own_server) as here, client(other) as there:
        room = Room(here)
        token = room.join()
        take_a_seat(here, room.code), take_a_seat(there, room.code)
        stream = f"/rooms/{room.code}/stream"
        with here.stream("GET", stream) as near, there.stream("GET", stream) as far:
            phones = [near.iter_lines(), far.iter_lines()]
            for phone in phones:
                wait_for(phone, "Round 1/")
            room.post("moves", token, round=1, choice=2)
            room.http = there
            room.post("reveal", KEY, round=1)
            for phone in phones:
                wait_for(phone, "Round 2/")
            room.http = here
            room.post("moves", token, round=2, choice=3)
            own_server.kill()
            room.http = there
            room.post("reveal", KEY, round=2)
            wait_for(phones[1], "Round 3/")
        assert [past["choice"] for past in room.state(token)["history"]] == [2, 3]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize("ending", ["Ctrl-C", "killed"])
def test_one_command_serves_from_two_processes_which_stop_together(tmp_path, capfd, ending):
    server = Server(tmp_path / "arena.sqlite3", "--processes", 2).start()
    first = psutil.Process(server.process.pid)
    everyone = [first, *first.children()]

    def has_a_phone(process):
        return any(each.raddr for each in process.net_connections("tcp"))

    with ExitStack() as opened:
        opened.callback(server.kill)
        room, phones = Room(http := opened.enter_context(client(server))), []
        take_a_seat(http, room.code)

        def one_more_reaches_the_second():
            stream = opened.enter_context(http.stream("GET", f"/rooms/{room.code}/stream"))
            phones.append(stream.iter_lines())
            wait_for(phones[-1], "Round 1/")
            if len(phones) > 8:  # a seat may have only a few streams
                phones.pop(0).close()
            return any(map(has_a_phone, everyone[1:]))

        eventually(one_more_reaches_the_second)
        one_more_reaches_the_second()
        room.post("reveal", KEY, round=1)
        for phone in phones[-3:]:
            wait_for(phone, "Round 2/")
        if ending == "killed":
            first.kill()
        else:  # a terminal tells them all
            for process in everyone:
                os.kill(process.pid, signal.SIGINT)
            assert server.process.wait(20) == 0
            assert [each.name for each in tmp_path.iterdir()] == ["arena.sqlite3"]
        eventually(lambda: not any(map(is_alive, everyone)))
    assert not capfd.readouterr().err


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_new_key_signs_out_the_old_one_and_loses_nothing(new_database):
    database = new_database()
    with Server(database, key=None) as server, client(server) as http:
        old = command("key", "--database", database)
        sign_in(http, old)
        console = http.post("/teach").headers["location"]
        with http.stream("GET", f"{console}/console/stream") as stream:
            lines = stream.iter_lines()
            wait_for(lines, "Waiting for students")
            new = command("key", "--replace", "--database", database)
            wait_for(lines, "signed out")
        assert http.get(console).status_code == sign_in(http, old).status_code == 403
        sign_in(http, new)
        assert http.get(console).status_code == 200
        assert new not in http.post("/teach/key").text
        assert http.get(console).status_code == 200
        server.process.terminate()
        assert old not in server.process.stdout.read()


def test_guessing_codes_is_cut_off_but_those_in_the_room_play_on(app, teacher, monkeypatch):
    monkeypatch.setattr(wrong_codes, "MOST_MISSES", 5)
    hall = app.test_client()
    hall.environ_base["REMOTE_ADDR"] = "192.0.2.9"
    room = Room(hall)
    token = room.join()
    assert {hall.get("/join/WRONG0").status_code for _ in range(9)} == {404}
    guesses = [hall.get(f"/join/WRONG{number}").status_code for number in range(6)]
    assert guesses == [404] * 5 + [429]
    assert hall.get(f"/rooms/{room.code}").status_code == 429
    assert room.post("moves", token, round=1, choice=0).status_code == 200
    assert room.post("reveal", KEY, round=1).status_code == 200
    for path in (room.path, "/api/rooms/WRONG9"):
        assert hall.get(path, headers=bearing("invented")).status_code == 429


def test_phones_that_stall_in_mid_request_hold_nobody_up(own_server):
    with ExitStack() as stalled, client(own_server) as http:
        for _ in range(2 * lanes.THREADS["others"]):
            phone = stalled.enter_context(socket.create_connection(("127.0.0.1", own_server.port)))
            phone.sendall(
                b"POST /join HTTP/1.1\r\nHost: arena\r\nContent-Length: 50\r\n"
                b"Content-Type: application/x-www-form-urlencoded\r\n\r\ncode="
            )
        room = Room(http)
        assert room.post("moves", room.join(), round=1, choice=0).status_code == 200
        assert http.post(f"{room.path}/players", content=iter([b"{", b"}"])).status_code == 201
        assert http.post(f"{room.path}/players", content=iter([b" " * 9000] * 9)).status_code == 413


def test_a_full_server_turns_visitors_away_before_classes(app, teacher, visitor, monkeypatch):
    teacher.begin("selfpaced", level="commute")
    (student,) = teacher.admit()
    in_class, alone = student.own_game(), visitor.start("commute")
    monkeypatch.setattr(size_limit, "VISITORS_LIMIT", 0)
    assert visitor.post("/levels/commute").status_code == 503
    assert visitor.move(alone, 1, choice=0).status_code == 503
    assert student.move(in_class, 1, choice=0).status_code == 200
    monkeypatch.setattr(size_limit, "CLASSES_LIMIT", 0)
    assert student.move(in_class, 2, choice=0).status_code == 503
    assert visitor.post(f"{alone}/delete").status_code == 303
    assert teacher.do("delete").headers["HX-Redirect"] == "/teach"


def test_prune_deletes_old_solo_games_and_keeps_the_classs(own_server):
    with client(own_server) as http:
        room = Room(http)
        take_a_seat(http, room.code)
        game = http.post("/levels/commute").headers["location"]
        prune = ("prune", "--yes", "--database", own_server.database, "--days")
        assert command(*prune, "1") == "Deleted 0 games and 0 tables."
        assert command(*prune, "0") == "Deleted 1 game and 0 tables."
        assert http.get(game).status_code == 404
        assert room.post("reveal", KEY, round=1).status_code == 200


def test_a_fault_is_logged_without_its_address(app, monkeypatch, caplog):
    visitor = Visitor(app)
    game = visitor.start("commute")
    monkeypatch.setitem(app.config, "PROPAGATE_EXCEPTIONS", False)
    monkeypatch.setattr(actions, "judged", lambda *_: 1 / 0)
    with caplog.at_level(logging.ERROR):
        assert visitor.move(game, 1, choice=0).status_code == 500
    assert "/games/<game_id>/moves" in caplog.text
    assert game not in caplog.text


@pytest.mark.sqlite
def test_a_full_disk_gives_a_clear_error_and_no_acknowledgement(new_database):
    store = Store(new_database())
    visitor = Visitor(create_app(store))
    game = visitor.start("commute", rounds=1000)

    def cap(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")  # SQLite raises it to the present size

    event.listen(store.engine.pool, "checkout", cap)
    try:
        answers = (visitor.move(game, number, choice=0) for number in range(1, 1001))
        saved, refused = next(each for each in enumerate(answers) if each[1].status_code != 200)
    finally:
        event.remove(store.engine.pool, "checkout", cap)
        store.engine.dispose()
    assert (refused.status_code, "not saved" in refused.text) == (503, True)
    assert visitor.move(game, saved + 1, choice=0).status_code == 200
    store.close()


def test_a_form_posted_from_another_site_does_not_replace_the_players_cookie(app):
    refused = app.test_client().post("/levels/commute")
    assert (refused.status_code, refused.headers.get("Set-Cookie")) == (400, None)


def test_workers_that_cannot_start_give_a_message(visitor, monkeypatch):
    def out_of_processes(*_, **__):
        raise OSError("Resource temporarily unavailable")

    monkeypatch.setattr("pebble.ProcessPool.schedule", out_of_processes)
    answer = visitor.post("/lab/tables", text="A,B\n0,1\n")
    assert (answer.status_code, "Try again" in answer.text) == (503, True)
