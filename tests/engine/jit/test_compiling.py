import numpy as np
import pytest

from crenel.engine.ecs import World, blank, kernel
from crenel.engine.jit.arguments import invoke

ACCESSES = {
    "read": "return a[i]",
    "write": "a[i] = 1",
    "add": "a[i] += 1",
    "narrow index": "return a[np.int8(i)]",
    "second axis": "return square[0, i]",
    "row": "return square[i][0]",
    "in a built-in helper": "return distance_to(search, i)",
}
STRAYING = """
from crenel.engine.space.grid import build_grid
from crenel.engine.space.search import distance_to, new_search
ARGUMENTS = np.zeros(9), np.zeros((9, 9)), new_search(build_grid(np.ones((1, 1)), np.zeros((1, 1), bool), 1))
@kernel
def run(a, square, search, i):
    {}
"""


@pytest.fixture
def outside_the_tests(monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")


@pytest.mark.parametrize("access", ACCESSES.values(), ids=ACCESSES)
def test_a_users_kernel_always_checks_both_ends_of_an_array(load, outside_the_tests, access):
    built_in = load(STRAYING.format(access), "crenel.planted")
    built_in.run(*built_in.ARGUMENTS, 8)  # which compiles any helper without checks
    plugin = load(STRAYING.format(access), "crenel_plugin")
    plugin.run(*plugin.ARGUMENTS, 8)
    for index in (-1, 9):
        with pytest.raises(IndexError):
            plugin.run(*plugin.ARGUMENTS, index)


def test_a_built_in_kernel_checks_only_within_a_users_helper(load, outside_the_tests):
    load("@helper\ndef read(a, i):\n    return a[i]", "far")
    built_in = load("import far\n@kernel\ndef run(a, i, j):\n    return a[i] + far.read(a, j)", "crenel.planted")
    middle = np.array([10, 20, 30])[1:]
    assert built_in.run(middle, -1, 0) == 10 + 20
    with pytest.raises(IndexError):
        built_in.run(middle, 0, -1)


@pytest.mark.parametrize("access", ["return a[-1]", "a[-1] = 1"])
def test_a_literal_index_may_not_be_negative_either(load, access):
    with pytest.raises(IndexError):
        load(f"@kernel\ndef run(a):\n    {access}").run(np.zeros(3))


@kernel
def call_from_compiled_code(code, slots):
    return invoke(code, slots)


def test_the_test_suite_catches_a_sentinel_in_a_built_in_kernel(load):
    planted = load(
        "class Link(Record):\n    to: int\n"
        "@kernel\ndef follow(links: Rows[Link]) -> int:\n    return links[links[0].to].to",
        "crenel.planted",
    )
    world = World(10, 1)
    world.provide(planted.Link, links := blank(planted.Link, 3))
    links["to"] = 2, 0, 7
    bound = world.bind(planted.follow)
    assert world.call(planted.follow) == call_from_compiled_code(bound.code, bound.address) == 7
    links["to"][0] = -1
    with pytest.raises(IndexError):
        world.call(planted.follow)
    with pytest.raises(IndexError):
        call_from_compiled_code(bound.code, bound.address)
    world.close()
