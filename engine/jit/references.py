"""Named tuples that compiled code passes on as one address.

Numba passes a tuple as all of its words, of which a bundle of columns has hundreds. Compiling each call to a helper
would then take longer than compiling the helper.
"""

import hashlib
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_builtin, lower_cast, lower_getattr_generic, models, register_model


class Reference(types.BaseTuple):
    """Numba's type for the address of a named tuple. It is read as the tuple is, and turns into it where need be."""

    def __init__(self, target: Any) -> None:
        self.target, self.types, self.count = target, tuple(map(by_reference, target)), len(target)
        super().__init__(f"{target.instance_class.__name__}_{hashlib.sha256(target.name.encode()).hexdigest()[:8]}")

    @property
    def key(self) -> Any:
        return self.target

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Any]:
        return iter(self.types)

    def __getitem__(self, number: int) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        return self.types[number]

    def can_convert_to(self, typingctx: Any, other: Any) -> Any:
        return Conversion.safe if other == self.target else None


register_model(Reference)(models.OpaqueModel)


def by_reference(kind: Any) -> Any:
    return Reference(kind) if isinstance(kind, types.BaseNamedTuple) else kind


def machine_words(kind: Any) -> list[str]:
    """The LLVM type of each word of a value, with * for a pointer."""
    if hasattr(kind, "elements"):
        return [word for part in kind.elements for word in machine_words(part)]
    return ["*" if kind.is_pointer else str(kind)]


def size_of(context: Any, kind: Any) -> int:
    """In bytes, for what a `Slot` can hold."""
    return 8 * len(machine_words(context.get_value_type(kind)))


def read_item(context: Any, builder: Any, target: Any, address: Any, number: int, kind: Any) -> Any:
    """Emit code that gives an item of the tuple at an address as a `kind`, which is its type or a `Reference` to it."""
    offset = sum(size_of(context, before) for before in target.types[:number])
    address = builder.gep(address, [cgutils.intp_t(offset)], inbounds=True)
    if isinstance(kind, Reference):
        return address
    return builder.load(builder.bitcast(address, context.get_value_type(kind).as_pointer()))


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return dict(zip(reference.target.fields, reference, strict=True)).get(name)


@lower_getattr_generic(Reference)
def _read_by_name(context: Any, builder: Any, reference: Reference, address: Any, name: str) -> Any:
    number = reference.target.fields.index(name)
    return read_item(context, builder, reference.target, address, number, reference[number])


@lower_builtin("static_getitem", Reference, types.IntegerLiteral)
def _read_by_number(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    reference, (address, number) = signature.args[0], arguments
    return read_item(context, builder, reference.target, address, number, reference[number])


@lower_cast(Reference, types.BaseNamedTuple)
def _read_whole(context: Any, builder: Any, reference: Reference, kind: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, context.get_value_type(kind).as_pointer()))
