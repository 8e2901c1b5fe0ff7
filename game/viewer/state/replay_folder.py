"""The folder in which the window keeps replays. Listing it opens none of them."""

import os
import re
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from ....engine.io.files import writing
from ...replay import SUFFIX, Footage

FOLDER_VARIABLE = "CRENEL_REPLAYS"
_LONGEST_TITLE = 60  # characters of a name that come from the match


class SavedReplay(NamedTuple):
    when: datetime
    path: Path
    size: int  # bytes


def replay_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_data_path("crenel") / "replays").absolute()


def save_to_folder(footage: Footage, note: str = "") -> Path:
    """Save a match so far, under a name that no file has."""
    stage, folder = footage.tape.segments[-1].stage, replay_folder()
    teams = "-vs-".join(stage.generals) if len(stage.generals) == 2 else f"{len(stage.generals)}-teams"
    title = re.sub(r"\W+", "-", f"{stage.scenario} {teams}")[:_LONGEST_TITLE]  # a mod's names may hold a slash
    stem = "-".join(filter(None, [title.strip("-"), note, f"{datetime.now():%Y-%m-%d-%H%M}"]))
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        paths = (folder / f"{stem}{f'-{number}' * (number > 1)}{SUFFIX}" for number in count(1))
        path = next(path for path in paths if not path.exists())
    footage.save(path)
    return path


def saved_replays() -> list[SavedReplay]:
    """The replays in the folder, newest first."""
    found = []
    for path in replay_folder().glob(f"[!.]*{SUFFIX}"):
        with suppress(OSError):  # such as a link that leads nowhere
            status = path.stat()
            found.append(SavedReplay(datetime.fromtimestamp(status.st_mtime), path, status.st_size))
    return sorted(found, reverse=True)
