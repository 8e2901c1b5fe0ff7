import tomllib

import esper
import pytest

from crenel.game import Position, load_rules
from crenel.game.systems.components import Identity

FULL = 1000
BASE = """
rules.combat.damage_spread = 0
projectiles.arrow.scatter = 0
[units.dummy]
extends = "infantry"
health = 1000
defense = 0
weapon.remove = true
[units.viper]
extends = "infantry"
health = 1000
defense = 0
weapon = { damage = 10, reload = 100 }
"""


def merged(first, second):
    return first | {
        key: merged(first[key], value) if isinstance(first.get(key), dict) else value for key, value in second.items()
    }


class Stage:
    """An arena with the units above."""

    def __init__(self, arena, folder):
        self._arena, self._folder = arena, folder

    def __getattr__(self, name):
        return getattr(self._arena, name)

    def bite(self, seconds, victim="dummy"):
        """A viper stands beside an enemy, and strikes it in the first tick."""
        pair = self.spawn("viper", 1, (20, 20)) + self.spawn(victim, 2, (20.8, 20))
        self.run(seconds)
        return pair

    def lost(self, *entities):
        return pytest.approx([FULL - self.health(entity) for entity in entities])

    def stat(self, entity, table, name):
        return self.world[table][name][esper.component_for_entity(entity, Identity).rule]

    def x_of(self, entity):
        return esper.component_for_entity(entity, Position).x

    def reload(self, text=""):
        (self._folder / "change.toml").write_text(text)
        self.match.reload(load_rules([self._folder / name for name in ("stage.toml", "test.toml", "change.toml")]))


@pytest.fixture
def stage(arena, tmp_path):
    return lambda text, **options: Stage(
        arena(mod=merged(tomllib.loads(BASE), tomllib.loads(text)), **options), tmp_path
    )


@pytest.fixture
def venom():
    return 'units.viper.triggers.venom = { on = "hit", to = "other", apply = "poisoned" }\n'


@pytest.fixture
def poison(venom):
    return venom + "[statuses.poisoned]\nseconds = 5\ntriggers.burn = { every = 1, damage = 4 }\n"
