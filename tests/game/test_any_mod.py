"""Properties of all mods. `crenel soak` plays many more of them."""

import os

import pytest
import tomli_w
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from crenel.engine.rules import RulesError, dotted
from crenel.engine.rules.layers import nested
from crenel.game import Match, load_rules
from crenel.tools.soak.checks import InvariantChecker
from crenel.tools.soak.dice import Dice
from crenel.tools.soak.numbers import numbers
from crenel.tools.soak.playing import buy_at_random
from crenel.tools.soak.random_economy import economy_terms, random_economy
from crenel.tools.soak.random_maps import scattered_map
from crenel.tools.soak.random_mods import MOST_TROOPS, random_content, random_edit, random_removal
from crenel.tools.soak.random_scenarios import random_scenario, random_sides

BASE = load_rules()
EXAMPLES = int(os.environ.get("CRENEL_EXAMPLES", "20"))
thorough = settings(
    derandomize=True,
    deadline=None,
    max_examples=EXAMPLES,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)


NUMBERS = list(numbers(BASE))


def leaves(table, key=()):
    if not isinstance(table, dict):
        return {key: table}
    return {place: leaf for name, value in table.items() for place, leaf in leaves(value, (*key, name)).items()}


@pytest.mark.parametrize("family", sorted({number.key[0] for number in NUMBERS}))
def test_each_key_changes_its_own_value_and_no_other(family):
    before = leaves(BASE.model_dump(by_alias=True))
    # One of each kind of key, wherever it first occurs.
    kinds = {(*n.key[2:3], n.key[-1]) if n.key[2:] else n.key: n for n in reversed(NUMBERS) if n.key[0] == family}
    for key, value, low, high, whole in kinds.values():
        # A generated map takes 2, 4 or 8 teams.
        step = (2 if key[-1] == "teams" else 1) if whole else min((high - low) / 1024, 0.125)
        changed = value - step if value - step >= low else value + step
        rules = BASE.amended("test", nested(key, changed))
        after = leaves(rules.model_dump(by_alias=True))
        assert after[key] == changed
        for other in (place for place in before.keys() | after.keys() if before.get(place) != after.get(place)):
            is_heir = other[0] == key[0] and key[1] in rules.tree.lineage(*other[:2])
            assert is_heir and other[2:] == key[2:], f"{dotted(key)} changed {dotted(other)}"


def some(*values):
    return st.sampled_from(values)


def load(folder, layers):
    paths = [folder / f"{number}.toml" for number in range(len(layers))]
    for path, layer in zip(paths, layers, strict=True):
        path.write_text(tomli_w.dumps(layer))
    return load_rules(paths)


def test_no_mod_that_passes_the_check_breaks_a_match(tmp_path):
    played = 0
    for random in map(Dice, range(EXAMPLES)):
        scenario_table = {
            **random_scenario(random),
            **random_sides(random, 2),
            "map": random.one("scrap", "crossing"),
            "generals": random.choices([*BASE.generals], k=2),
        }
        content = {
            **random_content(random),
            "maps": {"scrap": scattered_map(random, 2)},
            "scenarios": {"trial": scenario_table},
        }
        changes = [random_edit(random) for _ in range(random.randint(20, 40))] + [
            random_removal(random) for _ in range(random.one(0, 1, 2))
        ]
        if random.chance(0.5):
            terms = economy_terms(random, scenario_table["map"] == "crossing")
            changes += [random_economy(random), {"scenarios": {"trial": terms}, "rules": {"fog": random.chance(0.5)}}]
        try:
            rules = load(tmp_path, [content, *changes, {"rules": {"army_limit": MOST_TROOPS}}])
        except RulesError as error:
            assert all(problem.line for problem in error.problems)
            continue
        assert all(warning.line for warning in rules.warnings)
        with Match(rules, random.one("trial", "trial", "skirmish")) as match:
            checker = InvariantChecker(match)
            for _ in range(4):
                checker.step(50)
                with checker.watching():
                    buy_at_random(match, random)
                match.frame()
        played += 1
    assert played > EXAMPLES / 3


KEYS = sorted({key[:end] for key in leaves(BASE.tree.values) for end in range(1, len(key) + 1)})
JUNK = some(0, -1, 1e300, float("nan"), True, "", "fsm", [], [1], ["x"], [{}], {}, {"remove": True}, {"add": 1})


@thorough
@given(
    st.lists(st.builds(nested, st.sampled_from(KEYS) | some(*(key for key in KEYS if not key[3:])), JUNK), max_size=3)
)
def test_any_junk_gives_rules_or_located_problems(tmp_path, layers):
    try:
        found = load(tmp_path, layers).warnings
    except RulesError as error:
        found = error.problems
        assert found
    assert all(problem.file and problem.line for problem in found)
