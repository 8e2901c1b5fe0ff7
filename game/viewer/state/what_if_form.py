"""The generals, mods and setting that are chosen in the what-if dialog."""

from collections.abc import Collection, Iterator
from os.path import commonprefix
from typing import Any

from ....engine.rules import Key, dotted
from ....engine.words import spoken
from ...match.stage import Stage
from ...replay import Change
from .menu_choice import shifted

_UNSUGGESTED = {"viewer", "sprites", "maps", "scenarios"}  # tables that cannot affect a match under way


class WhatIfForm:
    """The choices for a branch of `stage`, whose match already has the mods `in_play`."""

    def __init__(self, stage: Stage, in_play: Collection[str]) -> None:
        self.stage, self.in_play = stage, in_play
        self.generals = list(stage.generals)
        self.mods: list[str] = []
        tables = {name: table for name, table in stage.rules.tree.values.items() if name not in _UNSUGGESTED}
        self._values = {dotted(key): value for key, value in _leaves(tables, ())}

    def shift_general(self, index: int, steps: int) -> None:
        self.generals[index] = shifted(self.stage.rules.generals, self.generals[index], steps)

    def toggle_mod(self, name: str) -> None:
        self.mods = [other for other in self.mods if other != name] if name in self.mods else [*self.mods, name]

    def change(self, setting: str) -> Change:
        pairs = enumerate(zip(self.stage.generals, self.generals, strict=True), 1)
        generals = {team: new for team, (old, new) in pairs if new != old}
        return Change(generals, tuple(self.mods), (setting.strip(),) if setting.strip() else ())

    def suggestions(self, typed: str) -> list[str]:
        """Each way to finish the part of a key that is being typed, up to its "." or "="."""
        rests = (f"{key}="[len(typed) :] for key in self._values if key.startswith(typed))
        return sorted({typed + "".join(rest.partition(".")[:2]) for rest in rests})

    def completed(self, typed: str) -> str:
        return commonprefix(self.suggestions(typed)) or typed  # noqa: RUF071 - keys are not paths

    def present_value(self, typed: str) -> Any:
        """The value that the typed key has in the match, or None."""
        return self._values.get(typed.partition("=")[0].strip())


def described(change: Change, stage: Stage) -> str:
    teams = stage.rules.viewer.teams
    leaders = [f"{general} leads {teams[team - 1].name}" for team, general in change.generals.items()]
    return ", ".join([*leaders, *map(spoken, change.mods), *change.settings]) or "nothing changed"


def _leaves(value: Any, key: Key) -> Iterator[tuple[Key, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, (*key, name))
    else:
        yield key, value
