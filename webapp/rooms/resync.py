"""Finds out which rooms another server process has changed, when the database cannot say."""

from webapp.storage import Store, rooms
from webapp.storage.backend import ANYTHING


class Resync:
    """A listener for the store."""

    def __init__(self, store: Store) -> None:
        self.store, self.versions = store, self.read(store)

    @staticmethod
    def read(store: Store) -> dict[str, int]:
        with store.read() as db:
            return {room.code: room.version for room in rooms.ROOMS.all(db)}

    def __call__(self, topic: str) -> None:
        if topic == ANYTHING:
            before, self.versions = self.versions, self.read(self.store)
            for code in {code for code, _ in before.items() ^ self.versions.items()}:
                self.store.tell(f"{rooms.CHANGE}:{code}")
