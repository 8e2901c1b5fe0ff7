"""Pydantic's errors, at the keys that the user wrote and with what the schema knows of each."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from .schema import Key

Model = TypeVar("Model", bound=BaseModel)

MISSING = {"missing", "union_tag_not_found"}
UNKNOWN = "extra_forbidden"


class _KeyPart(NamedTuple):
    """One part of a key."""

    part: str | int
    fields: dict[str, Any] | None = None  # of the table that it is in, unless the user chooses the names there
    union: Any = None  # the tagged union of which that table is a branch


class SchemaError(NamedTuple):
    """One of pydantic's errors."""

    key: Key
    kind: str
    value: Any
    context: dict[str, Any]
    fallback: str
    fields: dict[str, Any]  # of the innermost table on the way to the key
    entries: list[Key]  # the tables on the way that the user has named, outermost first
    tables_with_key: list[str]  # for an unknown key, the tables beside it that have such a key
    tag: Key | None  # for an unknown key, the one whose value might have allowed it


def try_validate(model: type[Model], values: dict[str, Any]) -> tuple[Model | None, list[SchemaError]]:
    """Build the model, or else list what is wrong."""
    try:
        return model.model_validate(values), []
    except ValidationError as error:
        schema: Any = model.__pydantic_core_schema__
        named = {definition["ref"]: definition for definition in schema.get("definitions", ())}
        return None, [_schema_error(schema, named, detail) for detail in error.errors(include_url=False)]


def _schema_error(schema: Any, named: dict[str, Any], detail: Any) -> SchemaError:
    steps = next(_key_paths(schema, detail["loc"], named), tuple(map(_KeyPart, detail["loc"])))
    key: Key = tuple(step.part for step in steps)
    kind, context = detail["type"], detail.get("ctx", {})
    fields = next((step.fields for step in reversed(steps) if step.fields is not None), {})
    entries = [key[:end] for end, step in enumerate(steps, 1) if step.fields is None and isinstance(step.part, str)]
    tables_with_key, tag = [], None
    if kind == UNKNOWN:
        tables_with_key = [name for name, field in fields.items() if _has_key(field["schema"], key[-1], named)]
        if (union := steps[-1].union) and any(_has_key(other, key[-1], named) for other in union["choices"].values()):
            tag = (*key[:-1], union["discriminator"])
    elif kind.startswith("union_tag"):
        key = (*key, context["discriminator"].strip("'"))
    return SchemaError(key, kind, detail["input"], context, detail["msg"], fields, entries, tables_with_key, tag)


def _has_key(schema: Any, name: str | int, named: dict[str, Any]) -> bool:
    return any(steps and name in (steps[0].fields or ()) for steps in _key_paths(schema, (name,), named))


def _key_paths(schema: Any, place: Key, named: dict[str, Any], union: Any = None) -> Iterator[tuple[_KeyPart, ...]]:
    """Follow an error's place through the schema, to drop the parts that name a branch of a union and not a key."""
    if not place or place == ("[key]",):
        yield ()
        return
    part, rest = place[0], place[1:]
    inner = fields = None
    match schema["type"]:
        case "definition-ref":
            yield from _key_paths(named[schema["schema_ref"]], place, named, union)
        case "tagged-union" if part in schema["choices"]:
            yield from _key_paths(schema["choices"][part], rest, named, schema)
        case "union":
            choices = [choice[0] if isinstance(choice, tuple) else choice for choice in schema["choices"]]
            for choice in sorted(choices, key=lambda choice: getattr(choice.get("cls"), "__name__", "") != part):
                yield from _key_paths(choice, rest, named)
        case "model-fields":
            fields = {field.get("validation_alias", name): field for name, field in schema["fields"].items()}
            inner = fields.get(str(part), {}).get("schema", schema.get("extras_schema", {"type": "any"}))
        case "dict" | "list":
            inner = schema.get("values_schema") or schema.get("items_schema")
        case _ if "schema" in schema:  # a default, a validator or the like, wrapped around the real thing
            yield from _key_paths(schema["schema"], place, named, union)
    if inner:
        yield from ((_KeyPart(part, fields, union), *steps) for steps in _key_paths(inner, rest, named))
