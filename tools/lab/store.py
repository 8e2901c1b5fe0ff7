"""Every result that the lab has played, kept in SQLite so that none is played twice."""

import os
from pathlib import Path

from platformdirs import user_cache_path

FOLDER_VARIABLE = "CRENEL_STORE"


def usual_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("crenel") / "store")
