"""The person who is making this request."""

from webapp.people.browser import current_player


def current_person() -> str:
    """Whose a new game, exercise or table is, outside a class. Do not call it inside a read."""
    return current_player()
