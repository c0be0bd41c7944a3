"""What queries raise. The messages are sentences for whoever asked."""

from game import Refusal


class Missing(LookupError):
    """What was asked for is not stored."""

    code = 404


class Stale(Refusal):
    """A move or command meant for a moment that has passed."""

    code = 409
