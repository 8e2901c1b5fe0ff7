"""Checking a tree against its schema, and saying what is wrong in plain words."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from ..errors import guess, unknown
from .families import DEFAULT
from .layers import lookup
from .problems import Problem, RulesError, dotted, shown
from .schema import Faults, Key
from .tree import Tree

Model = TypeVar("Model", bound=BaseModel)

_EXPECTED = {
    "bool_type": "true or false",
    "dict_type": "a table",
    "float_type": "a number",
    "int_type": "a whole number",
    "list_type": "a list",
    "literal_error": "{expected}",
    "model_attributes_type": "a table",
    "model_type": "a table",
    "string_type": "text in quotes",
}
_COMPLAINTS = {
    "finite_number": "must be a finite number, not {value}",
    "greater_than": "must be more than {gt:,.15g}, not {value}",
    "greater_than_equal": "must be at least {ge:,.15g}, not {value}",
    "less_than": "must be less than {lt:,.15g}, not {value}",
    "less_than_equal": "must be at most {le:,.15g}, not {value}",
    "multiple_of": "must be a multiple of {multiple_of}, not {value}",
    "string_pattern_mismatch": "must match the pattern {pattern}, and {value} does not",
    "string_too_long": "is past the limit of {max_length:,} characters",
    "string_too_short": "must have {min_length} or more characters",
    "too_long": "may have at most {max_length:,} items, not {actual_length}",
    "too_short": "needs at least {min_length} items, not {actual_length}",
    "value_error": "{error}",
}
_MISSING = {"missing", "union_tag_not_found"}


class _Failure(NamedTuple):
    """One of pydantic's errors, at the key that the user wrote."""

    key: Key
    kind: str
    value: Any
    context: dict[str, Any]
    fallback: str
    fields: dict[str, Any]  # of the innermost table on the way to the key


def validate(tree: Tree, model: type[Model]) -> Model:
    """Build `model` from the tree, or raise one `RulesError` with every problem of merging and of the schema."""
    result, failures = _attempt(model, tree.values)
    templates = tree.templates.result()
    if any(templates.values()):
        # An abstract entry need not be complete, so checks across its keys do not count either.
        _, unused = _attempt(model, templates)
        failures += [
            failure for failure in unused if failure.kind not in {*_MISSING, "value_error"} and failure.key[2:]
        ]
    problems: list[Problem] = [*tree.problems, *(tree.problem(*fault) for fault in _faults(tree, failures))]
    if result is None or problems:
        raise RulesError(problems)
    return result


def salvage(tree: Tree, model: type[Model], spare: dict[str, Any]) -> tuple[Model | None, set[Key]]:
    """Build what can be built from a tree that `validate` refuses, so that later checks can run on it too.

    Unknown keys are dropped, and 1 stands in for a bad number. An entry that still fails is taken from the `spare`
    values, or left out. The keys of those entries are returned, with those of the entries that lost a parent.
    """
    values = deepcopy(tree.values)
    for failure in _attempt(model, values)[1]:
        if failure.kind == "extra_forbidden":
            _put(values, failure.key, None)
        elif all(isinstance(part, str) for part in failure.key):  # the numbers in a list belong together
            _put(values, failure.key, 1)
    unsound = {failure.key[:2] for failure in _attempt(model, values)[1]}
    if any(len(key) < 2 for key in unsound):
        return None, unsound
    for key in unsound:
        _put(values, key, lookup(spare, key))
    orphans = {(problem.written or ())[-3:-1] for problem in tree.problems if problem.key[-1:] == ("extends",)}
    for family, lineages in tree.lineages.items():
        unsound |= {(family, name) for name, lineage in lineages.items() if (family, lineage[-1]) in orphans}
    return _attempt(model, values)[0], unsound


def _put(values: dict[str, Any], key: Key, value: Any) -> None:
    if key and isinstance(table := lookup(values, key[:-1]), dict):
        if value is None:
            table.pop(key[-1], None)
        else:
            table[key[-1]] = value


def _attempt(model: type[Model], values: dict[str, Any]) -> tuple[Model | None, list[_Failure]]:
    try:
        return model.model_validate(values), []
    except ValidationError as error:
        failures: list[_Failure] = []
        for detail in error.errors(include_url=False):
            routes = _routes(model.__pydantic_core_schema__, detail["loc"], {}, {})
            key, fields = next(routes, (detail["loc"], {}))
            context = detail.get("ctx", {})
            if detail["type"].startswith("union_tag"):
                key = (*key, context["discriminator"].strip("'"))
            failures.append(_Failure(key, detail["type"], detail["input"], context, detail["msg"], fields))
        return None, failures


