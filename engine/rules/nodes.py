"""Values that remember every edit made to them. An edit makes a new node, so heirs share what they leave alone."""

import math
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from typing import Any, NamedTuple, TypeAlias

from ..io.archives import as_named
from .layers import Layer
from .problems import Problem, Source
from .schema import Key


class Origin(NamedTuple):
    """Where an edit is written, and when it applies: lower ranks come first."""

    rank: int
    layer: Layer
    key: Key

    def at(self, *parts: str | int) -> "Origin":
        """Return the origin of a key inside this one."""
        return Origin(self.rank, self.layer, self.key + parts)

    def source(self) -> Source:
        """Find the file and line."""
        return self.layer.source(self.key)

    def problem(self, message: str, key: Key | None = None) -> Problem:
        """Blame this edit for what is wrong at `key`, which by default is the edit's own."""
        written = self.layer.prefix + self.key
        return Problem(*self.source(), written if key is None else key, as_named(message), written)


class ArithmeticStep(NamedTuple):
    """One `add` or `multiply`."""

    rank: int
    operation: str
    operand: float


@dataclass(slots=True)
class ValueNode:
    """Anything but a table, with the arithmetic still to be done on it."""

    origins: tuple[Origin, ...]  # oldest first, here and in the other nodes
    start: Any
    live: tuple[Origin, ...]  # the edits that still count: the last plain value, and the arithmetic on it
    steps: tuple[ArithmeticStep, ...] = ()

    def result(self) -> Any:
        """Do the arithmetic, in decimal: 200 times 1.1 is the whole number 220, as the writer meant."""
        if not self.steps:
            return self.start
        with localcontext(Context(traps=[])):  # an overflow gives `inf`, which validation refuses
            number = Decimal(str(self.start))
            for step in self.steps:
                operand = Decimal(str(step.operand))
                number = number + operand if step.operation == "add" else number * operand
            whole = isinstance(self.start, int) and abs(number) < 2**63 and number % 1 == 0
        return int(number) if whole else float(number)


@dataclass(slots=True)
class TableNode:
    """Named nodes."""

    origins: tuple[Origin, ...]
    children: dict[str, "Node"]

    def result(self) -> dict[str, Any]:
        """Return plain values."""
        return {name: child.result() for name, child in self.children.items() if not isinstance(child, RemovedNode)}


@dataclass(slots=True)
class RemovedNode:
    """What `remove = true` leaves behind, so that a later message can say where the thing went."""

    origins: tuple[Origin, ...]


Node: TypeAlias = ValueNode | TableNode | RemovedNode


def is_number(value: object) -> bool:
    """Tell whether arithmetic makes sense on `value`."""
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
