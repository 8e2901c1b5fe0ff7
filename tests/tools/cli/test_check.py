import json
from pathlib import Path

import pytest
from PIL import Image

from crenel.game import load_rules, shipped_mods
from crenel.game.rules.warnings import find_warnings

WALLED = """\
[maps.pen]
terrain = '''
........#..#...
........#..#...
........#..#...
'''
objects = [
  { kind = "castle", team = 1, at = [1, 1] },
  { kind = "mine", at = [5, 1] },
  { kind = "mine", at = [9, 1] },
  { kind = "castle", team = 2, at = [14, 1] },
]
"""
WAITING = "Not fully checked until that is mended: "
SPRITE = "sprites.imp = { frame = [8, 8], anchor = [4, 8], animations.idle = { row = 0, frames = 2 }, "


@pytest.fixture
def check(crenel, tmp_path, monkeypatch):
    """Check a mod's text, and return the exit code with the problems on stderr."""
    monkeypatch.chdir(tmp_path)
    Image.new("RGBA", (16, 8)).save("good.png")
    Image.new("RGBA", (8, 8)).save("small.png")
    Image.new("1", (9000, 8)).save("wide.png")
    Image.new("RGB", (16, 8)).save("photo.png", "JPEG")
    Path("cut.png").write_bytes(Path("good.png").read_bytes()[:-20])

    def call(text, command="check"):
        Path("m.toml").write_text(text, encoding="utf-8")
        reply = crenel(f"{command} --mod m.toml")
        return reply.code, [line for line in reply.err.splitlines() if not line.startswith(WAITING)]

    return call


@pytest.mark.parametrize("mod", ["", *shipped_mods()])
def test_what_is_shipped_is_clean(crenel, mod):
    reply = crenel(f"check --strict {mod}")
    assert (reply.code, reply.err) == (0, "")
    assert reply.out.startswith("No errors and no warnings in the base game")


