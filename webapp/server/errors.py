"""Turns whatever goes wrong into a sentence: on a page, in a notice or as JSON."""

from concurrent.futures import BrokenExecutor

from flask import Flask, Response, current_app, make_response, render_template, request
from sqlalchemy import exc
from werkzeug.exceptions import HTTPException, NotFound

from game import Refusal
from webapp.jobs import NOT_STARTED
from webapp.rooms.activities.base import Paused
from webapp.storage.errors import Missing
from webapp.web.pages import from_htmx, status_of

# A refusal that will pass says when to try again, in seconds. No other has a Retry-After header.
WAITS = {429: 600, 503: 2}
PAUSE_WAIT = 2
UNSTORABLE = "That holds a character or a number that cannot be stored."


def complaint(message: object, status: int, wait: int | None = None) -> Response:
    wait = wait or WAITS.get(status)
    headers = {"Retry-After": str(wait)} if wait else {}
    if request.path.startswith("/api/"):
        return make_response({"error": str(message)}, status, headers)
    if from_htmx():
        headers |= {"HX-Retarget": "#notice", "HX-Reswap": "innerHTML"}
    page = render_template("notice.html" if from_htmx() else "error.html", message=str(message))
    return make_response(page, status, headers)


def failed(error: HTTPException) -> Response:
    message = error.description or error.name
    if error.code == 413:
        message = f"That is too large: the limit is {request.max_content_length:,} bytes."
    elif message == NotFound.description:
        message = "There is nothing at this address."
    response = complaint(message, error.code or 500)
    response.headers.extend(each for each in error.get_headers() if each[0] != "Content-Type")
    return response


def unsaved(error: Exception) -> Response:
    current_app.logger.error("The database failed: %s", getattr(error, "orig", error))
    message = "That was not saved: the server’s disk is full or its database is out of reach."
    return complaint(message, 503)


def install(app: Flask) -> None:
    answer = app.register_error_handler
    answer(HTTPException, failed)
    for kind in Refusal, Missing:
        answer(kind, lambda refusal: complaint(refusal, status_of(refusal)))
    answer(Paused, lambda paused: complaint(paused.description, 409, PAUSE_WAIT))
    answer(BrokenExecutor, lambda _: complaint(NOT_STARTED, 503))
    answer(exc.DataError, lambda _: complaint(UNSTORABLE, 422))
    for fault in exc.TimeoutError, exc.OperationalError, exc.InternalError:
        answer(fault, unsaved)  # the last comes from a PostgreSQL that is read-only
