"""Divides an army among the squads of its general's plan, and hands it back when the plan is dropped."""

import math

import numpy as np

from ....engine.ecs import Array, World
from ...model.lineup import Lineup
from ...model.rules import GameRules
from ...systems.components import Identity, Position, Worker
from ...systems.orders import FOR_GOOD, NO_SQUAD, Member, Order, Squad
from ...systems.squads import form_squads
from ..plans import Plans
from .plan_rules import PlanRule, PlanSquadRule, role_machines
from .plan_state import (
    FAR,
    NO_PART,
    Battlefield,
    PlanSquad,
    PlanStage,
    Post,
    UnitClass,
    UnitKind,
    class_of,
    first_part,
    to_frame,
)


def plans_in_play(world: World) -> dict[int, PlanRule | None]:
    """Each team's plan, if its general has one and the scenario lets it be used."""
    rules, lineup = world.get(GameRules), world.get(Lineup)
    are_used = rules.scenarios[lineup.scenario].battle_plans
    names = [rules.generals[general].plan if are_used else None for general in lineup.generals]
    return {team: None if name is None else rules.plans[name] for team, name in enumerate(names, 1)}


def enlist(world: World, team: int, plan: PlanRule) -> None:
    """The plan takes the units that would otherwise advance."""
    rules, field, members = world.get(GameRules), world[Battlefield][team], world[Member]
    rows = np.flatnonzero(
        members["present"] & (members["squad"] == world[Plans]["advance"][team]) & ~world[Worker]["present"]
    )
    kinds = world[Identity]["kind"][rows]
    field["usual_speed"] = math.fsum(world[UnitKind]["speed"][kinds].tolist()) / max(len(rows), 1)
    ahead, right = to_frame(field, world[Position]["x"][rows], world[Position]["y"][rows])
    nearness = {"left": right, "right": -right, "front": -ahead, "rear": ahead}
    is_free, numbers = np.ones(len(rows), bool), {name: first_part(team) + n for n, name in enumerate(plan.squads)}
    for name, rule in plan.squads.items():
        found = np.flatnonzero(is_free & _suits(world, rule, team)[kinds])
        taken = found[np.argsort(np.take(nearness[rule.side], found), kind="stable")][: round(rule.share * len(found))]
        is_free[taken], part = False, world[PlanSquad][numbers[name]]
        if part["squad"] == NO_SQUAD:
            (part["squad"],) = form_squads(world, team=team, order=Order.ADVANCE, independent_until=FOR_GOOD)
        part["began_with"], part["partner"] = len(taken), numbers.get(rule.partner or "", NO_PART)
        part["state"], part["least_gap"] = role_machines(rules).starts[rule.role], FAR
        part["outward"], part["is_new"] = -1 if rule.side == "left" else 1, True
        members["squad"][rows[taken]], world[Post]["part"][rows[taken]] = part["squad"], numbers[name]
        world[Squad]["members"][part["squad"]] = len(taken)
    field["stage"], field["last_change"] = PlanStage.RUNNING, world.tick


def disband(world: World, team: int) -> None:
    """Its units advance, and are their general's to send elsewhere."""
    parts, squads = world[PlanSquad][first_part(team) : first_part(team + 1)], world[Member]["squad"]
    squads[np.isin(squads, parts["squad"][parts["began_with"] > 0])] = world[Plans]["advance"][team]
    parts["began_with"] = 0
    world[Battlefield]["stage"][team] = PlanStage.NONE


def _suits(world: World, rule: PlanSquadRule, team: int) -> Array:
    """For each kind of unit, whether a squad may take it."""
    rules, field = world.get(GameRules), world[Battlefield].view(np.recarray)[team]
    return np.array(
        [
            UnitClass[rule.takes.upper()] in (UnitClass.ALL, class_of(kind, field))
            and not (rule.only and rules.tags(name).isdisjoint(rule.only))
            for name, kind in zip(rules.units, world[UnitKind].view(np.recarray), strict=True)
        ]
    )
