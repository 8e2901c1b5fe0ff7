"""Writing a file so that it is either whole or untouched."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which takes the place of `path` once the block succeeds."""
    scratch = path.parent / f".{path.stem}.{os.getpid()}{path.suffix}"
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error
    finally:
        if scratch.exists():
            scratch.unlink()
