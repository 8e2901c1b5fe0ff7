"""Turning each form of map into rows of terrain and a list of buildings, and reporting its faults."""

from collections.abc import Generator, Iterator, Mapping
from itertools import islice
from pathlib import Path
from statistics import mode

from ...engine.errors import InputError, unknown
from ...engine.rules import Faults, Key, RulesError, RuleTree
from ...engine.space import movingai
from ...engine.space.opened_files import note_map_file
from .by_path import KINDS_OF_FILE, MOVINGAI_SUFFIX, TILED_SUFFIXES
from .generation import MapGenerator
from .placement import ExistingBuilding, PlacementMap, place_sites
from .rules import (
    LONGEST_SIDE,
    MOST_FIELD_CELLS,
    MOST_OBJECTS,
    MapRule,
    ObjectRule,
    PlaceRule,
    ResolvedMap,
    RulesWithMaps,
    SitesRule,
)

_MOST_ROW_ERRORS = 10
_FORMS = ("terrain", "file", "generate")
_ALLOWED_FORMS = {"legend": ("file", "generate"), "place": ("file",), "objects": ("terrain", "file")}
_MOVINGAI_LEGEND = {
    **dict.fromkeys(movingai.PASSABLE, "grass"),
    **dict.fromkeys(movingai.WATER, "water"),
    **dict.fromkeys(movingai.WALLS, "rock"),  # its trees block, as forest does not
}


def resolve_maps(rules: RulesWithMaps, tree: RuleTree) -> Faults:
    """Give every map its rows and objects."""
    for name, game_map in rules.maps.items():
        for key, message in _resolve(rules, tree, name, game_map):
            yield ("maps", name, *key), message
        if not game_map.generate:
            game_map._warnings = [*game_map.warnings, *_teams_without_castles(rules, name)]


def _teams_without_castles(rules: RulesWithMaps, name: str) -> Iterator[str]:
    """A team with no castle cannot play on a map that has castles, so its buildings would never be seen."""
    teams = rules.castle_teams(name)
    for thing in (*rules.maps[name].objects, *rules.maps[name].units) if teams else ():
        if thing.team and thing.team not in teams:
            found = f"the {thing.kind} at {thing.at} is left out of every match, since team {thing.team} has no castle"
            yield f"{found}; add one, or change its team"


