"""`crenel examples`: making and editing the training sets that `crenel train` learns from."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Typer

from ...engine.errors import InputError
from ...engine.io.files import check_writable, editing
from ...engine.words import counted
from . import options
from .groups import as_typer_command
from .layers import RuleOptions
from .options import MATCH, argument, option
from .output import note, print_json, print_table, say, wrote
from .wording import matches_on, number

if TYPE_CHECKING:
    from ...engine.ai.examples import TrainingSet

_MOST_NOTES = 10  # of each kind
_NEGATIVE_NUMBERS = {"ignore_unknown_options": True}  # or -0.5 would be taken for an option

_File = Annotated[Path, argument("FILE.trn", "The training set.")]
_Values = Annotated[
    list[str], argument("VALUES", "A number for every input and then every output, or some NAME=NUMBER.")
]
Outputs = Annotated[
    int | None, option("--outputs N", "How many of a CSV's last columns are outputs. By default, 4.", min=1)
]

examples = Typer(help="Make and edit the training sets that `crenel train` learns from.", no_args_is_help=True)


def _command(name: str, **settings: Any) -> Callable[[Callable[..., None]], object]:
    register = examples.command(name, context_settings=settings)
    return lambda function: register(as_typer_command(f"examples {name}", function))


@_command("new")
def new(
    file: Annotated[Path, argument("FILE.trn", "The training set.", writable=True, dir_okay=False)],
    inputs: Annotated[str | None, option("--inputs A,B|N", "The inputs' names, or how many there are.")] = None,
    outputs: Annotated[str | None, option("--outputs A,B|N", "The same for the outputs.")] = None,
    as_json: options.Json = False,
) -> None:
    """Start an empty set. By default it has a general's columns: 4 behaviors and 4 senses in, 4 behaviors out."""
    from ...engine.ai.example_editing import typed_names
    from ...engine.ai.examples import TrainingSet
    from ..lab.experiments.example_recording import blank_set

    usual = blank_set()
    input_names = usual.input_names if inputs is None else typed_names("input", inputs)
    output_names = usual.output_names if outputs is None else typed_names("output", outputs)
    _save(TrainingSet.of(input_names, output_names, []), file, "Started a set.", as_json)


@_command("add", **_NEGATIVE_NUMBERS)
def add(file: _File, values: _Values, as_json: options.Json = False) -> None:
    """Add one row. With names, the other columns are 0."""
    from ...engine.ai.example_editing import added, typed_row

    with editing(file):
        before = _open(file)
        _save(added(before, typed_row(before, values)), file, f"Added row {len(before) + 1}.", as_json)


@_command("set", **_NEGATIVE_NUMBERS)
def change(
    file: _File,
    row: Annotated[int, argument("ROW", "From 1.")],
    values: _Values,
    as_json: options.Json = False,
) -> None:
    """Change one row. With names, the other columns stay."""
    from ...engine.ai.example_editing import changed

    with editing(file):
        before = _open(file)
        _save(changed(before, row, values), file, f"Changed row {row}, which was {_row_text(before, row)}.", as_json)


@_command("remove")
def remove(
    file: _File,
    rows: Annotated[list[str], argument("ROWS", "Such as 3 or 5-8, from 1.")],
    as_json: options.Json = False,
) -> None:
    """Remove rows, and print them in the form that `add` takes."""
    from ...engine.ai.example_editing import removed

    with editing(file):
        before = _open(file)
        numbers = sorted({row for words in rows for span in words.split(",") for row in _span(span, len(before))})
        after = removed(before, numbers)
        _save(after, file, "\n".join(f"Removed row {row}: {_row_text(before, row)}" for row in numbers), as_json)


@_command("import")
def import_rows(
    file: _File,
    source: Annotated[Path, argument("SOURCE", "A spreadsheet's CSV, or another .trn file.")],
    outputs: Outputs = None,
    as_json: options.Json = False,
) -> None:
    """Add the rows of another file that the set lacks. A new set takes that file's columns."""
    from ...engine.ai.example_editing import added, new_rows
    from ...engine.ai.examples import read_training_set
    from ...game.schooling import matched_rows

    with editing(file):
        if not file.exists():
            imported = read_examples(source, outputs)
            _save(imported, file, f"Imported {counted(len(imported), 'row')}.", as_json)
            return
        before = _open(file)
        imported = read_training_set(source, outputs, usual_outputs=len(before.output_names))
        rows = new_rows(before, matched_rows(before, imported))
        held = f", and left out {len(imported) - len(rows):,} that the set holds" * (len(rows) < len(imported))
        _save(added(before, rows), file, f"Imported {counted(len(rows), 'row')}{held}.", as_json)


