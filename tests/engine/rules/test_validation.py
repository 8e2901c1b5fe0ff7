from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import Field, PositiveFloat, model_validator

from crenel.engine.rules import Rule, RulesError, merge, setting_layer, validate


class Engine(Rule):
    power: PositiveFloat = Field(description="In kilowatts.")
    fuel: Literal["oil", "steam"] = "oil"


class Stop(Rule):
    at: list[int] = Field(min_length=2, max_length=2)


class Car(Rule):
    speed: PositiveFloat
    seats: int = Field(default=1, le=10_000)
    engine: Engine | None = None
    stops: list[Stop] = Field(default_factory=list)

    @model_validator(mode="after")
    def _fast_cars_have_engines(self):
        if self.speed > 100 and not self.engine:
            raise ValueError("needs an engine to go so fast")
        return self


class Human(Rule):
    kind: Literal["human"]
    home: str | list[str] = Field(default="", alias="from")


class Robot(Rule):
    kind: Literal["robot"]
    robot: Engine | float = 1.0


class Garage(Rule):
    cars: dict[str, Car]
    drivers: dict[str, Annotated[Human | Robot, Field(discriminator="kind")]] = Field(default_factory=dict)


BASE = """\
[cars]
car = { abstract = true, speed = 10 }
van = { extends = "car" }
bus = { extends = "van" }

[drivers]
a.kind = "human"
b.kind = "robot"
"""


def messages(tree):
    with pytest.raises(RulesError) as caught:
        validate(tree, Garage)
    return [str(problem) for problem in caught.value.problems]


def test_good_rules_become_the_model(stack):
    garage = validate(stack(BASE, "cars.bus.engine.power = 2\ncars.'*'.speed.multiply = 1.5"), Garage)
    assert garage.cars["bus"] == Car(speed=15, engine=Engine(power=2))


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        ("car.bus = 1", "car: unknown key 'car'; did you mean 'cars'? Choose from: cars, drivers"),
        ("cars.bus.sped = 1", "cars.bus.sped: unknown key 'sped'; did you mean 'speed'? Choose from: engine, seats,"),
        ("cars.bus.power = 1", "cars.bus.power: unknown key 'power'; did you mean 'engine.power'?"),
        ("cars.bus.add = 1", "cars.bus.add: unknown key 'add'"),
        ("cars.bus.engine = {}", "cars.bus.engine.power: is missing; add it. In kilowatts."),
        ("cars.bus.speed.remove = true", "cars.bus.speed: is required, so it cannot be removed"),
        ("cars.bus.speed = 0", "cars.bus.speed: must be more than 0, not 0"),
        ("cars.bus.speed = nan", "cars.bus.speed: must be a finite number, not nan"),
        ("cars.bus.speed = inf", "cars.bus.speed: must be a finite number, not inf"),
        ("cars.bus.speed = true", "cars.bus.speed: must be a number, not true"),
        ("cars.bus.speed = '1'", 'cars.bus.speed: must be a number, not "1"'),
        ("cars.bus.speed.times = 2", "cars.bus.speed: must be a number, not a table; to change a number, write {"),
        ("cars.bus.speed = 200", "cars.bus: needs an engine to go so fast"),
        ("cars.bus.seats = 1.5", "cars.bus.seats: must be a whole number, not 1.5"),
        ("cars.bus.seats = 10_001", "cars.bus.seats: must be at most 10,000, not 10001"),
        ("cars.bus.engine = 1", "cars.bus.engine: must be a table, not 1"),
        ("cars.bus.engine = { power = 1, fuel = 'stem' }", "cars.bus.engine.fuel: unknown value 'stem'; did you mean"),
        ("cars.bus.stops = [{ at = [1] }]", "cars.bus.stops[0].at: needs at least 2 items, not 1"),
        ("cars.bus.stops = [{ at = [1, 2, 3] }]", "cars.bus.stops[0].at: may have at most 2 items, not 3"),
        ("drivers.a.kind = 'humna'", "drivers.a.kind: unknown kind 'humna'; did you mean 'human'?"),
        ("drivers.c = {}", "drivers.c.kind: is missing"),
        ("drivers.a.form = 'x'", "drivers.a.form: unknown key 'form'; did you mean 'from'? Choose from: from, kind"),
        ("drivers.a.from = 1", "drivers.a.from: must be text in quotes or a list, not 1"),
        ("drivers.a.from = ['x', 1]", "drivers.a.from[1]: must be text in quotes, not 1"),
        ("drivers.b.robot.power = 0", "drivers.b.robot.power: must be more than 0, not 0"),
        ("cars.idea = { abstract = true, sped = 1 }", "cars.idea.sped: unknown key 'sped'"),
    ],
)
def test_a_mistake_has_one_plain_message(stack, patch, message):
    (found,) = messages(stack(BASE, patch))
    assert found.startswith(f"2.toml:1: {message}")


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        ("cars.car.speed = -1", "cars.car.speed: must be more than 0"),
        ("cars.van.sped = 1", "cars.van.sped: unknown key"),
        ("cars.'*'.seats = 'x'", 'cars."*".seats: must be a whole number'),
        ("cars.van.engine = {}\ncars.bus.engine.fuel = 'oil'", "cars.van.engine.power: is missing"),
        ("cars.van.extends = 'kar'", "cars.van.extends: unknown entry 'kar'"),
        ("cars.taxi.speed.add = 1", "cars.taxi.speed: there is nothing to do arithmetic on"),
    ],
)
def test_a_mistake_is_reported_once_however_far_it_reaches(stack, patch, message):
    (found,) = messages(stack(BASE, patch))
    assert found.startswith(f"2.toml:1: {message}")