def _resolve(rules: RulesWithMaps, tree: RuleTree, name: str, game_map: MapRule) -> Faults:
    if faults := list(_form_faults(rules, game_map)):
        yield from faults
    elif generate := game_map.generate:
        if not rules.buildings.keys() >= set(generate.kinds.values()):
            return  # it is among the bad references
        sides = [rule.footprint for kind, rule in rules.buildings.items() if kind in (generate.castle, generate.mine)]
        generator = MapGenerator(generate, game_map.legend, rules.terrain, max(sides) // 2)
        faults = [*_kind_faults(rules, "generate", generate), *generator.faults()]
        yield from faults
        if not faults:
            game_map._resolved = generator
    elif game_map.terrain is not None:
        rows = [line.strip() for line in game_map.terrain.splitlines() if line.strip()]
        faults = list(islice(_text_faults(rules, tree, rows), _MOST_ROW_ERRORS))
        yield from faults
        if not faults:
            game_map._resolved = _with_units_apart(rules, ResolvedMap(rows, game_map.listed))
        if rows and all(len(row.split()) == 1 for row in rows):  # or else even its size is in doubt
            yield from _object_faults(rules, ResolvedMap(rows, game_map.listed))
    else:
        try:
            yield from _resolve_file(rules, tree, name, game_map)
        except RulesError as error:
            yield from ((("file",), problem.message) for problem in error.problems)
        except InputError as error:
            yield ("file",), str(error)


def _with_units_apart(rules: RulesWithMaps, game_map: ResolvedMap) -> ResolvedMap:
    buildings = [thing for thing in game_map.objects if thing.kind not in rules.units]
    return ResolvedMap(game_map.rows, buildings, [thing for thing in game_map.objects if thing.kind in rules.units])


def _form_faults(rules: RulesWithMaps, game_map: MapRule) -> Faults:
    forms = [form for form in _FORMS if getattr(game_map, form) is not None]
    if not forms:
        yield (), "needs one of: terrain (rows of symbols), file (a Tiled or MovingAI map), generate (a table)"
    elif len(forms) > 1:
        drop = f"delete one, or drop one that is inherited with {forms[0]}.remove = true"
        yield (forms[1],), f"a map has only one of terrain, file and generate, and this has {forms[0]} too; {drop}"
    else:
        for key, value in {"legend": game_map.legend, "place": game_map.place, "objects": game_map.listed}.items():
            if value and forms[0] not in _ALLOWED_FORMS[key]:
                yield (key,), f"goes with {' or '.join(_ALLOWED_FORMS[key])}, and not with {forms[0]}"
    for key, meaning in game_map.legend.items():
        if meaning not in rules.terrain:
            yield ("legend", key), unknown("terrain", meaning, rules.terrain)


def _kind_faults(rules: RulesWithMaps, table: str, sites: SitesRule) -> Faults:
    for key, kind in sites.kinds.items():
        needs = "vital" if key == "castle" else "domination"
        if kind not in rules.buildings:
            yield (table, key), unknown("building", kind, rules.buildings)
        elif key in sites.model_fields_set and not getattr(rules.buildings[kind], needs):
            yield (table, key), f"{kind!r} is no {key}, since it has no `{needs}`"


def _text_faults(rules: RulesWithMaps, tree: RuleTree, rows: list[str]) -> Faults:
    symbols = {rule.symbol: name for name, rule in rules.terrain.items()}
    if not rows:
        yield ("terrain",), "is empty; write a line of symbols for each row"
        return
    if max(len(rows), *map(len, rows)) > LONGEST_SIDE:
        yield ("terrain",), f"is past the limit of {LONGEST_SIDE:,} tiles a side"
        return
    width, named = mode(map(len, rows)), set(symbols)
    for number, row in enumerate(rows):
        if len(row.split()) > 1:
            yield ("terrain", number), "has a space; write one symbol for each tile, with nothing between them"
            return
        if len(row) != width:
            yield ("terrain", number), f"has {len(row)} tiles, but other rows have {width}; make them all equal"
        for column in sorted(map(row.index, set(row) - named)):
            named.add(row[column])  # once is enough
            legend = ", ".join(f"{symbol} {name}" for symbol, name in symbols.items())
            gone = "".join(f"; {name} was removed at {place}" for name, place in tree.removals("terrain").items())
            found = f"unknown symbol {row[column]!r} at [{column}, {number}]"
            yield ("terrain", number), f"{found}{gone}; use one of: {legend}"


def _object_faults(rules: RulesWithMaps, game_map: ResolvedMap) -> Faults:
    """The rows may be ragged. What lies under an object is judged only in those of the usual length."""
    blocking = {rule.symbol: name for name, rule in rules.terrain.items() if rule.cost is None}
    width, height = mode(map(len, game_map.rows)), len(game_map.rows)
    taken: dict[tuple[int, int], int] = {}
    for number, thing in enumerate(game_map.objects):
        (column, row), kind, key = thing.at, rules.buildings.get(thing.kind), ("objects", number)
        if kind and kind.vital and not kind.domination and thing.team is None:
            yield key, f"a {thing.kind} needs a team; add team = 1"
        if not (0 <= row < height and 0 <= column < max(width, len(game_map.rows[row]))):
            yield (*key, "at"), f"is off the map, which runs from [0, 0] to [{width - 1}, {height - 1}]"
        elif thing.kind in rules.units:
            continue  # it goes to the nearest ground that it can cross
        elif len(game_map.rows[row]) == width and (under := blocking.get(game_map.rows[row][column])):
            yield (*key, "at"), f"is on {under}, which blocks; move it to open ground"
        elif taken.setdefault((column, row), number) != number:
            yield (*key, "at"), f"already holds a {game_map.objects[taken[column, row]].kind}"
    sites = sum(rules.buildings[thing.kind].is_site for thing in game_map.objects if thing.kind in rules.buildings)
    if sites * width * height > MOST_FIELD_CELLS:
        yield ("objects",), f"tiles times castles and mines is past the limit of {MOST_FIELD_CELLS:,}"


def _resolve_file(rules: RulesWithMaps, tree: RuleTree, name: str, game_map: MapRule) -> Faults:
    key = ("maps", name, "file")
    path = tree.file(key)
    note_map_file(path)
    drawn: list[tuple[str, ObjectRule]] = []
    if path.suffix.lower() == MOVINGAI_SUFFIX:
        faults = [(("legend", key), "must be one character of the map") for key in game_map.legend if len(key) != 1]
        rows = [] if faults else _movingai_rows(rules, path, game_map.legend)
    elif path.suffix.lower() in TILED_SUFFIXES:
        from .tiled import TiledMap  # only those who use Tiled wait for its parser

        source = TiledMap(rules, name, game_map.legend, path, tree.mod_folder(key))
        faults = list(source.legend_faults())
        rows, drawn = ([], []) if faults else (source.rows(), source.objects())
        game_map._warnings = source.warnings
    else:
        raise InputError(f"{path.name!r} must be a {KINDS_OF_FILE} file")
    if len(drawn) + len(game_map.listed) > MOST_OBJECTS:
        raise InputError(f"{path}: is past the limit of {MOST_OBJECTS:,} buildings and units")
    found = ResolvedMap(rows, [*game_map.listed, *(thing for _, thing in drawn)])
    faults = faults or list(_in_file(_object_faults(rules, found), len(game_map.listed), [place for place, _ in drawn]))
    faults = faults or list(_kind_faults(rules, "place", game_map.place) if game_map.place else ())
    yield from faults
    named = all(thing.kind in rules.kinds for thing in game_map.listed)  # or else it is a bad reference
    if named and not faults:
        game_map._resolved = yield from _with_sites(
            rules, _with_units_apart(rules, found), game_map.place or PlaceRule()
        )


def _movingai_rows(rules: RulesWithMaps, path: Path, legend: Mapping[str, str]) -> list[str]:
    legend = {key: name for key, name in {**_MOVINGAI_LEGEND, **legend}.items() if name in rules.terrain}
    symbols = {ord(key): rules.terrain[name].symbol for key, name in legend.items()}
    return [row.translate(symbols) for row in movingai.read_movingai(path, LONGEST_SIDE, "".join(legend))]


def _in_file(faults: Faults, listed: int, places: list[str]) -> Faults:
    """Report at the key `file` the faults of objects that come from the file. Those follow the listed ones."""
    for key, message in faults:
        match key:
            case (_, int(number), *_) if number >= listed:
                yield ("file",), f"{places[number - listed]}: {message}"
            case _:
                yield key, message


def _with_sites(
    rules: RulesWithMaps, game_map: ResolvedMap, place: PlaceRule
) -> Generator[tuple[Key, str], None, ResolvedMap]:
    """Add castles if it has none, and mines if it has none."""
    castles = [thing for thing in game_map.objects if rules.buildings[thing.kind].vital and thing.team]
    mines = [thing for thing in game_map.objects if rules.buildings[thing.kind].domination]
    for what, there, keys in (("castles", castles, {"teams", "castle", "apart"}), ("mines", mines, {"mines", "mine"})):
        for key in sorted(keys & place.model_fields_set) if there else ():
            yield ("place", key), f"has no effect, since the map has {what} of its own"
    if castles and (mines or not place.mines):
        return game_map
    if faults := list(_kind_faults(rules, "place", place)):
        yield from faults
        return game_map
    tiles = len(game_map.rows) * len(game_map.rows[0])
    if (len(game_map.objects) + place.teams + place.mines) * tiles > MOST_FIELD_CELLS:
        raise InputError(f"tiles times castles and mines is past the limit of {MOST_FIELD_CELLS:,}; lower place.mines")
    sides = {name: rule.footprint for name, rule in rules.buildings.items()}
    homes = {castle.team: castle for castle in reversed(castles)}.values()
    standing = (
        tuple(ExistingBuilding((thing.at[1], thing.at[0]), sides[thing.kind]) for thing in things)
        for things in (game_map.objects, homes, mines)
    )
    terrain_map = PlacementMap(
        tuple(game_map.rows), tuple((rule.symbol, rule.cost or 0.0) for rule in rules.terrain.values()), *standing
    )
    added = place_sites(terrain_map, place, sides[place.castle], sides.get(place.mine, 1))  # pyright: ignore - it is frozen
    room = sum(thing.team is None for thing in added)
    if "mines" in place.model_fields_set and not mines and room < place.mines:
        yield ("place", "mines"), f"the map has room for only {room}"
    return game_map._replace(objects=[*game_map.objects, *added])
