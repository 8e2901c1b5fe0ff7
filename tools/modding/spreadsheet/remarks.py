"""The errors and notes of an import, each at its cell."""

from collections import defaultdict

from ....engine.errors import InputError
from ....engine.io.grids import Place
from ....engine.words import counted


class Remarks:
    MOST = 20
    """Errors that are listed. The rest are counted."""

    def __init__(self) -> None:
        self.faults: list[tuple[Place, str]] = []
        self._notes: defaultdict[str, list[Place]] = defaultdict(list)

    def fault(self, place: Place, message: str) -> None:
        self.faults.append((place, message))

    def note(self, place: Place, message: str) -> None:
        self._notes[message].append(place)

    @property
    def notes(self) -> list[str]:
        """A note that holds for many cells is given once."""
        return [
            f"{first}{f' and {len(rest):,} more' if rest else ''}: {message}"
            for message, (first, *rest) in self._notes.items()
        ]

    def raise_faults(self) -> None:
        if lines := [f"{place}: {message}" for place, message in sorted(dict.fromkeys(self.faults))]:
            rest = [f"And {counted(len(lines) - self.MOST, 'more error')}."] if lines[self.MOST :] else []
            raise InputError("\n".join([*lines[: self.MOST], *rest]))
