"""Drawing without rasterizing, to measure what a frame costs the program and not the driver."""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from pyglet import gl


@contextmanager
def dry_run() -> Iterator[None]:
    """Leave out the two calls that fill pixels. Buffers, textures and uniforms still reach the driver."""
    with patch.multiple(gl, glDrawArraysInstanced=lambda *_: None, glClear=lambda *_: None):
        yield
