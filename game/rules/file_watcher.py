"""Noticing that a modder has saved a file, and loading the rules again."""

import logging
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from ...engine.errors import InputError
from ...engine.space.opened_files import FileStamp, noting_map_files, stamp_of
from .rulebook import Rulebook

_QUIET = 100  # milliseconds without a change after which an editor is taken to have finished saving
_LONGEST_BURST = 400
_SUFFIXES = {"", ".toml", ".png", ".map", ".tmx", ".tmj", ".json", ".zip"}  # "" is a new folder


class RulesWatch(AbstractContextManager["RulesWatch"]):
    """Loads on a thread of its own, so that a window never waits for it."""

    def __init__(self, rules: Rulebook) -> None:
        self._latest: deque[Rulebook | InputError] = deque(maxlen=1)
        self._stop = threading.Event()
        # These are polled, since they may lie in any folder, or in one yet to be made.
        self._map_files: dict[Path, FileStamp] = {}
        self._thread = threading.Thread(target=self._watch, args=(rules,), daemon=True)
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def take_latest(self) -> Rulebook | InputError | None:
        """What the last save gave, once: rules that differ from before, or what is wrong with them."""
        return self._latest.pop() if self._latest else None

    def _watch(self, rules: Rulebook) -> None:
        known: object = None
        with suppress(InputError):  # a scenario's rules read the map files again, and one may be half saved by now
            known = _contents(rules)
        try:
            while not self._stop.is_set():
                folders = rules.folders()
                for _ in self._saves(folders):
                    try:
                        loaded = rules = self._reread(rules)
                        contents = _contents(rules)
                    except InputError as error:
                        loaded, contents = error, str(error)
                    if contents != known:
                        known = contents
                        self._latest.append(loaded)
                    if rules.folders() != folders:
                        break
        except OSError as error:  # such as the system's limit on watched folders
            logging.getLogger("crenel").warning("Saved files will not be reloaded: %s", error)

    def _reread(self, rules: Rulebook) -> Rulebook:
        """A load that fails may not reach every map file, so those of the last one stay watched."""
        earlier = {path: stamp_of(path) for path in self._map_files}
        with noting_map_files() as opened:
            try:
                rules = rules.reread()
                earlier.clear()
            finally:
                self._map_files = earlier | opened
        return rules

    def _saves(self, folders: set[Path]) -> Iterator[None]:
        """Yields once the watch has begun, for whatever was saved just before, and then after each change."""
        from watchfiles import watch

        bursts = watch(
            *folders,
            watch_filter=lambda _, path: Path(path).suffix.lower() in _SUFFIXES,
            recursive=False,
            step=_QUIET,
            debounce=_LONGEST_BURST,
            rust_timeout=_QUIET,
            yield_on_timeout=True,
            stop_event=self._stop,
        )
        last = None
        for number, changes in enumerate(bursts):
            stamps = {path: stamp_of(path) for path in self._map_files}
            if changes or number == 0 or last == stamps != self._map_files:  # changed, and then left alone
                yield
            last = stamps


def _contents(rules: Rulebook) -> object:
    """What tells two loads apart."""
    variants = rules, *map(rules.for_scenario, rules.scenarios)
    read_maps = [
        (one.rows, one.objects, one.units) for variant in variants for one in variant.maps.values() if one.file
    ]
    return rules.model_dump(), rules.sheet_stamps(), read_maps, rules.warnings
