"""Reads a request's fields into a shape, and says in our own words what is wrong with one."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any, TypeVar

from flask import request
from pydantic import BaseModel, ValidationError

from game.vocabulary import BadField, Refusal

Shape = TypeVar("Shape", bound=BaseModel)

# By how the name of pydantic's error begins. The first that fits is used.
REASONS = {
    "missing": "it is missing.",
    "value_error": "{error}",
    "int_parsing_size": "that number is too large.",
    "int_": "it must be a whole number.",
    "float_": "it must be a number.",
    "finite_number": "it must be a number of ordinary size.",
    "greater_than_equal": "it must be at least {ge}.",
    "greater_than": "it must be more than {gt}.",
    "less_than_equal": "it must be at most {le}.",
    "less_than": "it must be less than {lt}.",
    "bool_": "it must be true or false.",
    "literal_error": "it must be {expected}.",
    "string_type": "it must be text.",
    "string_too_short": "it cannot be empty.",
    "string_too_long": "it may have up to {max_length} characters.",
    "too_short": "it cannot be empty.",
    "too_long": "it may have up to {max_length} entries.",
    "list_type": "it must be a list.",
    "tuple_type": "it must be a list.",
}
OTHERWISE = "that value cannot be used here."


def parsed(shape: type[Shape], fields: object) -> Shape:
    """The fields in the given shape, or a Refusal that names the first bad one.

    Bytes are read as JSON. A field with a title is called by that, as its form calls it.
    """
    try:
        if isinstance(fields, bytes):
            return shape.model_validate_json(fields)
        return shape.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["loc"]:
            raise Refusal("The request must be a JSON object.") from None
        name, *within = fault["loc"]
        title = getattr(shape.model_fields.get(str(name)), "title", None)
        what = title or f"“{str(name)[:40]}”"
        if within and isinstance(within[0], int):
            what = f"entry {within[0] + 1} of {what}"
        raise BadField(f"Check {what}: {reason_for(fault)}", str(name)) from None


@cache
def field_schemas(shape: type[BaseModel]) -> Any:
    """The JSON Schema of each field, from which a template draws its input."""
    return shape.model_json_schema()["properties"]


def form_as(shape: type[Shape]) -> Shape:
    return parsed(shape, request.form.to_dict())


def filled(fields: Mapping[str, object]) -> dict[str, object]:
    """The fields that are not left empty."""
    return {name: value for name, value in fields.items() if value != ""}


def one_of(options: Collection[str], field: str, given: object) -> str:
    """What was given for this field of a plan, if it is one of the options."""
    if (chosen := str(given)) not in options:
        listed = ", ".join(filter(None, options))
        instead = f", not “{chosen[:40]}”" if given else ""
        raise BadField(f"The {field} must be one of {listed}{instead}.", field)
    return chosen


def reason_for(fault: Mapping[str, Any]) -> str:
    kind, facts = fault["type"], fault.get("ctx", {})
    if kind == "value_error" and not isinstance(facts["error"], Refusal):
        return OTHERWISE
    reason = next((REASONS[each] for each in REASONS if kind.startswith(each)), OTHERWISE)
    return reason.format_map({name: written(fact) for name, fact in facts.items()})


def written(fact: object) -> str:
    """A limit as a person could type it, with no exponent and no thousands' commas."""
    return f"{fact:f}".rstrip("0").rstrip(".") if isinstance(fact, float) else str(fact)
