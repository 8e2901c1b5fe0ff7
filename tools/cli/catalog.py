"""`crenel list`: the names that other commands take."""

from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from ...engine.errors import check_known
from . import options
from .layers import RuleOptions
from .options import argument
from .output import print_json, print_table
from .wording import number

if TYPE_CHECKING:
    from ...game import Rulebook
    from ...game.model.kinds import KindRule
    from ...game.rules.mods import ModRule
    from ...game.systems.status_rules import StatusRule

Section: TypeAlias = dict[str, dict[str, str | float | None]]
"""Facts by name and column."""


def catalog(
    layers: RuleOptions,
    section: Annotated[str | None, argument("WHAT", "Only one section, such as units or maps.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show the scenarios, maps, generals, difficulties, units, buildings, factions, mods and the rest."""
    sections = _sections(layers.rules())
    if section is not None:
        check_known("list", section, sections)
        sections = {section: sections[section]}
    if as_json:
        print_json(sections)
        return
    for title, entries in sections.items():
        if entries or section:
            _print_section(title, entries)


def _sections(rules: "Rulebook") -> dict[str, Section]:
    from ...game.rules.mods import LoadOrder, shipped_mods
    from ...game.rules.shipped_scenarios import shipped_scenarios

    shipped = {name: one for name, one in shipped_scenarios().items() if name not in rules.scenarios}
    return {
        "scenarios": {
            name: {"map": scenario.map, "mod": getattr(scenario, "mod", ""), "description": scenario.description}
            for name, scenario in (rules.scenarios | shipped).items()
        },
        "maps": {
            name: {"tiles": "x".join(map(str, game_map.size)), "description": game_map.description}
            for name, game_map in rules.maps.items()
        },
        "generals": {name: {"description": general.description} for name, general in rules.generals.items()},
        "difficulties": {
            name: dict(level, banned=", ".join(level.banned)) for name, level in rules.difficulties.items()
        },
        "units": {
            name: {"cost": _amounts(kind.cost), "speed": kind.speed, **_stats(kind)}
            for name, kind in rules.units.items()
        },
        "buildings": {
            name: {"cost": _amounts(kind.cost, ""), "income": _amounts(kind.income), **_stats(kind)}
            for name, kind in rules.buildings.items()
        },
        "upgrades": {
            name: {"cost": _amounts(upgrade.cost), "seconds": upgrade.seconds, "description": upgrade.description}
            for name, upgrade in rules.upgrades.items()
        },
        "factions": {
            name: {
                **{key: ", ".join(getattr(faction, key)) for key in ("units", "buildings", "upgrades")},
                "description": faction.description,
            }
            for name, faction in rules.factions.items()
        },
        "resources": {name: dict(resource) for name, resource in rules.resources.items()},
        "statuses": {
            name: {"seconds": status.seconds, "stacks": status.stacks, "effects": ", ".join(_effects(status))}
            for name, status in rules.statuses.items()
        },
        "mods": {mod.name: _about(mod.about) for mod in [*LoadOrder(shipped_mods().values()).mods, *rules.mods]},
    }


def _amounts(amounts: object, nothing: str | None = None) -> str | float | None:
    """A number if it is gold alone, and otherwise in words."""
    from ...game.model.prices import GOLD, by_resource, price_text

    named = by_resource(amounts)
    return price_text(named) if named.keys() - {GOLD} else named.get(GOLD, nothing)


def _effects(status: "StatusRule") -> list[str]:
    return [key for key in ("scale", "boost", "tags", "stun", "hide", "triggers") if getattr(status, key)]


def _about(mod: "ModRule") -> dict[str, Any]:
    facts = mod.model_dump(include={"name", "version", "author"})
    return facts | {"plugins": ", ".join(mod.plugins), "description": mod.description}


def _stats(kind: "KindRule") -> dict[str, Any]:
    weapon = {stat: getattr(kind.weapon, stat, None) for stat in ("damage", "range", "reload")}
    return {"health": kind.health, "defense": kind.defense, **weapon}


def _print_section(title: str, entries: Section) -> None:
    filled = {column for facts in entries.values() for column, fact in facts.items() if fact != ""}
    entries = {name: {key: facts[key] for key in facts if key in filled} for name, facts in entries.items()}
    sample = next(iter(entries.values()), {})
    texts = {column for facts in entries.values() for column, fact in facts.items() if isinstance(fact, str) and fact}
    headers = [">" * (column not in texts) + column.replace("_", " ").capitalize() for column in sample]
    print_table(
        [title.capitalize(), *headers],
        (
            [name, *(fact if isinstance(fact, str) else number(fact) for fact in facts.values())]
            for name, facts in entries.items()
        ),
    )
