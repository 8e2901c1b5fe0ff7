"""An append-only file of compressed blocks. Wherever it is cut off, the blocks before the cut can be read.

It starts with a line of text and a format number. Each block has a header with a checksum of its own, which is how a
file that was cut short is told from one in which a length was damaged.
"""

import os
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

import zstandard

from ..errors import InputError
from ..io.files import writing

LARGEST_BLOCK = 128_000_000  # bytes, before and after compression
MOST_BLOCKS = 1_000_000

# What repeats is never far back, so small tables are quicker, and the file is hardly larger.
_COMPRESSION = zstandard.ZstdCompressionParameters.from_level(1, window_log=17, hash_log=12)
_WORD = struct.Struct("<I")
_HEADER = struct.Struct("<4sqII")  # tag, key, and the length and checksum of what follows


class DamagedError(InputError):
    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(f"{path}: this file is damaged: {fault}; get another copy of it")


@dataclass(frozen=True)
class Signature:
    """What a kind of file starts with."""

    title: str
    version: int

    @property
    def start(self) -> bytes:
        return f"{self.title}\n".encode() + _WORD.pack(self.version)


class BlockEntry(NamedTuple):
    tag: bytes  # four letters, for the kind of content
    key: int  # whatever helps to find it without reading it
    offset: int
    length: int
    checksum: int


class BlockFile:
    """Reads and appends blocks in an open file. `path` only names it in messages."""

    def __init__(self, file: IO[bytes], path: Path) -> None:
        self.file, self.path = file, path
        self._compressor = zstandard.ZstdCompressor(compression_params=_COMPRESSION)

    def begin(self, signature: Signature) -> None:
        self._write(signature.start)

    def append(self, tag: bytes, key: int, *parts: bytes | memoryview) -> BlockEntry:
        """Its content is the parts, end to end."""
        if (size := sum(map(len, parts))) > LARGEST_BLOCK:
            raise InputError(f"{self.path}: one part of it would be past the limit of {LARGEST_BLOCK:,} bytes")
        stream = self._compressor.compressobj(size)
        packed = b"".join([*map(stream.compress, parts), stream.flush()])
        checksum = zlib.crc32(packed)
        header = _HEADER.pack(tag, key, len(packed), checksum)
        end = self._write(header + _WORD.pack(zlib.crc32(header)) + packed)
        return BlockEntry(tag, key, end - len(packed), len(packed), checksum)

    def scan(self, signature: Signature) -> Iterator[BlockEntry]:
        """Each block that is there in full. Only headers are read."""
        size = self.file.seek(0, os.SEEK_END)
        offset = self._check_start(signature)
        for _ in range(MOST_BLOCKS + 1):  # the last turn finds the end
            self.file.seek(offset)
            header, checksum = self.file.read(_HEADER.size), self.file.read(_WORD.size)
            if len(checksum) < _WORD.size:
                return
            if checksum != _WORD.pack(zlib.crc32(header)):
                raise DamagedError(self.path, f"the header at byte {offset:,} fails its checksum")
            tag, key, length, checksum = _HEADER.unpack(header)
            offset = self.file.tell() + length
            if offset > size:
                return
            yield BlockEntry(tag, key, offset - length, length, checksum)
        raise InputError(f"{self.path}: is past the limit of {MOST_BLOCKS:,} blocks")

    def read(self, block: BlockEntry) -> bytes:
        self.file.seek(block.offset)
        packed = self.file.read(min(block.length, LARGEST_BLOCK))
        try:
            if block.length > LARGEST_BLOCK or zstandard.frame_content_size(packed) > LARGEST_BLOCK:
                raise InputError(f"{self.path}: a block of it is past the limit of {LARGEST_BLOCK:,} bytes")
            if zlib.crc32(packed) == block.checksum:
                return zstandard.decompress(packed)
        except zstandard.ZstdError:
            pass
        raise DamagedError(self.path, f"the block at byte {block.offset:,} does not hold what was written")

    def _check_start(self, signature: Signature) -> int:
        self.file.seek(0)
        start = self.file.read(len(signature.start))
        if start[: -_WORD.size] != signature.start[: -_WORD.size]:
            raise InputError(f"{self.path}: this is no {signature.title}")
        (version,) = _WORD.unpack(start[-_WORD.size :])
        if not 1 <= version <= signature.version:
            advice = "upgrade to open it" if version > signature.version else "it is damaged"
            raise InputError(
                f"{self.path}: this release reads formats up to {signature.version}, not {version}; {advice}"
            )
        return len(start)

    def _write(self, content: bytes) -> int:
        with writing(self.path):
            start = self.file.seek(0, os.SEEK_END)
            if self.file.write(content) < len(content):  # an unbuffered file stops short, where another would raise
                self.file.truncate(start)
                raise OSError("there is no room left")
            self.file.flush()  # so that it outlives a crash of the program
        return self.file.tell()
