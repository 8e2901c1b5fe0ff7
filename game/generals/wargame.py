"""The simplified model of a match that the minimax general searches.

The board is two castles and the nearest mines. Each side has one army, which marches from place to place as a whole.
Whichever army arrives first fights what it finds, and moves next. Strength is counted in units at full health.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from ...engine.ai.minimax import NO_MOVE
from ...engine.ecs import Array, Record, Rows, blank, helper, tabulate
from ...engine.rules import Rule
from ..model.quantities import Amount, Factor, Interval, PositiveAmount, Seconds, Share, Speed

MOST_MINES = 30
US, THEM = 0, 1
"""The sides, and the places of their castles. The mines come after."""
CASTLES = 2
WAIT = 0
"""Any other move is 1 more than the place to which it marches."""


class WargameRule(Rule):
    mines: Annotated[int, Field(ge=1, le=MOST_MINES)] = Field(description="How many of the nearest mines it considers.")
    horizon: Interval = Field(description="It judges a line by the armies that it leads to in this many seconds.")
    speed: Speed = Field(description="Pixels a second at which an army marches.")
    pause: Interval = Field(description="Seconds for which an army stays when it waits.")
    reaction: Seconds = Field(description="Seconds that the enemy is expected to lose before each march.")
    unit_cost: PositiveAmount = Field(description="The gold that buys one unit of strength.")
    respect: Annotated[float, Field(ge=0.01, le=100)] = Field(
        description="An enemy unit fights like this many of its own."
    )
    caution: Factor = Field(
        default=0, description="It marches on a force that has beaten it only with this many units for each."
    )
    siege: Seconds = Field(description="Seconds that one unit would need to raze a castle at full health.")
    recall: Share = Field(description="The share of a side's garrisons that come home in time to defend its castle.")
    victory: Amount = Field(description="What razing the enemy's castle is worth, in units.")
    defeat: Amount = Field(description="What losing its own costs, in units.")
    mine_worth: Factor = Field(description="What a mine is worth at the horizon, in units.")
    wear: Factor = Field(description="Units taken off the worth of a line for each minute that it has us march.")
    loyalty: Factor = Field(description="Units added to the worth of carrying on with an attack.")


class WargameArmy(Record):
    strength: float
    reserve: float  # recruits on their way to it
    income: float  # strength a second
    origin: int
    goal: int
    arrival: float  # seconds from now


class Turn(Record):
    time: float
    side: int  # to move
    bonus: float  # worth that is not strength: loyalty, wear and a razed castle
    over: bool


class WargameSite(Record):
    site: int
    income: float  # strength a second
    health: float  # a castle's share
    towers: float  # the strength of a castle's
    open: bool  # whether the first move may lead here


class WargameSetup(Record):
    places: int  # in use
    garrison: float  # that an army leaves at a mine
    least_attack: float
    attacking: bool


class Wargame(NamedTuple):
    rule: Rows[WargameRule]  # one row
    setup: Rows[WargameSetup]  # one row
    places: Rows[WargameSite]
    marches: Array  # [place, place]: seconds
    # A position for each ply.
    turns: Rows[Turn]
    armies: Rows[WargameArmy]  # two for each
    garrisons_at: Array  # [ply, place]: the garrison, which is negative if it is theirs


def new_wargame(rule: WargameRule, depth: int) -> Wargame:
    places, plies = CASTLES + rule.mines, depth + 2  # `evaluate` works in the ply past the last
    board = blank(WargameSite, places), np.zeros((places, places))
    positions = blank(Turn, plies), blank(WargameArmy, 2 * plies), np.zeros((plies, places))
    return Wargame(tabulate(WargameRule, [rule]), blank(WargameSetup, 1), *board, *positions)


@helper
def army_of(game: Wargame, ply: int, side: int) -> WargameArmy:
    return game.armies[2 * ply + side]


@helper
def our_turn(game: Wargame, ply: int) -> bool:
    return game.turns[ply].side == US


@helper
def play(game: Wargame, ply: int, after: int) -> int:
    """Make the first legal move past `after`, which gives the position of the next ply. Return it, or NO_MOVE."""
    rule, setup, side = game.rule[0], game.setup[0], game.turns[ply].side
    move = after + 1
    while WAIT < move <= setup.places and not _may_march(game, ply, move - 1):
        move += 1
    if move > setup.places or game.turns[ply].over:
        return NO_MOVE
    _copy_position(game, ply)
    army, turn = army_of(game, ply + 1, side), game.turns[ply + 1]
    army.origin = army.goal
    if move == WAIT:
        army.arrival = turn.time + rule.pause
    else:
        army.goal = move - 1
        army.arrival = turn.time + game.marches[army.origin, army.goal] + rule.reaction * (side == THEM)
        turn.bonus -= rule.wear * (side == US) * (army.arrival - turn.time) / 60
        turn.bonus += rule.loyalty * (ply == 0 and setup.attacking and army.goal == THEM)
    _next_arrival(game, ply + 1)
    return move


@helper
def evaluate(game: Wargame, ply: int) -> float:
    """Our lead in strength at the horizon, once the march that is under way has ended."""
    _copy_position(game, ply)
    ply, rule = ply + 1, game.rule[0]
    turn, ours, theirs = game.turns[ply], army_of(game, ply, US), army_of(game, ply, THEM)
    army_of(game, ply, turn.side).arrival = math.inf
    if not turn.over:
        _next_arrival(game, ply)
    lead = turn.bonus + ours.strength + ours.reserve - theirs.strength - theirs.reserve
    for place in range(CASTLES, game.setup[0].places):
        garrison = game.garrisons_at[ply, place]
        lead += garrison + (math.copysign(rule.mine_worth, garrison) if garrison else 0.0)
    return lead + (ours.income - theirs.income) * (rule.horizon - turn.time)


@helper
def _may_march(game: Wargame, ply: int, place: int) -> bool:
    side = game.turns[ply].side
    army = army_of(game, ply, side)
    if place == side or game.marches[army.goal, place] == math.inf:
        return False
    if ply == 0:
        return game.places[place].open
    if place < CASTLES:
        return army.strength >= game.setup[0].least_attack
    return army.strength >= 1 and game.garrisons_at[ply, place] * _sign(side) <= 0


@helper
def _sign(side: int) -> float:
    return 1.0 if side == US else -1.0


@helper
def _copy_position(game: Wargame, ply: int) -> None:
    old, new = game.turns[ply], game.turns[ply + 1]
    new.time, new.side, new.bonus, new.over = old.time, old.side, old.bonus, old.over
    for side in range(2):
        was, army = army_of(game, ply, side), army_of(game, ply + 1, side)
        army.strength, army.reserve, army.income = was.strength, was.reserve, was.income
        army.origin, army.goal, army.arrival = was.origin, was.goal, was.arrival
    for place in range(game.setup[0].places):
        game.garrisons_at[ply + 1, place] = game.garrisons_at[ply, place]


@helper
def _next_arrival(game: Wargame, ply: int) -> None:
    """Let time pass until an army arrives, and settle what happens there."""
    turn, ours, theirs = game.turns[ply], army_of(game, ply, US), army_of(game, ply, THEM)
    turn.side = US if ours.arrival <= theirs.arrival else THEM
    army = army_of(game, ply, turn.side)
    passed = min(army.arrival, game.rule[0].horizon) - turn.time
    turn.time += passed
    ours.reserve += ours.income * passed
    theirs.reserve += theirs.income * passed
    if army.arrival >= game.rule[0].horizon:
        turn.over = True
        return
    if army.goal >= CASTLES:
        _attack_mine(game, ply, turn.side)
    elif army.goal != turn.side:
        _attack_castle(game, ply, turn.side)
    if army.origin == army.goal:  # recruits catch up only with an army that waits
        army.strength, army.reserve = army.strength + army.reserve, 0.0
    army.origin = army.goal


@helper
def _fight(game: Wargame, army: WargameArmy, side: int, defenders: float) -> float:
    """Return the share of the defenders that is left, by Lanchester's square law. A beaten army goes home."""
    odds = game.rule[0].respect if side == US else 1 / game.rule[0].respect
    surplus = army.strength**2 - (odds * defenders) ** 2
    army.strength = math.sqrt(max(surplus, 0.0))
    if surplus <= 0:
        army.goal = side
    return math.sqrt(-surplus) / (odds * defenders) if surplus < 0 else 0.0


