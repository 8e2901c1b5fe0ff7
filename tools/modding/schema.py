"""The JSON Schema of a mod, with which an editor completes and checks keys.

A mod is not a whole rulebook: any table may be partial, and any value may be an edit of what was there.
"""

import json

from ...engine.rules.layers import FORMAT
from ...engine.rules.patches import EVERY
from ...game import Rulebook
from ...game.rules.mods import ModRule
from ...game.rules.rulebook import BaseRulebook
from .machines import LEVELS
from .shapes import Shape, member_of, shape_of

DIRECTIVES: dict[str, Shape] = {
    "format": {"const": FORMAT, "description": "At the top of a file: the version of the format that it is in."},
    "extends": {
        "type": "string",
        "description": "In an entry: the parent that gives it every key it lacks. By default, the entry `default`.",
    },
    "abstract": {"type": "boolean", "description": "In an entry: it is only there to be extended."},
    "remove": {"const": True, "description": "In place of any table or value: drop it."},
    "add": {"type": "number", "description": "In place of a number: `{ add = 5 }` raises what was there."},
    "multiply": {"type": "number", "description": "In place of a number: `{ multiply = 1.1 }` scales what was there."},
}
_NUMBERS = ("number", "integer")
_WHOLE_ONLY = ("required", "minProperties", "maxProperties", "default", "discriminator", "title")


def mod_tables(model: type[Rulebook]) -> dict[str, Shape]:
    """Each table that may stand at the top of a mod. Plug-ins make a `model` with more keys."""
    header = {**shape_of(ModRule), "description": "What the mod says about itself."}
    return {"mod": {**header, "title": ModRule.__name__}, **shape_of(model)["properties"]}


def mod_schema(model: type[Rulebook] = BaseRulebook) -> Shape:
    tables = mod_tables(model)
    entries = {name: _entry(member) for name, table in tables.items() if (member := member_of(table))}
    for family, level in LEVELS.items():
        state = entries[family]["properties"]["states"]["additionalProperties"]
        state["properties"]["do"]["anyOf"][0] = {"enum": list(level.actions)}
    overrides = entries["scenarios"]["properties"]["overrides"]
    entries["scenarios"]["properties"]["overrides"] = {
        "description": overrides["description"],
        "allOf": [{"$ref": "#"}],
    }
    properties = {name: _family(name, table) if name in entries else _patch(table) for name, table in tables.items()}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",  # the draft that TOML editors know best
        "title": "Crenel mod",
        **_table({"format": DIRECTIVES["format"], **properties}),
        "definitions": {
            "removal": _edit("remove"),
            "arithmetic": _edit("add", "multiply", "remove"),
            **entries,
        },
    }


def schema_text(model: type[Rulebook] = BaseRulebook) -> str:
    return json.dumps(mod_schema(model), indent=1) + "\n"


def _table(properties: dict[str, Shape]) -> Shape:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _edit(*verbs: str) -> Shape:
    return {**_table({verb: DIRECTIVES[verb] for verb in verbs}), "minProperties": 1, "maxProperties": 1}


def _named(name: str) -> Shape:
    return {"$ref": f"#/definitions/{name}"}


def _family(name: str, table: Shape) -> Shape:
    every = {
        "description": "Changes every entry that this mod or an earlier one has.",
        "allOf": [_named(name), {"properties": {"extends": False, "abstract": False}}],
    }
    described = {"type": "object", "description": table["description"]}
    return {**described, "properties": {EVERY: every}, "additionalProperties": _named(name)}


def _entry(shape: Shape) -> Shape:
    entry = _patch(shape)
    entry["properties"] |= {word: DIRECTIVES[word] for word in ("extends", "abstract")}
    return entry


def _patch(shape: Shape) -> Shape:
    """What a mod may write where the rules have `shape`. A list is replaced whole, so nothing in it is partial."""
    if "discriminator" in shape:
        return _patch_variants(shape)
    if shape.get("type") != "object":
        notes = {word: shape[word] for word in ("description", "default") if word in shape}
        plain = {word: value for word, value in shape.items() if word not in notes}
        if "anyOf" in shape:
            return {**notes, "anyOf": list(map(_patch, shape["anyOf"]))}
        return {**notes, "anyOf": [plain, _named("arithmetic" if shape.get("type") in _NUMBERS else "removal")]}
    patch = {word: value for word, value in shape.items() if word not in _WHOLE_ONLY}
    patch["properties"] = {name: _patch(field) for name, field in shape.get("properties", {}).items()}
    patch["properties"]["remove"] = DIRECTIVES["remove"]
    if member := member_of(shape):
        patch["additionalProperties"] = _patch(member)
        patch["properties"]["remove"] = {"anyOf": [DIRECTIVES["remove"], {"type": "object"}]}  # an entry of that name
    if "propertyNames" in shape:
        patch["propertyNames"] = {"anyOf": [shape["propertyNames"], {"const": "remove"}]}
    return patch


def _patch_variants(shape: Shape) -> Shape:
    """A table whose tag picks its keys. The tag may be inherited, so with none in sight every variant's keys pass."""
    tag = shape["discriminator"]["propertyName"]
    variants = {choice["properties"][tag]["const"]: _patch(choice)["properties"] for choice in shape["anyOf"]}
    forms: dict[str, list[Shape]] = {}
    for fields in variants.values():
        for name, field in fields.items():
            if field not in forms.setdefault(name, []):
                forms[name].append(field)
    merged = {
        name: fields[0] if len(fields) == 1 else {"description": fields[0]["description"], "anyOf": fields}
        for name, fields in forms.items()
    }
    merged[tag] = {"enum": list(variants), "description": "Decides which other keys it takes."}
    # After a change of tag, what was inherited from another variant has to be removed.
    narrowed = [
        {
            "if": {"properties": {tag: {"const": value}}, "required": [tag]},
            "then": {"properties": {name: _named("removal") for name in forms if name not in fields}},
        }
        for value, fields in variants.items()
    ]
    return {**_table(merged), "allOf": narrowed}
