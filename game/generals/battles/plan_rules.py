"""Battle plans and their roles, as they are written in TOML."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from ....engine.ai.machine import Machines, compile_machines
from ....engine.ai.machine_rules import MOST_STATES, MachineRule, StateRule
from ....engine.ai.senses import WholeNumber, ZeroOrMore, ZeroToOne, describe_senses
from ....engine.ecs import Record
from ....engine.errors import unknown
from ....engine.rules import Faults, Key, Rule, faults_under
from ...model.quantities import Distance, Interval
from ...model.rules import GameRules, once_per_rulebook

MOST_PLAN_SQUADS = 16

ROLE_ACTIONS = {
    "advance": "Break ranks, and go for the nearest enemy. It takes no place.",
    "hold": "Walk to the place in ranks and stand there. A unit leaves its post only for an enemy within `leash`.",
    "move": "Walk to the place in ranks, without fighting.",
    "charge": "Walk to the place in ranks. A unit leaves them for any enemy that it sees.",
}

_Sizes = Annotated[float, Field(ge=-10, le=10)]
_Pixels = Annotated[float, Field(ge=-10_000, le=10_000)]
_Class = Literal["all", "slow", "fast", "ranged"]


class RoleSenses(Record):
    members: Annotated[WholeNumber, "How many units it has."]
    left: Annotated[ZeroToOne, "The share that it has of the units that it began with."]
    fighting: Annotated[ZeroToOne, "The share of them that are striking or shooting."]
    hurt: Annotated[ZeroToOne, "The share that an enemy has hurt in the last `rules.battles.recent` seconds."]
    distance: Annotated[ZeroOrMore, "Pixels from its middle to its place."]
    room: Annotated[ZeroOrMore, "The least width of passable ground outside the enemy's flank, on its way past that."]
    gap: Annotated[ZeroOrMore, "Pixels from its edge to the nearest known enemy; a billion if there is none."]
    enemies: Annotated[WholeNumber, "Known enemies within `rules.formation.awareness` of its edge."]
    state_time: Annotated[ZeroOrMore, "Seconds in this state."]
    partner_left: Annotated[ZeroToOne, "Its partner's `left`. With no partner, or an empty one, it is 0."]
    partner_fighting: Annotated[ZeroToOne, "Its partner's `fighting`."]
    partner_gap: Annotated[ZeroOrMore, "Its partner's `gap`, or with none its own."]
    army_left: Annotated[ZeroToOne, "The share that all the plan's squads have of the units that they began with."]
    army_fighting: Annotated[ZeroToOne, "The share of those that are striking or shooting."]
    odds: Annotated[ZeroOrMore, "Its team's soldiers for each that the enemy is believed to have."]
    quiet_time: Annotated[ZeroOrMore, "Seconds since its team lost a unit, or a squad's `gap` was narrower than ever."]


class PlaceRule(Rule):
    """Ahead is the way that the army faces. Out is toward the squad's `side`, or else to the right."""

    of: Literal["self", "partner", "army", "enemy"] = Field(
        default="self",
        description="What it is measured from the middle of: the squad as it stood when the state began, or else its "
        "partner, its army or the nearest enemy army as they stand now. With no partner, the army stands in.",
    )
    among: _Class = Field(
        default="all", description="With `enemy`, which of its units count, as for `takes`. With none such, all do."
    )
    depth: _Sizes = Field(default=0.0, description="1 is just ahead of that, edge to edge, and -1 is just behind it.")
    side: _Sizes = Field(default=0.0, description="1 is just outside it, edge to edge.")
    ahead: _Pixels = Field(default=0.0, description="Pixels farther ahead.")
    out: _Pixels = Field(default=0.0, description="Pixels farther out.")
    good_ground: Annotated[float, Field(ge=0, le=2000)] = Field(
        default=0.0, description="Pixels by which it may stand ahead or back, to have slow ground in front of it."
    )


class RoleStateRule(StateRule):
    at: PlaceRule = Field(default=PlaceRule(), description="Its place. If left out, it is where the squad stands.")
    breadth: Annotated[float, Field(ge=0.05, le=1000)] | None = Field(
        default=None, description="How many times wider than deep it forms up. If left out, it keeps its shape."
    )


class RoleRule(MachineRule):
    states: dict[str, RoleStateRule] = Field(max_length=MOST_STATES, description="Each state, by name.")  # pyright: ignore[reportIncompatibleVariableOverride]


class PlanSquadRule(Rule):
    role: str = Field(description="Its machine, under `roles`.")
    takes: _Class = Field(
        default="all",
        description="Which units it may take. `ranged` includes the unarmed. Of the others, `fast` are those that are "
        "faster than their army's average.",
    )
    only: list[str] = Field(default=[], description="Tags, of which a unit must have one. If left out, any will do.")
    share: Annotated[float, Field(gt=0, le=1)] = Field(
        default=1.0, description="The share that it takes of those that the squads above it have left."
    )
    side: Literal["left", "right", "front", "rear"] = Field(
        default="front", description="The side of the army from which it takes them."
    )
    partner: str | None = Field(default=None, description="Another squad of the plan, which its role can refer to.")


class PlanRule(Rule):
    description: str = Field(default="", description="A line for the mind panel.")
    squads: dict[str, PlanSquadRule] = Field(
        max_length=MOST_PLAN_SQUADS,
        description="Each squad, by name. They take their units in this order, and any that are left over advance.",
    )


class BattlesRule(Rule):
    """How battle plans are carried out."""

    interval: Interval = Field(description="Seconds between the decisions of a plan's squads.")
    patience: Interval = Field(
        description="Seconds of `quiet_time` after which a general drops its plan and advances, so that no two wait."
    )
    recent: Interval = Field(description="Seconds for which a unit counts as `hurt`.")
    leash: Distance = Field(description="Pixels beyond its weapon's range at which a holding unit goes for an enemy.")
    spacing: Annotated[float, Field(ge=1, le=10)] = Field(description="Room for a unit in ranks, in its own widths.")
    field_of_fire: Distance = Field(description="Pixels ahead of a line within which slow ground makes good ground.")


@once_per_rulebook
def role_machines(rules: GameRules) -> Machines:
    return compile_machines(rules.roles, list(describe_senses(RoleSenses)), list(ROLE_ACTIONS))


def plan_references(rules: GameRules) -> Iterator[tuple[Key, str, str]]:
    """Each key that names a plan or a role, with that entry's family and name."""
    for name, general in rules.generals.items():
        if general.plan is not None:
            yield ("generals", name, "plan"), "plans", general.plan
    for name, plan in rules.plans.items():
        yield from ((("plans", name, "squads", key, "role"), "roles", one.role) for key, one in plan.squads.items())


def plan_faults(rules: GameRules) -> Faults:
    for name, role in rules.roles.items():
        yield from faults_under(("roles", name), role.machine_faults(describe_senses(RoleSenses), ROLE_ACTIONS))
    tags = {tag for unit in rules.units for tag in rules.tags(unit)}
    for name, plan in rules.plans.items():
        for key, squad in plan.squads.items():
            if squad.partner == key:
                yield ("plans", name, "squads", key, "partner"), "is the squad itself; name another, or leave it out"
            elif squad.partner is not None and squad.partner not in plan.squads:
                yield ("plans", name, "squads", key, "partner"), unknown("squad", squad.partner, plan.squads)
            for tag in squad.only:
                if tag not in tags:
                    yield ("plans", name, "squads", key, "only"), unknown("tag", tag, tags)
