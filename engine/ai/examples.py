"""The examples that a network learns from, and their files: `.trn`, which is TOML, and CSV."""

import logging
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, TypeAlias

import numpy as np
import tomli_w
from numpy.typing import NDArray
from pydantic import Field

from ..errors import InputError
from ..io.files import write_text
from ..io.numerals import is_numeric
from ..io.spreadsheets import MOST_COLUMNS, plain_name, read_sheet
from ..rules import Rule, RulesError, merge, read_layer, validate
from ..rules.layers import FORMAT, LARGEST_FILE
from ..rules.syntax import find_comments
from ..words import counted

SUFFIX = ".trn"
NEXT = "next_"
"""Starts the name of an output that is fed back as the input of that name."""

Numbers: TypeAlias = NDArray[np.float64]
_Names: TypeAlias = Annotated[list[Annotated[str, Field(min_length=1)]], Field(min_length=1, max_length=MOST_COLUMNS)]


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """`rows` has a row for each example, of which there may be none yet, and a column for each of the `names`."""

    input_names: tuple[str, ...]
    output_names: tuple[str, ...]
    rows: Numbers
    description: str = ""
    comments: tuple[str, ...] = ()
    """Those in its file, which are written back at the top."""

    @classmethod
    def of(cls, inputs: Sequence[str], outputs: Sequence[str], rows: Sized, description: str = "") -> "TrainingSet":
        """Make a set from its columns' names, and rows that hold the inputs and then the outputs."""
        table = np.array(rows, np.float64).reshape(len(rows), len(inputs) + len(outputs))
        return cls(tuple(inputs), tuple(outputs), table, description)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def names(self) -> tuple[str, ...]:
        return self.input_names + self.output_names

    @property
    def inputs(self) -> Numbers:
        return self.rows[:, : len(self.input_names)]

    @property
    def outputs(self) -> Numbers:
        return self.rows[:, len(self.input_names) :]


class _Example(Rule):
    inputs: list[float] = Field(description="A number for each of the set's inputs, in their order.")
    outputs: list[float] = Field(description="The answer to learn: a number for each of the set's outputs.")


class _TrainingFile(Rule):
    description: str = Field(default="", description="What the examples teach, and where they come from.")
    inputs: _Names = Field(description="The names of the network's inputs.")
    outputs: _Names = Field(description="The names of its outputs.")
    examples: list[_Example] = Field(default=[], description="The rows to learn from.")


def read_training_set(path: Path | str, outputs: int | None = None, *, usual_outputs: int = 1) -> TrainingSet:
    """Read a `.trn` file, or any other as CSV. Its outputs are the `outputs` columns named `next_...`, or its last.

    With no such number, a `.trn` file says which they are, and a CSV has `usual_outputs` of them.
    """
    path = Path(path)
    if path.suffix.lower() not in (SUFFIX, ".toml"):
        return _read_csv(path, usual_outputs if outputs is None else outputs)
    examples = _read_trn(path)
    if outputs not in (None, len(examples.output_names)):
        raise InputError(f"{path}: it names {len(examples.output_names)} outputs, not {outputs}; leave out --outputs")
    return examples


def write_training_set(examples: TrainingSet, path: Path) -> None:
    """Write a `.trn` file, with a line for each example. Every number reads back exactly."""
    check_name(path)
    about = {"description": examples.description} if examples.description else {}
    head = {"format": FORMAT, **about, "inputs": examples.input_names, "outputs": examples.output_names}
    # The library would give every number a line of its own.
    rows = "".join(
        f"  {{ inputs = [{format_numbers(inputs)}], outputs = [{format_numbers(outputs)}] }},\n"
        for inputs, outputs in zip(examples.inputs, examples.outputs, strict=True)
    )
    comments = "".join(f"{comment}\n" for comment in examples.comments)
    text = f"{comments}{tomli_w.dumps(head, indent=2)}examples = [\n{rows}]\n"
    if len(text.encode(errors="replace")) > LARGEST_FILE:
        raise InputError(f"{path}: {len(examples):,} examples would pass the limit of {LARGEST_FILE:,} bytes")
    write_text(path, text)


def check_name(path: Path) -> None:
    if path.suffix.lower() != SUFFIX:
        raise InputError(f"{path}: the name of a training set must end in {SUFFIX}; a CSV can be imported into one")


def format_numbers(values: Iterable[float], separator: str = ", ") -> str:
    """
    >>> format_numbers([1.0, 0.25])
    '1, 0.25'
    """
    return separator.join(repr(float(value)).removesuffix(".0") for value in values)


def _read_trn(path: Path) -> TrainingSet:
    if path.is_dir():
        raise InputError(f"{path}: is a folder, not a training set")
    layer = read_layer(path)
    file = validate(merge([layer]), _TrainingFile)
    problems = [
        layer.problem(key, f"needs {len(names)} numbers, one for each name in `{side}`, not {len(row)}")
        for number, example in enumerate(file.examples)
        for side, names, row in (("inputs", file.inputs, example.inputs), ("outputs", file.outputs, example.outputs))
        if len(row) != len(names) and (key := ("examples", number, side))
    ]
    if problems:
        raise RulesError(problems)
    rows = [example.inputs + example.outputs for example in file.examples]
    comments = tuple(find_comments(layer.documents[0].text))
    return replace(TrainingSet.of(file.inputs, file.outputs, rows, file.description), comments=comments)


def _read_csv(path: Path, outputs: int) -> TrainingSet:
    sheet, note = read_sheet(path, LARGEST_FILE), logging.getLogger(__name__).warning
    table, columns = list(sheet.rows()), []
    for column in sheet.columns:
        cells = [row.cells[column] for row in table]
        if len(cells) > 1 and any(cells) and not any(map(is_numeric, cells)):
            note("%s: %s: left out, since it holds no numbers", path, sheet.name(column))
        else:
            columns.append(column)
    fed_back = [column for column in columns if plain_name(sheet.name(column)).startswith(NEXT)]
    if len(fed_back) == outputs:
        columns.sort(key=fed_back.__contains__)
    number = sheet.number_reader(columns)
    rows = [[number(row, column) for column in columns] for row in table]
    inputs = len(columns) - outputs
    if inputs < 1 or outputs < 1:
        found = f"{counted(len(columns), 'column')} of numbers"
        raise InputError(f"{path}: {found} cannot hold inputs and {outputs} outputs; say how many with --outputs")
    if not sheet.header:
        note("%s: it has no header, so its last %d of %d columns are taken as outputs", path, outputs, len(columns))
        return TrainingSet.of(numbered("input", inputs), numbered("output", outputs), rows)
    names = [sheet.name(column) for column in columns]
    if set(fed_back) - set(columns[inputs:]) or len(set(map(plain_name, names))) < len(names):
        note("%s: its names do not tell the outputs, so the last are taken: %s", path, ", ".join(names[inputs:]))
    return TrainingSet.of(names[:inputs], names[inputs:], rows)


def numbered(word: str, count: int) -> list[str]:
    """Names for columns that have none.

    >>> numbered("input", 2)
    ['input_1', 'input_2']
    """
    return [f"{word}_{number}" for number in range(1, count + 1)]
