"""Turning a sheet's edits into a checked and commented mod."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ....engine.errors import InputError
from ....engine.io.files import write_text
from ....engine.io.grids import Place
from ....engine.rules import Key, Problem, RulesError, dotted, values_layer
from ....engine.rules.layers import FORMAT, LARGEST_FILE, lookup
from ....engine.rules.syntax import TomlError, parse
from ....engine.words import shown
from ....game import Rulebook
from ....game.model.prices import GOLD
from .edits import SheetEdits, read_edits
from .exporting import layers_text
from .remarks import Remarks
from .side_effects import REMOVE, Settings, kept_by_heirs, kept_by_scenarios
from .stats import EXTENDS, Entry, Stats, is_price, stats_of


class SheetChange(NamedTuple):
    key: Key
    before: float | str | None
    """Text is a trigger's formula."""
    after: float | str
    """Text is the parent of a new entry."""
    place: Place


class SheetImport(NamedTuple):
    changes: list[SheetChange]
    kept: list[Key]
    """What the mod restates for heirs and scenarios, which would otherwise change too."""
    notes: list[str]


def import_sheet(
    rules: Rulebook, path: Path, output: Path, *, take_all: bool = False, settings: Sequence[str] = ()
) -> SheetImport:
    """Write the mod, unless the sheet has an error. `settings` are only named in it."""
    if output.suffix.lower() != ".toml":
        raise InputError(f"{output}: a mod is written as .toml; end the name in that")
    if output.stem in (mod.name for mod in rules.mods):
        raise InputError(f"{output}: is named like a mod that it builds on; choose another name")
    stats, remarks = stats_of(rules), Remarks()
    changes = list(_changes(rules, stats, read_edits(rules, stats, path, take_all, remarks)))
    edits: Settings = {change.key: change.after for change in changes}
    lines = {one.key: (one.after, _comment(one)) for one in changes}
    kept = kept_by_heirs(rules, edits) if edits else {}
    lines |= {key: (value, "as it was, though its parent changes") for key, value in kept.items()}
    for scenario, own in kept_by_scenarios(rules, edits | kept).items() if edits else ():
        comment = "keeps this scenario's override"
        for change in changes:
            if change.key in own and own[change.key] == lookup(rules.for_scenario(scenario).tree.values, change.key):
                remarks.note(change.place, f"has no effect in the scenario {scenario}, which sets its own")
        lines |= {("scenarios", scenario, "overrides", *key): (value, comment) for key, value in own.items()}
    remark = f"Written by `crenel sheet import` from {path.name}, over {layers_text(rules, settings)}."
    text = _mod_text(remark, [mod.name for mod in rules.mods] if edits else [], lines)
    if edits:
        _check(rules, text, path, changes, remarks)
    write_text(output, text)
    return SheetImport(changes, [key for key in lines if key not in edits], remarks.notes)


def _changes(rules: Rulebook, stats: dict[Entry, Stats], edits: SheetEdits) -> Iterator[SheetChange]:
    """A new entry states only what differs from its parent, where that has a row."""
    for entry in edits.numbers | edits.added:
        cells, base = edits.numbers.get(entry, {}), entry
        if row := edits.added.get(entry):
            base = Entry(entry.family, row.parent or "")
            yield SheetChange((*entry, EXTENDS), None, base.name, row.place)
            inherited = stats.get(base, {}) | {key: cell.value for key, cell in edits.numbers.get(base, {}).items()}
            cells = {key: cell for key, cell in cells.items() if cell.value != inherited.get(key)}
        # A plain number replaces a whole price, so it is written only where the price is all in gold.
        others = (key for one in (base, entry) for key in edits.numbers.get(one, ()) if key[1:] != (GOLD,))
        written = rules.tree.values[entry.family][base.name] if base in stats else None
        tables = {key[0] for key in others} | {name for name, one in (written or {}).items() if isinstance(one, dict)}
        for key, (value, place) in cells.items():
            before = None if row else stats[entry].get(key, lookup(written, key))
            is_plain = written and value and is_price(entry.family, key[:1]) and key[0] not in tables
            yield SheetChange((*entry, *(key[:1] if is_plain else key)), before, value, place)


def _comment(change: SheetChange) -> str:
    return change.place.address + ("" if change.before is None else f", was {shown(change.before)}")


def _mod_text(remark: str, required: list[str], lines: dict[Key, tuple[Any, str]]) -> str:
    """A table for each entry or scenario, with a comment on each line."""

    def setting(key: Key, value: Any) -> str:
        if value == REMOVE:
            return f"{dotted(key)}.remove = true"
        return f"{dotted(key)} = {json.dumps(value, ensure_ascii=False)}"  # TOML reads these values as JSON does

    def comment(text: str) -> str:
        return f"# {''.join(filter(str.isprintable, text))}"

    tables: dict[Key, list[str]] = {("mod",): [setting(("requires",), required)]} if required else {}
    for key, (value, why) in lines.items():
        depth = 3 if key[0] == "scenarios" else 2
        tables.setdefault(key[:depth], []).append(f"{setting(key[depth:], value)}  {comment(why)}")
    parts = ("\n".join([f"[{dotted(key)}]", *rows]) for key, rows in tables.items())
    return "\n\n".join([f"{comment(remark)}\nformat = {FORMAT}", *parts]) + "\n"


def _check(rules: Rulebook, text: str, path: Path, changes: list[SheetChange], remarks: Remarks) -> None:
    """Do what `crenel check` does, and give each error and each new warning at the cell that it comes from."""
    if len(text.encode(errors="replace")) > LARGEST_FILE:
        raise InputError(f"{path}: its changes are past the limit of {LARGEST_FILE:,} bytes for a mod; import fewer")
    try:
        tables = {name: table for name, table in parse(text).items() if name not in ("format", "mod")}
    except TomlError as error:
        raise InputError(f"{path}: a name in it cannot be written as TOML: {error}") from None
    places = {one.key[:end]: one.place for one in reversed(changes) for end in range(len(one.key) + 1)}

    def located(problem: Problem) -> tuple[Place, str]:
        key = problem.cause.key[3:] if problem.cause.key[:3:2] == ("scenarios", "overrides") else problem.cause.key
        place = next(places[key[:end]] for end in range(len(key), -1, -1) if key[:end] in places)
        return place, f"{dotted(problem.key)}: {'warning: ' if problem.warning else ''}{problem.message}"

    try:
        changed = rules.checked_with(values_layer(str(path), tables))
    except RulesError as error:
        remarks.faults += map(located, error.problems)
        remarks.raise_faults()
        raise
    known = {(problem.key, problem.message) for problem in rules.warnings}
    for problem in changed.warnings:
        if (problem.key, problem.message) not in known:
            remarks.note(*located(problem))
