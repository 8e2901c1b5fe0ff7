from dataclasses import dataclass

import esper
import pytest

from crenel.engine.ecs import (
    Clock,
    Packed,
    Picked,
    Rows,
    StaleViewError,
    TickLoop,
    World,
    kernel,
    packed,
    restore_snapshot,
    state_hash,
    take_snapshot,
)


class Height(Packed):
    meters: float


class Growth(Packed):
    rate: float


@dataclass
class Label:
    text: str


@kernel
def grow(heights: Rows[Height], growth: Rows[Growth], clock: Clock, tall: Picked) -> int:
    count = 0
    for i in range(len(heights)):
        if growth[i].present:
            heights[i].meters += growth[i].rate * clock.dt
        if heights[i].meters > 100:
            tall[count] = i
            count += 1
    return count


def advance(world):
    TickLoop(world).play(1, lambda: True)


class Grow(esper.Processor):
    def __init__(self, world):
        self.world = world

    def process(self):
        self.world.delete(Height, self.world.picked(self.world.call(grow)))


TREE = [packed(Height, meters=1), packed(Growth, rate=2)]


@pytest.fixture
def world():
    world = World(tick_rate=4, seed=0)
    world.add_table(Height, Growth)
    esper.add_processor(Grow(world))
    yield world
    world.close()


def plant(world):
    (row,) = world.create(TREE)
    entity = world.tables[Height].entities[row]
    return entity, esper.component_for_entity(entity, Height)


def test_kernels_and_views_share_their_numbers(world):
    _, height = plant(world)
    height.meters = 10
    advance(world)
    assert height.meters == 10.5


def test_a_view_survives_the_growth_of_its_table(world):
    _, height = plant(world)
    world.create(TREE, 500)
    advance(world)
    assert height.meters == 1.5
    assert len(esper.get_components(Height, Growth)) == 501


def test_a_kernel_can_have_an_entity_deleted(world):
    entity, height = plant(world)
    height.meters = 100
    advance(world)
    assert not esper.entity_exists(entity)


@pytest.mark.parametrize("immediate", [False, True])
def test_a_view_kept_past_deletion_cannot_touch_the_next_owner_of_its_row(world, immediate):
    entity, old = plant(world)
    esper.delete_entity(entity, immediate)
    advance(world)
    _, new = plant(world)
    assert new.row == old.row
    with pytest.raises(StaleViewError):
        old.meters = 50
    assert new.meters == 1


def test_a_component_removed_through_esper_stops_counting(world):
    entity, height = plant(world)
    esper.remove_component(entity, Growth)
    plant(world)
    advance(world)
    assert height.meters == 1


def test_a_misspelled_field_is_an_error(world):
    with pytest.raises(AttributeError):
        plant(world)[1].metres = 3


def test_field_names_that_records_own_are_refused():
    with pytest.raises(TypeError, match="size"):

        class Bad(Packed):
            size: int


def test_a_snapshot_brings_back_hot_cold_and_loose_components(world):
    entity, height = plant(world)
    esper.add_component(entity, Label("oak"))
    esper.create_entity(Label("sign"))
    before, snapshot = state_hash(world), take_snapshot(world)
    for _ in range(2):
        for _, label in esper.get_component(Label):
            label.text = "changed"
        world.create(TREE, 20)
        advance(world)
        assert state_hash(world) != before
        restore_snapshot(world, snapshot)
        assert state_hash(world) == before
        assert [(h.meters, label.text) for _, (h, label) in esper.get_components(Height, Label)] == [(1, "oak")]
        assert sorted(label.text for _, label in esper.get_component(Label)) == ["oak", "sign"]
    assert height.meters == 1


def test_a_closed_world_is_gone():
    world = World(tick_rate=1, seed=0)
    world.close()
    assert world.name not in esper.list_worlds()
    with pytest.raises(RuntimeError, match="closed"):
        world.enter()
