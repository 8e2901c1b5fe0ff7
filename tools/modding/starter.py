"""A first mod, which works as it is and shows what to change."""

import logging
from pathlib import Path

from ...engine.errors import InputError
from ...engine.io.files import check_replaceable, write_text, writing
from ...engine.io.overwriting import running
from .schema import schema_text

_TEMPLATE = Path(__file__).with_suffix(".toml")
_SCHEMA = "crenel.schema.json"  # as the template's first line names it


def write_starter(path: Path) -> Path:
    """Make a folder with a mod in it, or one file if `path` ends in .toml, and a schema beside it. Return the mod."""
    mod = path if path.suffix.lower() == ".toml" else path / "mod.toml"
    with writing(mod):
        if mod != path and path.is_dir() and not mod.exists() and any(path.iterdir()) and not running().force:
            raise InputError(f"{path}: already exists; choose another name, or add a mod to it with --force")
        mod.parent.mkdir(parents=True, exist_ok=True)
    write_text(mod, _TEMPLATE.read_text(encoding="utf-8"))
    try:
        check_replaceable(schema := mod.with_name(_SCHEMA))
    except InputError as error:  # the user's own schema, which may have their plug-ins' keys, serves this mod too
        logging.getLogger(__name__).warning("The schema is kept as it was. %s", error)
    else:
        write_text(schema, schema_text())
    return mod
