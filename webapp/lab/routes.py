"""The lab's page, and its charts and numbers as files."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from game import Refusal
from game.adversaries import ADVERSARIES
from webapp import jobs
from webapp.boards.data import DATA_SETS
from webapp.drawing.numbers import counted
from webapp.lab import figures, uploads
from webapp.lab.presets import WHAT_IF
from webapp.lab.reporting import report_for
from webapp.lab.round_downloads import every_round
from webapp.lab.settings import LINE_UP, VIEWS, as_typed, checked
from webapp.lab.sources import game_title, summary_of
from webapp.lab.views import LabReport
from webapp.people.browser import current_device
from webapp.storage import games, tables
from webapp.storage.rows import On
from webapp.web.database import store
from webapp.web.downloads import attachment, csv_download
from webapp.web.pages import page_or_block

blueprint = Blueprint("lab", __name__, url_prefix="/lab")
blueprint.register_blueprint(uploads.blueprint)

RECENT_GAMES = 8
ADVERSARY_TITLES = {name: script.title for name, script in ADVERSARIES.items()}


@blueprint.get("")
def index() -> ResponseReturnValue:
    typed, settings, source, found, complaint = as_typed(request.args), None, None, None, ""
    try:
        settings = checked(typed)
        source = store().fetch(summary_of, settings)
        if "stopped" not in request.args:
            found = report_for(settings, source, current_device(), new="again" not in request.args)
    except Refusal as refusal:
        complaint = str(refusal)
    is_done = isinstance(found, LabReport)
    page = page_or_block(
        "lab/index.html",
        "results",
        typed=typed,
        settings=source and settings,
        source=source,
        report=is_done and found,
        pending=not is_done and found,
        complaint=complaint,
        sources=source_choices,
        adversaries=ADVERSARY_TITLES,
        learners=LINE_UP,
        views=VIEWS,
        figures=figures,
        what_if=WHAT_IF,
    )
    if complaint:
        return page, 422
    return page, 202 if found and not is_done else 200


@blueprint.post("/cancel")
def cancel() -> ResponseReturnValue:
    address = checked(as_typed(request.args)).address
    jobs.stop_watching(current_device())
    return redirect(f"{url_for('.index')}?{address}&stopped=1", 303)


@blueprint.get("/<int:number>.<any(svg, csv):ending>")
def download(number: int, ending: str) -> ResponseReturnValue:
    """The chart or numbers of a section of the page with the same query, counted from 1."""
    settings = checked(as_typed(request.args))
    source = store().fetch(summary_of, settings)
    report = report_for(settings, source, watcher=None)
    if not isinstance(report, LabReport):
        return redirect(f"{url_for('.index')}?{settings.address}", 303)
    name = f"{settings.view}-{number}.{ending}"
    section = dict(enumerate(report.sections, 1)).get(number)
    if not section or (ending == "svg" and not section.wide):
        abort(404, "This set-up has no such chart.")
    if ending == "svg":
        return attachment(name, figures.as_file([section.wide]), "image/svg+xml")
    return csv_download(name, section.rows) if section.rows else every_round(name, settings, source)


def source_choices() -> dict[str, dict[str, str]]:
    with store().read() as db:
        played = games.matching(db, player=On(current_device()), over=True, limit=RECENT_GAMES)
        uploaded = tables.of_player(db, current_device())
    return {
        "Adversaries": ADVERSARY_TITLES,
        "Real data": {name: data.source.title for name, data in DATA_SETS.items()},
        "Your tables": {
            f"table:{stored.link}": stored.title for stored in uploaded if stored.rounds
        },
        "Finished games": {
            f"game:{game.replay}": f"{game_title(game)}, {counted(game.played, 'round')}"
            for game in played
        }
        | {"game": "A game, by its replay link…"},
    }
