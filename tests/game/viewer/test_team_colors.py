"""Team colors as color-blind viewers see them."""

from itertools import combinations

import numpy as np
import pytest

from crenel.game import load_rules

# From linear RGB to linear RGB, at full severity: Machado, Oliveira and Fernandes (2009).
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deuteranopia": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
    "tritanopia": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def lab(code, vision):
    encoded = np.array(list(bytes.fromhex(code[1:]))) / 255
    linear = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    xyz = TO_XYZ @ np.clip(VISIONS[vision] @ linear, 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz / 3 / (6 / 29) ** 2 + 4 / 29)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def difference(first, second, vision):
    """CIE76, in which about 2.3 is just noticeable."""
    return np.linalg.norm(lab(first, vision) - lab(second, vision))


def test_the_simulation_confuses_what_color_blind_viewers_do():
    red, green = "#d04030", "#5c9030"
    assert difference(red, green, "deuteranopia") < 10 < 70 < difference(red, green, "normal")


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize(("teams", "least"), [(2, 80), (8, 28)])
def test_any_two_teams_differ_clearly(rules, vision, teams, least):
    for first, second in combinations(rules.viewer.teams[:teams], 2):
        assert difference(first.color, second.color, vision) > least, (first.name, second.name)


@pytest.mark.parametrize("vision", VISIONS)
def test_every_team_stands_out_from_the_grass(rules, vision):
    for team in rules.viewer.teams:
        assert difference(team.color, rules.terrain["grass"].look.color, vision) > 22, team.name


def test_the_teams_of_each_map_of_kingdoms_stand_out_from_its_open_ground():
    rules = load_rules(["kingdoms"])
    visions = VISIONS.keys() - {"tritanopia"}  # to which yellow is close to any sand, as the manual says
    grounds = {name: rules.look_of(name).terrain["grass"].color for name, one in rules.maps.items() if one.look}
    assert len(set(grounds.values())) == 3
    for name, ground in grounds.items():
        for team in rules.viewer.teams[: len(rules.castle_teams(name))]:
            assert min(difference(team.color, ground, vision) for vision in visions) > 22, (name, team.name)
