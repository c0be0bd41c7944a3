from flask import current_app

from webapp.storage import Store


def store() -> Store:
    """The running application's store."""
    found: Store = current_app.extensions["store"]
    return found
