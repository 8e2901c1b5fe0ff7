"""Checking sheets, sounds and key names without opening a window, so that every command finds what the viewer would."""

import runpy
import wave
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from ...engine.errors import InputError, unknown
from ...engine.io.png import open_png
from ...engine.rules import Faults, Key, RulesError, RuleTree
from ..model.viewer_rules.appearance import LARGEST_IMAGE, KeysRule, SpriteRule
from ..model.viewer_rules.director import SoundsRule

LARGEST_SHEET = 64_000_000  # bytes
LARGEST_SOUND = 4_000_000
ANIMATIONS = (
    *(f"{motion}{way}" for motion in ("walk", "attack", "work") for way in ("", "_up", "_down")),
    *("idle", "death", "damaged", "burning", "link"),
)


def sheet_faults(key: Key, sprite: SpriteRule, tree: RuleTree) -> Faults:
    sizes: dict[str, tuple[int, int]] = {}
    for part in ("file", "team_mask") if sprite.team_mask is not None else ("file",):
        try:
            path = tree.file((*key, part))
            status = path.stat()
            sizes[part] = _measure(path, status.st_size, status.st_mtime_ns)
        except RulesError as error:
            yield (*key, part), error.problems[0].message
        except InputError as error:
            yield (*key, part), str(error)
    if "file" not in sizes:
        return
    width, height = sizes["file"]
    if (mask := sizes.get("team_mask", (width, height))) != (width, height):
        advice = "give one of that size, or write team_mask.remove = true"
        blamed = tree.latest([(*key, "team_mask"), (*key, "file")])
        yield blamed, f"the mask is {mask[0]}x{mask[1]} pixels, but the sheet is {width}x{height}; {advice}"
    if not sprite.frame:
        return
    needs = {
        name: (strip.frames * sprite.frame[0], (strip.row + 1) * sprite.frame[1])
        for name, strip in sprite.animations.items()
    }
    if cut := [name for name, (right, bottom) in needs.items() if right > width or bottom > height]:
        right, bottom = map(max, zip(*needs.values(), strict=True))
        blamed = tree.latest([*((*key, "animations", name) for name in cut), (*key, "file"), (*key, "frame")])
        found = f"{sprite.file!r} is {width}x{height} pixels, too small for {', '.join(cut)}"
        yield blamed, f"{found}; with frames of {sprite.frame[0]}x{sprite.frame[1]} it needs {right}x{bottom}"


@lru_cache(maxsize=1024)
def _measure(path: Path, length: int, _changed: int) -> tuple[int, int]:
    """Read a PNG's size and test its checksums, without decoding it. A file that has changed is read again."""
    if length > LARGEST_SHEET:
        raise InputError(f"{path.name!r} is past the limit of {LARGEST_SHEET:,} bytes")
    with open_png(path, LARGEST_IMAGE) as image:
        image.verify()
    return image.size


def sound_faults(sounds: SoundsRule, tree: RuleTree) -> Faults:
    for key in sounds.file_keys.values():
        try:
            path = tree.file(key)
        except RulesError as error:
            yield key, error.problems[0].message
            continue
        if path.stat().st_size > LARGEST_SOUND:
            yield key, f"{path.name!r} is past the limit of {LARGEST_SOUND:,} bytes"
        elif not _is_playable(path):
            yield key, f"{path.name!r} holds no sound that can be played; export it as a 16-bit WAV, mono or stereo"


def _is_playable(path: Path) -> bool:
    try:
        with wave.open(str(path)) as sound:
            is_plain = sound.getnchannels() <= 2 and sound.getsampwidth() <= 2
            return is_plain and sound.getframerate() > 0 and bool(sound.readframes(1))
    except (OSError, EOFError, RuntimeError, wave.Error):  # all are `wave`'s for bad files
        return False


def key_faults(keys: KeysRule) -> Faults:
    for action, names in keys:
        for number, name in enumerate(names):
            if name not in key_symbols():
                yield ("viewer", "keys", action, number), unknown("key", name, key_symbols())


@cache
def key_symbols() -> dict[str, int]:
    """Arcade's table of keys, read apart from Arcade itself, which is slow to import and needs OpenGL."""
    arcade = find_spec("arcade")
    assert arcade and arcade.origin
    table = runpy.run_path(str(Path(arcade.origin).parent / "key" / "__init__.py"))
    return {name: symbol for name, symbol in table.items() if name.isupper() and not name.startswith("MOD_")}
