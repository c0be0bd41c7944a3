"""Finds out which rooms another server process has changed, when the database cannot say."""

from webapp.storage import Store, rooms
from webapp.storage.backend import ANYTHING


class Resync:
    """A listener for the store, which announces each room whose version has changed."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.versions = self.read()

    def read(self) -> dict[str, int]:
        return {room.code: room.version for room in self.store.fetch(rooms.ROOMS.all)}

    def __call__(self, topic: str) -> None:
        if topic == ANYTHING:
            before, self.versions = self.versions, self.read()
            for code in {code for code, _ in before.items() ^ self.versions.items()}:
                self.store.tell(f"{rooms.CHANGE}:{code}")
