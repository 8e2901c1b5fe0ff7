from itertools import combinations
from random import Random

import pytest

from crenel.game import load_rules
from crenel.game.rules.needs import Role
from crenel.tools.lab.report.tech_diagram import draw_tech_diagram
from crenel.tools.modding.tech_tree import tech_tree
from crenel.tools.modding.tiered_layout import lay_out_tiers

TABLES = {
    "resources": {"stone": {"start": 99}},
    "units": {
        "mason": {"extends": "infantry", "build": 1},
        "paladin": {"extends": "cavalry", "cost": {"stone": 5}, "requires": ["plate"], "limit": 1},
        "giant": {"extends": "cavalry", "requires": ["den"]},
    },
    "buildings": {
        "castle": {"production": {"units": ["mason", "giant"]}},
        "chapel": {"cost": 30, "builders": ["mason"], "production": {"seconds": 1, "upgrades": ["plate"]}},
        "den": {"cost": 5},
    },
    "upgrades": {"plate": {"cost": 25, "seconds": 30}},
    "factions": {"north": {"units": ["mason", "paladin", "giant"], "buildings": ["chapel"], "upgrades": ["plate"]}},
}


@pytest.fixture(scope="module")
def rules():
    return load_rules().amended("test", TABLES)


def test_each_comes_after_what_it_needs(rules):
    techs = tech_tree(rules, "north").techs
    assert [techs[name].tier for name in ("castle", "mason", "chapel", "plate", "paladin")] == [0, 1, 2, 3, 4]
    assert techs["paladin"].links == {Role.REQUIREMENT: ["plate"], Role.PRODUCER: ["chapel"]}
    assert (techs["paladin"].terms, techs["plate"].terms) == ("200 gold and 5 stone", "25 gold, 30 s")
    assert "archer" not in techs


def test_what_is_out_of_reach_says_why(rules):
    never = {name: tech.hindrance for name, tech in tech_tree(rules, "north").techs.items() if tech.hindrance}
    assert never == {"giant": "requires den", "den": "is not among north's buildings"}
    assert not any(tech.hindrance for tech in tech_tree(rules, None).techs.values())


def test_the_picture_has_every_name_and_price(rules):
    words = {text.get_text() for text in draw_tech_diagram(tech_tree(rules, "north")).axes[0].texts}
    assert words >= {"castle", "paladin", "200 gold and 5 stone", "at most 1", "never: requires den"}


@pytest.mark.parametrize("seed", range(20))
def test_no_box_lies_on_another_or_on_an_arrow(seed):
    random = Random(seed)
    tiers = {f"n{number}": number % 4 for number in range(14)}
    heights = {name: random.uniform(10, 90) for name in tiers}
    arrows = [(a, b) for a in tiers for b in tiers if tiers[a] < tiers[b] and random.random() < 0.2]
    layout = lay_out_tiers(tiers, heights, arrows, 5)
    spans = [(tiers[name], layout.middles[name], heights[name]) for name in tiers]
    spans += [
        (tier, layout.lanes[a, tier], 0)
        for a, tier in {(a, n) for a, b in arrows for n in range(tiers[a] + 1, tiers[b])}
    ]
    for one, other in combinations(spans, 2):
        assert one[0] != other[0] or abs(one[1] - other[1]) > (one[2] + other[2]) / 2 + 4.99
    assert all(
        middle - height / 2 > -1e-6 and middle + height / 2 < layout.height + 1e-6 for _, middle, height in spans
    )
