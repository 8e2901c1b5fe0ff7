"""Changing a training set, and finding what a network could never learn from it. Rows count from 1, as shown."""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..errors import InputError, unknown
from ..io.spreadsheets import MOST_COLUMNS, plain_name
from ..words import counted, name_list
from .examples import Numbers, TrainingSet, numbered


class OutOfRange(NamedTuple):
    """A value outside 0..1."""

    row: int
    name: str
    value: float


def added(examples: TrainingSet, rows: Numbers) -> TrainingSet:
    return replace(examples, rows=np.vstack([examples.rows, rows]))


def removed(examples: TrainingSet, numbers: Collection[int]) -> TrainingSet:
    return replace(examples, rows=np.delete(examples.rows, [_index(examples, number) for number in numbers], axis=0))


def with_value(examples: TrainingSet, number: int, column: int, value: float) -> TrainingSet:
    """Change one cell. Columns count from 0, through the inputs and then the outputs."""
    rows = examples.rows.copy()
    rows[_index(examples, number), column] = value
    return replace(examples, rows=rows)


def changed(examples: TrainingSet, number: int, words: Sequence[str]) -> TrainingSet:
    """Change one row to typed values. What `words` do not name stays as it was."""
    rows, index = examples.rows.copy(), _index(examples, number)
    rows[index] = typed_row(examples, words, rows[index])
    return replace(examples, rows=rows)


def conflicting_rows(examples: TrainingSet, row: Numbers, reach: float) -> list[int]:
    """The rows whose inputs are all within `reach` of those of a new row, but whose outputs are not."""
    near = np.abs(examples.rows - row) <= reach
    inputs, outputs = np.hsplit(near, [len(examples.input_names)])
    return (np.flatnonzero(inputs.all(axis=1) & ~outputs.all(axis=1)) + 1).tolist()


def new_rows(examples: TrainingSet, rows: Numbers, *, by_inputs: bool = False) -> Numbers:
    """Those of `rows` that the set does not hold yet, or for whose inputs it has no answer yet."""
    held = examples.inputs if by_inputs else examples.rows
    known = set(map(tuple, held.tolist()))
    return rows[np.array([tuple(row) not in known for row in rows[:, : held.shape[1]].tolist()], dtype=bool)]


def aligned(examples: TrainingSet, other: TrainingSet) -> Numbers:
    """The rows of `other`, in the columns of `examples`, which are matched by name."""
    if (len(other.input_names), len(other.names)) != (len(examples.input_names), len(examples.names)):
        raise InputError(f"these rows have {shape(other)}, and the set has {shape(examples)}")
    if order := _order(examples.names, other.names):
        return other.rows[:, order]
    inputs = other.inputs[:, _matched("input", examples.input_names, other.input_names)]
    return np.hstack([inputs, other.outputs[:, _matched("output", examples.output_names, other.output_names)]])


def _order(ours: Sequence[str], theirs: Sequence[str]) -> list[int] | None:
    """Where each of our names is among theirs, or None if they do not match one to one."""
    ours, theirs = list(map(plain_name, ours)), list(map(plain_name, theirs))
    if ours == theirs:
        return list(range(len(ours)))
    return list(map(theirs.index, ours)) if len(set(ours)) == len(ours) and set(ours) == set(theirs) else None


def _matched(side: str, ours: Sequence[str], theirs: Sequence[str]) -> list[int]:
    if order := _order(ours, theirs):
        return order
    if numbered(side, len(ours)) not in (list(ours), list(theirs)):
        found = f"the {side}s of these rows are {name_list(theirs)}, and the set's are {name_list(ours)}"
        raise InputError(f"{found}; columns are matched by name, so give each the set's name for it, once")
    pairs = name_list([f"{their} as {our}" for our, their in zip(ours, theirs, strict=True)])
    logging.getLogger(__name__).warning("With no names to match, the %ss are taken in order: %s", side, pairs)
    return list(range(len(ours)))


def typed_names(side: str, text: str) -> list[str]:
    """Read the names of the inputs or the outputs, or how many there are.

    >>> typed_names("input", "wind, rain"), typed_names("output", "2")
    (['wind', 'rain'], ['output_1', 'output_2'])
    """
    names = [name.strip() for name in text.split(",")]
    is_count = re.fullmatch(r"-?\d{1,9}", text.strip())
    count = int(text) if is_count else len(names)
    if not 1 <= count <= MOST_COLUMNS:
        raise InputError(f"a set has from 1 to {MOST_COLUMNS:,} {side}s, not {count:,}")
    if "" in names or len(set(names)) < len(names):
        raise InputError(f"every {side} needs a name of its own, and {text!r} leaves one out or repeats it")
    return numbered(side, count) if is_count else names


def typed_row(examples: TrainingSet, words: Sequence[str], start: Numbers | None = None) -> Numbers:
    """Read a number for every column, or `NAME=NUMBER` for some, over `start` or zeros.

    >>> gate = TrainingSet.of(["a", "b"], ["both"], [])
    >>> typed_row(gate, ["1,0", "0"]).tolist(), typed_row(gate, ["b=0.5"]).tolist()
    ([1.0, 0.0, 0.0], [0.0, 0.5, 0.0])
    """
    if not any("=" in word for word in words):
        values = [typed_number(text) for word in words for text in word.replace(",", " ").split()]
        if len(values) != len(examples.names):
            needs = f"a row needs {len(examples.names)} numbers ({shape(examples)})"
            raise InputError(f"{needs}, not {len(values)}; or write only some, as NAME=0.5")
        return np.array(values)
    row = np.zeros(len(examples.names)) if start is None else start.copy()
    for name, equals, text in (word.rpartition("=") for word in words):
        if not equals:
            raise InputError(f"{text!r} has no name; name every value, as NAME=0.5, or none")
        columns = [at for at, own in enumerate(examples.names) if own == name]
        columns = columns or [at for at, own in enumerate(examples.names) if plain_name(own) == plain_name(name)]
        if not columns:
            raise InputError(unknown("column", name, set(examples.names)))
        if len(columns) > 1:
            raise InputError(f"more than one column is named {name!r}; give all the numbers in order, without names")
        row[columns[0]] = typed_number(text)
    return row


def contradictions(examples: TrainingSet) -> list[list[int]]:
    """Groups of rows that have the same inputs, and not all the same outputs."""
    alike: dict[tuple[float, ...], list[int]] = defaultdict(list)
    for index, inputs in enumerate(examples.inputs.tolist()):
        alike[tuple(inputs)].append(index)
    return [
        [index + 1 for index in group]
        for group in alike.values()
        if (examples.outputs[group] != examples.outputs[group[0]]).any()
    ]


def out_of_range(examples: TrainingSet) -> list[OutOfRange]:
    rows, names = examples.rows, examples.names
    outside = np.argwhere((rows < 0) | (rows > 1)).tolist()
    return [OutOfRange(row + 1, names[column], float(rows[row, column])) for row, column in outside]


def shape(examples: TrainingSet) -> str:
    return f"{counted(len(examples.input_names), 'input')} and {counted(len(examples.output_names), 'output')}"


def _index(examples: TrainingSet, number: int) -> int:
    if not 1 <= number <= len(examples):
        rows = f"the rows are 1 to {len(examples)}" if len(examples) else "the set is empty"
        raise InputError(f"there is no row {number}; {rows}")
    return number - 1


def typed_number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{text!r} is not a number; write it like 0.5")
    return value
