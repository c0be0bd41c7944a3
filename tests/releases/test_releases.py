"""What each released version stored still opens, says the same, and can be played on."""

from functools import partial
from pathlib import Path

import pytest

from tests import furnishing
from tests.classroom import Instructor, rows_of
from webapp.rooms.lessons.reader import read_lesson
from webapp.storage import games, rooms

RELEASES = sorted(Path(__file__).parent.glob("*.zip"))
assert RELEASES


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def release(request, unpack, reopen):
    return reopen(unpack(request.param))


def test_every_page_opens_and_every_download_keeps_its_cells(release):
    opened = partial(release.browser.get, follow_redirects=True)
    assert [page for page in release.pages if opened(page).status_code != 200] == []
    for page, before in release.downloads.items():
        now = rows_of(opened(page))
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