def test_all_mistakes_come_at_once_in_the_order_of_the_file(stack):
    found = messages(stack(BASE, "drivers.a.x = 1\ncars.taxi.remove = true\ncars.bus.speed = 0\ncars.van.seats = []"))
    assert [message.split(": ")[0] for message in found] == ["2.toml:1", "2.toml:2", "2.toml:3", "2.toml:4"]


def test_patching_a_removed_entry_says_where_it_went(stack):
    (found,) = messages(stack(BASE, "cars.bus.remove = true", "cars.bus.seats = 2"))
    assert found == "3.toml:1: cars.bus.speed: is missing, since cars.bus was removed at 2.toml:1"


def test_patching_a_table_that_the_parent_has_lost_says_where_it_went(stack):
    engines = "cars.car.engine.power = 1\ncars.bus.engine.fuel = 'steam'"
    (found,) = messages(stack(BASE, engines, "cars.car.engine.remove = true"))
    assert found.startswith("2.toml:2: cars.bus.engine: changes a table that was removed from its parent at 3.toml:1")


@pytest.mark.parametrize("patch", ["drivers.b.kind = 'human'", "drivers.c = { extends = 'b', kind = 'human' }"])
def test_a_change_of_kind_is_blamed_for_the_keys_that_it_leaves_over(stack, patch):
    (found,) = messages(stack(BASE + "b.robot = 2", patch))
    assert found.startswith("2.toml:1: ") and ".kind: this kind has no use for the inherited robot;" in found


def test_equal_mistakes_in_two_settings_are_both_reported():
    tree = merge([setting_layer("cars.van.speed=0"), setting_layer("cars.bus.speed=0")], ["cars"])
    assert messages(tree) == [f"--set: cars.{name}.speed: must be more than 0, not 0" for name in ("van", "bus")]


NAMES = st.sampled_from(["van", "bus", "*", "speed", "engine", "kind", "extends", "abstract", "remove", "add"])
VALUES = st.sampled_from(["1", "-1", "nan", "true", "false", "van", "bus", "robot", "{}", "[]", "[{}]", "1979-05-27"])
SETTINGS = st.tuples(st.sampled_from(["cars", "drivers", "other"]), st.lists(NAMES, max_size=3), VALUES)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(SETTINGS, max_size=6))
def test_any_mod_gives_the_model_or_located_problems(edits):
    texts = ["cars={ van.speed = 1, bus.extends = 'van' }"]
    texts += [f"{'.'.join([family, *names])}={value}" for family, names, value in edits]
    try:
        outcome = validate(merge(map(setting_layer, texts), ["cars", "drivers"]), Garage)
    except RulesError as error:
        assert {problem.file for problem in error.problems} == {"--set"}
    else:
        assert all(car.speed > 0 for car in outcome.cars.values())
