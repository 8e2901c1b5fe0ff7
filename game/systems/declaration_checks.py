"""Checks of what a plug-in declares, so that a mistake is reported at its own line and not from inside a kernel."""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar, get_origin, get_type_hints

import numpy as np

from ...engine.ecs import Kernel, Packed, System, Trait, dtype_of, packed
from ...engine.errors import InputError


def check_subclass(given: object, base: type) -> None:
    if not (isinstance(given, type) and issubclass(given, base)):
        raise InputError(f"{getattr(given, '__name__', given)} must be a subclass of {base.__name__}")


def check_name(name: object, call: str) -> None:
    if not isinstance(name, str | None):
        raise InputError(f"this decorator takes parentheses, as in @plugin.{call}")


def check_trait(trait: type[Trait], rule: type | None) -> None:
    check_subclass(trait, Trait)
    own = {name for name, hint in inspect.get_annotations(trait).items() if get_origin(hint) is not ClassVar}
    for name in own.intersection(get_type_hints(Trait)):
        raise InputError(f"{trait.__name__}.{name}: every trait has that name already; call it something else")
    for name in own.difference(dtype_of(trait).names or ()):
        raise InputError(f"{trait.__name__}.{name}: a field of a trait must be a bool, an int or a float")
    packed(trait, **trait.at_birth(rule and np.ones(1, dtype_of(rule))[0]))


def check_system(system: type) -> None:
    if not issubclass(system, System):
        return
    name = system.__name__
    if not isinstance(system.kernels, tuple | list) or not all(isinstance(one, Kernel) for one in system.kernels):
        raise InputError(f"{name}.kernels must be a tuple of functions that have @kernel, such as (one,)")
    if not isinstance(system.interval, int) or system.interval < 1:
        raise InputError(f"{name}.interval must be a whole number of ticks, from 1")
    for one in system.kernels:
        check_needs(one.origin)


def check_needs(function: Callable[..., Any], *, ends_in_unit: bool = False) -> None:
    """Each parameter of a compiled function must say what it is to be given."""
    if not inspect.isfunction(function):
        raise InputError("a sense or an action is a plain function, without @kernel")
    hints, names = get_type_hints(function), list(inspect.signature(function).parameters)
    if ends_in_unit and hints.get(names.pop() if names else "") is not int:
        raise InputError(f"each parameter of {function.__name__} needs an annotation, and the last is `unit: int`")
    for name in names:
        hint = hints.get(name)
        if hint in (None, int, float, bool) or (isinstance(hint, type) and issubclass(hint, Packed)):
            examples = "Rows[Health], Clock or a class of settings"
            raise InputError(f"{function.__name__}: `{name}` needs an annotation that says what it gets: {examples}")
