from collections import Counter

MOD = """
[behaviors.advance.transitions]
"too strong" = { priority = 99, from = "fight", to = "flee", when = "has_target and health > 1" }
late = { priority = 1, from = "march", to = "flee", when = "enemy_distance < sight" }

[scenarios.duel.overrides.squads.loose.transitions]
never = { priority = 1, from = "charge", to = "charge", when = "members > 500" }
again = { priority = 1, from = "charge", to = "charge", when = "state_time > 1" }
"""
DUEL = "duel --army infantry=3 --army infantry=3"


def rows_of(reply):
    return {row["key"]: row for row in reply.json["rows"]}


def test_each_row_has_its_count_or_its_reason(crenel, tmp_path):
    (mod := tmp_path / "mod.toml").write_text(MOD)
    rows = rows_of(crenel(f"trace {DUEL} --json --mod", mod))
    assert rows["behaviors.advance.transitions.engage"]["fired"] >= 6
    assert rows["behaviors.advance.transitions.late"]["winners"] == ["engage"]
    assert rows["behaviors.advance.transitions.rally"]["cause"] == "not_entered"
    assert rows["behaviors.take_mine.transitions.engage"]["cause"] == "not_run"
    assert rows["generals.turtle.transitions.alarm"]["cause"] == "not_run"
    assert rows["squads.loose.transitions.again"]["fired"] > 0
    assert rows["squads.loose.transitions.never"]["parts"][0]["values"]["members"][1] == 3
    (part,) = rows[key := 'behaviors.advance.transitions."too strong"']["parts"]
    assert part["part"] == "health > 1"
    assert 0 < part["values"]["health"][0] < part["values"]["health"][1] == 1
    assert crenel("explain --json --mod", mod, key).json["key"] == key

    printed = " ".join(crenel(f"trace {DUEL} --mod", mod).out.split())
    assert rows[key]["why"] in printed
    assert "behaviors.take_mine" in printed.partition("Nothing ran")[2]
    assert "behaviors.advance" not in printed.partition("Nothing ran")[2]


def test_several_matches_add_up_and_are_those_of_run(crenel):
    both, alone = crenel("trace --ticks 600 -n 2 --seed 7 --json"), Counter()
    for seed, played in zip((7, 8), both.json["matches"], strict=True):
        assert crenel(f"run --ticks 600 --seed {seed} --json").json["state_hash"] == played["state_hash"]
        rows = rows_of(crenel(f"trace --ticks 600 --seed {seed} --json"))
        alone.update({key: row["fired"] for key, row in rows.items()})
    assert {key: row["fired"] for key, row in rows_of(both).items()} == alone
    assert alone["generals.fsm.transitions.raid"] > 0


def test_bad_input_is_named(crenel):
    for words, cause in (("clasic", "classic"), ("--seed -1", "seed"), ("-n 0", "-n"), ("--generals fsm,x", "'x'")):
        reply = crenel(f"trace {words}")
        assert (reply.code, cause in reply.err, reply.out) == (2, True, "")


PLUGIN = """
import esper
from crenel.game import Plugin

plugin = Plugin()

@plugin.sense
def mood(match, team):
    return 2 * team

@plugin.processor()
class Reload(esper.Processor):
    def __init__(self, match):
        self.match = match

    def process(self):
        if self.match.tick == 20:
            self.match.reload(self.match.rules)
"""


def test_a_plugins_senses_are_traced_and_its_reload_is_refused(crenel, tmp_path):
    (plugin := tmp_path / "moods.py").write_text(PLUGIN)
    rows = rows_of(crenel("trace --json --ticks 15 --set generals.fsm.transitions.alarm.when=mood>9 --plugin", plugin))
    assert rows["generals.fsm.transitions.alarm"]["why"] == "`mood>9` never held: mood was 2 to 4."
    reply = crenel("trace --ticks 30 --plugin", plugin)
    assert (reply.code, "a traced match cannot be reloaded" in reply.err) == (2, True)
