"""Calls every view with what its parameters name. Its template and its links get the same.

A parameter may name a variable of the address, or `db` with any of the `FINDERS`. With `db` a view
runs in one transaction. For a form that is a write job, so then the view must be short.
"""

from collections.abc import Callable
from contextvars import copy_context
from functools import cache, lru_cache, wraps
from inspect import signature
from typing import Any

from flask import Flask, Response, g, make_response, request
from sqlalchemy import Connection

from game import Refusal
from webapp.storage.batched_tasks import take_turns
from webapp.web.database import store
from webapp.web.marks import ViewMark
from webapp.web.pages import from_htmx, status_of

View = Callable[..., Any]
FINDERS: dict[str, View] = {}  # each is called as a view is
complains_on = ViewMark[View | None]("complaint_page", None)  # the page that shows a form's refusal
signature_of = lru_cache(1024)(signature)


def supplied(function: View) -> Any:
    names, known = signature_of(function).parameters, g.known
    for name in FINDERS.keys() & names - known.keys():
        known[name] = supplied(FINDERS[name])
    return function(**{name: known[name] for name in names if name in known})


def run(view: View, **known: object) -> Any:
    """Call a view. One that is given a `complaint` only reads."""
    g.known = known | (request.view_args or {})
    if "db" not in signature_of(view).parameters:
        return supplied(view)

    def job(db: Connection) -> Any:
        g.known["db"] = db
        return supplied(view)

    if request.method != "POST" or "complaint" in known:
        return store().fetch(job)
    context = copy_context()  # the request, for the writer's thread
    return store().write(lambda db: context.run(job, db))


def complained(page: View, refusal: Refusal) -> Response:
    return make_response(run(page, complaint=refusal), status_of(refusal))


def responder(view: View, page: View | None) -> View:
    @wraps(view)
    def respond(**_: object) -> Any:
        take_turns()
        try:
            return run(view)
        except Refusal as refusal:
            if not page or from_htmx():
                raise
            return complained(page, refusal)
        finally:
            take_turns()

    return respond


def install(app: Flask) -> None:
    """Call this once the application has all its views."""

    @cache
    def needed_by(endpoint: str) -> set[str]:
        rules = app.url_map.iter_rules(endpoint)
        return set.intersection(*(each.arguments.difference(each.defaults or ()) for each in rules))

    @app.url_defaults
    def keep_address(endpoint: str, values: dict[str, object]) -> None:
        """Let a link leave out what its page's address names, such as the room or the course."""
        if (lacking := needed_by(endpoint).difference(values)) and request:
            known = request.view_args or {}
            values.update({name: known[name] for name in lacking & known.keys()})

    app.context_processor(lambda: {"complaint": None} | g.get("known", {}))
    for endpoint, view in app.view_functions.items():
        app.view_functions[endpoint] = responder(view, complains_on.of(app, endpoint))
