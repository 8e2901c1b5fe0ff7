"""`crenel explain`: a value, and where it comes from."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from ...data import FOLDER
from . import options
from .layers import RuleOptions
from .options import argument
from .output import print_json, print_table, say

if TYPE_CHECKING:
    from ..modding.explaining import Edit, Explanation

_LONGEST_CELL = 60  # characters


def explain(
    layers: RuleOptions,
    key: Annotated[str, argument("KEY", "A value or a table, such as units.archer.weapon.damage.")],
    scenario: Annotated[str | None, argument("SCENARIO", "Count this scenario's overrides too.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show the value of a rule, and each file and line that shaped it."""
    from ...engine.rules import dotted
    from ..modding.explaining import explain_key

    rules = layers.rules(scenario)
    found = explain_key(rules if scenario is None else rules.for_scenario(scenario), key)
    if as_json:
        sources = [source._asdict() for source in dict.fromkeys(edit.source for edit in found.edits)]
        fields = {name: getattr(found, name) for name in ("value", "description", "ancestors")}
        print_json({"key": dotted(found.key), **fields, "sources": sources})
    else:
        _print_explanation(found)


def _print_explanation(found: "Explanation") -> None:
    from ...engine.rules import dotted

    key = dotted(found.key)
    if found.settings:
        say(f"[{key}]", "bold")
    else:
        say(f"{key} is not set" if found.value is None else f"{key} = {_toml(found.value)}", "bold")
    say(found.description)
    if found.ancestors:
        say(f"{found.key[1]} extends {', which extends '.join(found.ancestors)}.")
    if found.settings:
        rows = (
            [dotted(leaf[len(found.key) :]), _brief(value), "\n".join(map(_place, edits)) or "the default"]
            for leaf, value, edits in found.settings
        )
        print_table(["Key", "Value", "Shaped by, oldest first"], rows)
    elif found.edits:
        rows = ([_place(edit), f"{dotted(edit.key)} = {_brief(edit.written)}"] for edit in found.edits)
        print_table(["Shaped by, oldest first", "Edit"], rows)
    elif found.value is not None:
        say("No file sets it: this is the default.")
    if any(Path(edit.source.file).is_relative_to(FOLDER) for edit in found.edits):
        say(f"\nThe base game's data is in {FOLDER}", "dim")


def _place(edit: "Edit") -> str:
    file = Path(edit.source.file)
    short = file.relative_to(FOLDER.parent) if file.is_relative_to(FOLDER) else edit.source.file
    return str(edit.source._replace(file=str(short)))


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {_toml(inner)}" for name, inner in value.items()) + " }" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return f"'''\n{value}'''" if isinstance(value, str) and "\n" in value else json.dumps(value, ensure_ascii=False)


def _brief(value: Any) -> str:
    text = " ".join(_toml(value).split())
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}..."
