import pickle
from pathlib import Path

import pytest

from crenel.engine.rules import RulesError, merge, read_layer, setting_layer

BASE = """\
[cars.car]
speed = 10
stops = [
  { at = 1 },
  { at = 2 },
]

[cars.van]
extends = "car"

[cars.bus]
extends = "car"
speed = 5
"""


def sources(tree, key):
    return [origin.source() for origin in tree.origins(key)]


def test_sources_run_through_inheritance_and_arithmetic(stack):
    tree = stack(BASE, "cars.van.speed.add = 1", "cars.'*'.speed.add = 1", "\ncars.car.speed.add = 1")
    assert sources(tree, ("cars", "van", "speed")) == [("1.toml", 2), ("2.toml", 1), ("3.toml", 1), ("4.toml", 2)]
    assert sources(tree, ("cars", "bus", "speed")) == [("1.toml", 2), ("1.toml", 13), ("3.toml", 1)]


def test_sources_reach_into_lists_and_are_empty_for_what_is_not_there(stack):
    tree = stack(BASE)
    assert sources(tree, ("cars", "van", "stops", 1, "at")) == [("1.toml", 5)]
    assert sources(tree, ("cars", "van", "stops", 2)) == sources(tree, ("cars", "taxi")) == []


@pytest.mark.parametrize(
    ("key", "text"),
    [
        (("cars", "van", "speed"), "2.toml:1: cars.van.speed: bad"),
        (("cars", "van", "stops", 1, "absent"), "1.toml:5: cars.van.stops[1].absent: bad"),
        (("cars", "van", "absent"), "1.toml:8: cars.van.absent: bad"),
        (("absent",), "1.toml: absent: bad"),
    ],
)
def test_a_problem_lies_at_the_newest_source_or_the_nearest_table(stack, key, text):
    assert str(stack(BASE, "cars.car.speed = 1").problem(key, "bad")) == text


def test_a_removal_is_remembered(stack):
    tree = stack(BASE, "[cars.bus]\nremove = true")
    assert tree.removed(("cars", "bus")) == tree.removed(("cars", "bus", "speed")) == ("2.toml", 2)
    assert tree.removed(("cars", "van")) is tree.removed(("cars", "taxi")) is None


def test_a_tree_and_its_errors_cross_to_another_process_without_the_files(stack):
    tree = stack(BASE, "cars.van.speed.add = 1")
    Path("1.toml").unlink()
    twin = pickle.loads(pickle.dumps(tree))
    assert twin.values == tree.values
    error = pickle.loads(pickle.dumps(RulesError([twin.problem(("cars", "bus", "speed"), "bad")])))
    assert str(error) == "1.toml:13: cars.bus.speed: bad"


def test_a_file_is_found_from_the_toml_that_named_it(write):
    write("base/cars/car.toml", "cars.car.picture = '../art/car.png'")
    write("base/art/car.png", "")
    write("mod/van.toml", "cars.van.extends = 'car'")
    tree = merge([read_layer("base"), read_layer("mod")], ["cars"])
    assert tree.file(("cars", "van", "picture")) == Path("base/art/car.png").resolve()


def test_a_setting_names_files_from_the_working_folder(write):
    write("art/car.png", "")
    assert merge([setting_layer("picture=art/car.png")]).file(("picture",)) == Path("art/car.png").resolve()


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("'../other.png'", "outside this mod's folder"),
        ("'ABSOLUTE'", "outside this mod's folder"),
        ("'link.png'", "outside this mod's folder"),
        ("'gone.png'", "there is no file 'gone.png'"),
        ("''", "there is no file"),
        ('"a\\u0000"', "cannot be opened"),
        ("1", "must be the name of a file"),
    ],
)
def test_a_file_must_be_inside_its_mod(write, value, message):
    other = Path(write("other.png", "")).resolve()
    write("mod/a.toml", f"picture = {value.replace('ABSOLUTE', str(other))}")
    Path("mod/link.png").symlink_to(other)
    with pytest.raises(RulesError, match=f"a.toml:1: picture: .*{message}"):
        merge([read_layer("mod")]).file(("picture",))
