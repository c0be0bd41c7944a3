"""What a phone is spared: the sidebar, the map, repeated markup and loose files."""

import asyncio
import gzip
import random
import re
import zlib
from functools import partial

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from tests.exercises import Work
from tests.remote import Room, next_frame, take_a_seat
from tests.support import HTMX, KEY, words
from webapp.drawing.stencils import stencil
from webapp.server import assets
from webapp.server.streams import BEAT, gzipped

MOVES = {
    "commute": {"choice": 1},
    "commute-switching": {"choice": 2},
    "fog": {"choice": 0},
    "market": {"choice": 1},
    "flights": {"choice": 0},
    "optimist-pessimist": {"label": 1},
    "mind-reader": {"taps": "0110"},
    "traffic-randomized": {"jamming": 1, "jam": 0},
}


def table_of(page):
    """Its words and fields, but for the map, the trail and the token, which the page keeps."""
    kept = r'<svg class="town .*?</svg>|<ol class="trail.*?</ol>'
    table = re.sub(kept, "", page.partition('id="sidebar"')[0], flags=re.S)
    return words(table), re.findall(r'name="(?!csrf)(\w+)" value="([^"]*)"', table)


@pytest.mark.parametrize("level", MOVES)
def test_a_brief_reply_shows_the_table_that_a_reload_would(visitor, level):
    game, burst = visitor.start(level), len(MOVES[level].get("taps", "1"))
    for number in range(1, 4 * burst, burst):
        brief = visitor.move(game, number, brief=1, **MOVES[level]).text
        whole = visitor.get(game, headers=HTMX).text
        assert table_of(brief) == table_of(whole)
        assert re.findall(r'data-traffic="\w+"', brief) == re.findall(r'data-traffic="\w+"', whole)
        assert "sidebar absent" in brief and not re.search("absent|data-omitted", whole)
    # A copy may follow a lost answer, so the page might lack anything.
    assert "absent" not in visitor.move(game, number, brief=1, **MOVES[level]).text


@pytest.mark.parametrize("screen", [{}, {"brief": 1}])
@pytest.mark.parametrize("level", MOVES)
def test_a_reply_goes_as_its_difference_from_the_last(visitor, level, screen):
    game, burst = visitor.start(level), len(MOVES[level].get("taps", "1"))
    move = partial(visitor.move, game, **MOVES[level], **screen)
    first = move(1, base="")
    second = move(1 + burst, base=first.headers["Reply-Name"])
    page = zlib.decompressobj(-15, first.data).decompress(second.data).decode()
    assert table_of(page) == table_of(visitor.get(game, headers=HTMX).text)
    assert len(second.data) < (700 if screen else 1200)
    assert "data-played" in move(1 + 2 * burst, base="forgotten").text


@pytest.mark.parametrize("proof", ["halving", "factor-of-two", "randomized", "winnow"])
def test_a_board_opens_on_a_phone_with_its_whole_table_and_no_sidebar(visitor, proof):
    work = Work.on(visitor, f"break-{proof}")
    brief = work.answer(work.question.key(), brief=1).text
    assert table_of(brief) == table_of(work.page)
    assert "sidebar absent" in brief and "data-omitted" not in brief


def test_an_ending_is_whole_and_a_refused_move_shows_no_new_round(commute):
    commute.begin("selfpaced", level="commute", rounds=2)
    (student,) = commute.admit()
    activity = re.search(r'name="activity" value="([^"]*)', student.screen)[1]
    page = student.post(f"{student.room}/play", HTMX, activity=activity).text
    game = re.search(r'data-slot="([^"]*)', page)[1]
    refused = student.move(game, 2, brief=1, choice=0)
    assert (refused.status_code, 'data-played="0"' in refused.text) == (409, True)
    assert len(gzip.compress(student.move(game, 1, brief=1, choice=0).data)) < 1200
    assert "Running totals" in student.move(game, 2, brief=1, choice=0).text


@given(
    st.lists(st.tuples(st.integers(0, 3), st.sampled_from([0, 1, 20, 3000, 70_000])), max_size=8)
)
def test_each_frame_can_be_unpacked_as_it_arrives(kinds):
    frames = [random.Random(seed).randbytes(size) or BEAT for seed, size in kinds]

    async def sent():
        for frame in frames:
            yield frame

    async def packed():
        return [each async for each in gzipped(sent())]

    chunks, browser = asyncio.run(packed()), zlib.decompressobj(31)
    assert [browser.decompress(each) for each in chunks] == [b"", *frames, b""]
    assert gzip.decompress(b"".join(chunks)) == b"".join(frames)


def test_a_round_takes_a_phone_few_bytes_and_a_laptop_gets_the_sidebar(own_server):
    with httpx.Client(base_url=own_server.url) as http:
        room = Room(http)
        take_a_seat(http, room.code)
        address = f"/rooms/{room.code}/stream"
        with http.stream("GET", address, headers={"Accept-Encoding": "identity"}) as stream:
            assert "Guarantee" in next_frame(stream.iter_lines())
        with http.stream("GET", f"{address}?brief=1") as stream:
            lines = stream.iter_lines()
            assert "Guarantee" not in next_frame(lines)
            before = stream.num_bytes_downloaded
            room.post("reveal", KEY, round=1)
            assert "Round 2/10" in next_frame(lines)
            assert stream.num_bytes_downloaded - before < 1000


@given(st.text(), st.text())
def test_a_stencil_gives_what_its_template_would(shared, own):
    def draw(name):
        return Markup("<p>{} <b>{}</b></p>").format("<hole 0>" + shared, name)

    assert stencil(draw, 1)(own) == draw(own)


@pytest.mark.parametrize("name", [*assets.BUNDLES, "art/cast.svg", "vendor/figtree-basic.woff2"])
def test_a_static_file_is_the_same_packed_or_not(visitor, name):
    plain = visitor.get(f"/static/{name}")
    packed = visitor.get(f"/static/{name}", headers={"Accept-Encoding": "gzip"})
    assert (gzip.decompress(packed.data) if packed.content_encoding else packed.data) == plain.data
    assert (
        len(packed.data) <= len(plain.data) > 1000 and "max-age" in plain.headers["Cache-Control"]
    )


@pytest.mark.parametrize("name", ["../pyproject.toml", "css", "css/../css/base.css", "js/none.js"])
def test_only_static_files_are_served(visitor, name):
    assert visitor.get(f"/static/{name}").status_code == 404
