"""Giving each thread its own current esper world.

esper keeps one current world in module globals, so two threads that each play a match would edit one another's
entities. Importing this module wraps esper's functions: each takes a lock, and acts on the world that the calling
thread entered last. Kernels hold the interpreter's lock anyway, so taking turns costs threads no speed.
"""

import inspect
import os
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import esper

_P = ParamSpec("_P")
_R = TypeVar("_R")


class _ThisThread(threading.local):
    world: str | None = None  # with none, it shares the world that is current


_lock = threading.RLock()
_this_thread = _ThisThread()
_switch_world, _list_worlds = esper.switch_world, esper.list_worlds


def exclusive(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """While `function` runs, esper is on the calling thread's world, and other threads wait."""

    @wraps(function)
    def locked(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        with _lock:
            world = _this_thread.world
            if world != esper.current_world and world in _list_worlds():
                _switch_world(world)
            return function(*args, **kwargs)

    return locked


@wraps(_switch_world)
def _switch_this_thread(name: str) -> None:
    with _lock:
        _this_thread.world = name
        if name != esper.current_world:
            _switch_world(name)


def _eager(generator: Callable[..., Any]) -> Callable[..., Any]:
    """A generator would read esper's globals only after the lock was released."""
    return wraps(generator)(lambda *args: iter(list(generator(*args))))


def _wrap_esper() -> None:
    for name, function in inspect.getmembers(esper, inspect.isfunction):
        if not name.startswith("_") and name != "clear_cache":  # only the others call that one, and often
            setattr(esper, name, exclusive(_eager(function) if inspect.isgeneratorfunction(function) else function))
    esper.switch_world = _switch_this_thread
    if hasattr(os, "register_at_fork"):  # a child must not inherit a lock that another thread holds
        os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


_wrap_esper()
