"""A seat's view of a game: all that a template gets, so what is not here cannot leak."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from markupsafe import Markup
from sqlalchemy import Connection

from game import Learner
from game.boards.prediction import PredictionBoard
from game.learners import Multiplicative
from game.levels import Level, level_of
from game.records import Bits, Move, Numbers, Position, Round, Seat, Setup
from game.routines import routine_in
from game.seats import odds_of_choices
from webapp.boards import presenter_for, presenter_of
from webapp.boards.base import Ending, Presenter
from webapp.boards.cast import YOU, PlayerWords, face_of
from webapp.boards.units import Units
from webapp.drawing.numbers import from_log
from webapp.play import claims
from webapp.play.actions import referee_of
from webapp.play.totals import totals_chart
from webapp.storage import games
from webapp.storage.games import Game

RECENT_ROUNDS = 6


class Expert(NamedTuple):
    number: int  # from 0
    name: str
    face: str
    total: float
    weight: str
    share: float  # of all the weight
    size: float  # the weight, as a fraction of the heaviest
    best: bool
    says: int | None

    @property
    def breadth(self) -> float:
        """How wide to draw it, so that its area shows its weight."""
        return math.sqrt(self.size)


@dataclass(slots=True)
class SeatView:
    level: Level
    setup: Setup
    seat: Seat
    who: str  # whose total `cost` is
    played: int
    goal: str
    sentence: str
    noun: str  # what an expert is called here
    units: Units
    presenter: Presenter  # that of the set-up, which knows no seed
    choices: tuple[str, ...]
    cost: float
    paid: float
    best: float | None  # None in fog
    experts: list[Expert]
    algorithm: Learner
    face: str  # the algorithm's
    promise: str
    rivals: list[tuple[Learner, float]]  # with their totals
    odds: Numbers | None  # what the algorithm has committed to, for its adversary's eyes
    traffic: Numbers | None  # what the map shows
    labels: Bits
    history: list[Round]  # newest first
    chart: Markup
    ending: Ending | None
    details: object  # what this kind of board alone draws
    sealed: bool  # the advice, the weights and the odds are secret until the end
    switching: float | None  # the total of the best sequence of experts
    amounts: Numbers | None  # the latest round's recorded costs, in their own units
    explained: bool  # or else the theory is withheld: see `unexplained`
    player: PlayerWords
    claim: str | None  # how the game stands against the set-up's
    routine: tuple[int, ...]  # what the adversary keeps doing
    brief: bool  # what the page already has, and what is out of view, is left out

    def total(self, cost: float) -> str:
        """A sum of costs over the rounds so far, as it is written on screen."""
        return self.units.total(cost, self.played)

    @property
    def shows_weights(self) -> bool:
        """Whether the board can have the weights as numbers, for a player who asks."""
        is_weighted = self.seat == "adversary" and isinstance(self.algorithm, Multiplicative)
        predicts = isinstance(self.presenter.board, PredictionBoard)
        fits = len(self.experts) <= (8 if predicts else 6)
        has_room = predicts or self.setup.whole_costs
        return is_weighted and fits and has_room and not self.sealed

    @property
    def latest(self) -> Round | None:
        return self.history[0] if self.history else None

    @property
    def taken(self) -> int | None:
        """The learner's choice in the latest round."""
        return self.latest.choice if self.latest else None

    @property
    def call(self) -> str | None:
        """What a learner that rolls no dice is about to say."""
        return self.choices[self.odds.index(1)] if self.odds else None

    @property
    def ups(self) -> list[int]:
        """The experts who advise 1."""
        return [expert.number for expert in self.experts if expert.says]

    @property
    def groups(self) -> list[list[Expert]]:
        """Experts that nothing tells apart, the heaviest first. All the weightless make one."""
        groups = defaultdict(list)
        for expert in self.experts:
            spent = not expert.size and expert.total > (self.setup.budget or 0)
            groups[-expert.size, math.inf if spent else expert.total].append(expert)
        return [groups[key] for key in sorted(groups)]


def view_of(
    db: Connection,
    game: Game,
    at: int | None = None,
    draft: Move | None = None,
    player: PlayerWords = YOU,
    explained: bool = True,
    brief: bool = False,
) -> SeatView:
    """The game after round `at` (by default, now), with the player's unsent move on the board."""
    at = game.played if at is None else at
    presenter = presenter_of(referee_of(game), player, draft)
    history = games.rounds_of(db, game, at - RECENT_ROUNDS + 1, at)[::-1]
    position = games.position_at(db, game, at)
    if brief:
        return whole_view(game, presenter, position, history)
    chart = presenter.chart(position)
    chart = chart or totals_chart(presenter, games.curve(db, game, at), in_fog(game), explained)
    view = whole_view(game, presenter, position, history, chart)
    return view if explained else unexplained(view)


def fogged(view: SeatView) -> SeatView:
    """The view without the roads not taken, or the totals and weights that would tell of them."""
    history = [veiled(each) for each in view.history]
    return replace(
        view,
        best=None,
        experts=[
            Expert(each.number, each.name, each.face, 0, "?", 0, 0, False, None)
            for each in view.experts
        ],
        rivals=[],
        traffic=history[0].costs if history else cast(Numbers, (None,) * view.setup.experts),
        history=history,
        switching=None,
        amounts=None,
    )


