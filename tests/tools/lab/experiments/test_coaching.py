import numpy as np
import pytest

from crenel.engine.ai.evolution import Evolution
from crenel.engine.errors import InputError
from crenel.engine.rules import write_mod
from crenel.game import load_rules
from crenel.tools.lab.experiments.coaching import CoachingPlan, coach
from crenel.tools.lab.run.runner import Runner

PLAN = """
name = "pupil"
parent = "sleepy"
scenario = "classic"
maps = ["crossing"]
opponents = ["fsm"]
generations = 2
population = 4
matches = 2
seed = 1
[vary]
"think_interval" = [1.0, 90.0]
"tactics.garrison" = [1, 3]
"squads.take_mine" = ["column", "loose"]
"""


@pytest.fixture(scope="module")
def rules():
    return load_rules(settings=["generals.sleepy={ extends = 'fsm', think_interval = 45 }"])


def test_evolution_finds_a_peak_through_noise():
    search, peak, random = Evolution(np.full(6, 0.5), 0), np.linspace(0.1, 0.9, 6), np.random.default_rng(0)
    for _ in range(30):
        candidates = search.ask(24)
        search.tell(candidates, random.normal(0, 0.03, 24) - ((candidates - peak) ** 2).sum(axis=1))
    assert search.center == pytest.approx(peak, abs=0.15)


def test_coaching_wakes_a_sleepy_general_and_gives_a_mod(rules, tmp_path):
    (tmp_path / "plan.toml").write_text(PLAN)
    *_, last = coach(rules, CoachingPlan.read(tmp_path / "plan.toml", rules), Runner(1))
    write_mod(tmp_path / "pupil.toml", {"generals": {"pupil": last.general | {"extends": "fsm"}}}, "a\nremark")
    assert load_rules([tmp_path / "pupil.toml"]).generals["pupil"].think_interval < 35


def test_self_play_meets_the_best_guess_of_the_generation_before(rules, scripted, tmp_path):
    met = []

    def odds(rules, spec):
        (rival,) = {*spec.generals} & {"fsm", "pupil-best"}
        met.append((rival, rules.generals[rival].think_interval))
        return 0.5

    (tmp_path / "plan.toml").write_text("self_play = 1" + PLAN)
    first, _ = coach(rules, CoachingPlan.read(tmp_path / "plan.toml", rules), scripted(odds))
    fsm, learned = ("fsm", rules.generals["fsm"].think_interval), first.general["think_interval"]
    assert learned != 45
    assert met[::4] == [fsm, ("pupil-best", 45), fsm, ("pupil-best", learned)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("crossing", "crosing", "plan.toml:5: maps: .*did you mean"),
        ("garrison", "garison", "plan.toml:13: .*no such number"),
    ],
)
def test_a_bad_plan_names_its_line(rules, tmp_path, old, new, cause):
    (tmp_path / "plan.toml").write_text(PLAN.replace(old, new))
    with pytest.raises(InputError, match=cause):
        CoachingPlan.read(tmp_path / "plan.toml", rules)
