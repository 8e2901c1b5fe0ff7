"""Properties of all mods. To catch a kernel that strays out of its arrays, run these with NUMBA_BOUNDSCHECK=1."""

import os
from functools import reduce
from typing import NamedTuple

import numpy as np
import pytest
import tomli_w
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from crenel.engine.rules import RulesError, dotted
from crenel.game import Health, Match, Position, load_rules
from crenel.game.systems.behavior import UNIT_ACTIONS, UnitSenses
from crenel.game.systems.orders import ORDERS
from crenel.game.systems.squads import SQUAD_ACTIONS, SquadSenses

BASE = load_rules()
EXAMPLES = int(os.environ.get("CRENEL_EXAMPLES", "30"))
MOST_TROOPS = 60  # an army at its limit is slow, and shows nothing that a small one does not
thorough = settings(
    derandomize=True,
    deadline=None,
    max_examples=EXAMPLES,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)


class Number(NamedTuple):
    key: tuple
    value: float
    low: float
    high: float
    whole: bool


def numbers(table, key=(), schema=None):
    """Every number of the base game that has a dotted key, with the bounds in its schema."""
    if isinstance(table, BaseModel):
        for name, field in SCHEMAS[type(table)].items():
            yield from numbers(getattr(table, name, None), (*key, name), field)
    elif isinstance(table, dict) and key[-1] != "overrides":
        inner = schema.get("additionalProperties")
        for name, value in table.items():
            yield from numbers(value, (*key, name), inner if isinstance(inner, dict) else {})
    elif type(table) in (int, float) and "enum" not in schema:
        bounds = schema.get("anyOf", [schema])[0]
        low = bounds.get("minimum", bounds.get("exclusiveMinimum", -1e12 - 1e-9) + 1e-9)
        high = bounds.get("maximum", bounds.get("exclusiveMaximum", 1e12 + 1e-9) - 1e-9)
        yield Number(key, table, low, MOST_TROOPS if key[-1] == "units" else high, type(table) is int)


class Schemas(dict):
    def __missing__(self, model):
        return self.setdefault(model, model.model_json_schema()["properties"])


SCHEMAS = Schemas()
NUMBERS = list(numbers(BASE))
PLAYED = [number for number in NUMBERS if number.key[0] not in ("sprites", "viewer") and "look" not in number.key]


def nested(key, value):
    return reduce(lambda inner, name: {name: inner}, reversed(key), value)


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


def value_of(number):
    within = [v for v in (0, 1, 2, number.value / 3, number.value * 3) if number.low <= v <= number.high]
    return st.sampled_from([number.low, number.high, *within]).map(int if number.whole else float)


def some(*values):
    return st.sampled_from(values)


def table(**keys):
    return st.fixed_dictionaries(keys)


REACHES, AMOUNTS, INTERVALS = some(1, 40, 300, 10_000), some(0.001, 1, 50, 1e9), some(0.01, 1, 86_400)
WEAPONS = st.fixed_dictionaries(
    {"damage": some(0, 30, 1e9), "range": some(0, 14, 10_000), "reload": INTERVALS},
    optional={"projectile": some("arrow"), "splash": REACHES, "bonus": table(soldier=some(0, 1000))},
)
PARTS = {
    "weapon": WEAPONS,
    "vital": st.booleans(),
    "domination": table(radius=REACHES, keep=st.booleans()),
    "income": table(gold=AMOUNTS),
    "production": table(seconds=INTERVALS),
    "regeneration": table(rate=AMOUNTS),
    "aura": table(heal=AMOUNTS, radius=REACHES),
}
UNITS = st.fixed_dictionaries(
    {"health": AMOUNTS, "speed": REACHES},
    optional={"cost": some(1, 200), "behaviors": st.dictionaries(some(*ORDERS), some("whim")), **PARTS},
)
BUILDINGS = st.fixed_dictionaries({"health": AMOUNTS, "sight": REACHES, "footprint": some(1, 3, 9)}, optional=PARTS)


