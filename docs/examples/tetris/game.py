"""A game in real time: the machine alone, or raced by a person with the same pieces."""

from crenel.engine.errors import InputError, unknown

from .machine import Machine
from .rules import Rules
from .well import Well


class Game:
    def __init__(self, rules: Rules, seed: int, speed: str, *, race: bool) -> None:
        if speed not in rules.speeds:
            raise InputError(f"--speed: {unknown('speed', speed, rules.speeds)}")
        self.rules, self.seed, self.speed = rules, seed, speed
        self.machine = Machine(rules, Well(rules, seed))
        self.person = Well(rules, seed) if race else None
        self._rows_due = 0.0
        self._steered = 0  # pieces

    @property
    def wells(self) -> dict[str, Well]:
        return ({"You": self.person} if self.person else {}) | {"Machine": self.machine.well}

    @property
    def verdict(self) -> str:
        """How it ended, or nothing while it goes on."""
        machine, person, goal = self.machine.well, self.person, self.rules.race.lines
        if not person:
            return "The machine topped out" if machine.topped_out else ""
        won, lost = person.lines >= goal or machine.topped_out, machine.lines >= goal or person.topped_out
        return "A draw" if won and lost else "You win" if won else "The machine wins" if lost else ""

    def advance(self, seconds: float) -> None:
        self._rows_due += seconds * self.rules.speeds[self.speed]
        while self._rows_due >= 1 and not self.verdict:
            self._rows_due -= 1
            if self._steered < self.machine.well.dealt:
                self._steered += 1
                self.machine.steer()
            for well in self.wells.values():
                well.fall()

    def rematch(self) -> "Game":
        """The same again, with other pieces."""
        return Game(self.rules, self.seed + 1, self.speed, race=self.person is not None)
