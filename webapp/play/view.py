"""A seat's view of a game: all that a template gets, so what is not here cannot leak."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from markupsafe import Markup
from sqlalchemy import Connection

from game import Chooser
from game.boards import Seat
from game.levels import Level, level_of
from game.records import Bits, Move, Numbers, Position, Round, Setup
from game.referee import Referee, odds_of_choices
from webapp.data import credit_for
from webapp.numbers import from_log
from webapp.play.actions import referee_of
from webapp.play.cast import YOU, Player, cast_of, choice_names, expert_noun, face_of, learner_label
from webapp.play.endings import Ending
from webapp.play.fog import in_fog, veiled
from webapp.play.stories import story_of
from webapp.play.totals import totals_chart
from webapp.play.units import Units, units_of
from webapp.storage import games
from webapp.storage.games import Game, Point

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
    last: float | None  # its cost in the latest round
    says: int | None

    @property
    def breadth(self) -> float:
        """How wide to draw it, so that its area shows its weight."""
        return math.sqrt(self.size)


class Rival(NamedTuple):
    title: str
    total: float
    randomized: bool


class Algorithm(NamedTuple):
    title: str
    idea: str
    face: str
    randomized: bool
    follows_one: bool  # rather than taking a vote
    epsilon: float | None
    alpha: float | None
    guarantee: str
    promise: str


@dataclass(frozen=True)
class View:
    level: Level
    setup: Setup
    seat: Seat
    who: str  # whose total `cost` is
    played: int
    goal: str
    sentence: str
    noun: str  # what an expert is called here
    choices: tuple[str, ...]
    cost: float
    paid: float
    best: float | None  # None in fog
    regret: float | None
    experts: list[Expert]
    algorithm: Algorithm
    rivals: list[Rival]
    odds: Numbers | None  # what the algorithm has committed to, for its adversary's eyes
    traffic: Numbers | None  # what the map shows
    labels: Bits
    history: list[Round]  # newest first
    chart: Markup
    ending: Ending | None
    details: Any = None  # what this kind of board alone draws: see webapp.play.stories
    sealed: bool = False  # the advice, the weights and the odds are secret until the end
    switching: float | None = None  # the total of the best sequence of experts
    amounts: Numbers | None = None  # the latest round's recorded costs, in their own units
    credit: str = ""  # for real data
    explained: bool = True  # or else the theory is withheld: see `unexplained`
    player: Player = YOU

    @property
    def units(self) -> Units:
        return units_of(self.setup)

    def total(self, cost: float) -> str:
        """A sum of costs over the rounds so far, as it is written on screen."""
        return self.units.total(cost, self.played)

    @property
    def latest(self) -> Round | None:
        return self.history[0] if self.history else None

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
    player: Player = YOU,
    explained: bool = True,
) -> View:
    """The game after round `at` (by default, now), with the player's unsent move on the board."""
    at = game.played if at is None else at
    history = games.rounds_of(db, game, at - RECENT_ROUNDS + 1, at)[::-1]
    referee, position = referee_of(game), games.position_at(db, game, at)
    curve = games.curve(db, game, at)
    level = level_of(game.level, game.setup)
    view = build(level, referee, position, history, curve, draft, player, explained)
    view = view if explained else unexplained(view)
    if in_fog(game):
        return fogged(view, totals_chart(referee, curve, player.label, fog=True))
    return view


def fogged(view: View, chart: Markup) -> View:
    """The algorithms' totals and weights go too: they would tell of roads not taken."""
    history = [veiled(each) for each in view.history]
    return replace(
        view,
        best=None,
        regret=None,
        experts=[
            Expert(each.number, each.name, each.face, 0, "?", 0, 0, False, None, None)
            for each in view.experts
        ],
        rivals=[],
        traffic=history[0].costs if history else cast(Numbers, (None,) * view.setup.experts),
        history=history,
        chart=chart,
        switching=None,
        amounts=None,
    )


def unexplained(view: View) -> View:
    """What happened, without the reasons, the guarantee or the algorithms that played alongside."""
    ending = view.ending and view.ending._replace(why="")
    if ending and ending.bare:
        face = "trophy" if ending.face == "trophy" else view.level.face
        ending = ending._replace(what=ending.bare, face=face)
    return replace(view, ending=ending, rivals=[], explained=False)


def build(
    level: Level,
    referee: Referee,
    position: Position,
    history: list[Round],
    curve: list[Point],
    draft: Move | None = None,
    player: Player = YOU,
    explained: bool = True,
) -> View:
    setup, seat, learner = referee.setup, referee.board.seat, referee.learner
    latest, story = history[0] if history else None, story_of(referee, player)
    sealed = referee.board.sealed and not position.over
    advice, odds = position.deal.advice, None
    traffic = latest.costs if latest else None
    who = player.label if seat == "learner" else learner_label(referee)
    if referee.board.predicts and referee.script is None:
        advice = referee.board.drafted(draft, latest)
    if position.over and latest:
        advice = latest.advice
    elif seat == "adversary" and not sealed:
        odds = odds_of_choices(learner, referee.memory(position), advice)
    if draft and draft.costs and len(draft.costs) == setup.experts:
        traffic = tuple(min(max(cost, 0), 1) for cost in draft.costs)
    return View(
        level=level,
        setup=setup,
        seat=seat,
        who=who,
        played=position.played,
        goal=story.goal(),
        sentence=story.happened(latest, position),
        noun=expert_noun(setup),
        choices=choice_names(setup),
        cost=position.cost,
        paid=position.paid,
        best=position.best,
        regret=position.regret,
        experts=[] if sealed else experts_of(referee, position, latest, advice),
        algorithm=Algorithm(
            learner.title,
            learner.idea,
            face_of(learner, latest.paid if latest and seat == "adversary" else None),
            learner.randomized,
            isinstance(learner, Chooser),
            getattr(learner, "epsilon", None),
            getattr(learner, "alpha", None),
            learner.guarantee,
            story.promise(position),
        ),
        rivals=[
            Rival(each.title, position.algorithms[name].expected, each.randomized)
            for name, each in referee.algorithms.items()
            if seat == "learner"
        ],
        odds=odds,
        traffic=traffic,
        labels=position.labels,
        history=history,
        chart=totals_chart(referee, curve, who, guaranteed=explained),
        ending=story.ending(position) if position.over else None,
        details=story.details(position),
        sealed=sealed,
        switching=position.switching,
        amounts=latest.amounts if latest else None,
        credit=credit_for(setup),
        player=player,
    )


def as_played(view: View, earlier: View) -> View:
    """For a replay: the totals after a round, on the board as it stood while that was played."""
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


def experts_of(
    referee: Referee, position: Position, latest: Round | None, advice: Bits | None
) -> list[Expert]:
    memory = referee.memory(position)
    weights, unit = referee.learner.weights(memory).tolist(), referee.learner.log_unit(memory)
    everyone, heaviest = sum(weights) or 1, max(weights) or 1
    someone_leads = referee.setup.board != "switches" and max(position.totals) > position.best
    return [
        Expert(
            number,
            name,
            face,
            total,
            from_log(math.log(weight) + unit) if weight else "≈0" if unit else "0",
            weight / everyone,
            weight / heaviest,
            someone_leads and total == position.best,
            latest.costs[number] if latest else None,
            advice[number] if advice else None,
        )
        for number, ((name, face), total, weight) in enumerate(
            zip(cast_of(referee.setup), position.totals, weights, strict=True)
        )
    ]
