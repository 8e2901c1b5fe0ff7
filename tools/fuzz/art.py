"""A mod with a sheet and a sound of its own, and changes to those that their checksums do not give away."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from ...data import FOLDER
from .mutations import mutate_bytes

_PNG = b"\x89PNG\r\n\x1a\n"
_CHUNKS = (b"PLTE", b"tRNS", b"iCCP", b"zTXt", b"acTL", b"fcTL", b"gAMA", b"eXIf")  # that the sheet lacks
_WAV_HEAD = 44  # bytes
_SOUND = 200  # bytes


def art_mod(folder: Path) -> Path:
    (folder / "own.png").write_bytes((FOLDER / "sprites/arrow.png").read_bytes())
    (folder / "own.wav").write_bytes((FOLDER / "sounds/blow.wav").read_bytes()[:_SOUND])
    (mod := folder / "art.toml").write_text('sprites.arrow.file = "own.png"\nviewer.sounds.blow.file = "own.wav"\n')
    return mod


def mutate_art(block: bytes, random: Random) -> bytes:
    name, _, content = block.partition(b"\n")
    if chunks := list(_chunks(content)):
        number = random.randrange(len(chunks))
        if random.random() < 0.3:
            chunks.insert(number, (random.choice(_CHUNKS), random.randbytes(random.choice((0, 1, 3, 8, 26)))))
        else:
            chunks[number] = chunks[number][0], _mutate_field(chunks[number][1], random)
        return b"".join([name, b"\n", _PNG, *(_png_chunk(*chunk) for chunk in chunks)])
    return b"".join([name, b"\n", _mutate_field(content[:_WAV_HEAD], random), content[_WAV_HEAD:]])


def _mutate_field(data: bytes, random: Random) -> bytes:
    """Most changes keep the length, or no later field would be read."""
    if not data or random.random() < 0.2:
        return mutate_bytes(data, random)
    changed = bytearray(data)
    changed[random.randrange(len(data))] = random.choice((0, 1, 2, 3, 4, 8, 16, 255, random.randrange(256)))
    return bytes(changed)


def _chunks(png: bytes) -> Iterator[tuple[bytes, bytes]]:
    start = len(_PNG)
    while png.startswith(_PNG) and start + 8 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, start)
        yield kind, png[start + 8 : start + 8 + length]
        start += length + 12


def _png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
