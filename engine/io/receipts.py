"""Which command wrote each file, and what the file then held, so that a rerun can tell its own untouched output.

Receipts are kept in the user's state folder. Without one a file counts as the user's, so losing them loses no file.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

FOLDER_VARIABLE = "CRENEL_STATE"
_FOLDER = "receipts-1"  # with the format's version


class Receipt(NamedTuple):
    command: str
    source: str  # the first file on its command line that it read, or ""
    digest: str


_unsaved: dict[Path, Receipt] = {}  # those that the state folder would not take


def keep_receipt(path: Path, command: str, source: str) -> None:
    place, receipt = _place(path), Receipt(command, source, _digest(path))
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_text(json.dumps(receipt), encoding="utf-8")  # if this is cut short, it reads as no receipt
        _unsaved.pop(place, None)
    except OSError:
        _unsaved[place] = receipt


def find_receipt(path: Path) -> Receipt | None:
    """The file's receipt, unless the file has changed since."""
    place = _place(path)
    with suppress(OSError, ValueError, TypeError):
        receipt = _unsaved.get(place) or Receipt(*json.loads(place.read_bytes()))
        if receipt.digest == _digest(path):
            return receipt
    return None


def _place(path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()
    return Path(os.environ.get(FOLDER_VARIABLE) or user_state_path("crenel"), _FOLDER, name)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
