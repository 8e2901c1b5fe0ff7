"""The whole tree of rules, and what follows from it alone."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeAlias, get_args

import numpy as np
from pydantic import Field, PrivateAttr

from ...engine.ai.machine import Machines, compile_machines
from ...engine.ai.machine_rules import MachineRule
from ...engine.ai.senses import describe_senses
from ...engine.ecs import Array
from ...engine.rules import Layer, Problem, Rule, RuleTree, values_layer
from ..generals.brain import GeneralRule
from ..generals.buying import AppraisalRule, judge_matchups
from ..generals.fsm import FsmRule
from ..generals.fuzzy import FuzzyRule
from ..generals.minimax import MinimaxRule
from ..generals.neural import NeuralRule
from ..generals.plans import CastlesRule
from ..generals.utility import UtilityRule
from ..maps import AskedMap, MapRule, TerrainRule, map_layer
from ..maps.landscape import Landscape, lay_out
from ..model.difficulty import DifficultyRule
from ..model.kinds import BuildingRule, KindRule, UnitRule
from ..model.quantities import Amount, Interval
from ..model.scenarios import ScenarioRule
from ..model.viewer_rules.appearance import SpriteRule, ViewerRule
from ..systems.behavior import UNIT_ACTIONS, GuardRule, UnitSenses
from ..systems.components import CadenceRule
from ..systems.movement import PushingRule
from ..systems.navigation import NavigationRule
from ..systems.production import LimitRule
from ..systems.projectiles import ProjectileRule
from ..systems.squads import SQUAD_ACTIONS, FormationRule, SquadSenses
from ..systems.weapons import CombatRule
from .plugin_loading import Plugins

if TYPE_CHECKING:
    from .loading import Sources
    from .mods import Mod

MOST_KINDS = 2_000
MOST_TERRAINS = 64

_AnyBrain: TypeAlias = FsmRule | FuzzyRule | NeuralRule | UtilityRule | MinimaxRule
BRAINS: tuple[type[GeneralRule], ...] = get_args(_AnyBrain)


class MatchRule(LimitRule):
    tick_rate: Annotated[float, Field(ge=1, le=240)] = Field(description="Ticks of the simulation in a second.")
    time_limit: Interval = Field(description="Seconds after which a match is a draw.")
    starting_gold: Amount = Field(description="Each team's gold at the start.")
    salt: Annotated[int, Field(ge=0, le=1_000_000_000)] = Field(
        default=0, description="Another number gives every seed other luck, and changes nothing else."
    )
    appraisal: AppraisalRule = Field(description="What generals assume when they judge a unit by its stats.")
    cadence: CadenceRule = Field(description="How often the slower systems run.")
    castles: CastlesRule = Field(description="What counts as being at a castle.")
    combat: CombatRule = Field(description="How damage is worked out.")
    formation: FormationRule = Field(description="How squads keep together.")
    guard: GuardRule = Field(description="How units stand at their goal.")
    navigation: NavigationRule = Field(description="How units find their way.")
    pushing: PushingRule = Field(description="How units make room for one another.")


class Rulebook(Rule):
    """Every rule of the game. Get one from `load_rules`."""

    rules: MatchRule = Field(description="The rules of a match.")
    terrain: dict[str, TerrainRule] = Field(max_length=MOST_TERRAINS, description="What tiles can be.")
    units: dict[str, UnitRule] = Field(min_length=1, max_length=MOST_KINDS, description="What walks and fights.")
    buildings: dict[str, BuildingRule] = Field(max_length=MOST_KINDS, description="What stands on a map.")
    projectiles: dict[str, ProjectileRule] = Field(description="What weapons can loose.")
    behaviors: dict[str, MachineRule] = Field(description="State machines for units. Each order has one of its name.")
    squads: dict[str, MachineRule] = Field(description="State machines for squads.")
    generals: dict[str, Annotated[_AnyBrain, Field(discriminator="brain")]] = Field(description="Who can lead a team.")
    difficulties: dict[str, DifficultyRule] = Field(description="Handicaps that a team can be given.")
    maps: dict[str, MapRule] = Field(description="Where matches are fought.")
    scenarios: dict[str, ScenarioRule] = Field(description="How matches begin.")
    sprites: dict[str, SpriteRule] = Field(description="Sheets of animation frames.")
    viewer: ViewerRule = Field(description="The window's keys, colors and layout.")

    plugins: ClassVar[Plugins] = Plugins()

    _sources: "Sources" = PrivateAttr()
    _with_maps: dict[AskedMap, tuple["Rulebook", str]] = PrivateAttr(default_factory=dict)
    _landscape: tuple[object, Landscape] | None = PrivateAttr(None)

    @property
    def mods(self) -> "list[Mod]":
        """The mods behind these rules in the order applied, with those that they require."""
        return self._sources.mods

    @property
    def mod_names(self) -> list[str]:
        """Those of `mods`, and of any that came with a replay or were laid on top later."""
        return [name for layer in self.layers for name in layer.mods]

    @property
    def amendments(self) -> list[Layer]:
        """What lies on top of the mods, in order: settings, a map's file, and the tables given to `amended`."""
        return self._sources.amendments

    @property
    def warnings(self) -> list[Problem]:
        """What these rules allow, but can hardly mean."""
        return self._sources.warnings

    def for_scenario(self, name: str) -> "Rulebook":
        """The rules with that scenario's overrides."""
        return self._sources.rulebook(name)

    def reread(self) -> "Rulebook":
        """The same mods and settings, as their files are now."""
        return self._sources.reread()

    def with_mods(self, paths: list[Path]) -> "Rulebook":
        """Read again with more mods, after those that `load_rules` got and in place of an earlier call's."""
        return self._sources.with_mods(paths)

    def folders(self) -> set[Path]:
        """Where a saved file may change these rules."""
        return self._sources.folders() | {path.parent for path, _ in self.sheet_stamps()}

    def sheet_stamps(self) -> list[tuple[Path, int]]:
        """Each sprite sheet, with the time at which it was last saved."""
        keys = [
            (name, key)
            for name, sprite in self.sprites.items()
            for key in ("file", "team_mask")
            if getattr(sprite, key)
        ]
        return [(path := self.file("sprites", *key), path.stat().st_mtime_ns) for key in keys]

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Another process knows no class that was made for plug-ins, so it has to work the rules out again."""
        return self._sources.recipe_for(self) if self.plugins.names else super().__reduce_ex__(protocol)

    def amended(self, source: str, values: dict[str, Any]) -> "Rulebook":
        """These rules with one more mod on top, given as tables. Messages give `source` as its place."""
        return self.topped([values_layer(source, values)])

    def topped(self, layers: list[Layer]) -> "Rulebook":
        """These rules with more layers on top."""
        return self._sources.topped(layers)

    @property
    def layers(self) -> list[Layer]:
        """All that was merged into these rules, from the base game up, with a scenario's overrides in their places."""
        return self._sources.layers(self)

    @property
    def tree(self) -> RuleTree:
        """These rules as they were merged, with the file and line behind each value."""
        return self._sources.tree(self)

    def with_map(self, asked: AskedMap | None) -> tuple["Rulebook", str | None]:
        """Rules that hold a map, given by its name or its path, and its name in them. A file is read once."""
        if asked is None or asked in self.maps:
            return self, None if asked is None else str(asked)
        if asked not in self._with_maps and (found := map_layer(asked)):
            self._with_maps[asked] = self.topped([found[0]]), found[1]
        return self._with_maps.get(asked, (self, str(asked)))

    def lineage(self, kind: str) -> tuple[str, ...]:
        """The name of a unit or building, and then those of its ancestors."""
        return self.tree.lineage("units" if kind in self.units else "buildings", kind)

    def file(self, *key: str) -> Path:
        """The file that the string at `key` names."""
        return self.tree.file(key)

    @cached_property
    def kinds(self) -> dict[str, KindRule]:
        """Units, and then buildings. A kind's number is its position here."""
        return {**self.units, **self.buildings}

    def kind(self, name: str) -> KindRule:
        return self.kinds[name]

    def castle_teams(self, map_name: str) -> set[int]:
        """The teams that have a castle on a map."""
        things = self.maps[map_name].objects
        return {
            thing.team for thing in things if thing.team and getattr(self.buildings.get(thing.kind), "vital", False)
        }

    def landscape(self, scenario: str, map_name: str, teams: int, stretch: float) -> Landscape:
        """The last one is kept, since a batch plays many matches on it."""
        key = scenario, map_name, teams, stretch
        if self._landscape is None or self._landscape[0] != key:
            self._landscape = key, lay_out(self, *key)
        return self._landscape[1]

    @cached_property
    def unit_machines(self) -> Machines:
        return compile_machines(self.behaviors, list(describe_senses(UnitSenses)), list(UNIT_ACTIONS))

    @cached_property
    def squad_machines(self) -> Machines:
        return compile_machines(self.squads, list(describe_senses(SquadSenses)), list(SQUAD_ACTIONS))

    @cached_property
    def bonuses(self) -> Array:
        """[attacker, victim]: the factor on damage, by kind. Of a victim's ancestors, the nearest one named counts."""
        factors = np.ones((len(self.kinds),) * 2)
        lineages = [self.lineage(name) for name in self.kinds]
        for row, kind in zip(factors, self.kinds.values(), strict=True):
            if bonus := kind.weapon and kind.weapon.bonus:
                row[:] = [next((bonus[name] for name in lineage if name in bonus), 1.0) for lineage in lineages]
        return factors

    @cached_property
    def matchups(self) -> Array:
        bonuses = self.bonuses[: len(self.units), : len(self.units)]
        return judge_matchups(list(self.units.values()), bonuses, self.rules.combat.least_damage, self.rules.appraisal)
