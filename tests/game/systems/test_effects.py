"""The looks of triggers, upgrades and projectiles, as frames report them."""

import pytest

from crenel.engine.errors import InputError
from crenel.game import Match
from crenel.game.model.quantities import TILE
from crenel.game.replay import Footage, Recorder, Tape
from crenel.game.systems.trigger_tables import UnitTrigger

LOOK = {"sprite": "mine"}


def with_row(**row):
    return {"units": {"archer": {"triggers": {"spell": {"look": LOOK, **row}}}}}


def places(effects):
    return [(one.team, one.x / TILE - 0.5, one.y / TILE - 0.5, one.radius) for one in effects]


@pytest.mark.parametrize(
    ("row", "shown"),
    [
        ({}, [(1, 20, 20, 0)]),
        ({"to": "enemies", "radius": 150}, [(1, 20, 20, 150)]),
        ({"to": "enemies", "radius": 150, "look": LOOK | {"radius": 9}}, [(1, 20, 20, 9)]),
        ({"to": "target"}, [(1, 23, 20, 0)]),
        ({"to": "friends", "radius": 150}, []),  # it reaches nobody, and so does not fire
    ],
)
def test_an_effect_shows_where_its_row_fires_and_as_far_as_it_reaches(arena, row, shown):
    field = arena(mod=with_row(every=1, times=1, **row))
    field.spawn("archer", 1, (20, 20))
    field.spawn("infantry", 2, (23, 20))
    field.run(2)
    assert places(field.match.frame().effects) == shown


def test_a_death_a_scenarios_row_and_an_upgrade_show_too(arena):
    row = {"every": 1, "times": 1, "teams": [2], "look": LOOK | {"radius": 2}}
    field = arena(
        **with_row(on="death", look=LOOK | {"radius": 1}),
        scenarios={"arena": {"triggers": {"omen": row}}},
        upgrades={"lore": {"cost": 0.01, "seconds": 2, "look": LOOK | {"radius": 3}}},
        rules={"starting_gold": 1},
    )
    field.spawn("archer", 1, (20, 20), passive=True)
    field.spawn("infantry", 2, (21, 20), count=9, order="advance")
    field.match.buy("lore", 1)
    field.run(6)
    shown = {radius: (team, round(x), round(y)) for team, x, y, radius in places(field.match.frame().effects)}
    assert shown == {1: (1, 20, 20), 2: (2, 59, 0), 3: (1, 0, 0)}


def test_each_projectile_shows_once_where_it_lands(arena):
    field = arena(projectiles={"arrow": {"scatter": 0, "look": LOOK}}, units={"archer": {"weapon": {"damage": 1}}})
    field.spawn("archer", 1, (20, 20))
    field.spawn("infantry", 2, (24, 20), passive=True)
    frames = []
    for _ in range(50):
        field.match.step(1)
        frames.append(field.match.frame())
    landed = {shot for frame in frames for shot in frame.projectiles["id"]} - set(frames[-1].projectiles["id"])
    effects = [effect for frame in frames for effect in frame.effects]
    assert len(effects) == len(landed) > 1
    assert all(effect.tick == frame.tick for frame in frames for effect in frame.effects)
    assert all((team, round(x), round(y)) == (1, 24, 20) for team, x, y, _ in places(effects))


def test_a_crowd_that_fires_in_every_tick_shows_a_few_effects_all_over(arena):
    field = arena(mod=with_row(on="tick"))
    for row in range(40):
        field.spawn("archer", 1, (30, row), count=10)
    field.run(1)
    effects = field.match.frame().effects
    assert 16 < len(effects) <= 32
    assert max(one.y for one in effects) - min(one.y for one in effects) > 30 * TILE


def test_with_no_spectator_a_look_asks_nothing_of_python_and_with_one_it_changes_nothing(base):
    rules = base.amended("test", with_row(on="hit", to="other", damage=3, chance=0.5))
    with Match(rules, "skirmish") as watched, Match(rules, "skirmish") as unwatched:
        watched.frame()
        for match in (watched, unwatched):
            match.step(600)
        assert not unwatched.world[UnitTrigger]["needs_python"].any()
        seen, unseen = watched.frame(), unwatched.frame()
        assert seen.effects and not unseen.effects
        assert seen.figures.tobytes() == unseen.figures.tobytes()


def test_a_replay_keeps_every_effect_across_a_reload_and_between_its_frames(base, tmp_path):
    sparse = {"viewer": {"recording": {"frames": 1}}}
    first, second = (base.amended("test", with_row(every=0.7, look=LOOK | {"radius": r}) | sparse) for r in (5, 6))
    live = []
    with Match(first, "duel", armies=[{"archer": 1}] * 2) as match, Tape.create(tmp_path / "a.crenel") as tape:
        recorder = Recorder(match, tape)
        recorder.listeners.append(lambda _, frame: live.extend(frame.effects))
        for tick in range(30):
            recorder.step()
            if tick == 15:
                match.reload(second)
        recorder.flush()
    with Footage.open(tmp_path / "a.crenel") as footage:
        assert [effect for _, frame in footage.tape for effect in frame.effects] == live
    assert {effect.radius for effect in live} == {5, 6}


@pytest.mark.parametrize(
    ("mod", "words"),
    [
        (with_row(every=1, look={"sprite": "mien"}), "look.sprite: unknown sprite 'mien'"),
        (with_row(every=1, look={"sound": "blwo"}), "look.sound: unknown sound 'blwo'"),
        (with_row(every=1, look={"sound": "blow", "radius": 5}), "has nothing to draw"),
        ({"upgrades": {"lore": {"look": {"sprite": "mien"}}}}, "look.sprite: unknown sprite"),
        ({"upgrades": {"lore": {"icon": "mien"}}}, "icon: unknown sprite"),
        ({"projectiles": {"arrow": {"look": {"sprite": "mien"}}}}, "look.sprite: unknown sprite"),
        ({"statuses": {"ill": {"look": {"sprite": "mien"}}}}, "look.sprite: unknown sprite"),
        ({"generals": {"fsm": {"portrait": "mien"}}}, "portrait: unknown sprite"),
        ({"viewer": {"sounds": {"custom": {"x": {"file": "x.wav", "volume": 1, "gap": 1}}}}}, "custom.x.file"),
    ],
)
def test_a_look_that_names_nothing_is_an_error(base, mod, words):
    with pytest.raises(InputError, match=words):
        base.amended("test", mod)
