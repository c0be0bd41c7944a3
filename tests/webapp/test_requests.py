"""A request that is too large is refused before it is parsed."""

import httpx
import pytest
from werkzeug import formparser

from tests.support import Server
from webapp.server.request_limits import LONGEST_HEAD

FORM = "application/x-www-form-urlencoded"


@pytest.mark.parametrize("form", [b"a&" * 100_000, b"a=" + b"b" * 21_000_000], ids=["many", "long"])
def test_no_route_parses_a_huge_form(app, teacher, monkeypatch, form):
    monkeypatch.setattr(formparser, "parse_qsl", None)
    addresses = app.url_map.bind("localhost")
    for rule in app.url_map.iter_rules():
        if "POST" in rule.methods:
            names = {
                name: min(getattr(converter, "items", [teacher.code]))
                for name, converter in rule._converters.items()
            }
            address = addresses.build(rule.endpoint, names, "POST")
            reply = teacher.client.post(address, data=form, content_type=FORM)
            assert 400 <= reply.status_code < 500, address


def test_headers_have_a_limit_that_bodies_do_not_use_up(tmp_path):
    with Server(tmp_path / "arena.sqlite3") as server, httpx.Client(base_url=server.url) as http:
        for _ in range(3):
            half = "a" * (LONGEST_HEAD // 2)
            assert http.get("/join", headers={"Padding": half}).status_code == 200
            assert http.post("/join", content=half * 20).status_code == 413
        try:
            assert http.get("/join", headers={"Padding": half * 40}).status_code == 400
        except httpx.TransportError:  # it may hang up while the rest is being sent
            assert http.get("/join").status_code == 200