@pytest.mark.parametrize("scenario", ["classic", "field-battle"])
def test_the_base_game_s_own_machines_and_maps_get_no_warning(scenario):
    rules = load_rules().for_scenario(scenario)
    nothing = {family: {} for family in rules.tree.values}
    assert find_warnings(rules, rules.tree, nothing, lambda: nothing) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("units.archr.speed = 5", "units.archr: is a new entry that lacks health; did you mean 'archer'?"),
        ("generals.fsm.transitions.alarn.when = 'gold'", "alarn: is a new entry that lacks priority, from, to; did"),
        ("behaviors.errand.transitions.ruot.when = 'true'", "did you mean 'rout'?"),
        ("scenarios.siege.armies.garison.units = 5", "is a new entry that lacks roster; did you mean 'garrison'?"),
        ("units.archer.decay.rate = 1", "If a plug-in adds it, name that with --plugin"),
        ("generals.me.brain = 'oracle'", "If a plug-in adds it, name that with --plugin"),
        ("units.t.extends = 'tower'", "'tower' is one of the buildings"),
        ("units.soldier.speed.multiply = 2", 'no value here; to reach its heirs\' own, write this under units."*"'),
        ("generals.fsm.transitions.raid.from = ['take_mine', 1]", "from[1]: must be text"),
        ("behaviors.attack_castle.states = ['march']", "must be a table"),
        ("behaviors.errand.states.march = 'go_to_goal'", "must be a table"),
        ("units.archer.sprite = 'archr'", "units.archer.sprite: unknown sprite 'archr'; did you mean 'archer'?"),
        ("units.archer.behaviors.'*' = 'advnce'", "unknown behavior 'advnce'; did you mean 'advance'"),
        ("units.archer.behaviors.advance = 'errand'", "'errand' is abstract"),
        ("units.archer.speed\N{NO-BREAK SPACE}= 5", "this line has a no-break space (U+00A0)"),
        ("units.archer.speed =\N{NO-BREAK SPACE}5", "this line has a no-break space (U+00A0)"),
        ("units.archer.sprite = \N{LEFT DOUBLE QUOTATION MARK}a", "left double quotation mark"),
        ("units.archer.sprite = a  # \N{EM DASH}", "must be quoted"),
        ("buildings.mine.remove = true", "buildings.mine: is removed here, but still used by maps.crossing, "),
        ("behaviors.errand.transitions.rout.when = 'retreatin'", "did you mean 'retreating'?"),
        ("behaviors.odd = { extends = 'erand', start = 'march', states = {} }", "unknown entry 'erand'"),
        ("scenarios.siege.overrides.units.archer.sped = 4", "scenarios.siege.overrides.units.archer.sped: unknown key"),
        ("buildings.castle.health.multiply = 150_000", "buildings.castle.health: in siege, must be at most"),
        ("scenarios.battle.armies.host.units = 200_000", "400,000 starting units are past the limit of 200,000"),
        ("maps.meadow.terrain = '##'", "'meadow' has no open ground"),
        ("viewer.keys.pause = ['SPCE']", "viewer.keys.pause[0]: unknown key 'SPCE'; did you mean 'SPACE'?"),
        ("mod.require = []", "mod.require: unknown key 'require'; did you mean 'requires'?"),
        (SPRITE + "file = 'none.png' }", "sprites.imp.file: there is no file 'none.png'"),
        (SPRITE + "file = '../good.png' }", "is outside this mod's folder"),
        (SPRITE + "file = 'photo.png' }", "cannot be read as a PNG"),
        (SPRITE + "file = 'cut.png' }", "cannot be read as a PNG"),
        (SPRITE + "file = 'wide.png' }", "past the limit of 8,192"),
        ("sprites.imp = { file = 'small.png', animations.idle = { row = 0, frames = 2 } }", "add frame = [WIDTH"),
        (SPRITE + "file = 'small.png' }", "is 8x8 pixels, too small for idle; with frames of 8x8 it needs 16x8"),
        (SPRITE + "file = 'good.png', team_mask = 'small.png' }", "the mask is 8x8 pixels, but the sheet is 16x8"),
    ],
)
def test_a_mistake_has_one_message_at_its_line(check, text, message):
    code, (found,) = check(f"\n{text}")
    assert code == 2
    assert found.startswith("m.toml:2: ") and message in found


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("generals.fsm.params.atack_at = 0.1", "no condition uses it; did you mean 'attack_at'?"),
        ("generals.fsm.params.attack_at = -0.9", "rows 'assault' and 'retreat' can hold together"),
        ("generals.fsm.transitions.alarm.remove = true", "state 'defend_castle' is unreachable"),
        ("behaviors.errand.states.nap.do = 'hold'", "state 'nap' is unreachable"),
        (
            "behaviors.errand.transitions.x = { priority = 1, from = 'march', to = 'flee', when = 'retreating' }",
            "row 'x' is shadowed: whenever it holds, 'rout' fires first",
        ),
        ("units.hero = { health = 500, speed = 40 }", "has no cost and is in no roster"),
        (
            "behaviors.take_mine.transitions.x = { priority = 1, from = 'march', to = 'flee', when = 'retreating' }",
            "(row 'rout' is inherited from behaviors.errand at ",
        ),
        ("behaviors.advanse.extends = 'errand'", "no unit uses it"),
        ("units.soldier.health = 10", "has no effect, since every heir sets its own (infantry, archer, cavalry)"),
        ("units.archer.weapon.range = 400", "a range of 400 is beyond a sight of 290"),
        ("buildings.castle.sight = 400", "does nothing for a building without a weapon"),
        ("buildings.castel.health = 400", "no map or scenario places it; did you mean 'castle'?"),
        ("scenarios.siege.armies.garrison.teams = [3]", "is for team 3, but the scenario has 2 generals"),
        ("scenarios.siege.overrides.generals.fsm.params.x = 1", "scenarios.siege.overrides.generals.fsm.params.x"),
        ("sprites.archer.animations.wlak.row = 0", "did you mean 'walk'?"),
        ("viewer.keys.step = ['P']", "P is given to both pause and step"),
    ],
)
def test_a_likely_mistake_has_one_warning_at_its_line(check, text, message):
    code, (found,) = check(f"\n{text}")
    assert code == 0
    assert found.startswith("m.toml:2: ") and ": warning: " in found and message in found


@pytest.mark.parametrize(
    "text",
    [
        "units.soldier.cost.multiply = 2",
        "units.default.radius = 9",
        "units.hero = { health = 1, speed = 1 }\nscenarios.siege.armies.garrison.roster.hero = 1",
        "units.'*'.health.add = 5",
        "generals.fsm.transitions.raid.when = 'party > 2 * defenders'",
        "behaviors.x.extends = 'errand'\nscenarios.duel.overrides.units.archer.behaviors.advance = 'x'",
        SPRITE + "file = 'good.png', team_mask = 'good.png' }",
    ],
)
def test_a_sound_mod_raises_no_alarm(check, text):
    assert check(text) == (0, [])


def test_walled_off_mines_and_castles_are_named_at_their_lines(check):
    _, (mine, castle) = check(WALLED)
    assert mine.startswith("m.toml:10: ") and "the mine at [9, 1] is walled off from every castle" in mine
    assert castle.startswith("m.toml:11: ") and "is walled off from the castle at [1, 1]" in castle


def test_a_map_s_mistakes_are_at_the_lines_of_their_rows(check):
    _, (short, strange) = check("[maps.pen]\nterrain = '''\n...\n....\n\n..?.\n.?..\n'''")
    assert short.startswith("m.toml:3: maps.pen.terrain[0]: has 3 tiles, but other rows have 4")
    assert strange.startswith("m.toml:6: maps.pen.terrain[2]: unknown symbol '?' at [2, 2]")
    assert "water was removed at m.toml:1" in "".join(check("terrain.water.remove = true")[1])


