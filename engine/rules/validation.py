"""Checking a tree against its schema, and saying what is wrong in plain words."""

from collections.abc import Iterable, Sized
from functools import cache
from pathlib import Path

from ..errors import guess, unknown
from ..words import shown
from .families import DEFAULT
from .layers import read_layer, setting_layer
from .merging import merge
from .problems import Problem, RulesError, dotted
from .schema import Faults, Key
from .schema_errors import MISSING, UNKNOWN, Model, SchemaError, try_validate
from .tree import RuleTree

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
_MESSAGES = {
    "finite_number": "must be a finite number, not {value}",
    "greater_than": "must be more than {gt:,.15g}, not {value}",
    "greater_than_equal": "must be at least {ge:,.15g}, not {value}",
    "less_than": "must be less than {lt:,.15g}, not {value}",
    "less_than_equal": "must be at most {le:,.15g}, not {value}",
    "multiple_of": "must be a multiple of {multiple_of}, not {value}",
    "string_pattern_mismatch": "must match the pattern {pattern}, and {value} does not",
    "string_too_long": "is past the limit of {max_length:,} characters",
    "string_too_short": "must have {min_length} or more characters",
    "too_long": "may have at most {max_length:,} items, not {count:,}",
    "too_short": "needs at least {min_length} items, not {count:,}",
    "value_error": "{error}",
}


def read_rules(model: type[Model], *paths: Path | str, settings: Iterable[str] = ()) -> Model:
    """Lay each file or folder over those before it, then each `KEY=VALUE`, and check the outcome against `model`.

    One `RulesError` lists every mistake, with its file and line.
    """
    return validate(merge([*map(read_layer, paths), *map(setting_layer, settings)]), model)


def validate(tree: RuleTree, model: type[Model]) -> Model:
    """Build `model` from the tree, or raise one `RulesError` with every problem of merging and of the schema."""
    result, failures = try_validate(model, tree.values)
    templates = tree.templates.result()
    if any(templates.values()):
        # An abstract entry need not be complete, so checks across its keys do not count either.
        _, unused = try_validate(model, templates)
        failures += [failure for failure in unused if failure.kind not in {*MISSING, "value_error"} and failure.key[2:]]
    problems: list[Problem] = [*tree.problems, *(tree.problem(*fault) for fault in _faults(tree, failures))]
    if result is None or problems:
        raise RulesError(problems)
    return result


def _faults(tree: RuleTree, failures: list[SchemaError]) -> Faults:
    missing = {failure.key for failure in failures if failure.kind in MISSING}
    # Each branch of a union fails by itself. One that got past the value's type has the more useful message.
    entered = {f.key[:end] for f in failures for end in range(len(f.key) + (f.kind not in _EXPECTED))}
    mistyped: dict[Key, list[SchemaError]] = {}
    inherited_keys: dict[Key, list[str]] = {}
    absent: list[SchemaError] = []
    for failure in failures:
        if failure.kind in _EXPECTED:
            mistyped.setdefault(failure.key, []).append(failure)
        elif failure.tag and _predates(tree, failure.key, failure.tag):
            inherited_keys.setdefault(failure.tag, []).append(str(failure.key[-1]))
        elif failure.kind not in MISSING:
            yield failure.key, _message(tree, failure)
        elif not _is_explained(tree, failure.key, missing):
            absent.append(failure)
    for tag, names in inherited_keys.items():
        advice = f"extend an entry with the same {tag[-1]}, or drop each, as in {names[0]}.remove = true"
        yield tag, f"this {tag[-1]} has no use for the inherited {', '.join(names)}; {advice}"
    yield from _missing_key_faults(tree, absent)
    for key, branches in mistyped.items():
        if key not in entered:
            yield key, _wrong_type(branches)


def _predates(tree: RuleTree, key: Key, tag: Key) -> bool:
    """Tell whether `key` was there already, from a parent or an earlier layer, when `tag` was changed."""
    keyed, tagged = tree.origins(key), tree.origins(tag)
    if not keyed or len(tagged) < 2:
        return False
    ancestors = tree.lineage(*map(str, tagged[-1].key[:2]))[1:]
    return keyed[0].rank < tagged[-1].rank or keyed[0].key[1] in ancestors


