"""What every mechanic is made of: traits that entities carry, and a system that runs each tick."""

from typing import TYPE_CHECKING, Any, ClassVar

from ...engine.ecs import Kernel, KernelProcessor, Packed

if TYPE_CHECKING:
    from ..match.world_setup import Battlefield


class Trait(Packed):
    """A component that a unit or building has when its TOML sets `key`.

    `rule` names the class whose numbers kernels find in `Rows[rule]`. They come from the table under that key, or, when
    the key holds a plain value, from the unit or building itself.
    """

    key: ClassVar[str]
    rule_class: ClassVar[type | None]

    rule: int  # row in the stat tables, which differ by kind and team

    def __init_subclass__(cls, key: str, rule: type | None = None) -> None:
        super().__init_subclass__()
        cls.key, cls.rule_class = key, rule

    @classmethod
    def at_birth(cls, stats: Any) -> dict[str, object]:
        """The fields that do not start at zero, given its row of the stat table."""
        return {}


class System(KernelProcessor):
    """Runs its kernels in order, every tick."""

    world: "Battlefield"

    traits: ClassVar[tuple[type[Trait], ...]] = ()
    called: ClassVar[tuple[Kernel[..., Any], ...]] = ()
    """Kernels that it calls from Python. They are compiled with the others, and not in the middle of a match."""
    optional: ClassVar[bool] = False
    """If so, it is not run unless some kind of unit, or a building on the map, has one of its traits."""

    def adopt_rules(self) -> None:
        """Provide what the kernels need from the rules. This runs before the first tick, and whenever rules change."""

    def make_room(self, capacity: int) -> None:
        """Provide the scratch space that grows with the number of units and buildings."""


class SlowSystem(System):
    """Runs on the first tick and then at intervals."""

    cadence: ClassVar[str]
    """The key under `rules.cadence` that holds the interval."""

    def adopt_rules(self) -> None:
        self.interval = self.world.ticks_in(getattr(self.world.rules.rules.cadence, self.cadence))
