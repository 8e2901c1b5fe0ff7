"""Options that are declared once, as the fields of a dataclass, and that a command takes as one parameter."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


class Group:
    """The base of such a dataclass. Give each field a Typer annotation and a default."""


def spliced(function: Callable[..., object]) -> Callable[..., None]:
    """The command for Typer: it has the function's own options, and then the fields of each `Group` that it takes."""
    declared = inspect.signature(function).parameters.values()
    groups = {one.name: one.annotation for one in declared if _is_group(one.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(function)
    def command(**given: Any) -> None:
        filled = {name: group(**{field: given.pop(field) for field in members[name]}) for name, group in groups.items()}
        function(**filled, **given)

    own = [one for one in declared if one.name not in groups]
    shared = [one for fields in members.values() for one in fields.values()]
    parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in own + shared]
    # Typer reads a command's options from these two.
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {one.name: one.annotation for one in parameters}
    return command


def _is_group(annotation: object) -> bool:
    return isinstance(annotation, type) and Group in annotation.__mro__
