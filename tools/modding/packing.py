"""A mod as one zip, with all the files that it needs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...engine.errors import InputError
from ...engine.io.archives import LARGEST_ARCHIVE, MOST_MEMBERS, as_named, is_zip, write_zip
from ...engine.io.files import replacing
from ...engine.rules import Problem
from ...engine.rules.layers import leaves
from ...engine.space.opened_files import noting_map_files
from ...engine.space.tiled import read_tiled
from ...game import load_rules
from ...game.maps.by_path import TILED_SUFFIXES
from ...game.maps.rules import LONGEST_SIDE
from ...game.rules.mods import FILE_KEYS, LoadOrder, Mod
from ...game.rules.plugin_loading import name_plugins


class PackedMod(NamedTuple):
    mod: Mod
    contents: list[str]
    warnings: list[Problem]
    is_checked: bool  # the rules cannot be, without the plug-ins that they need


def pack_mod(name: str, output: Path, under: Sequence[str] = (), plugins: Sequence[str] = ()) -> PackedMod:
    """Check a mod on top of the mods `under`, and write it as a zip. Neither those nor its requirements go in."""
    if output.suffix.lower() != ".zip":
        raise InputError(f"{output}: the name must end in .zip")
    order = LoadOrder([*under, name]).checked()
    mod, is_checked = order.named(name), not order.missing_plugins(name_plugins(plugins).names)
    warnings = load_rules([*under, name], (), plugins).warnings if is_checked else []
    files = _files_of(mod)
    if len(files) > MOST_MEMBERS or sum(file.stat().st_size for file in files.values()) > LARGEST_ARCHIVE:
        raise InputError(f"{mod.path}: is past a zip's limit of {MOST_MEMBERS:,} files, or {LARGEST_ARCHIVE:,} bytes")
    with replacing(output) as scratch:
        write_zip(scratch, files)
        mods = [scratch if other is mod else other.path for other in order.mods[: order.mods.index(mod) + 1]]
        try:  # the zip must load as the mod did, which it would not with an absolute path, say
            load_rules(mods, (), plugins) if is_checked else LoadOrder(mods).checked()
        except InputError as error:
            cause = str(error).replace(str(scratch), str(output))
            raise InputError(f"{output}: is not written, since it would not load:\n{cause}") from error
    return PackedMod(mod, sorted(files), warnings, is_checked)


def _files_of(mod: Mod) -> dict[str, Path]:
    """By their names in the zip. A mod that is one file shares its folder, so only what it names is taken."""
    root = mod.layer.documents[0].root
    files: dict[str, Path] = {}
    for path in (*_visible_files(root if mod.layer.folder else None), *_named_files(mod)):
        path = Path(os.path.normpath(path))
        if path.is_relative_to(root) and os.path.isfile(path):  # noqa: PTH113 - `Path.is_file` raises on a long name
            if not path.resolve().is_relative_to(root):
                raise InputError(f"{as_named(str(path))}: is a link that leads out of the mod's folder")
            files[path.relative_to(root).as_posix()] = path
    return files


def _visible_files(folder: Path | None) -> Iterator[Path]:
    for parent, subfolders, names in os.walk(folder) if folder else ():
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__pycache__"))]
        yield from (path for name in names if not name.startswith(".") and not is_zip(path := Path(parent, name)))


def _named_files(mod: Mod) -> Iterator[Path]:
    """Its TOML, the files that this names, and the tilesets and templates of its Tiled maps."""
    for document in mod.layer.documents:
        yield document.folder / Path(document.name).name
        yield from (document.folder / plugin for plugin in mod.about.plugins if plugin.endswith(".py"))
        for key, value in leaves(document.values):
            if key[-1] in FILE_KEYS and isinstance(value, str):
                yield (path := document.folder / value)
                if path.suffix.lower() in TILED_SUFFIXES:
                    yield from _opened_with(path, document.root)


def _opened_with(tiled_map: Path, root: Path) -> list[Path]:
    with noting_map_files() as opened, suppress(InputError, OSError, ValueError):  # checking the rules reports these
        if (real := Path(os.path.realpath(tiled_map))).is_relative_to(root):
            read_tiled(real, root, LONGEST_SIDE)
    return list(opened)
