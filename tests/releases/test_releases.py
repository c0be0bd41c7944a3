"""What each released version stored still opens, says the same, and can be played on."""

import json
import shutil
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from itsdangerous import TimestampSigner

from tests import furnishing
from tests.classroom import Instructor, rows_of
from tests.support import KEY
from webapp.rooms.lessons.reader import read_lesson
from webapp.server.app import create_app
from webapp.storage import Store, games, rooms

RELEASES = sorted(Path(__file__).parent.glob("*.zip"))
assert RELEASES


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def release(request, tmp_path, monkeypatch):
    shutil.unpack_archive(request.param, tmp_path)
    kept = json.loads((tmp_path / "kept.json").read_text("utf-8"))
    monkeypatch.setenv("REGRET_ARENA_KEY", KEY)
    location = str(tmp_path / "arena.sqlite3")
    if request.config.getoption("--postgres"):
        location = request.getfixturevalue("cluster").copy_of(location)
    store = Store(location)
    app = create_app(store)
    app.testing = True
    # The cookie is read on the day that it was made, or it would expire.
    _, made = app.session_interface.get_signing_serializer(app).loads(
        kept["cookie"], return_timestamp=True
    )
    monkeypatch.setattr(TimestampSigner, "get_timestamp", lambda _: int(made.timestamp()))
    browser = app.test_client()
    browser.set_cookie(app.config["SESSION_COOKIE_NAME"], kept["cookie"])
    yield SimpleNamespace(app=app, store=store, browser=browser, folder=tmp_path, **kept)
    store.close()


def test_every_page_opens_and_every_download_keeps_its_cells(release):
    assert [page for page in release.pages if release.browser.get(page).status_code != 200] == []
    for page, before in release.downloads.items():
        now = rows_of(release.browser.get(page))
        assert [{name: row[name] for name in before[0]} for row in now] == before, page
    assert read_lesson((release.folder / "lesson.toml").read_text("utf-8")).steps


def test_games_and_rooms_carry_on(release):
    with release.store.read() as db:
        begun, everywhere = games.matching(db, venue="solo", over=False), rooms.ROOMS.all(db)
    assert len(begun) > 20
    for game in begun:
        assert release.store.write(partial(furnishing.play_on, game=game)).over
    teacher = Instructor(release.app)
    for room in everywhere:
        if room.activity_id:
            teacher.room = f"/teach/{room.code}"
            teacher.press()
            assert int(teacher.step) == room.step + 1
