from game.records import Position
from webapp.boards.calls import CallsPresenter
from webapp.drawing.numbers import counted


class AdvicePresenter(CallsPresenter):
    opening = "Set what each advisor says and watch the vote. Then move the market."

    def goal(self) -> str:
        budget = self.setup.budget
        kept = f"within {counted(budget, 'mistake')}" if budget else "perfect"
        return f"Fool {self.opponent} as often as you can, while one advisor stays {kept}."

    def dead_end(self, position: Position) -> str:
        return f"It now follows {self.best_name(position)}, who must stay right."
