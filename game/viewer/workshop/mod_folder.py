"""Where the workshop's work is saved: a mod's folder, which holds the general and the examples that it learned from."""

import re
from itertools import count
from pathlib import Path

from ....engine.ai.examples import SUFFIX, write_training_set
from ....engine.ai.training import Training
from ....engine.errors import InputError
from ....engine.io.files import check_replaceable, editing, writing
from ....engine.io.overwriting import as_command, running
from ... import schooling

USUAL_NAME = "pupil"


class ModFolder:
    """Saves only to a new folder, or to one whose examples it opened or saved and nobody has changed since."""

    def __init__(self, parent: Path, source: Path | None = None) -> None:
        """`source` is the file that the examples came from. If the workshop saved it, the work goes back there."""
        self.parent, self.name = parent.absolute(), USUAL_NAME
        self._stamps: dict[Path, int] = {}
        if source and source != schooling.THESIS_EXAMPLES:
            source, self.name = source.absolute(), re.sub(r"[^\w-]+", "_", source.stem)
            if source.suffix == SUFFIX and source.parent.name == self.name and source.with_suffix(".toml").is_file():
                self.parent, self._stamps[source] = source.parent.parent, source.stat().st_mtime_ns
        stem, numbers = self.name, count(2)
        while not self._is_free():
            self.name = f"{stem}_{next(numbers)}"

    @property
    def folder(self) -> Path:
        return self.parent / self.name

    @property
    def path_to_type(self) -> str:
        """The folder, from the current one if it lies within."""
        here = Path.cwd()
        return f"./{self.folder.relative_to(here).as_posix()}" if self.folder.is_relative_to(here) else str(self.folder)

    @property
    def has_work(self) -> bool:
        return self._examples.is_file()

    @property
    def _examples(self) -> Path:
        return self.folder / f"{self.name}{SUFFIX}"

    def rename(self, name: str) -> None:
        self.name = schooling.name_general(self.folder, name)

    def save(self, training: Training) -> None:
        general = schooling.name_general(self.folder, self.name) if schooling.makes_general(training.examples) else None
        mod = self._examples.with_suffix(".toml")
        # It is the same command whichever way the window was opened, and a mod that it was opened with is its to save.
        with as_command("workshop", running().force), writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            with editing(self._examples):
                if not (self._is_free() or running().force):
                    raise InputError(f"{self.name} holds files that the workshop has not seen; choose another name")
                check_replaceable(mod)
                write_training_set(training.examples, self._examples)
                self._stamps[self._examples] = self._examples.stat().st_mtime_ns
            schooling.save(training, mod, general)

    def _is_free(self) -> bool:
        if self._examples.is_file():
            return self._stamps.get(self._examples) == self._examples.stat().st_mtime_ns
        return not self.folder.exists() or (self.folder.is_dir() and not any(self.folder.glob("[!.]*")))
