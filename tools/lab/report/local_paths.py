"""Keeping the folders of this machine out of a page that others will read."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from ....data import FOLDER
from ....engine.io.shell import command_line
from ....game import Rulebook


class PathShortener:
    """Replaces each of some paths, wherever a text has it, by its last part.

    Two files of one name become `mod.toml` and `mod-2.toml`, so that a reader can keep them all in one folder.
    """

    def __init__(self, paths: Iterable[str]) -> None:
        names: dict[str, str] = {}  # by the real path
        tails: dict[str, str] = {}
        typed: dict[str, str] = {}
        folders = {Path.cwd(), Path(os.path.expanduser("~")), FOLDER.parent}  # noqa: PTH111 - it never raises
        for text in sorted(set(paths), key=lambda text: (_has_folder(text), text)):  # a bare name stays as it is
            # A mod can be named without its suffix.
            left_out = ".toml" if not _exists(Path(text)) and _exists(Path(f"{text}.toml")) else ""
            path, real = Path(text + left_out), os.path.realpath(text + left_out)
            if real not in names:
                names[real] = next(name for name in _numbered(path) if name not in names.values())
            typed |= dict.fromkeys((text.rstrip("/\\"), str(Path(text))), names[real].removesuffix(left_out))
            for whole in (path.absolute(), Path(real)):  # another file may name it from any folder above it
                tails |= {str(Path(*whole.parts[start:])): names[real] for start in range(len(whole.parts))}
                folders.add(whole.parent)
        self._names = {
            long: short
            for path, name in (tails | typed).items()
            if _has_folder(path) and Path(path).name
            for long, short in _spellings(path, name)
        }
        self._paths = re.compile(_any_of(self._names))
        prefixes = _any_of(str(folder) for folder in folders if folder.name)
        self._folders = re.compile(rf"(?:{prefixes})(?:[/\\][^\s/\\]+)*[/\\]")

    def __call__(self, text: str) -> str:
        """Any other path under the home, working or installation folder, or beside a known one, is shortened too."""
        return self._folders.sub("", self._paths.sub(lambda found: self._names[found[0]], text))


def paths_in_rules(rules: Rulebook) -> Iterator[str]:
    """Those of the plug-ins, mods and maps, and of each file that they or a setting name."""
    yield from rules.plugins.names
    for layer in rules.layers[1:]:
        if layer.folder:
            yield str(layer.folder)
        for document in layer.documents:
            if not layer.folder and os.path.isfile(document.name):  # noqa: PTH113 - see `_exists`
                yield document.name
            for key, text in _strings(document.values):
                if _has_folder(text) and (key == "file" or _exists(document.folder / text)):
                    yield text


def paths_in_command(words: Iterable[str]) -> Iterator[str]:
    """Those that exist or could be written, also as in `--mod=PATH`, `-oPATH` and `--map PATH,PATH`."""
    for word in words:
        value = re.sub(r"^(--[\w-]+=|-\w)", "", word)
        pieces = value.split(",")
        texts = [value] if _exists(Path(value)) or not _exists(Path(pieces[0])) else pieces
        yield from (text for text in texts if _has_folder(text) and _exists(Path(text).parent))


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 - `Path.exists` raises on too long a name


def _has_folder(text: str) -> bool:
    return "/" in text or os.sep in text


def _numbered(path: Path) -> Iterator[str]:
    yield path.name or "."
    yield from (f"{path.stem}-{number}{path.suffix}" for number in count(2))


def _spellings(path: str, name: str) -> Iterator[tuple[str, str]]:
    """A path and its replacement: as a quoted word of a command, within such a word, within a string, and plain."""
    yield command_line([path]), command_line([name])
    yield command_line([f" {path}"])[2:-1], command_line([f" {name}"])[2:-1]
    yield json.dumps(path, ensure_ascii=False)[1:-1], json.dumps(name, ensure_ascii=False)[1:-1]
    yield path, name


def _any_of(texts: Iterable[str]) -> str:
    """A pattern that prefers the longest, and that matches nothing if there are none."""
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"


def _strings(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each string within a value, with its key."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict | list):
        for name, inner in value.items() if isinstance(value, dict) else ((key, item) for item in value):
            yield from _strings(inner, name)
