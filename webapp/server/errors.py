"""Turns whatever goes wrong into a sentence: on a page, in a notice or as JSON."""

from concurrent.futures import BrokenExecutor

from flask import Flask, Response, jsonify, make_response, render_template, request
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import DataError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as NoConnection
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from game import Refusal
from webapp.jobs import NOT_STARTED
from webapp.rooms.pausing import Paused
from webapp.storage.errors import Missing
from webapp.web.pages import from_htmx, status_of

# A refusal that will pass says when to try again, in seconds. No other has a Retry-After header.
WAITS = {429: 600, 503: 2}
PAUSE_WAIT = 2


def complaint(message: str, status: int, wait: int | None = None) -> Response:
    wait = wait or WAITS.get(status)
    headers = {"Retry-After": str(wait)} if wait else {}
    if request.path.startswith("/api/"):
        return make_response(jsonify(error=message), status, headers)
    if from_htmx():
        headers |= {"HX-Retarget": "#notice", "HX-Reswap": "innerHTML"}
        return make_response(render_template("notice.html", message=message), status, headers)
    return make_response(render_template("error.html", message=message), status, headers)


def install(app: Flask) -> None:
    @app.errorhandler(Refusal)
    def refused(refusal: Refusal) -> Response:
        return complaint(str(refusal), status_of(refusal))

    @app.errorhandler(Paused)
    def paused(error: Paused) -> Response:
        return complaint(error.description, 409, PAUSE_WAIT)

    @app.errorhandler(Missing)
    def missing(error: Missing) -> Response:
        return complaint(str(error), 404)

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> Response:
        message = error.description or error.name
        if isinstance(error, CSRFError):
            message = "This page has expired, or cookies are off. Reload it and try again."
        elif isinstance(error, RequestEntityTooLarge):
            message = f"That is too large: the limit is {request.max_content_length:,} bytes."
        elif message == NotFound.description:
            message = "There is nothing at this address."
        response = complaint(message, error.code or 500)
        response.headers.extend(each for each in error.get_headers() if each[0] != "Content-Type")
        return response

    @app.errorhandler(DataError)
    def unstorable(error: DataError) -> Response:
        return complaint("That holds a character or a number that cannot be stored.", 422)

    @app.errorhandler(BrokenExecutor)
    def no_worker(error: BrokenExecutor) -> Response:
        return complaint(NOT_STARTED, 503)

    @app.errorhandler(NoConnection)
    @app.errorhandler(OperationalError)
    @app.errorhandler(InternalError)  # as from a PostgreSQL that is read-only
    def unsaved(error: Exception) -> Response:
        app.logger.error("The database failed: %s", getattr(error, "orig", error))
        message = "That was not saved: the server’s disk is full or its database is out of reach."
        return complaint(message, 503)