@helper
def _attack_mine(game: Wargame, ply: int, side: int) -> None:
    army, enemy = army_of(game, ply, side), army_of(game, ply, 1 - side)
    place = army.goal
    garrison = -game.garrisons_at[ply, place] * _sign(side)
    if garrison < 0:
        return
    camped = enemy.origin == place and enemy.goal == place
    left = _fight(game, army, side, garrison + enemy.strength * camped)
    if camped:
        enemy.strength *= left
        enemy.goal = place if left else 1 - side
    game.garrisons_at[ply, place] *= left
    if army.strength > 0:
        staying = min(army.strength, game.setup[0].garrison)
        game.garrisons_at[ply, place], army.strength = staying * _sign(side), army.strength - staying
        army.income += game.places[place].income
    if garrison > 0 and left == 0:
        enemy.income = max(enemy.income - game.places[place].income, 0.0)


@helper
def _attack_castle(game: Wargame, ply: int, side: int) -> None:
    """The castle is held by its recruits, some of the garrisons, and the army if that can be back before it falls."""
    rule, turn, castle = game.rule[0], game.turns[ply], 1 - side
    army, enemy = army_of(game, ply, side), army_of(game, ply, castle)
    siege = rule.siege * game.places[castle].health / max(army.strength, 1.0)
    relieved = min(game.marches[enemy.origin, castle], game.marches[enemy.goal, castle]) <= siege
    defenders = enemy.reserve + enemy.income * siege + enemy.strength * relieved + game.places[castle].towers
    for place in range(CASTLES, game.setup[0].places):
        defenders += rule.recall * max(game.garrisons_at[ply, place] * _sign(castle), 0.0)
    left = _fight(game, army, side, defenders)
    enemy.reserve *= left
    enemy.strength *= left if relieved else 1.0
    if army.strength > 0:
        # Sooner is better, or a side that is sure to win would never get around to it.
        urgency = 2 - turn.time / rule.horizon
        turn.bonus += urgency * (rule.victory if side == US else -rule.defeat)
        turn.over = True
