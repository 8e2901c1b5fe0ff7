"""`crenel sheet`: the game's numbers to a spreadsheet, and the changes back as a mod."""

from pathlib import Path
from typing import Annotated

from typer import Typer

from ...engine.words import counted, listed, shown
from . import options
from .groups import as_typer_command
from .layers import RuleOptions
from .options import argument, flag
from .output import note, print_json, print_table, say, working, wrote
from .wording import number

_MOST_ROWS = 50
_SINGULAR = {"units": "unit", "buildings": "building", "upgrades": "upgrade", "statuses": "status"}


def export(
    layers: RuleOptions,
    output: Annotated[Path, options.output("F.xlsx|F.csv", "The spreadsheet to write.")],
    as_json: options.Json = False,
) -> None:
    """Write the numbers of units, buildings, upgrades and statuses as a spreadsheet."""
    from ..modding.spreadsheet import export_sheet

    with working("Exporting"):
        rows = export_sheet(layers.rules(), output, layers.settings or ())
    files = wrote(output)
    if as_json:
        print_json({"rows": rows, "files": files})
    else:
        say(f"Exported {listed([counted(count, _SINGULAR[family], family) for family, count in rows.items()])}.")


def import_(
    layers: RuleOptions,
    file: Annotated[Path, argument("FILE", "An .xlsx, .ods, .xls or .csv file.")],
    output: Annotated[Path, options.output("MOD.toml", "The mod to write.")],
    take_all: Annotated[
        bool, flag("--all", "Take every cell that differs from the rules, even if not edited.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Write what was changed in a spreadsheet as a mod. Give the `--mod` and `--set` that it was exported with."""
    from ...engine.rules import dotted
    from ..modding.spreadsheet import import_sheet

    with working("Importing"):
        changes, kept, notes = import_sheet(
            layers.rules(), file, output, take_all=take_all, settings=layers.settings or ()
        )
    for line in notes:
        note(line)
    files = wrote(output)
    if as_json:
        rows = [{"key": dotted(key), "before": old, "after": new, "cell": at.address} for key, old, new, at in changes]
        print_json({"changes": rows, "kept": list(map(dotted, kept)), "notes": notes, "files": files})
        return
    if not changes:
        say("Nothing was changed, so the mod is empty.")
        return
    cut = f", of which these are the first {_MOST_ROWS}" if changes[_MOST_ROWS:] else ""
    say(f"{counted(len(changes), 'change')}{cut}.", "bold")
    rows = ([dotted(key), _text(old), _text(new), at.address] for key, old, new, at in changes[:_MOST_ROWS])
    print_table(["Key", ">Before", ">After", "Cell"], rows)
    if kept:
        say(f"\nAlso restated, so that heirs and scenarios keep their own: {listed(list(map(dotted, kept)), most=5)}.")


def _text(value: float | str | None) -> str:
    return shown(value) if isinstance(value, str) else number(value)


sheet = Typer(help="Edit the game's numbers in a spreadsheet.", no_args_is_help=True)
for name, function in {"export": export, "import": import_}.items():
    sheet.command(name)(as_typer_command(f"sheet {name}", function))
