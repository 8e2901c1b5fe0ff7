"""How compiled code reads its arguments from slots, and calls another kernel.

This and slots.py are all that depends on how compiled code holds its values, and on how it calls a function.
"""

import struct
from functools import cache
from itertools import count
from typing import Any, TypeAlias

import numba
import numpy as np
from numba import types
from numba.core.datamodel.registry import default_manager
from numba.extending import intrinsic

from ..errors import InputError

_intrinsic: Any = intrinsic  # compiled code calls the result without its first parameter
_ARRAY_FIELDS = ["meminfo", "parent", "nitems", "itemsize", "data", "shape", "strides"]

Shape: TypeAlias = "tuple[Shape, ...] | None"
"""How arguments are nested in tuples. Each None stands for a value that is read whole from the next slot."""


@cache
def check_layout() -> None:
    """Refuse a Numba that holds values otherwise than a `Slot` does, with which kernels would corrupt memory."""
    record = np.zeros(1, [("x", np.int8), ("y", np.float64)])[0]
    example = (np.zeros((1, 1), np.int8), record, (0, 0.0))
    model = default_manager.lookup(numba.typeof(example))
    expected = ["*", "*", "i64", "i64", "*", *["i64"] * 4, "*", "i64", "double"]
    fields = list(default_manager.lookup(numba.typeof(example[0]))._fields)
    if struct.calcsize("P") != 8 or fields != _ARRAY_FIELDS or _machine_types(model.get_value_type()) != expected:
        raise InputError(
            f"Numba {numba.__version__} lays out arrays or records in a way that Crenel does not know; use a 64-bit "
            "Python, and install Crenel again with pip, which picks a version of Numba that it was tested with"
        )


def _machine_types(kind: Any) -> list[str]:
    """The LLVM type of each word of a value, with * for a pointer."""
    if hasattr(kind, "elements"):
        return [word for part in kind.elements for word in _machine_types(part)]
    return ["*" if kind.is_pointer else str(kind)]


def loader(kind: Any, shape: Shape) -> Any:
    """A function for compiled code, which takes the address of a list of slots' addresses and gives a `kind`."""
    check_layout()

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = context.get_value_type(types.int64)
        slots, places = builder.inttoptr(arguments[0], word.as_pointer()), count()

        def gather(kind: Any, shape: Shape) -> Any:
            if shape is not None:
                return context.make_tuple(builder, kind, list(map(gather, kind, shape)))
            address = builder.load(builder.gep(slots, [word(next(places))]))
            return builder.load(builder.inttoptr(address, context.get_value_type(kind).as_pointer()))

        return gather(kind, shape)

    def load(typing_context: Any, address: Any) -> Any:
        return kind(types.int64), emit

    return intrinsic(load)


@_intrinsic
def invoke(typing_context: Any, code: Any, slots: Any) -> Any:
    """For compiled code: call a `CompiledKernel` that takes no numbers, given its address and that of its slots."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, form = context.call_conv, (types.int64, [types.int64])
        runner = builder.inttoptr(arguments[0], convention.get_function_type(*form).as_pointer())
        status, result = convention.call_function(builder, runner, *form, arguments[1:])
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, types.int64), emit
