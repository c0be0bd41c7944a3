from webapp.boards.base import Presenter
from webapp.boards.cast import Character


class Cups(Presenter):
    noun = "cup"
    opening = "Where will you hide the coin?"

    @property
    def cast(self):
        return tuple(Character(f"Cup {each + 1}", "imp") for each in range(self.setup.experts))

    def happened(self, latest, position):
        found = "nothing" if latest.paid else "the coin"
        return f"It lifted {self.choices[latest.choice]} and found {found}."