def test_every_kind_of_error_comes_at_once_and_none_causes_another(check):
    mistakes = [
        "units.archer.speed = 0",
        "units.archer.helth = 1",
        "units.archer.sprite = 'nope'",
        "units.imp = { extends = 'infantry', vital = 'yes' }",
        "scenarios.classic.armies.first.roster = { imp = 1, inp = 1 }",
        "scenarios.duel.overrides.rules.time_limit = nan",
        "generals.fsm.transitions.raid.when = 'party >'",
        "terrain.water.symbol = 5",
        "rules.combat = 'x'",
        "maps.pen = { terrain = '.#', objects = [{ kind = 'mine', at = [1, 0] }] }",
        "sprites.archer.file = 'none.png'",
    ]
    code, found = check("\n".join(mistakes))
    assert (code, [line.split(": ")[0] for line in found]) == (2, [f"m.toml:{n + 1}" for n in range(len(mistakes))])


def keys_and_unchecked(crenel, tmp_path, text):
    (tmp_path / "m.toml").write_text(text, encoding="utf-8")
    reply = crenel(f"check --json {tmp_path / 'm.toml'}")
    found = json.loads(reply.out)
    assert reply.err.endswith(f"{WAITING}{', '.join(found['unchecked'])}\n") == bool(found["unchecked"])
    return sorted(error["key"] for error in found["errors"]), found["unchecked"]


def test_an_incomplete_row_hides_no_error_in_itself_or_in_the_others(crenel, tmp_path):
    text = "[generals.fsm.transitions]\nnew = { when = 'glod', priority = 1, from = '*' }\nraid.to = 'nowhere'"
    keys = [f"generals.fsm.transitions.{key}" for key in ("new.to", "new.when", "raid.to")]
    assert keys_and_unchecked(crenel, tmp_path, text) == (keys, [])


def test_a_bad_object_or_row_hides_no_other_object(crenel, tmp_path):
    text = """
    maps.x.terrain = "....\\n...\\n..#?"
    maps.x.objects = [
      { kind = "mine", at = [1.5, 1] },
      7,
      { kind = "castel", team = 0, at = [1, 1] },
      { kind = "mine", at = [50, 1] },
      { kind = "mine", at = [2, 2] },
    ]
    """
    objects = [f"maps.x.objects{key}" for key in ("[0].at[0]", "[1]", "[2].kind", "[2].team", "[3].at", "[4].at")]
    keys = [*objects, "maps.x.terrain[1]", "maps.x.terrain[2]"]
    assert keys_and_unchecked(crenel, tmp_path, text) == (keys, ["maps.x.objects[0]", "maps.x"])


@pytest.mark.parametrize(
    ("text", "unchecked"),
    [
        ("units.archer.speed = 0", []),
        ("units.archer.speed = 1,5", ["everything else"]),
        ("units.archer.wepon.damage = 0", ["units.archer.wepon"]),
        ("generals.me.brain = 'fuzy'", ["generals.me"]),
        ("units.imp = { extends = 'archr', sprite = 'none' }", ["units.imp"]),
        ("scenarios.duel.map = 'none'", ["scenarios.duel"]),
    ],
)
def test_what_an_error_keeps_from_being_checked_is_named(crenel, tmp_path, text, unchecked):
    keys, found = keys_and_unchecked(crenel, tmp_path, text)
    assert (len(keys), found) == (1, unchecked)


@pytest.mark.parametrize("text", ["units.soldier.health = 10", "viewer.keys.pause = ['SPCE']"])
def test_other_commands_give_the_same_messages(check, text):
    assert check(text, "list") == check(text) != (0, [])


def test_strict_fails_on_a_warning_and_json_has_the_places(crenel):
    assert crenel("check --strict --set units.soldier.health=1").code == 1
    (warning,) = crenel("check --json --set units.soldier.health=1").json["warnings"]
    assert (warning["file"], warning["line"], warning["key"]) == ("--set", None, "units.soldier.health")
    reply = crenel("check --json --set units.archer.speed=0")
    assert reply.code == 2 and '"key": "units.archer.speed"' in reply.out


def test_a_bad_row_or_list_item_hides_no_other_mistake(check):
    rows = "[generals.fsm.transitions]\nalarn = { when = 'gold > 1' }\nraid.when = 'gold > 1 && armi'"
    objects = "[{ kind = 'castle', team = 0, at = [0, 0] }, { kind = 'castel', at = [1, 0] }]"
    found = "\n".join(check(f"units.archer.damage = 1\nmaps.x = {{ terrain = '..', objects = {objects} }}\n{rows}")[1])
    for hint in ("'weapon.damage'?", "at least 1, not 0", "'castle'?", "'alarm'?", "`and` for `&&`", "'army'?"):
        assert hint in found


def test_it_says_what_a_mistake_kept_it_from_checking(crenel, tmp_path):
    (tmp_path / "m.toml").write_text("generals.me.brain = 'fuzy'")
    assert crenel("check", tmp_path / "m.toml").err.endswith("until that is mended: generals.me\n")


def test_a_unit_that_can_never_appear_is_a_warning(check):
    code, (warning,) = check("units.hero = { health = 500, speed = 40 }")
    assert (code, "has no cost and is in no roster" in warning) == (0, True)
