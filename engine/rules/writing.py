"""Writing a mod."""

from pathlib import Path
from typing import Any

import tomli_w

from ..io.files import write_text
from .layers import FORMAT


def write_mod(path: Path, values: dict[str, Any], remark: str) -> None:
    """Write `values` as one file with its format version, under a comment."""
    comment = "".join(filter(str.isprintable, remark))
    write_text(path, f"# {comment}\n{tomli_w.dumps({'format': FORMAT, **values})}")
