import gc
import os
import shutil
import subprocess
from functools import cache, lru_cache
from pathlib import Path

import pytest

from crenel import game
from crenel.engine.io import receipts
from crenel.engine.render.display import NoWindowError, hidden_window
from crenel.game.rules import sources
from crenel.game.viewer.state import replay_folder
from crenel.tools.lab.run.store import FOLDER_VARIABLE

os.environ["NUMBA_BOUNDSCHECK"] = "1"  # every kernel checks its indexes, here and in the processes that tests start

_load_rules = game.load_rules
_SHIPPED = frozenset(game.shipped_mods())
_shipped_rules = lru_cache(32)(game.load_rules)


def load_rules(mods=(), settings=(), plugins=(), scenarios=()):
    """Hundreds of tests ask for the base game or shipped mods, which are slow to load and cannot be changed."""
    are_lists = all(isinstance(given, list | tuple) for given in (mods, settings, plugins, scenarios))
    if not are_lists or settings or plugins or not all(map(_is_shipped, mods)):
        return _load_rules(mods, settings, plugins, scenarios)
    lacking = tuple(name for name in scenarios if name not in _shipped_rules(()).scenarios)
    rules = _shipped_rules(tuple(mods), scenarios=lacking) if lacking else _shipped_rules(tuple(mods))
    rules._with_maps.clear()  # it remembers the map files that it has read
    return rules


def _is_shipped(mod):
    return mod in _SHIPPED and not any(Path().glob(f"{mod}*"))


game.load_rules = load_rules
sources.base_layer = cache(sources.base_layer)  # no test edits the shipped files


@pytest.fixture(scope="module", autouse=True)
def small_heap():
    """What earlier modules have imported and compiled lasts, so the collector need not search it again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def shared_store(tmp_path_factory):
    """Where fixtures that outlive a test keep results, so that the user's own store is never touched."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(tmp_path_factory.mktemp("store")))
        patch.setenv(replay_folder.FOLDER_VARIABLE, str(tmp_path_factory.mktemp("replays")))
        patch.setenv(receipts.FOLDER_VARIABLE, str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def store(tmp_path_factory, monkeypatch):
    """Each test starts with an empty store. To play the same matches twice in one test, ask for `fresh`."""
    folder = tmp_path_factory.mktemp("store")
    monkeypatch.setenv(FOLDER_VARIABLE, str(folder))
    return folder


@pytest.fixture(scope="session")
def cannot_run():
    """Skip a test that this machine lacks something for. In CI nothing may be lacking."""
    return pytest.fail if os.environ.get("CI") == "true" else pytest.skip


@pytest.fixture(scope="session")
def display(cannot_run):
    """An X server of the tests' own, so that they never move the real pointer."""
    if missing := [tool for tool in ("Xvfb", "xdotool") if not shutil.which(tool)]:
        cannot_run(f"window tests need {' and '.join(missing)}")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture(scope="module")
def window(display, cannot_run):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", display)
        try:
            with hidden_window("Under test", (900, 540)) as window:
                window.set_visible(True)
                yield window
        except NoWindowError as error:
            cannot_run(str(error))
