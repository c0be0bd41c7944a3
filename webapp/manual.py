"""The manual in docs/, served with the game so that it works in a hall with no internet."""

import re
from functools import cache
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, send_from_directory, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin

from webapp.drawing.prose import markdown
from webapp.web.files import ROOT

blueprint = Blueprint("manual", __name__, url_prefix="/manual")

DOCS = ROOT / "docs"
NAMES = {path.stem for path in DOCS.glob("*.md")}
# Each former page, with the page and the heading that hold its subject now.
MOVED = {
    "answers": ("homework", "written-questions"),
    "room-games": ("teaching", "games-for-a-whole-room"),
}


class Page(NamedTuple):
    title: str
    body: Markup


@cache
def page_called(name: str) -> Page:
    """Turn a page's Markdown into HTML, with links that lead to the other served pages."""
    text = (DOCS / f"{name}.md").read_text(encoding="utf-8")
    body = markdown().use(anchors_plugin, max_level=3).render(text)
    body = re.sub(r'href="([\w-]+)\.md', r'href="\1', body)
    # A wide table or listing scrolls by itself, and a keyboard must be able to reach it.
    scrolling = '<div class="scroll" tabindex="0" role="group" aria-label="Table"><table>'
    body = body.replace("<table>", scrolling).replace("</table>", "</table></div>")
    return Page(
        text.partition("\n")[0].lstrip("# "), Markup(body.replace("<pre>", '<pre tabindex="0">'))
    )


@blueprint.get("/")
@blueprint.get("/<name>")
def page(name: str = "index") -> ResponseReturnValue:
    if name in MOVED:
        home, heading = MOVED[name]
        return redirect(url_for(".page", name=home, _anchor=heading), 301)
    if name not in NAMES:
        abort(404, "The manual has no such page.")
    return render_template("manual.html", name=name, page=page_called(name))


@blueprint.get("/pictures/<name>")
def picture(name: str) -> ResponseReturnValue:
    return send_from_directory(DOCS / "pictures", name)
