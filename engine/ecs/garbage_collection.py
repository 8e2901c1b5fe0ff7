"""Keeping Python's garbage collector from searching, again and again, objects that are all going to last."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY = 50_000  # new objects


@contextmanager
def collector_paused() -> Iterator[None]:
    """If the block made many objects, they are searched once at its end, and not in some later tick."""
    was_on, before = gc.isenabled(), gc.get_count()[0]
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            if gc.get_count()[0] - before > _MANY:
                gc.collect()
            gc.enable()
