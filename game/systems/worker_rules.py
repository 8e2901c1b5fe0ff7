"""What TOML says about workers and deposits, its mistakes, and the tables that kernels get from it."""

from typing import Annotated, NewType

import numpy as np
from pydantic import ConfigDict, Field

from ...engine.ecs import Array, Record, dtype_of
from ...engine.errors import unknown
from ...engine.rules import Faults, Rule
from ..model.kinds import KindRule, UnitRule
from ..model.prices import resource_names
from ..model.quantities import Distance, Factor, Interval, PositiveAmount, Seconds, Share
from ..model.rules import GameRules, once_per_rulebook
from .income import amounts_table
from .weapon_rules import tag_fault

GatherRates = NewType("GatherRates", Array)
"""[kind, resource]: how much it takes from a deposit each second."""
BuilderTable = NewType("BuilderTable", Array)
"""[kind, kind of unit]: whether the second is among the `builders` of the first."""
WorkerKinds = NewType("WorkerKinds", Array)
"""For each kind, whether it is a worker."""

_Pace = Annotated[float, Field(ge=0.001, le=1_000)]
_Crew = Annotated[int, Field(ge=1, le=1_000)]


class GatherRule(Rule):
    """Makes a unit a worker that gathers. Under `gold`, or a resource's name, is how much it takes each second."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, PositiveAmount]  # pyright: ignore[reportIncompatibleVariableOverride]

    load: PositiveAmount = Field(description="How much it carries to a drop-off at a time.")
    speed: _Pace = Field(default=1, description="A factor on how fast it gathers, for statuses and heirs to change.")


class DepositRule(Rule):
    """Makes a building a deposit. Under `gold`, or a resource's name, is how much it holds. Then it vanishes."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, PositiveAmount]  # pyright: ignore[reportIncompatibleVariableOverride]

    gatherers: _Crew | None = Field(
        default=None, description="How many of a team it has room for, in place of `rules.workers.gatherers`."
    )


class WorkerRule(Rule):
    build: _Pace | None = Field(
        default=None, description="Makes it a worker, and is a factor on how fast it builds. Other workers have 1."
    )
    repair: PositiveAmount | None = Field(
        default=None, description="Makes it a worker that gives a damaged building this much health each second."
    )


class WorkplaceRule(Rule):
    builders: Annotated[list[str], Field(max_length=64)] = Field(
        default=[], description="For a building: tags of the workers that build it. With none, it rises by itself."
    )
    drop_off: Annotated[list[str], Field(max_length=64)] | None = Field(
        default=None, description="For a building: the resources that workers can bring to it. Else a castle takes all."
    )


class WorkersRule(Rule):
    """How workers go about their work."""

    interval: Interval = Field(description="Seconds between looks for danger and for work.")
    reach: Distance = Field(description="Pixels from a building's edge within which a worker can work at it.")
    farthest: Distance = Field(description="Pixels of walking from a drop-off beyond which a deposit is left alone.")
    gatherers: _Crew = Field(description="How many of a team's workers a deposit has room for.")
    crew: Annotated[int, Field(ge=1, le=64)] = Field(description="The most workers that build or repair one building.")
    building_share: Share = Field(description="The share of a team's workers that leave a deposit to build or repair.")
    repair_cost: Factor = Field(description="The share of a building's price that repairing all its health costs.")
    alarm: Distance = Field(description="A worker flees from an armed enemy that it sees this near to striking it.")
    calm: Seconds = Field(description="Seconds for which it flees on after it last saw one.")
    avoid: Seconds = Field(description="Seconds for which its team then sends nobody to the place that it left.")
    home: Distance = Field(description="Pixels from a castle's edge within which a worker is at home.")
    smoothing: Interval = Field(description="Seconds over which what is gathered is averaged, to count as income.")


class Workplace(Record):
    """What a kind of building is to workers."""

    resource: int  # that it is a deposit of
    amount: float
    room: int
    takes: int  # a bit for each resource that it is a drop-off for


def drop_off_for(rules: GameRules, kind: KindRule) -> list[str]:
    if isinstance(kind, UnitRule):
        return []
    return resource_names(rules) * kind.vital if kind.drop_off is None else kind.drop_off


@once_per_rulebook
def worker_tables(rules: GameRules) -> dict[object, Array]:
    names, kinds, places = resource_names(rules), rules.kinds.values(), []
    for kind in kinds:
        ((resource, amount),) = kind.deposit.model_extra.items() if kind.deposit else [(names[0], 0.0)]
        room = (kind.deposit and kind.deposit.gatherers) or rules.rules.workers.gatherers
        takes = sum(1 << names.index(name) for name in set(drop_off_for(rules, kind)))
        places.append((names.index(resource), amount, room, takes))
    builders = np.zeros((len(kinds), len(rules.units)), bool)
    for row, kind in zip(builders, kinds, strict=True):
        row[:] = [_is_builder(rules, unit, kind.builders) for unit in rules.units] if kind.builders else False
    return {
        Workplace: np.array(places, dtype_of(Workplace)),
        GatherRates: amounts_table(rules, (kind.gather and kind.gather.model_extra for kind in kinds)),
        BuilderTable: builders,
        WorkerKinds: np.array([kind.is_worker for kind in kinds]),
    }


def _is_builder(rules: GameRules, unit: str, tags: list[str]) -> bool:
    return rules.units[unit].is_worker and not rules.tags(unit).isdisjoint(tags)


def worker_faults(rules: GameRules, kind: KindRule) -> Faults:
    is_unit = isinstance(kind, UnitRule)
    for key in ("deposit", "builders", "drop_off") if is_unit else ("gather",):
        if getattr(kind, key):
            yield (key,), f"is only for {'buildings' if is_unit else 'units'}"
            return
    names = resource_names(rules)
    named = [((key, name), name) for key in ("gather", "deposit") for name in _amounts(getattr(kind, key))]
    named += [(("drop_off", number), name) for number, name in enumerate(kind.drop_off or ())]
    yield from ((key, unknown("resource", name, names)) for key, name in named if name not in names)
    if kind.deposit and len(_amounts(kind.deposit)) != 1:
        yield ("deposit",), "must hold exactly one resource, as in deposit = { gold = 1500 }"
    if kind.deposit and kind.is_site:
        yield ("deposit",), "cannot be a castle or a mine as well, since it vanishes when it runs out"
    if kind.gather:
        yield from _gather_faults(rules, [name for name in _amounts(kind.gather) if name in names], kind.gather)
    for number, tag in enumerate(kind.builders):
        if fault := tag_fault(rules, tag):
            yield ("builders", number), fault
        elif any(tag in rules.tags(name) for name in rules.kinds):
            if not any(_is_builder(rules, unit, [tag]) for unit in rules.units):
                yield (
                    ("builders", number),
                    f"no worker is {tag!r}; give such a unit build, gather or repair",
                )


def _gather_faults(rules: GameRules, resources: list[str], gather: GatherRule) -> Faults:
    if not _amounts(gather):
        yield ("gather",), "names no resource; add one with its rate, as in gold = 2"
    for name in resources:
        if not any(name in _amounts(kind.deposit) for kind in rules.buildings.values()):
            yield ("gather", name), f"no deposit has {name}; give a building deposit = {{ {name} = 1500 }}"
        elif not any(name in drop_off_for(rules, kind) for kind in rules.buildings.values()):
            yield ("gather", name), f'no building takes {name}; give one drop_off = ["{name}"]'


def _amounts(table: GatherRule | DepositRule | None) -> dict[str, float]:
    return (table and table.model_extra) or {}
