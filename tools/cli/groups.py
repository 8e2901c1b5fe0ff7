"""Making a function into a command: it gets the options of its groups, and the rule for replacing files.

A group is declared once, as the fields of a dataclass, and a command takes it as one parameter. A parameter that is
declared `writable` is an output, and any other that names a file is an input.
"""

import inspect
import os
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args

from typer.models import ParameterInfo

from ...engine.io.files import check_replaceable
from ...engine.io.overwriting import as_command
from . import options

_Force = Annotated[bool, options.flag("--force", "Replace a file even if it is not this command's untouched output.")]


class Group:
    """The base of such a dataclass. Give each field a Typer annotation and a default."""


def as_typer_command(name: str, function: Callable[..., object]) -> Callable[..., None]:
    """The command for Typer, with the function's own options, the fields of each `Group`, and --force if it writes."""
    declared = inspect.signature(function).parameters.values()
    groups = {one.name: one.annotation for one in declared if _is_group(one.annotation)}
    members = {key: inspect.signature(group).parameters for key, group in groups.items()}
    own = [one for one in declared if one.name not in groups]
    shared = [one for fields in members.values() for one in fields.values()]
    parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in own + shared]
    writable = {
        one.name: info
        for one in parameters
        for info in get_args(one.annotation)
        if isinstance(info, ParameterInfo) and info.writable
    }
    if writable:
        parameters.append(inspect.Parameter("force", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=_Force))

    @wraps(function)
    def command(force: bool | None = None, **given: Any) -> None:
        inputs = _files_among(value for key, value in given.items() if key not in writable)
        outputs = [given[key] for key, info in writable.items() if given[key] and not info.dir_okay]
        filled = {key: group(**{field: given.pop(field) for field in members[key]}) for key, group in groups.items()}
        with as_command(name, force, inputs, outputs):
            for output in outputs:
                check_replaceable(output)
            function(**filled, **given)

    # Typer reads a command's options from these two.
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {one.name: one.annotation for one in parameters}
    return command


def _files_among(values: Iterable[object]) -> list[Path]:
    """Text with no suffix is a name, such as a scenario's, even if some file is called the same."""
    words = [word for value in values for word in (value if isinstance(value, list) else [value])]
    paths = [Path(word) for word in words if isinstance(word, Path) or (isinstance(word, str) and Path(word).suffix)]
    return list(filter(os.path.isfile, paths))


def _is_group(annotation: object) -> bool:
    return isinstance(annotation, type) and Group in annotation.__mro__
