import random

import esper
import pytest

from crenel.engine.ecs import Packed, World, packed, restore_snapshot, state_hash, take_snapshot


class Weight(Packed):
    grams: int


class Wings(Packed):
    span: float


@pytest.fixture
def world():
    world = World(tick_rate=10, seed=0)
    world.add_table(Weight, Wings)
    yield world
    world.close()


def weights_in_esper():
    return sorted((one.row, one.grams) for _, one in esper.get_component(Weight))


def test_esper_gets_a_deferred_entity_only_when_it_is_told(world):
    rows = world.create([packed(Weight, grams=5)], 2, deferred=True)
    assert world[Weight]["grams"][rows].tolist() == [5, 5]
    assert not weights_in_esper()
    world.tables[Weight].delete(rows[:1])
    world.tell_esper()
    assert weights_in_esper() == [(rows[1], 5)]


def test_asking_for_a_deferred_entity_makes_it(world):
    (row,) = world.create([packed(Weight, grams=5)], deferred=True)
    assert esper.component_for_entity(world.tables[Weight].entities[row], Weight).grams == 5


@pytest.mark.parametrize("seed", range(20))
def test_deferring_changes_nothing_once_esper_is_told(seed):
    def play(deferred):
        world, dice = World(tick_rate=10, seed=0), random.Random(seed)
        table = world.add_table(Weight, Wings)
        for grams in range(60):
            rows = [row for row, serial in enumerate(table.serials) if serial]
            match dice.choice(["make", "make", "make", "free", "delete", "wings", "restore"]) if rows else "make":
                case "make":
                    world.create([packed(Weight, grams=grams)], dice.randint(1, 3), deferred=deferred)
                case "free":
                    table.delete([dice.choice(rows)] * 2)
                case "delete":
                    esper.delete_entity(table.entities[dice.choice(rows)], True)
                    world.follow_esper()
                case "wings":
                    world.set_component(Wings, [dice.choice(rows)], packed(Wings, span=grams)[1])
                case "restore":
                    restore_snapshot(world, take_snapshot(world))
        world.tell_esper()
        found = state_hash(world), weights_in_esper(), sorted(one.row for _, one in esper.get_component(Wings))
        assert len(found[1]) == len(table)
        world.close()
        return found

    assert play(deferred=True) == play(deferred=False)
