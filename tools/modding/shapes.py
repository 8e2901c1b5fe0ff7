"""The shape of the rules as plain JSON Schema, from which the mod schema, the reference and `explain` all read."""

from typing import Any, TypeAlias

from pydantic import BaseModel

from ...engine.rules import Key

Shape: TypeAlias = dict[str, Any]


def shape_of(model: type[BaseModel]) -> Shape:
    """The model's schema with each reference spelled out, each union as `anyOf`, and no null, which TOML lacks."""
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def described(field: Shape) -> Shape:
        """Pydantic leaves out a key's description where it is the docstring of the key's model."""
        return {
            "description": definitions.get(field.get("$ref", "").rpartition("/")[2], {}).get("description"),
            **field,
        }

    def spell_out(shape: Shape) -> Shape:
        shape = {word: value for word, value in shape.items() if word != "title" and value is not None}
        if "$ref" in shape:
            # A model's own description is its docstring, which is written for programmers.
            name = shape.pop("$ref").rpartition("/")[2]
            named = {word: value for word, value in definitions[name].items() if word != "description"}
            return {**spell_out(named), **shape, "title": name}
        if choices := shape.pop("anyOf", None) or shape.pop("oneOf", None):
            choices = [spell_out(choice) for choice in choices if choice.get("type") != "null"]
            return {**choices[0], **shape} if len(choices) == 1 else {**shape, "anyOf": choices}
        if "properties" in shape:
            shape["properties"] = {name: spell_out(described(field)) for name, field in shape["properties"].items()}
        inner = (word for word in ("items", "additionalProperties") if isinstance(shape.get(word), dict))
        return shape | {word: spell_out(shape[word]) for word in inner}

    return spell_out(schema)


def member_of(shape: Shape) -> Shape | None:
    """The shape of each item of a list, or of each entry of a table whose names are the modder's own."""
    member = shape.get("items") or shape.get("additionalProperties")
    return member if isinstance(member, dict) else None


def describe(shape: Shape, key: Key) -> str:
    """The description of `key`, or else of the nearest table around it that has one."""
    if not key:
        return shape.get("description", "")
    for choice in shape.get("anyOf", [shape]):
        if inner := choice.get("properties", {}).get(key[0]) or member_of(choice):
            if found := describe(inner, key[1:]):
                return found
    return shape.get("description", "")
