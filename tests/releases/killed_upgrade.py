"""Opens a database, and dies after so many statements: python -m ... LOCATION STATEMENTS"""

import os
import sys
import threading

from sqlalchemy import Engine, event

from webapp.storage import Store

KILLED = 9


def upgrade(location, last=None):
    """Returns how many statements it took, unless the process ends after the `last`."""
    statements, thread = [], threading.current_thread()

    def count(_connection, _cursor, statement, *_):
        if threading.current_thread() is thread:
            statements.append(statement)
            if len(statements) == last:
                os._exit(KILLED)

    event.listen(Engine, "after_cursor_execute", count)
    try:
        store = Store(location)
        made = len(statements)
        store.close()
    finally:
        event.remove(Engine, "after_cursor_execute", count)
    return made


if __name__ == "__main__":
    upgrade(sys.argv[1], int(sys.argv[2]))
