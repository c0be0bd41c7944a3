"""The lab's page, and its charts and numbers as files."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from game import Refusal
from game.adversaries import ADVERSARIES
from webapp.boards.data import DATA_SETS
from webapp.drawing.numbers import counted, in_units
from webapp.lab import figures, reporting, uploads
from webapp.lab.presets import WHAT_IF, preset_for
from webapp.lab.round_downloads import every_round
from webapp.lab.settings import LINE_UP, VIEWS, Settings, TypedFields, as_typed, checked
from webapp.lab.sources import Origin, game_title, origin_of
from webapp.people.browser import current_player
from webapp.storage import games, lab_jobs, tables
from webapp.storage.lab_reports import Report
from webapp.web.database import store
from webapp.web.downloads import attachment, csv_download
from webapp.web.pages import from_htmx, page_or_block

blueprint = Blueprint("lab", __name__, url_prefix="/lab")
blueprint.register_blueprint(uploads.blueprint)
blueprint.add_app_template_filter(in_units, "in_units")
blueprint.add_app_template_filter(figures.short, "initials")

RECENT_GAMES = 8


@blueprint.get("")
def index() -> ResponseReturnValue:
    typed = as_typed(request.args)
    try:
        settings, origin = asked(typed)
    except Refusal as refusal:
        return page(typed, complaint=str(refusal)), 422
    if "stopped" in request.args:
        return page(typed, settings, origin)
    again = "again" in request.args
    found = reporting.outcome(store(), settings, origin, current_player(), again=again)
    if isinstance(found, reporting.Pending):
        return page(typed, settings, origin, pending=found), 202
    if found.failure:
        return page(typed, settings, origin, complaint=found.failure), 422
    return page(typed, settings, origin, report=found)


@blueprint.post("/cancel")
def cancel() -> ResponseReturnValue:
    address = checked(as_typed(request.args)).address
    store().write(lab_jobs.cancel, current_player())
    return redirect(f"{url_for('.index')}?{address}&stopped=1", 303)


@blueprint.get("/<int:number>.<any(svg, csv):ending>")
def download(number: int, ending: str) -> ResponseReturnValue:
    """Figure `number` of the page with the same query, counted from 1."""
    settings, origin = asked(as_typed(request.args))
    report = reporting.outcome(store(), settings, origin, current_player(), again=True)
    if not isinstance(report, Report) or report.failure:
        return redirect(f"{url_for('.index')}?{settings.address}", 303)
    name = f"{settings.view}-{number}.{ending}"
    if report.league and (number, ending) == (1, "csv"):
        return csv_download(name, report.league.rows)
    if not 1 <= number <= len(report.figures):
        abort(404, "This set-up has no such chart.")
    figure = report.figures[number - 1]
    if ending == "csv":
        return (
            csv_download(name, figure.rows) if figure.rows else every_round(name, settings, origin)
        )
    return attachment(name, figures.as_file([figure.wide]), "image/svg+xml")


def asked(typed: TypedFields) -> tuple[Settings, Origin]:
    settings = checked(typed)
    return settings, store().fetch(origin_of, settings)


def page(
    typed: TypedFields,
    settings: Settings | None = None,
    origin: Origin | None = None,
    **shown: object,
) -> str:
    blank = {"report": None, "pending": None, "complaint": None}
    context = {**blank, "preset": preset_for(settings), **shown}
    if not from_htmx():
        context |= {
            "typed": typed,
            "sources": source_choices(typed["source"], origin),
            "learners": LINE_UP,
            "views": VIEWS,
            "colours": figures.COLOURS,
            "what_if": WHAT_IF,
        }
    return page_or_block("lab/index.html", "results", settings=settings, origin=origin, **context)


def source_choices(chosen: str, origin: Origin | None) -> dict[str, dict[str, str]]:
    with store().read() as db:
        played = games.matching(db, player=current_player(), over=True, limit=RECENT_GAMES)
        uploaded = tables.of_player(db, current_player())
    groups = {
        "Adversaries": {name: script.title for name, script in ADVERSARIES.items()},
        "Real data": {name: data.title for name, data in DATA_SETS.items()},
        "Your tables": {
            f"table:{stored.link}": stored.title for stored in uploaded if stored.rounds
        },
        "Finished games": {
            f"game:{game.replay}": f"{game_title(game)}, {counted(game.played, 'round')}"
            for game in played
        }
        | {"game": "A game, by its replay link…"},
    }
    if not any(chosen in group for group in groups.values()):
        groups["From this link"] = {chosen: origin.title if origin else "Not found"}
    return groups
