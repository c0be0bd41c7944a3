"""What a view declares about itself, with a decorator."""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar

from flask import Flask

Value = TypeVar("Value")
Place = TypeVar("Place")


class ViewMark(Generic[Value]):
    """A decorator for a view, a blueprint, or a `before_request` that guards a blueprint."""

    def __init__(self, name: str, default: Value) -> None:
        self.name, self.default = name, default
        self.of = lru_cache(512)(self._find)

    def __call__(self, value: Value) -> Callable[[Place], Place]:
        def marked(place: Place) -> Place:
            setattr(place, self.name, value)
            return place

        return marked

    def _find(self, app: Flask, endpoint: str | None) -> Value:
        """The value that is marked nearest to this endpoint's view, or else the default."""
        name = endpoint or ""
        places: list[object] = [app.view_functions.get(name)]
        while name := name.rpartition(".")[0]:
            places += [app.blueprints[name], *app.before_request_funcs.get(name, ())]
        found = (getattr(each, self.name) for each in places if hasattr(each, self.name))
        return next(found, self.default)
