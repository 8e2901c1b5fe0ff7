"""These run the example on the page about plug-ins."""

import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import esper
import pytest

from crenel.engine.errors import InputError
from crenel.game import Health, Match, load_rules

PAGE = (Path(__file__).parents[3] / "docs/plugins.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    for name, language in (("decay.py", "python"), ("decay.toml", "toml")):
        (folder / name).write_text(re.search(f"```{language}\n(.*?)```", PAGE, re.S)[1])
    return folder / "decay.py", folder / "decay.toml"


@pytest.fixture(scope="module")
def rules(files):
    return load_rules([files[1]], plugins=[files[0]])


def test_its_component_processor_and_sense_work(rules):
    with Match(rules) as match:
        rider, _, _ = match.spawn("cavalry", 1, (400, 1000), 3)
        match.step(100)
        assert esper.component_for_entity(rider, Health).current == pytest.approx(rules.units["cavalry"].health - 5)
        assert [team.senses["withering"] for team in match.frame().teams] == [3, 0]


def test_its_brain_decides_and_its_sense_drives_a_built_in_one(rules):
    with Match(rules.amended("test", {"generals": {"timer": {"attack_at": 3}}}), generals=["timer", "fsm"]) as match:
        match.spawn("infantry", 1, (400, 1000), 20)
        match.spawn("cavalry", 2, (2700, 1000), 12)
        match.frame()
        match.step(600)
        assert {"clock", "hurry"} <= {decision.rule for decision in match.frame().decisions}


def test_a_snapshot_and_another_process_play_the_same(rules):
    with Match(rules, "skirmish") as match:
        match.step(50)
        moment = match.snapshot()
        end = match.run(300).state_hash
        match.restore(moment)
        assert match.run(300).state_hash == end
    code = "import pickle, sys, crenel.game as game; rules = pickle.load(sys.stdin.buffer)\n"
    code += "print(game.Match(rules, 'skirmish').run(350).state_hash)"
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(rules), capture_output=True, check=True)
    assert done.stdout.decode().strip() == end


def test_it_works_in_a_batch(files):
    command = [
        sys.executable,
        "-c",
        "from crenel.tools.cli import main; main()",
        "batch",
        "-n",
        "2",
        "-j",
        "2",
        "--json",
    ]
    options = ["--plugin", files[0], "--mod", files[1], "--generals", "timer,fsm", "--set", "rules.time_limit=60"]
    assert json.loads(subprocess.run(command + options, capture_output=True, check=True).stdout)["matches"] == 2


def test_a_reload_reaches_its_component(rules, files):
    with Match(rules, "duel") as match:
        match.reload(
            load_rules([files[1]], ["units.cavalry.decay.remove=true", "units.archer.decay.rate=7"], [files[0]])
        )
        assert [decay.rate for _, decay in esper.get_component(rules.registry.components["decay"])] == [7] * 6


def test_without_it_being_named_its_keys_are_unknown(rules, files):
    with pytest.raises(InputError, match="unknown key 'decay'"):
        load_rules([files[1]])
    with pytest.raises(InputError, match="unknown sense or parameter 'withering'"):
        load_rules(settings=["generals.fsm.transitions.raid.when=withering"])


def test_its_tables_are_checked(files):
    with pytest.raises(InputError, match=r"units.archer.decay.rate: must be more than 0"):
        load_rules(settings=["units.archer.decay.rate=0"], plugins=[files[0]])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("x = 1\n1 / 0", r"bad.py:2: .*ZeroDivisionError"),
        ("def (", "SyntaxError"),
        ("x = 1", "needs a line"),
        (
            "from crenel.game import *\nplugin = Plugin()\nplugin.processor(before='Walks')",
            "bad.py:3: .*did you mean 'Walk'",
        ),
        (
            "from crenel.game import *\nplugin = Plugin()\n@plugin.sense\ndef gold(m, t): 0",
            "'gold', but that name is taken",
        ),
    ],
)
def test_a_bad_plug_in_names_its_cause(tmp_path, code, cause):
    (tmp_path / "bad.py").write_text(code)
    with pytest.raises(InputError, match=cause):
        load_rules(plugins=[tmp_path / "bad.py"])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("@plugin.sense\ndef mood(m, t): pass", "bad.py:3: the sense mood must give a finite number, not None"),
        ("@plugin.sense\ndef mood(m, t):\n    return m.tik", "bad.py:5: the plug-in failed in mood: AttributeError"),
        ("@plugin.processor('Walk')\nclass P(esper.Processor): pass", "bad.py:3: P needs a method"),
    ],
)
def test_a_plug_in_that_fails_in_a_match_is_named(tmp_path, code, cause):
    (tmp_path / "bad.py").write_text(f"import esper, crenel.game\nplugin = crenel.game.Plugin()\n{code}")
    with pytest.raises(InputError, match=cause), Match(load_rules(plugins=[tmp_path / "bad.py"])) as match:
        match.step()