@_command("record")
def record(
    layers: RuleOptions,
    file: _File,
    general: Annotated[str, argument("GENERAL", "The one to learn from.")],
    against: Annotated[str | None, option("--against A,B", "Its rivals, in place of the scenario's.", MATCH)] = None,
    scenario: Annotated[str, option("--scenario NAME", "What is played.", MATCH)] = options.HEADLESS_SCENARIO,
    matches: options.Matches = 20,
    decimals: Annotated[int, option("--decimals N", "Round the inputs to this many.", min=0, max=4)] = 1,
    most: Annotated[int, option("--most N", "Add at most this many rows.", min=1, max=20_000)] = 60,
    jobs: options.Jobs = None,
    seed: options.Seed = options.FIRST_SEED,
    map_name: options.Map = None,
    factions: options.Factions = None,
    alliances: options.Alliances = None,
    as_json: options.Json = False,
) -> None:
    """Add what a general does over many matches: its usual answer to each situation that the set lacks."""
    from ...engine.ai.example_editing import added, new_rows
    from ...engine.ai.examples import check_name
    from ...game import MatchSpec
    from ..lab.experiments import example_recording as recording
    from ..lab.experiments.series import Series

    def current() -> "TrainingSet":
        return _open(file) if file.exists() else recording.blank_set()

    check_name(file)
    check_writable(file)
    rules, map_name = layers.rules_and_map(map_name, scenario)
    first = recording.against(rules, MatchSpec(scenario, seed, map_name), general, options.names_from(against))
    first = replace(first, factions=options.factions_from(factions), alliances=options.alliances_from(alliances))
    first.lineup(rules)  # refuses what cannot be played
    series = Series(first, matches)
    seen = recording.record(rules, series, current(), recording.Sampling(decimals, most), options.runner_from(jobs))
    if not as_json:
        say(f"{general} in {scenario}: {matches_on(matches, (seed, series.last_seed))}", "bold")
        say(f"{counted(seen.decisions, 'decision')} in {counted(seen.situations, 'situation')}.")
    if seen.undecided:
        note(
            f"In {counted(seen.undecided, 'situation')} it did not always choose the same; its commonest choice stands."
        )
    if seen.saturated:
        names = ", ".join(seen.saturated)
        raise InputError(f"{names}: mostly above 1, and a network sees only 0..1; use shares and advantages as inputs")
    with editing(file):
        before = current()  # read again, to keep whatever was added during the matches
        rows = new_rows(before, seen.rows, by_inputs=True)
        _save(added(before, rows), file, f"Added {counted(len(rows), 'row')}.", as_json)


@_command("show")
def show(
    file: Annotated[Path, argument("FILE", "A .trn file, or a CSV.")],
    outputs: Outputs = None,
    as_json: options.Json = False,
) -> None:
    """List the rows, and point out those that contradict each other or leave 0..1."""
    shown = read_examples(file, outputs)
    if as_json:
        print_json(_fields(shown))
        return
    say(_summary(shown, file), "bold")
    if shown.description:
        say(shown.description)
    # Names are too long to head a dozen columns, so they go above the table.
    inputs = [f"i{column}" for column in range(1, len(shown.input_names) + 1)]
    answers = [f"o{column}" for column in range(1, len(shown.output_names) + 1)]
    for heads, names in ((inputs, shown.input_names), (answers, shown.output_names)):
        say(", ".join(f"{head} {name}" for head, name in zip(heads, names, strict=True)), "dim")
    print_table(
        [f">{head}" for head in ("Row", *inputs, *answers)],
        ([str(row), *map(number, values)] for row, values in enumerate(shown.rows.tolist(), 1)),
    )
    note_faults(shown)


def note_faults(examples: "TrainingSet") -> None:
    """Note on stderr what a network cannot learn."""
    from ...engine.ai.example_editing import contradictions, out_of_range

    conflicts = [
        f"Rows {', '.join(map(str, rows[:-1]))} and {rows[-1]} contradict each other: same inputs, different outputs."
        for rows in contradictions(examples)
    ]
    outside = [f"Row {row}: {name} is {number(value)}, outside 0..1." for row, name, value in out_of_range(examples)]
    for notes in (conflicts, outside):
        for line in notes[:_MOST_NOTES]:
            note(line)
        if len(notes) > _MOST_NOTES:
            note(f"And {len(notes) - _MOST_NOTES:,} more like that; `crenel examples show --json` lists them all.")


def read_examples(file: Path, outputs: int | None) -> "TrainingSet":
    from ...engine.ai.examples import read_training_set
    from ...game.generals.brain import BEHAVIORS

    return read_training_set(file, outputs, usual_outputs=len(BEHAVIORS))


def _open(file: Path) -> "TrainingSet":
    """Read a set in order to change it."""
    from ...engine.ai.examples import check_name, read_training_set

    check_name(file)
    if not file.exists():
        raise InputError(f"{file}: there is no such file; start one with `crenel examples new`")
    return read_training_set(file)


def _save(examples: "TrainingSet", file: Path, message: str, as_json: bool) -> None:
    from ...engine.ai.examples import write_training_set

    write_training_set(examples, file)
    files = wrote(file)
    if as_json:
        print_json(_fields(examples) | {"files": files})
    else:
        say(message)
        say(_summary(examples, file), "dim")
    note_faults(examples)


def _fields(examples: "TrainingSet") -> dict[str, Any]:
    from ...engine.ai.example_editing import contradictions, out_of_range

    names = {"input_names": examples.input_names, "output_names": examples.output_names}
    rows = {"examples": len(examples), "inputs": examples.inputs.tolist(), "outputs": examples.outputs.tolist()}
    outside = [value._asdict() for value in out_of_range(examples)]
    return names | rows | {"contradictions": contradictions(examples), "out_of_range": outside}


def _summary(examples: "TrainingSet", file: Path) -> str:
    from ...engine.ai.example_editing import shape

    return f"{file}: {counted(len(examples), 'example')}, with {shape(examples)}"


def _row_text(examples: "TrainingSet", row: int) -> str:
    from ...engine.ai.examples import format_numbers

    return format_numbers([*examples.inputs[row - 1], *examples.outputs[row - 1]], " ")


def _span(text: str, rows: int) -> range:
    ends = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text.strip())
    if not ends or int(ends[1]) > int(ends[2] or ends[1]):
        raise InputError(f"{text!r} names no rows; write a number such as 3, or a range such as 5-8")
    first, last = int(ends[1]), int(ends[2] or ends[1])
    return range(first, min(last, max(first, rows + 1)) + 1)  # one row too many is enough to be refused
