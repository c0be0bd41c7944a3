"""What the phones and the projector show of a lock-step game."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from markupsafe import Markup
from sqlalchemy import Connection

from game.records import Round
from webapp.boards import presenter_of
from webapp.boards.cast import STUDENT
from webapp.drawing import charts
from webapp.drawing.stencils import stencil
from webapp.play import actions
from webapp.play.totals import totals_chart
from webapp.play.view import SeatView, replayed, view_of
from webapp.rooms.activities.lockstep import LockStep, Standing
from webapp.rooms.activities.round_charts import charted_positions, race_chart
from webapp.rooms.activities.rounds import RoundScreens
from webapp.rooms.activities.screens import PhoneDrawer
from webapp.rooms.distribution import Ranking, histogram
from webapp.storage import games, picks
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student
from webapp.web.pages import macro

# An algorithm keeps its colour from one game of a lesson to the next.
RIVAL_COLOURS = {
    "randomized-weighted-majority": "violet",
    "follow-the-leader": "gold",
    "weighted-majority": "rose",
    "iterated-majority": "muted",
}


def as_chosen(latest: Round, choice: int) -> Round:
    price = latest.choice_costs[choice]
    return replace(latest, choice=choice, paid=price, expected=price)


def seen_by(db: Connection, game: Game, view: SeatView, choice: int | None) -> SeatView:
    """The class's view, as it is for a student who made this choice in the latest round."""
    if view.latest is None:
        return view
    if choice is None:
        missed = f"{view.player.name.capitalize()} missed round {view.played}."
        return replace(view, history=[], sentence=missed)
    mine, position = as_chosen(view.latest, choice), games.position_at(db, game, view.played)
    sentence = presenter_of(actions.referee_of(game), view.player).happened(mine, position)
    return replace(view, history=[mine], sentence=sentence)


def class_chart(db: Connection, game: Game, view: SeatView, height: int) -> Markup:
    """The class's average against the best expert and each algorithm."""
    positions = charted_positions(db, game)
    algorithms = actions.referee_of(game).algorithms
    lines = [
        charts.Line(
            short_title(algorithm.title) + ", expected" * algorithm.randomized,
            RIVAL_COLOURS.get(name, "ink"),
            [(p.played, p.algorithms[name].expected) for p in positions],
            dashed=True,
        )
        for name, algorithm in algorithms.items()
        if game.played
    ]
    lines.append(charts.Line(f"Best {view.noun}", "best", [(p.played, p.best) for p in positions]))
    lines.append(charts.Line("Class average", "learner", [(p.played, p.cost) for p in positions]))
    shown = [
        replace(line, points=[(at, view.units.value(total, int(at))) for at, total in line.points])
        for line in lines
    ]
    return race_chart(shown, game, height)


def short_title(title: str) -> str:
    """
    >>> short_title("Randomized Weighted Majority"), short_title("Follow the Leader")
    ('Randomized', 'Follow the Leader')
    """
    return title if len(title) <= 17 else title.split()[0]


class LockStepScreens(RoundScreens[LockStep]):
    offer = "Lock-step", "The whole class on the same rounds"

    def phones(self, db: Connection, room: Room) -> PhoneDrawer:
        activity = self.activity
        game, state, standings = activity.game(db), activity.state, activity.standings_present(db)
        view, nobody = view_of(db, game), Standing()
        ranking = Ranking(each.ranked(state.worst) for each in standings.values())
        made = {None, *(each.recent.get(view.played) for each in standings.values())}
        sidebar = self.macro("sidebar")(view, class_chart(db, game, view, 190), state.split)
        moves, scoreboard = self.macro("buttons")(view), macro("play/panels.html", "scoreboard")
        row, place, ending = map(self.macro, ("history_row", "place", "ending"))
        numbers = [each.number for each in view.history]
        # Students who made the same choices see the same things, so each is drawn once.
        screens = {
            choice: self.phone_stencils(
                room, seen_by(db, game, view, choice), moves, sidebar, holes=4
            )
            for choice in made
        }
        places = [stencil(partial(place, len(standings), missed), 1) for missed in (False, True)]

        @cache
        def scores(cost: float, best: float, regret: float, played: int) -> Markup:
            return scoreboard("You", cost, view.noun, best, regret, view.units, played)

        @cache
        def history_row(index: int, choice: int | None) -> Markup:
            return row(view, view.history[index], choice)

        def draw(student: Student, pick: float | None) -> Markup:
            mine = standings.get(student.id, nobody)
            rank = f"{ranking.place(mine.ranked(state.worst)):,}"
            rows = map(history_row, range(len(numbers)), map(mine.recent.get, numbers))
            return screens[mine.recent.get(view.played)](pick)(
                places[mine.played < view.played](rank) if mine.played else view.goal,
                scores(mine.cost, mine.best, mine.regret, mine.played),
                ending(view, mine) if view.ending else "",
                Markup("".join(rows)),
            )

        return draw

    def projector(self, db: Connection, students: list[Student]) -> Markup:
        game, state = self.activity.game(db), self.activity.state
        view, standings = view_of(db, game), self.activity.standings(db, students)
        regrets = [view.units.value(each.regret) for each in standings.values()]
        latest, chose = view.latest, any(state.split) or state.hands is not None
        return self.macro("projector")(
            seen_by(db, game, view, latest.choice if latest and chose else None),
            split=state.split,
            hands=state.hands,
            prices=latest.choice_costs if latest else (),
            chart=class_chart(db, game, view, 160),
            spread=histogram(regrets, "students, by their regret", 100) if regrets else None,
        )

    def spotlight(self, db: Connection, student_id: str, at: int) -> Markup:
        game = self.activity.game(db)
        chosen = picks.of_student(db, self.activity.id, student_id)
        mine, curve = Standing(), [games.Point(0, 0, 0)]
        for each in games.rounds_of(db, game, 1, at):
            mine = mine.after(each, int(chosen[each.number])) if each.number in chosen else mine
            curve.append(games.Point(each.number, mine.cost, mine.best))
        view = seen_by(db, game, replayed(db, game, at, STUDENT), mine.recent.get(at))
        chart = totals_chart(presenter_of(actions.referee_of(game), STUDENT), curve)
        scored = replace(view, cost=mine.cost, best=mine.best, regret=mine.regret, chart=chart)
        return self.macro("spotlight")(scored)

    def bot_picker(self, db: Connection, luck: random.Random) -> Callable[[Student], float]:
        experts = view_of(db, self.activity.game(db)).experts

        def pick(bot: Student) -> float:
            caution = random.Random(bot.id).choice((0, 2, 8))  # from a coin-flipper to a follower
            expert = luck.choices(experts, [(each.size or 0.5) ** caution for each in experts])[0]
            return expert.number if expert.says is None else expert.says

        return pick
