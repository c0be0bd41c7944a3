"""What a request asks to see, and whether it wants a whole page or one block of it."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from flask import Response, current_app, get_template_attribute, render_template, request, url_for
from markupsafe import Markup
from pydantic import BaseModel, Field

from game import Refusal
from webapp.storage.batched_tasks import take_turns
from webapp.web.parsing import parsed

PAGE = 50  # rows of a long list


class Asked(BaseModel):
    page: int = Field(1, ge=1, le=1000)
    round: int | None = None


def page_asked_for() -> int:
    return parsed(Asked, request.args.to_dict()).page


def on_page(rows: Sequence[Any]) -> Sequence[Any]:
    """The part of a long list that the request asks for. The macro `paging` leads to the rest."""
    return rows[PAGE * (page_asked_for() - 1) :][:PAGE]


def page_or_block(template: str, block: str, /, **context: object) -> str:
    """Draw the whole page, or for a script only the block that it is to swap in."""
    take_turns()
    if not from_htmx():
        return render_template(template, **context)
    current_app.update_template_context(context)
    page = current_app.jinja_env.get_template(template)
    return "".join(page.blocks[block](page.new_context(context)))


def go_to(address: str, status: int = 200) -> Response:
    """A redirect that takes the whole page along, also for a script, which gets `status`."""
    if from_htmx():
        return Response(status=status, headers={"HX-Redirect": address})
    return Response(status=303, headers={"Location": address})


def see_other(endpoint: str, **values: Any) -> Response:
    """The redirect that answers a form. It takes the arguments of `url_for`."""
    return go_to(url_for(endpoint, **values))


def status_of(refusal: Exception) -> int:
    """Ours that have a status of their own give it as Werkzeug's errors do."""
    return getattr(refusal, "code", 422)


def from_htmx() -> bool:
    return "HTTP_HX_REQUEST" in request.environ


def is_brief() -> bool:
    """Whether the page has said that its sidebar is out of view: see static/js/omitted.js."""
    return "brief" in (request.form or request.args)


def own_address(given: str) -> str | None:
    """An address to send somebody on to, unless it could lead to another site."""
    return given if re.fullmatch(r"/(?![/\\])[^\x00-\x20\x7f]*", given) else None


def round_asked_for(last: int) -> int:
    """Where the page's scrubber stands. It starts at the end."""
    at = parsed(Asked, request.args.to_dict()).round
    if at is not None and not 0 <= at <= last:
        raise Refusal(f"Choose a round from 0 to {last:,}.")
    return last if at is None else at


def macro(template: str, name: str) -> Callable[..., Markup]:
    found: Callable[..., Markup] = get_template_attribute(template, name)
    return found
