from collections import Counter
from functools import partial

import esper
import pytest

from crenel.engine.ecs import Record, System, TickLoop, World, blank, kernel


class Digits(Record):
    number: int


@kernel
def append_one(digits: Digits) -> None:
    digits.number = 10 * digits.number + 1


class One(System):
    kernels = (append_one,)


class Two(One):
    def process(self):
        self.world[Digits]["number"] = 10 * self.world[Digits]["number"] + 2


class Third(One):
    interval = 2


@pytest.fixture
def world():
    world = World(10, 1)
    world.provide(Digits, blank(Digits, 1))
    yield world
    world.close()


def played(loop, world, ticks):
    world[Digits]["number"] = 0
    loop.play(ticks, lambda: True)
    return world[Digits]["number"].item()


@pytest.mark.parametrize("costs", [None, Counter()], ids=["compiled", "timed"])
def test_an_overridden_process_runs_in_its_place_among_the_kernels(world, costs):
    for priority, system in enumerate((Third, Two, One)):
        esper.add_processor(system(world), priority)
    loop = TickLoop(world)
    loop.costs = costs
    assert played(loop, world, 3) == 121_12_121
    assert costs is None or (costs.keys() == {"One", "Two", "Third"} and min(costs.values()) > 0)


def test_it_notices_a_process_that_is_replaced_on_the_object_and_a_new_processor(world):
    esper.add_processor(one := One(world))
    loop = TickLoop(world)
    assert played(loop, world, 2) == 11
    one.process = Two(world).process
    assert played(loop, world, 2) == 22
    esper.add_processor(Third(world), 1)
    assert played(loop, world, 2) == 122


def test_it_notices_a_new_processor_also_when_it_resumes(world):
    esper.add_processor(One(world))
    loop = TickLoop(world)
    loop.play = partial(loop.play, resumes=True)
    assert played(loop, world, 2) == 11
    esper.add_processor(Two(world), 1)
    assert played(loop, world, 1) == 21


def test_a_python_step_leaves_the_other_systems_in_the_compiled_loop(world, monkeypatch):
    for system in (One, Two):
        esper.add_processor(system(world))
    call, called = world.call, []
    monkeypatch.setattr(world, "call", lambda kernel, *numbers: called.append(kernel) or call(kernel, *numbers))
    assert played(TickLoop(world), world, 2) == 1212
    assert append_one not in called
