"""One mod's values, and the file and line behind each."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import tomli_w

from ..errors import InputError
from ..io.archives import as_named, unpacked
from ..io.files import UnreadableError, read_text, write_text
from ..words import shown
from .problems import Problem, RulesError, Source
from .schema import Key
from .syntax import TomlError, find_lines, find_row, parse, parse_key

FORMAT = 1
LARGEST_FILE = 4_000_000  # bytes
LARGEST_LAYER = 16_000_000  # bytes
MOST_FILES = 1_000
MOST_FOLDER_ITEMS = 20_000  # of any kind, so that naming a whole disk by mistake fails quickly


@dataclass(frozen=True, eq=False)
class Document:
    """One parsed file, or one setting from the command line."""

    name: str
    text: str
    values: dict[str, Any]
    folder: Path  # where its relative paths start
    root: Path  # the mod's folder, which those paths may not leave

    def source(self, key: Key) -> Source:
        """Locate `key`, or else the nearest table around it. A position in a string is one of its rows."""
        line = next(filter(None, (self._lines.get(key[:end]) for end in range(len(key), 0, -1))), None)
        if line and isinstance(row := key[-1], int) and isinstance(lookup(self.values, key[:-1]), str):
            line = find_row(self.text, line, row)
        return Source(self.name, line)

    @cached_property
    def _lines(self) -> dict[Key, int]:
        return find_lines(self.text)


@dataclass(frozen=True, eq=False)
class Layer:
    """The values of one mod as they were written: nothing is inherited, removed or computed yet."""

    values: dict[str, Any]
    documents: tuple[Document, ...]
    prefix: Key = ()  # where `values` lies in the documents
    folder: Path | None = None  # if the mod is one, or else its zip
    mods: tuple[str, ...] = ()  # the names of those that it stands for

    def under(self, key: Key) -> "Layer | None":
        """Return the table at `key` as a layer of its own, if this layer has one there."""
        table = lookup(self.values, key)
        return Layer(table, self.documents, self.prefix + key) if isinstance(table, dict) else None

    def document(self, key: Key) -> Document:
        """Return the first document that sets `key`, or else the nearest table around it."""
        key = self.prefix + key
        return next(
            document
            for end in range(len(key), -1, -1)
            for document in self.documents
            if lookup(document.values, key[:end]) is not None
        )

    def source(self, key: Key) -> Source:
        """Return the file and line of `key`."""
        return self.document(key).source(self.prefix + key)

    def problem(self, key: Key, message: str) -> Problem:
        return Problem(*self.source(key), key, message)


def read_layer(path: Path | str, skip: Collection[str] = ()) -> Layer:
    """Read one file, or every `*.toml` under a folder except in hidden subfolders and those named in `skip`."""
    path = Path(path)
    try:
        files, root = (_toml_files(path, skip), path) if path.is_dir() else ([path], None)
    except OSError as error:
        raise _error(path, f"cannot be read: {error.strerror}") from error
    documents: list[Document] = []
    problems: list[Problem] = []
    size = 0
    for file in files:
        try:
            documents.append(_read_document(file, root))
            size += file.stat().st_size
        except RulesError as error:
            problems += error.problems
        if size > LARGEST_LAYER:
            raise _error(path, f"its files together are past the limit of {LARGEST_LAYER:,} bytes")
    layer = Layer({}, tuple(documents), folder=root)
    for document in documents:
        for key in _copy_into(document.values, layer.values, ()):
            message = f"also set at {layer.source(key)}; the files of one mod have no order, so keep only one"
            problems.append(Problem(*document.source(key), key, message))
    if problems:
        raise RulesError(problems)
    return layer


def read_zip_layer(path: Path) -> Layer:
    """Read a zip as the folder that it holds. Messages give a file in it as `F.zip/inner.toml`."""
    try:
        return replace(read_layer(unpacked(path)), folder=path)
    except UnreadableError as error:
        raise _error(path, error.reason) from error


def setting_layer(setting: str) -> Layer:
    """Read `KEY=VALUE`. The value is TOML, or else a string that needs no quotes.

    >>> setting_layer("shapes.ring.radius={ add = 5 }").values
    {'shapes': {'ring': {'radius': {'add': 5}}}}
    """
    name, equals, text = setting.partition("=")
    if not equals:
        raise InputError(f"--set: {setting!r} has no value; write KEY=VALUE")
    values: Any = text.strip()
    with suppress(TomlError, ValueError):  # ValueError: more than one value
        (values,) = parse(f"value = {text}").values()
    try:
        key = parse_key(name)
    except InputError as error:
        raise InputError(f"--set: {error}") from None
    return values_layer("--set", nested(key, values))


def values_layer(name: str, values: dict[str, Any], folder: Path | None = None) -> Layer:
    """A layer that comes from no file. Messages give `name` as its place. Its paths start in `folder`, or else here."""
    folder = folder or Path.cwd()
    return Layer(values, (Document(name, "", values, folder, folder),))


def write_mod(path: Path, values: dict[str, Any], remark: str) -> None:
    """Write `values` as one file with its format version, under a comment."""
    comment = "".join(filter(str.isprintable, remark))
    write_text(path, f"# {comment}\n{tomli_w.dumps({'format': FORMAT, **values})}")


def _toml_files(folder: Path, skip: Collection[str]) -> list[Path]:
    def fail(error: OSError) -> None:
        raise error

    files: list[Path] = []
    items = 0
    for parent, subfolders, names in os.walk(folder, onerror=fail):
        subfolders[:] = [name for name in subfolders if name not in skip and not name.startswith(".")]
        for name in subfolders:  # a link is not followed: if it stays inside, the walk finds its files anyway
            _check_inside(Path(parent, name), folder)
        files += [Path(parent, name) for name in names if name.lower().endswith(".toml") and not name.startswith(".")]
        items += len(subfolders) + len(names)
        if len(files) > MOST_FILES or items > MOST_FOLDER_ITEMS:
            raise _error(folder, f"is past the limit of {MOST_FILES:,} TOML files, or {MOST_FOLDER_ITEMS:,} in all")
    if not files:
        raise _error(folder, "has no .toml file")
    return sorted(files, key=lambda file: file.parts)


def _read_document(path: Path, root: Path | None) -> Document:
    if root and path.exists():
        _check_inside(path, root)
    try:
        text = read_text(path, LARGEST_FILE)
        values = parse(text)
    except UnreadableError as error:
        raise _error(path, error.reason) from error
    except TomlError as error:
        raise RulesError([Problem(as_named(str(path)), error.line, (), str(error))]) from error
    document = Document(as_named(str(path)), text, values, path.parent.resolve(), (root or path.parent).resolve())
    version = values.pop("format", FORMAT)
    if type(version) is not int or version != FORMAT:
        advice = "upgrade to read it" if type(version) is int and version > FORMAT else f"write format = {FORMAT}"
        message = f"this release reads format {FORMAT}, not {shown(version)}; {advice}"
        raise RulesError([Problem(*document.source(("format",)), ("format",), message)])
    return document


def _check_inside(path: Path, root: Path) -> None:
    if path.is_symlink() and not path.resolve().is_relative_to(root.resolve()):
        raise _error(path, "is a link that leads out of the mod's folder")


def _copy_into(values: dict[str, Any], into: dict[str, Any], key: Key) -> Iterator[Key]:
    """Copy `values` into the table `into`, and yield the keys that were set already."""
    for name, value in values.items():
        if isinstance(value, dict) and isinstance(into.setdefault(name, {}), dict):
            yield from _copy_into(value, into[name], (*key, name))
        elif name in into:
            yield (*key, name)
        else:
            into[name] = value


def lookup(values: Any, key: Key) -> Any:
    """Return the value at `key`, or None, which TOML cannot express."""
    for part in key:
        if isinstance(values, list) and isinstance(part, int) and part < len(values):
            values = values[part]
        else:
            values = values.get(part) if isinstance(values, dict) else None
    return values


def nested(key: Key, value: Any) -> dict[str, Any]:
    """The tables that set one key.

    >>> nested(("rules", "tick_rate"), 20)
    {'rules': {'tick_rate': 20}}
    """
    return {str(key[0]): nested(key[1:], value) if key[1:] else value}


def as_mod(values: Mapping[Key, Any]) -> dict[str, Any]:
    """The tables that set these keys.

    >>> as_mod({("a", "b"): 1, ("a", "c"): 2})
    {'a': {'b': 1, 'c': 2}}
    """
    tables: dict[str, Any] = {}
    for key, value in values.items():
        *path, last = map(str, key)
        table = tables
        for name in path:
            table = table.setdefault(name, {})
        table[last] = value
    return tables


def leaves(value: Any, key: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Each value that is no table, after its key."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from leaves(inner, (*key, name))
    else:
        yield key, value


def _error(path: Path, message: str) -> RulesError:
    return RulesError([Problem(as_named(str(path)), None, (), message)])
