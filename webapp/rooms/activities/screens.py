"""Draws an activity's screens from its template."""

from collections.abc import Callable
from functools import cache, lru_cache, partial

from flask import current_app
from markupsafe import Markup

from webapp.drawing.stencils import stencil

MOST_KEPT = 2048  # drawings of one macro, as a student may bet any number


class Screens:
    """The macros of templates/rooms/activities/KIND.html, which can all read the same facts.

    Students who stand alike see the same thing, so a macro is drawn once for any arguments.
    """

    def __init__(self, kind: str, /, **facts: object) -> None:
        template = current_app.jinja_env.get_template(f"rooms/activities/{kind}.html")
        self.macros = vars(template.make_module(facts | {"screens": self}))
        self.stencil = cache(self._stencil)

    def __getattr__(self, name: str) -> Callable[..., Markup]:
        setattr(self, name, drawn := lru_cache(MOST_KEPT)(self.macros[name]))
        return drawn

    def _stencil(self, *shared: object) -> Callable[..., Markup]:
        """The macro `phone`, drawn with these first arguments and with holes for the rest."""
        phone = self.macros["phone"]
        return stencil(partial(phone, *shared), len(phone.arguments) - len(shared))