def _routes(schema: Any, place: Key, named: dict[str, Any], fields: dict[str, Any]) -> Iterator[tuple[Key, Any]]:
    """Follow an error's place through the schema, to drop the parts that name a branch of a union and not a key."""
    named.update({definition["ref"]: definition for definition in schema.get("definitions", ())})
    if not place or place == ("[key]",):
        yield (), fields
        return
    part, rest = place[0], place[1:]
    inner = None
    match schema["type"]:
        case "definition-ref":
            yield from _routes(named[schema["schema_ref"]], place, named, fields)
        case "tagged-union":
            yield from _routes(schema["choices"][part], rest, named, fields)
        case "union":
            choices = [choice[0] if isinstance(choice, tuple) else choice for choice in schema["choices"]]
            for choice in sorted(choices, key=lambda choice: getattr(choice.get("cls"), "__name__", "") != part):
                yield from _routes(choice, rest, named, fields)
        case "model-fields":
            fields = {field.get("validation_alias", name): field for name, field in schema["fields"].items()}
            inner = fields.get(str(part), {}).get("schema", schema.get("extras_schema", {"type": "any"}))
        case "dict" | "list":
            inner = schema.get("values_schema") or schema.get("items_schema")
        case _ if "schema" in schema:  # a default, a validator or the like, wrapped around the real thing
            yield from _routes(schema["schema"], place, named, fields)
    if inner:
        yield from (((part, *key), found) for key, found in _routes(inner, rest, named, fields))


def _faults(tree: Tree, failures: list[_Failure]) -> Faults:
    missing = {failure.key for failure in failures if failure.kind in _MISSING}
    # Each branch of a union fails by itself. One that got past the value's type has the more useful complaint.
    entered = {f.key[:end] for f in failures for end in range(len(f.key) + (f.kind not in _EXPECTED))}
    mistyped: dict[Key, list[_Failure]] = {}
    lacking: dict[Key, list[_Failure]] = {}
    for failure in failures:
        if failure.kind in _EXPECTED:
            mistyped.setdefault(failure.key, []).append(failure)
        elif failure.kind not in _MISSING:
            yield failure.key, _complaint(tree, failure)
        elif not _is_explained(tree, failure.key, missing):
            lacking.setdefault(failure.key[:2], []).append(failure)
    for entry, gaps in lacking.items():
        yield from _lacks(tree, entry, gaps)
    for key, branches in mistyped.items():
        if key not in entered:
            yield key, _wrong_type(branches)


def _lacks(tree: Tree, entry: Key, gaps: list[_Failure]) -> Faults:
    """A new entry that is far from whole is often a patch for another one, misspelled."""
    family, name = str(entry[0]), str(entry[-1])
    is_new = any(len(gap.key) == 3 for gap in gaps) and set(tree.lineage(family, name)) <= {name, DEFAULT}
    if is_new and not tree.remade(entry) and (meant := guess(name, _others(tree, family, name))):
        yield entry, f"is a new entry that lacks {', '.join(dotted(gap.key[2:]) for gap in gaps)}{meant}"
        return
    for gap in gaps:
        if removal := tree.disinherited(table := gap.key[:-1]):
            yield table, f"changes a table that was removed from its parent at {removal}; remove this one too"
        else:
            yield gap.key, _complaint(tree, gap)


def _others(tree: Tree, family: str, name: str) -> list[str]:
    elders = tree.elders(family, name) if family in tree.lineages else []
    return list({ancestor for elder in elders for ancestor in tree.lineage(family, elder)} - {name})


def _is_explained(tree: Tree, key: Key, missing: set[Key]) -> bool:
    """Tell whether a key is missing only because of a problem that is reported elsewhere."""
    names = tree.lineage(*map(str, key[:2])) if len(key) > 2 else ()
    inherited = [(*key[:1], name, *key[2:]) for name in names[1:]]
    return any(other in missing for other in inherited) or any(
        other[:end] in tree.unsettled for other in [key, *inherited] for end in range(2, len(other))
    )


def _complaint(tree: Tree, failure: _Failure) -> str:
    name = str(failure.key[-1]) if failure.key else ""
    if failure.kind in _MISSING:
        if removal := tree.remade(failure.key[:-1]):
            return f"is missing, since {dotted(failure.key[:-1])} was removed at {removal}"
        notes = failure.fields.get(name, {}).get("metadata", {}).get("pydantic_js_updates", {})
        verdict = "is required, so it cannot be removed" if tree.removed(failure.key) else "is missing; add it"
        return f"{verdict}. {notes['description']}" if "description" in notes else verdict
    if failure.kind == "extra_forbidden":
        return unknown("key", name, failure.fields)
    if failure.kind == "union_tag_invalid":
        tags = [tag.strip("'") for tag in failure.context["expected_tags"].split(", ")]
        return unknown(name, failure.context["tag"], tags)
    if failure.kind in _COMPLAINTS:
        return _COMPLAINTS[failure.kind].format(value=shown(failure.value), **failure.context)
    return failure.fallback


def _wrong_type(branches: list[_Failure]) -> str:
    first = branches[0]
    if len(branches) == 1 and first.kind == "literal_error" and isinstance(first.value, str):
        choices = first.context["expected"].replace("' or '", "', '").split(", ")
        return unknown("value", first.value, [choice.strip("'") for choice in choices])
    expected = " or ".join(dict.fromkeys(_EXPECTED[branch.kind].format(**branch.context) for branch in branches))
    near_miss = isinstance(first.value, dict) and first.kind in ("int_type", "float_type")
    hint = "; to change a number, write { add = N } or { multiply = N }" if near_miss else ""
    return f"must be {expected}, not {shown(first.value)}{hint}"
