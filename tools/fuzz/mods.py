"""An input is a mod's TOML. It is checked, and a short match is played with it and held to the soak's invariants."""

import tomllib
from random import Random

import tomli_w

from ...game import Match, Rulebook, load_rules, shipped_mods
from ...game.rules.rulebook import BaseRulebook
from ...game.rules.tables import DRAWING_TABLES
from ..modding.schema import mod_tables
from ..soak.checks import InvariantChecker
from ..soak.playing import play_twice
from ..soak.random_mods import MOST_TROOPS
from .schema_edits import SchemaEditor, Table
from .target import Target

_LEFT_OUT = (*DRAWING_TABLES, "maps")  # which other targets cover
_SMALL = (  # a large army and long trials are slow, and that is no fault
    f"rules.army_limit={MOST_TROOPS}",
    "rules.appraisal={ fights = 10, band = 3, seconds = 10, rest = 5, service = 5 }",
)
_TOO_LARGE = "kingdoms"  # checking and appraising it takes seconds for each input
_TICKS = 60
_FROM_SCHEMA = 0.8  # the share of changes that are drawn from the schema; the rest are made to the text


class Mods(Target):
    watched = ("crenel.game.rules", "crenel.engine.rules")

    def set_up(self) -> None:
        small = [name for name in shipped_mods() if name != _TOO_LARGE]
        self._rules = load_rules(small, _SMALL)  # under each input, so that there is much to refer to
        tables = {name: shape for name, shape in mod_tables(BaseRulebook).items() if name not in _LEFT_OUT}
        self.editor = SchemaEditor(tables, self._rules.tree.values)

    def seeds(self) -> list[bytes]:
        mods = [{"mod": mod.about.model_dump(), **mod.layer.values, "sprites": {}} for mod in self._rules.mods]
        return [tomli_w.dumps(mod).encode() for mod in mods if mod.keys() > {"mod", "sprites"}]

    def mutate(self, data: bytes, random: Random) -> bytes:
        if random.random() < _FROM_SCHEMA:
            try:
                mod = tomllib.loads(data.decode())
            except (ValueError, RecursionError):
                return super().mutate(data, random)
            if all(isinstance(table, dict) for table in mod.values()):
                self.editor.edit(mod, random)
                return tomli_w.dumps(mod).encode(errors="replace")
        return super().mutate(data, random)

    def read(self, data: bytes) -> None:
        rules = self._rules.with_mods([self.saved("input.toml", data)])
        assert all(warning.message for warning in rules.warnings)
        with self._match(rules, Random(data)) as match:
            checker = InvariantChecker(match)
            checker.step(_TICKS)
            match.frame()
            play_twice(match)
            checker.check()

    def _match(self, rules: Rulebook, random: Random) -> Match:
        """A scenario that the mod touches, with every kind of unit in the field, and its own generals in command."""
        own = rules.mods[-1].layer.values
        scenario = random.choice(_touched(own, rules, "scenarios") or ["skirmish"])
        rules = rules.for_scenario(scenario)
        usual = rules.scenarios[scenario].generals
        generals = [random.choice([general, *_touched(own, rules, "generals")]) for general in usual]
        army = dict.fromkeys(rules.units, 1)
        return Match(rules, scenario, generals=generals, armies=[army] * len(usual))


def _touched(mod: Table, rules: Rulebook, family: str) -> list[str]:
    return [name for name in mod.get(family, ()) if name in getattr(rules, family)]
