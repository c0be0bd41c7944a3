"""What boards have in common when their rounds come from real data or from a table."""

from datetime import date
from itertools import chain, repeat

from game.recordings import Recording
from game.records import Position, Source
from webapp.boards.base import Presenter
from webapp.boards.cast import ADVISORS, Character
from webapp.boards.data import DATA_SETS


class RecordedPresenter(Presenter):
    @property
    def source(self) -> Source:
        assert self.setup.source
        return self.setup.source

    @property
    def credit(self) -> str:
        data = DATA_SETS.get(self.source.key)
        return data.credit if data else ""

    @property
    def cast(self) -> tuple[Character, ...]:
        faces = chain(self.source.faces or map(str.lower, ADVISORS), repeat("crowd"))
        return tuple(map(Character, self.source.names, faces))

    def why(self, position: Position) -> str:
        """The dates or labels that were secret until now."""
        recording = self.referee.script
        assert isinstance(recording, Recording)
        ends = dict.fromkeys((recording.label(1), recording.label(position.played)))
        if self.credit:
            days = (f"{date.fromisoformat(label):%d %B %Y}".lstrip("0") for label in ends)
            return f"This really happened: {' to '.join(days)}."
        return f"From the table: {' to '.join(f'“{label[:40]}”' for label in ends)}."
