"""`crenel pack`: a mod as one file."""

from pathlib import Path
from typing import Annotated

from ...engine.io.shell import command_line
from ...engine.words import counted, listed
from . import options
from .options import argument
from .output import note, print_json, say, wrote

_MOST_LISTED = 20


def pack(
    name: Annotated[str, argument("MOD", "A mod's name or path.")],
    output: Annotated[Path, options.output("F.zip", "The zip to write.")],
    mods: options.Mods = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Check a mod, and write it with its art, sounds and maps as one zip, which `--mod` takes.

    A mod that changes another is checked on top of each `--mod`. Those stay out of the zip.
    """
    from ..modding.packing import pack_mod

    packed = pack_mod(name, output, mods or (), plugins or ())
    about = packed.mod.about
    for warning in packed.warnings:
        note(str(warning))
    if not packed.is_checked:
        note("Its rules were not checked. To check them, give the plug-ins that it needs with --plugin.")
    if about.requires:
        note(f"It requires {listed(about.requires)}, which the zip does not hold.")
    files = wrote(output)
    if as_json:
        print_json({"mod": packed.mod.name, "contents": packed.contents, "checked": packed.is_checked, "files": files})
    else:
        say(f"{packed.mod.label}, {counted(len(packed.contents), 'file')}: {listed(packed.contents, _MOST_LISTED)}")
        needs = [word for plugin in plugins or about.plugins for word in ("--plugin", plugin)]
        layers = [word for mod in (*(mods or ()), output) for word in ("--mod", mod)]
        say(f"Try it: {command_line(['crenel', 'watch', *layers, *needs])}", "bold")
