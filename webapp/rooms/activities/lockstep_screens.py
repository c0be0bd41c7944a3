"""What the phones and the projector show of a lock-step game."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup
from sqlalchemy import Connection

from game.records import Round
from webapp import charts
from webapp.play import actions, narration
from webapp.play.cast import STUDENT
from webapp.play.totals import totals_chart
from webapp.play.view import View, view_of
from webapp.rooms.activities.base import PhoneDrawer
from webapp.rooms.activities.round_charts import charted_positions, race_chart
from webapp.rooms.activities.standing import Standing
from webapp.rooms.spread import Ladder, histogram
from webapp.solo.replays import replayed
from webapp.storage import games, picks
from webapp.storage.games import Game
from webapp.storage.rooms import Room, Student

if TYPE_CHECKING:
    from webapp.rooms.activities.lockstep import LockStep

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


def seen_by(db: Connection, game: Game, view: View, choice: int | None) -> View:
    """The class's view, as it is for a student who made this choice in the latest round."""
    if view.latest is None:
        return view
    if choice is None:
        missed = f"{view.player.name.capitalize()} missed round {view.played}."
        return replace(view, history=[], sentence=missed)
    mine, position = as_chosen(view.latest, choice), games.position_at(db, game, view.played)
    sentence = narration.happened(actions.referee_of(game), mine, position, view.player)
    return replace(view, history=[mine], sentence=sentence)


def class_chart(db: Connection, game: Game, view: View, height: int) -> Markup:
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


def phones(
    activity: "LockStep", db: Connection, room: Room, standings: dict[str, Standing]
) -> PhoneDrawer:
    game, state = activity.game(db), activity.state
    view, nobody = view_of(db, game), Standing()
    ladder = Ladder(each.ranked(state.worst) for each in standings.values())
    made = {None, *(each.recent.get(view.played) for each in standings.values())}
    # Students who made the same choice see the same board, so each is drawn once.
    views = {choice: seen_by(db, game, view, choice) for choice in made}
    boards = {choice: activity.macro("board")(mine) for choice, mine in views.items()}
    ledger = activity.macro("ledger")(view, class_chart(db, game, view, 190), state.split)
    buttons, phone, row = (activity.macro(name) for name in ("buttons", "phone", "history_row"))
    moves = buttons(view)

    @cache
    def history_row(index: int, choice: int | None) -> Markup:
        return row(view, view.history[index], choice)

    def draw(student: Student, pick: float | None) -> Markup:
        mine = standings.get(student.id, nobody)
        choice = mine.recent.get(view.played)
        rows = [history_row(i, mine.recent.get(each.number)) for i, each in enumerate(view.history)]
        return phone(
            views[choice],
            mine,
            place=ladder.place(mine.ranked(state.worst)) if mine.played else None,
            among=len(standings),
            ballot=activity.ballot(room, pick),
            board=boards[choice],
            moves=moves,
            ledger=ledger,
            history=Markup("".join(rows)),
        )

    return draw


def projector(activity: "LockStep", db: Connection, regrets: list[float]) -> Markup:
    game, state = activity.game(db), activity.state
    view = view_of(db, game)
    prices = view.latest.choice_costs if view.latest else ()
    taken = (
        view.latest.choice
        if view.latest and (any(state.split) or state.hands is not None)
        else None
    )
    return activity.macro("projector")(
        seen_by(db, game, view, taken),
        split=state.split,
        hands=state.hands,
        prices=prices,
        chart=class_chart(db, game, view, 160),
        spread=histogram(regrets, "students, by their regret", 100) if regrets else None,
    )


def spotlight(activity: "LockStep", db: Connection, student_id: str, at: int) -> Markup:
    game = activity.game(db)
    chosen = picks.of_student(db, activity.id, student_id)
    mine, curve = Standing(), [games.Point(0, 0, 0)]
    for each in games.rounds_of(db, game, 1, at):
        mine = mine.after(each, int(chosen[each.number])) if each.number in chosen else mine
        curve.append(games.Point(each.number, mine.cost, mine.best))
    view = seen_by(db, game, replayed(db, game, at, STUDENT), mine.recent.get(at))
    chart = totals_chart(actions.referee_of(game), curve, STUDENT.label)
    scored = replace(view, cost=mine.cost, best=mine.best, regret=mine.regret, chart=chart)
    return activity.macro("spotlight")(scored)
