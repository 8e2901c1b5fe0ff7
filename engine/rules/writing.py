"""Writing a mod."""

from pathlib import Path
from typing import Any

import tomli_w

from ..io.files import replacing
from .layers import FORMAT


def write_mod(path: Path, values: dict[str, Any], remark: str) -> None:
    """Write `values` as one file with its format version, under a comment."""
    comment = "".join(filter(str.isprintable, remark))
    with replacing(path) as scratch:
        scratch.write_text(f"# {comment}\n{tomli_w.dumps({'format': FORMAT, **values})}", encoding="utf-8")
