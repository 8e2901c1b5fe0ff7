"""Hits, deaths and captures. They are kept for one tick in an array that kernels can read, and only if someone does."""

from enum import IntEnum
from typing import Annotated, NamedTuple, NewType

import esper
import numpy as np

from ...engine.ecs import Array, Kernel, Kinds, Record, Rows, System, World, as_named, blank, helper, kernel
from ..model.frame import Event, EventKind
from ..model.rules import GameRules, once_per_rulebook
from .components import Identity, Position
from .plugin import OwningMatch, Plugin
from .spawning import entity_at

plugin = Plugin()

NO_ROOM = -1
"""A kernel returns this when the array may be too small for its next blow. `resume` then lets it go on."""

LastHits = NewType("LastHits", Array)
"""For each unit or building, where in the array its latest hit may be."""
LastSaid = NewType("LastSaid", dict[tuple[int, str], int])
"""For each team and line of a trigger's `say`, the tick in which it was last said."""
EventsWanted = NewType("EventsWanted", bool)
"""Whether triggers read the array."""


class Happened(IntEnum):
    HIT = 0
    DEATH = 1
    CAPTURE = 2


class TickEvent(Record):
    what: Annotated[int, "A `Happened`: `HIT`, `DEATH` or `CAPTURE`."]
    id: Annotated[int, "The id of the unit or building that was hit, died or was captured."]
    row: Annotated[int, "Its row. After a death, that row is free or another's."]
    kind: Annotated[int, "Its kind."]
    team: Annotated[int, "Its team; after a capture, the new one, which may be 0."]
    x: Annotated[float, "Where it stood."]
    y: Annotated[float, "Where it stood."]
    other_id: Annotated[int, "The id of whoever struck it, or 0. That one may be dead by now."]
    other_row: Annotated[int, "The row that it had. Check it with `exists` first."]
    other_kind: Annotated[int, "Its kind, if `other_id` is not 0."]
    other_team: Annotated[int, "The team that struck, or that owned the mine before; 0 is nobody."]
    damage: Annotated[float, "Of a hit, after defense."]


class EventLog(Record):
    used: int  # rows of the array
    is_on: bool
    has_deaths: bool  # triggers have their own list of the dead
    has_handlers: bool
    resume_from: int  # one more than the row at which a kernel ran out of room, or 0


class TickEvents(NamedTuple):
    """This tick's events so far are the first `log.used` of `rows`."""

    rows: Rows[TickEvent]
    log: EventLog


class PluginEvent(NamedTuple):
    """A `TickEvent` as a Python handler gets it: with names for kinds, and with the entities that still exist."""

    entity: int | None
    id: int
    kind: str
    team: int
    x: float
    y: float
    other_entity: int | None
    other_id: int
    other_kind: str | None
    other_team: int
    damage: float


@helper
def lacks_room(events: TickEvents, count: int) -> bool:
    return events.log.is_on and events.log.used + count > len(events.rows)


def resume(world: World, stopped: Kernel[..., int]) -> None:
    """Enlarge the array until a kernel that returned `NO_ROOM` gets to its end."""
    while True:
        _reserve(world, len(world[TickEvent]) + 1)
        if world.call(stopped) != NO_ROOM:
            return


def report(world: World, what: EventKind, rows: list[int], others: Array | None = None) -> None:
    """Tell the frames and the array what has happened to some units or buildings. `others` is a column of teams."""
    is_logged = what in _LOGGED and world[EventLog]["has_deaths" if what is EventKind.DIED else "is_on"].item(0)
    if world.events is None and not is_logged:
        return
    who, where = world[Identity], world[Position]
    teams, ids, kinds, xs, ys = who["team"], who["id"], who["kind"], where["x"], where["y"]
    for row in rows:
        team, other = teams.item(row), 0 if others is None else others.item(row)
        event = Event(world.tick + 1, what, team, other, ids.item(row), kinds.item(row), xs.item(row), ys.item(row))
        world.emit(event)
        if is_logged:
            _log(world, event, row)


_LOGGED = {EventKind.DIED: Happened.DEATH, EventKind.CAPTURED: Happened.CAPTURE}


def _log(world: World, event: Event, row: int) -> None:
    used, last = world[EventLog]["used"].item(0), world[LastHits].item(row)
    _reserve(world, used + 1)
    hit = as_named(world[TickEvent], last)
    was_struck = event.what is EventKind.DIED and last < used and (hit.what, hit.id) == (Happened.HIT, event.id)
    killer = (hit.other_id, hit.other_row, hit.other_kind) if was_struck else (0, 0, 0)
    subject = event.id, row, event.kind, event.team, event.x, event.y
    world[TickEvent][used] = (_LOGGED[event.what], *subject, *killer, event.other, 0.0)
    world[EventLog]["used"] += 1


def _reserve(world: World, count: int) -> None:
    if count > len(old := world[TickEvent]):
        world.provide(TickEvent, blank(TickEvent, 2 * count))
        world[TickEvent][: len(old)] = old


@kernel
def close_log(log: EventLog) -> int:
    """Empty the array for the next tick, and return how many events it had for handlers."""
    count, log.used = log.used, 0
    return count * log.has_handlers


@once_per_rulebook
def _kernels_read_events(rules: GameRules) -> bool:
    kernels = (step for system in rules.registry.priorities for step in getattr(system, "kernels", ()))
    return any(TickEvents in step.parameters for step in kernels)


@plugin.processor()
class Notify(System):
    """Calls the handlers of plug-ins."""

    kernels = (close_log,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(TickEvent, blank(TickEvent, 1))
        world.provide(EventLog, blank(EventLog, 1))
        world.provide(LastSaid, {}, saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        self._handlers = [(Happened[name.upper()], handler) for name, handler in rules.registry.handlers]
        is_read = bool(self._handlers) or _kernels_read_events(rules)
        self.world[EventLog]["is_on"], self.world[EventLog]["has_deaths"] = is_read or self.world[EventsWanted], is_read
        self.world[EventLog]["has_handlers"] = bool(self._handlers)

    def make_room(self, capacity: int) -> None:
        known = self.world.resources.get(LastHits, np.zeros(0, np.int64))
        self.world.provide(LastHits, np.resize(known, capacity))

    def is_needed(self) -> bool:
        return self.world[EventLog]["is_on"].item(0)

    def run_python(self, count: int) -> None:
        world, events = self.world, self.world[TickEvent][:count]
        heard = events[np.isin(events["what"], [what for what, _ in self._handlers])]
        if len(heard):
            world.tell_esper()
            for row in range(len(heard)):
                event = as_named(heard, row)
                for handler in (handler for what, handler in self._handlers if what == event.what):
                    handler(world[OwningMatch], self._for_python(event))
                    esper.clear_dead_entities()
            world.settle()

    def _for_python(self, event: TickEvent) -> PluginEvent:
        names = self.world.get(Kinds).names
        own, other = (
            entity if entity and esper.entity_exists(entity) else None
            for entity in (
                entity_at(self.world, event.row, event.id),
                entity_at(self.world, event.other_row, event.other_id),
            )
        )
        other_kind = names[event.other_kind] if event.other_id else None
        subject = own, event.id, names[event.kind], event.team, event.x, event.y
        return PluginEvent(*subject, other, event.other_id, other_kind, event.other_team, event.damage)