def unexplained(view: SeatView) -> SeatView:
    """What happened, without the reasons, the guarantee or the algorithms that played alongside."""
    ending = view.ending and view.ending._replace(why="")
    if ending and ending.bare:
        face = "trophy" if ending.face == "trophy" else view.level.face
        ending = ending._replace(what=ending.bare, face=face)
    return replace(view, ending=ending, rivals=[], explained=False)


def whole_view(
    game: Game,
    presenter: Presenter,
    position: Position,
    history: list[Round],
    chart: Markup | None = None,
) -> SeatView:
    """The view of a position. Without a chart it is brief."""
    draft, brief = presenter.draft, chart is None
    referee, setup, level = presenter.referee, game.setup, level_of(game.level, game.setup)
    board, learner = referee.board, referee.learner
    claim = setup.claim
    seat, latest = board.seat, history[0] if history else None
    sealed = board.sealed and not position.over
    advice, odds = position.deal.advice, None
    traffic = latest.costs if latest else None
    if isinstance(board, PredictionBoard) and referee.script is None:
        advice = board.drafted(draft, latest)
    if position.over and latest:
        advice = latest.advice
    elif seat == "adversary" and not sealed:
        odds = odds_of_choices(learner, board.memory(position), advice)
    if draft and draft.costs and len(draft.costs) == setup.experts:
        traffic = tuple(min(max(cost, 0), 1) for cost in draft.costs)
    ending = None
    if position.over:
        ending = claims.ending_of(claim, position) if claim else presenter.ending(position)
        ending = ending._replace(face=ending.face or level.face)
    view = SeatView(
        level=level,
        setup=setup,
        seat=seat,
        who=presenter.who,
        played=position.played,
        goal=claims.GOAL if claim else presenter.goal(),
        sentence=presenter.sentence(latest, position),
        noun=presenter.noun,
        units=presenter.units,
        presenter=presenter_for(setup),
        choices=presenter.choices,
        cost=position.cost,
        paid=position.paid,
        best=position.best,
        experts=[] if sealed else experts_of(presenter, position, advice),
        algorithm=learner,
        face=face_of(learner, latest.paid if latest and seat == "adversary" else None),
        promise="" if brief else presenter.promise(position),
        rivals=[
            (each, position.algorithms[name].expected)
            for name, each in referee.algorithms.items()
            if seat == "learner" and not brief
        ],
        odds=odds,
        traffic=traffic,
        labels=position.labels,
        history=history,
        chart=chart or Markup(),
        ending=ending,
        details=presenter.details(position),
        sealed=sealed,
        switching=position.switching,
        amounts=latest.amounts if latest else None,
        explained=not brief,
        player=presenter.player,
        claim=claims.standing_of(claim, position) if claim else None,
        routine=routine_in(position.recent),
        brief=brief,
    )
    return fogged(view) if in_fog(game) else view


def replayed(
    db: Connection, game: Game, at: int, player: PlayerWords, explained: bool = True
) -> SeatView:
    """For a replay: the totals after a round, on the board as it stood while that was played."""
    view = view_of(db, game, at, player=player, explained=explained)
    if not at:
        return replace(view, sentence="The game is about to begin.")
    earlier = view_of(db, game, at - 1)
    assert view.latest
    if earlier.sealed:
        return view
    says = view.latest.advice or (None,) * len(view.experts)
    experts = [
        expert._replace(says=said, size=was.size)
        for expert, was, said in zip(view.experts, earlier.experts, says, strict=True)
    ]
    odds = view.latest.odds if view.seat == "adversary" else None
    details = earlier.details if view.setup.peek else view.details  # the draw of that round
    return replace(view, experts=experts, odds=odds, details=details)


def experts_of(presenter: Presenter, position: Position, advice: Bits | None) -> list[Expert]:
    learner, memory = presenter.learner, presenter.board.memory(position)
    weights, unit = learner.weights(memory).tolist(), learner.log_unit(memory)
    everyone, heaviest = sum(weights) or 1, max(weights) or 1
    someone_leads = max(position.totals) > position.best
    nothing = "≈0" if unit else "0"  # a scaled weight of 0 has only underflowed
    return [
        Expert(
            number,
            name,
            face,
            total,
            from_log(math.log(weight) + unit) if weight else nothing,
            weight / everyone,
            weight / heaviest,
            someone_leads and total == position.best,
            advice[number] if advice else None,
        )
        for number, ((name, face), total, weight) in enumerate(
            zip(presenter.cast, position.totals, weights, strict=True)
        )
    ]


def in_fog(game: Game) -> bool:
    return game.setup.fog and not game.over


def veiled(played: Round) -> Round:
    """The round with None for each cost that was not paid. Templates draw that as fog."""
    costs = (cost if road == played.choice else None for road, cost in enumerate(played.costs))
    return replace(played, costs=cast(Numbers, tuple(costs)), amounts=None)