def _missing_key_faults(tree: RuleTree, absent: list[SchemaError]) -> Faults:
    """A new entry that lacks required keys is often a patch for another entry, with the name misspelled."""
    incomplete = {error.key[:-1] for error in absent if not tree.removed(error.key)}
    meant = cache(lambda entry: guess(str(entry[-1]), _names_meant(tree, entry)) if entry in incomplete else "")
    misspelled: dict[Key, list[str]] = {}
    for error in absent:
        if removal := tree.removed_from_parent(table := error.key[:-1]):
            yield table, f"changes a table that was removed from its parent at {removal}; remove this one too"
        elif entry := next(filter(meant, error.entries), None):
            misspelled.setdefault(entry, []).append(dotted(error.key[len(entry) :]))
        else:
            yield error.key, _message(tree, error)
    for entry, names in misspelled.items():
        yield entry, f"is a new entry that lacks {', '.join(names)}{meant(entry)}"


def _names_meant(tree: RuleTree, entry: Key) -> set[str]:
    """The names that may have been meant. One that extends a parent, or was removed before, is new on purpose."""
    family, name = str(entry[0]), str(entry[-1])
    if tree.removed_earlier(entry) or (len(entry) == 2 and set(tree.lineage(family, name)) - {name, DEFAULT}):
        return set()
    older = tree.older_siblings(*entry)
    return {other for old in older for other in ([old] if entry[2:] else tree.lineage(family, old))} - {name}


def _is_explained(tree: RuleTree, key: Key, missing: set[Key]) -> bool:
    """Tell whether a key is missing only because of a problem that is reported elsewhere."""
    names = tree.lineage(*map(str, key[:2])) if len(key) > 2 else ()
    inherited = [(*key[:1], name, *key[2:]) for name in names[1:]]
    return any(other in missing for other in inherited) or any(
        other[:end] in tree.unsettled for other in [key, *inherited] for end in range(2, len(other))
    )


def _message(tree: RuleTree, failure: SchemaError) -> str:
    name = str(failure.key[-1]) if failure.key else ""
    if failure.kind in MISSING:
        if removal := tree.removed_earlier(failure.key[:-1]):
            return f"is missing, since {dotted(failure.key[:-1])} was removed at {removal}"
        notes = failure.fields.get(name, {}).get("metadata", {}).get("pydantic_js_updates", {})
        message = "is required, so it cannot be removed" if tree.removed(failure.key) else "is missing; add it"
        return f"{message}. {notes['description']}" if "description" in notes else message
    if failure.kind == UNKNOWN:
        return unknown("key", name, failure.fields, [dotted((table, name)) for table in failure.tables_with_key])
    if failure.kind == "union_tag_invalid":
        tags = [tag.strip("'") for tag in failure.context["expected_tags"].split(", ")]
        return unknown(name, failure.context["tag"], tags)
    if failure.kind in _MESSAGES:
        count = len(failure.value) if isinstance(failure.value, Sized) else None  # pydantic may stop counting early
        return _MESSAGES[failure.kind].format(value=shown(failure.value), count=count, **failure.context)
    return failure.fallback


def _wrong_type(branches: list[SchemaError]) -> str:
    first = branches[0]
    if len(branches) == 1 and first.kind == "literal_error" and isinstance(first.value, str):
        choices = first.context["expected"].replace("' or '", "', '").split(", ")
        return unknown("value", first.value, [choice.strip("'") for choice in choices])
    expected = " or ".join(dict.fromkeys(_EXPECTED[branch.kind].format(**branch.context) for branch in branches))
    is_bad_arithmetic = isinstance(first.value, dict) and first.kind in ("int_type", "float_type")
    hint = "; to change a number, write { add = N } or { multiply = N }" if is_bad_arithmetic else ""
    return f"must be {expected}, not {shown(first.value)}{hint}"