def machines(senses, actions):
    states, sense = some("a", "b", "c"), some(*senses.__annotations__)
    when = some("true") | sense | st.builds("{} {} {}".format, sense, some("<", ">=", "=="), sense | some(0, 0.5, 99))
    row = st.fixed_dictionaries({"priority": some(1, 2), "from": states | some("*"), "to": states, "when": when})
    state = table(do=some(*actions))
    return table(start=states, states=table(a=state, b=state, c=state), transitions=st.dictionaries(some(*"wxyz"), row))


@st.composite
def maps(draw):
    width, height = draw(some(30, 9, 2)), draw(some(20, 5, 1))
    random = draw(st.randoms(use_true_random=True))
    ground = draw(some(".", "....T=~#", ".#"))
    tiles = [[random.choice(ground) for _ in range(width)] for _ in range(height)]
    things = [{"kind": "castle", "team": 1}, {"kind": "castle", "team": 2}, {"kind": "mine"}]
    things += draw(st.lists(st.fixed_dictionaries({"kind": some("mine", "folly"), "team": some(1, 2, 5)})))
    spots = random.sample([[x, y] for x in range(width) for y in range(height)], min(len(things), width * height))
    for x, y in spots:
        tiles[y][x] = "."
    objects = [{**thing, "at": spot} for thing, spot in zip(things, spots, strict=False)]
    return {"terrain": "\n".join(map("".join, tiles)), "objects": objects}


ARMIES = st.fixed_dictionaries(
    {"units": some(0, 1, 25), "roster": table(oddity=some(0, 1), archer=some(0, 1), cavalry=some(0, 1))},
    optional={"standoff": some(-10_000, 0, 200), "charge": some(0, 5), "teams": some([1], [2], [])},
)
SCENARIOS = st.fixed_dictionaries(
    {
        "map": some("scrap", "crossing"),
        "generals": st.lists(some(*BASE.generals), min_size=2, max_size=2),
        "armies": table(host=ARMIES),
    },
    optional={
        "objects": st.booleans(),
        "works": table(ring=table(kind=some("folly", "mine", "castle"), count=some(0, 3, 64), distance=REACHES)),
    },
)
REMOVABLE = [
    *(("units", name, *part) for name in BASE.units for part in [(), ("weapon",)]),
    *(("buildings", "castle", part) for part in ("production", "vital")),
    *(("buildings", "mine", part) for part in ("income", "domination")),
    *(("generals", "fsm", "transitions", row) for row in BASE.generals["fsm"].transitions),
]
CONTENT = table(
    units=table(oddity=UNITS),
    buildings=table(folly=BUILDINGS),
    behaviors=table(whim=machines(UnitSenses, UNIT_ACTIONS)),
    squads=table(mob=machines(SquadSenses, SQUAD_ACTIONS)),
    generals=table(default=table(squads=st.dictionaries(some(*ORDERS), some("mob")))),
    maps=table(scrap=maps()),
    scenarios=table(trial=SCENARIOS),
)
EDITS = st.sampled_from(PLAYED).flatmap(lambda number: value_of(number).map(lambda value: nested(number.key, value)))
REMOVALS = some(*REMOVABLE).map(lambda key: nested(key, {"remove": True}))


def load(folder, layers):
    paths = [folder / f"{number}.toml" for number in range(len(layers))]
    for path, layer in zip(paths, layers, strict=True):
        path.write_text(tomli_w.dumps(layer))
    return load_rules(paths)


def test_no_mod_that_passes_the_check_breaks_a_match(tmp_path):
    played = []

    @thorough
    @given(
        CONTENT,
        st.lists(EDITS, min_size=20, max_size=40),
        st.lists(REMOVALS, max_size=2),
        some("trial", "trial", "skirmish"),
    )
    def play(content, edits, removals, scenario):
        try:
            rules = load(tmp_path, [content, *edits, *removals, {"rules": {"army_limit": MOST_TROOPS}}])
        except RulesError as error:
            assert all(problem.line for problem in error.problems)
            return
        assert all(warning.line for warning in rules.warnings)
        with Match(rules, scenario) as match:
            for _ in range(4):
                match.step(50)
                match.frame()
            places, health = match.world[Position], match.world[Health]
            assert np.isfinite([places["x"], places["y"], health["current"]]).all()
            assert all(np.isfinite(team.gold) and team.gold >= 0 for team in match.run(0).teams)
        played.append(scenario)

    play()
    assert len(played) > EXAMPLES / 3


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
