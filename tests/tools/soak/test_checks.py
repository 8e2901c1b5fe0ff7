"""Each check is shown a fault that was planted for it."""

import math

import esper
import numpy as np
import pytest

from crenel.game import Health, Match, Position
from crenel.game.generals.senses import GeneralSenses
from crenel.game.systems.components import Identity, Team
from crenel.game.systems.income import IncomeRule
from crenel.game.systems.orders import Member
from crenel.tools.soak.checks import InvariantChecker, InvariantError
from crenel.tools.soak.dice import base_rules
from crenel.tools.soak.playing import play_twice


@pytest.fixture
def match():
    with Match(base_rules(), difficulty=["easy", "hard"]) as match:
        InvariantChecker(match).step(400)
        yield match


def a_unit(match):
    return np.flatnonzero(match.world[Identity]["is_unit"])[0]


@pytest.mark.parametrize(
    ("column", "field", "value", "fault"),
    [
        (Position, "x", math.nan, "Position.x is nan"),
        (Health, "incoming", math.inf, "Health.incoming is inf"),
        (Member, "pace", math.nan, "Member.pace is nan"),
        (Position, "y", -0.01, "off the map"),
        (Position, "x", 1e6, "off the map"),
        (Health, "current", 0, "has 0 health"),
        (Health, "current", 1e4, "has 10000 health"),
        (Health, "present", False, "esper and the tables disagree on who has Health"),
    ],
)
def test_a_broken_unit_is_found(match, column, field, value, fault):
    match.world[column][field][a_unit(match)] = value
    with pytest.raises(InvariantError, match=f"at tick 400, .*{fault}"):
        InvariantChecker(match).check()


@pytest.mark.parametrize(
    ("column", "field", "more", "fault"),
    [(GeneralSenses, "idle", math.inf, "GeneralSenses.idle is inf"), (Team, "gold", 0.01, "team 2 has .* gold")],
)
def test_a_broken_team_is_found(match, column, field, more, fault):
    match.world[column][field][2] += more
    with pytest.raises(InvariantError, match=fault):
        InvariantChecker(match).check()


def test_a_unit_in_a_wall_is_found(match):
    castle = match.stage.landscape.sites[0]
    match.world[Position][a_unit(match)] = True, castle.x, castle.y
    with pytest.raises(InvariantError, match="is in a wall"):
        InvariantChecker(match).check()


def test_an_entity_that_only_the_tables_have_is_found(match):
    esper.delete_entity(match.world.tables[Identity].entities[a_unit(match)], immediate=True)
    with pytest.raises(InvariantError, match="esper and the tables disagree"):
        InvariantChecker(match).check()


def test_mines_that_pay_too_much_are_found_though_the_books_balance(match):
    match.world[IncomeRule]["gold"] *= 1.01
    with pytest.raises(InvariantError, match="but what it holds pays"):
        InvariantChecker(match).step(1)


def test_state_that_a_snapshot_misses_is_found(match, monkeypatch):
    play_twice(match)
    monkeypatch.setattr(match, "restore", lambda moment: match.world.set_tick(moment.state.tick))
    with pytest.raises(InvariantError, match="played on differently"):
        play_twice(match)
