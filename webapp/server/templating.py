"""What every template can use."""

from collections.abc import Mapping
from functools import lru_cache

from flask import Flask
from flask.templating import Environment
from jinja2 import StrictUndefined
from jinja2.environment import TemplateModule
from jinja2.runtime import Macro
from markupsafe import Markup, escape

from webapp.boards import presenter_for
from webapp.courses import deadlines
from webapp.courses.pages import version_of
from webapp.drawing import notation, numbers, prose, words
from webapp.people.browser import is_exposed, person_digest
from webapp.people.staff import Rank
from webapp.play.view import SeatView
from webapp.server.compiling import CompiledTemplates, WithoutIndentation
from webapp.storage.keys import new_token
from webapp.web.pages import PAGE, on_page, page_asked_for

# The templates whose macros need no import.
EVERYWHERE = (
    "parts.html",
    "boards/controls.html",
    "boards/town.html",
    "play/fields.html",
    "play/standing.html",
)
REMEMBERED = "small_button", "up_or_down"  # drawn at every move, from their arguments alone


def attributes(values: Mapping[str, object]) -> Markup:
    """HTML attributes from a macro's arguments, in which `data_key` stands for data-key.

    True gives the bare name, and None and False leave the attribute out.
    """
    given = ((name.replace("_", "-"), value) for name, value in values.items())
    return Markup(
        "".join(
            f" {escape(name)}" if value is True else f' {escape(name)}="{escape(value)}"'
            for name, value in given
            if value is not None and value is not False
        )
    )


def shared(templates: Environment, name: str) -> TemplateModule:
    """A template's macros, for use everywhere. They also see the globals that are added later."""
    return templates.get_template(name).make_module(templates.globals, shared=True)


def install(app: Flask) -> None:
    """Give the application's templates their filters, functions and shared macros."""
    templates = app.jinja_env

    def board_macros(view: SeatView) -> TemplateModule:
        return templates.get_template(f"boards/{view.setup.board}.html").module

    templates.bytecode_cache = CompiledTemplates()  # or a first move waits on compiling
    templates.add_extension(WithoutIndentation)
    templates.undefined = StrictUndefined
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.globals.update(presenter_for=presenter_for, new_token=new_token, Rank=Rank)
    templates.globals.update(
        deadlines=deadlines,
        Terms=deadlines.Terms,
        version_of=version_of,
        is_exposed=is_exposed,
        page_size=PAGE,
        page_asked_for=page_asked_for,
    )
    templates.globals.update(person_digest=person_digest, board_macros=board_macros)
    templates.tests["difference_of"] = numbers.is_difference_of
    templates.filters.update(
        attributes=attributes,
        numbered=enumerate,
        on_page=on_page,
        capitalised=words.capitalised,
        amount=numbers.amount,
        in_units=numbers.in_units,
        percent=numbers.percent,
        counted=numbers.counted,
        moment=numbers.moment,
        sentence=prose.sentence,
        passage=prose.passage,
        with_formulas=prose.with_formulas,
        in_symbols=notation.in_symbols,
        in_numbers=notation.in_numbers,
        in_words=notation.in_words,
        worked_out=notation.worked_out,
    )
    for name in EVERYWHERE:
        for macro in vars(shared(templates, name)).values():
            if isinstance(macro, Macro):
                templates.globals[macro.name] = (
                    lru_cache(typed=True)(macro) if macro.name in REMEMBERED else macro
                )
    templates.globals["panels"] = shared(templates, "play/panels.html")
