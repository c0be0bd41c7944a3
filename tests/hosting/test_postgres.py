import subprocess

import httpx
import psycopg
from click.testing import CliRunner

from tests.remote import Room, take_a_seat, wait_for
from tests.support import KEY, Server, eventually
from webapp.commands import main


def test_a_database_crash_loses_no_acknowledged_move_and_phones_carry_on(cluster):
    database = cluster.new_database()
    with (
        Server(database) as one,
        Server(database) as other,
        httpx.Client(base_url=one.url, timeout=20) as http,
        httpx.Client(base_url=other.url, timeout=20) as phone,
    ):
        room = Room(http)
        token = room.join()
        take_a_seat(phone, room.code)
        with phone.stream("GET", f"/rooms/{room.code}/stream") as stream:
            lines = stream.iter_lines()
            wait_for(lines, "Round 1/")
            assert room.post("moves", token, round=1, choice=2).status_code == 200
            cluster.crash()
            refused = room.post("moves", token, round=1, choice=3)
            cluster.start()
            assert (refused.status_code, "not saved" in refused.text) == (503, True)
            assert room.post("reveal", KEY, round=1).status_code == 200
            wait_for(lines, "Round 2/")
        assert room.state(token)["history"][0]["choice"] == 2


def test_a_dump_restores_the_room(cluster, tmp_path):
    original, copy, dump = cluster.new_database(), cluster.new_database(), tmp_path / "arena.dump"
    with Server(original) as server, httpx.Client(base_url=server.url) as http:
        room = Room(http)
        token = room.join()
        room.post("moves", token, round=1, choice=2)
        subprocess.run([cluster.programs / "pg_dump", "-Fc", "-f", dump, original], check=True)
    subprocess.run([cluster.programs / "pg_restore", "-d", copy, dump], check=True)
    with Server(copy) as server, httpx.Client(base_url=server.url) as room.http:
        assert room.state(token)["choice"] == 2


def test_health_follows_a_database_that_goes_down_or_becomes_read_only(cluster):
    database = cluster.new_database()

    def restart(read_only):
        with psycopg.connect(database, autocommit=True) as db:
            db.execute("SET default_transaction_read_only = off")
            db.execute(
                f"ALTER DATABASE {db.info.dbname} SET default_transaction_read_only = {read_only}"
            )
        cluster.crash()
        cluster.start()

    with Server(database) as server, httpx.Client(base_url=server.url, timeout=20) as http:
        room = Room(http)
        token = room.join()
        cluster.crash()
        down = http.get("/healthz")
        cluster.start()
        assert down.status_code == 503
        eventually(lambda: http.get("/healthz").status_code == 200)
        restart(read_only=True)
        assert "not saved" in room.post("moves", token, round=1, choice=2).text
        eventually(lambda: http.get("/healthz").status_code == 503)
        started = CliRunner().invoke(main, ["key", "--database", database])
        assert (started.exit_code, "read-only" in started.stderr) == (1, True)
        restart(read_only=False)
        eventually(lambda: http.get("/healthz").status_code == 200)
