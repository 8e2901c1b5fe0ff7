"""How compiled code reads its arguments from slots, and calls another kernel.

Only this, references.py and slots.py depend on how compiled code holds its values, and on how it calls a function.
"""

import struct
from functools import cache
from itertools import chain
from typing import Any, TypeAlias

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.datamodel.registry import default_manager
from numba.extending import intrinsic

from ..errors import InputError
from .references import by_reference, machine_words, read_item, size_of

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
    if struct.calcsize("P") != 8 or fields != _ARRAY_FIELDS or machine_words(model.get_value_type()) != expected:
        raise InputError(
            f"Numba {numba.__version__} lays out arrays or records in a way that Crenel does not know; use a 64-bit "
            "Python, and install Crenel again with pip, which picks a version of Numba that it was tested with"
        )


def loader(kind: Any, shape: Shape, *, uses_references: bool) -> Any:
    """A function for compiled code, which takes the address of a list of slots' addresses and gives a tuple `kind`.

    It copies the slots to the stack, where LLVM can see that nothing changes them.
    """
    check_layout()
    result = types.Tuple(list(map(by_reference, kind))) if uses_references else kind

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word, pointer = cgutils.intp_t, cgutils.voidptr_t
        slots = builder.inttoptr(arguments[0], pointer.as_pointer())
        copy = end = builder.bitcast(cgutils.alloca_once(builder, word, size_of(context, kind) // 8), pointer)
        for number, part in enumerate(_slot_types(kind, shape)):
            size = word(size_of(context, part))
            cgutils.raw_memcpy(builder, end, builder.load(builder.gep(slots, [word(number)])), size, 1)
            end = builder.gep(end, [size], inbounds=True)
        items = [read_item(context, builder, kind, copy, number, item) for number, item in enumerate(result)]
        return context.make_tuple(builder, result, items)

    def load(typing_context: Any, address: Any) -> Any:
        return result(types.int64), emit

    return intrinsic(load)


def _slot_types(kind: Any, shape: Shape) -> list[Any]:
    return [kind] if shape is None else list(chain.from_iterable(map(_slot_types, kind, shape)))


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
