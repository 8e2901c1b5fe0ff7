"""A first mod, which works as it is and shows what to change."""

import os
from pathlib import Path

from ...engine.errors import InputError
from ...engine.files import replacing
from .schema import schema_text

_TEMPLATE = Path(__file__).with_suffix(".toml")
_SCHEMA = "crenel.schema.json"  # as the template's first line names it


def write_starter(path: Path) -> Path:
    """Make a folder with a mod in it, or one file if `path` ends in .toml, and a schema beside it. Return the mod."""
    if os.path.lexists(path):
        raise InputError(f"{path}: already exists; choose another name")
    mod = path if path.suffix.lower() == ".toml" else path / "mod.toml"
    try:
        mod.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{mod.parent}: cannot be made: {error.strerror}") from error
    for file, text in ((mod.with_name(_SCHEMA), schema_text()), (mod, _TEMPLATE.read_text(encoding="utf-8"))):
        with replacing(file) as scratch:
            scratch.write_text(text, encoding="utf-8")
    return mod
