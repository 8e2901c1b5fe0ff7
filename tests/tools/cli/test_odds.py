import pytest

from crenel.game import load_rules

PLAN = """\
every = 5
generals = ["fsm"]
[scenarios.duel]
maps = ["meadow"]
unseen = ["plains"]
"""


def test_it_writes_the_weights_as_a_mod_and_reports_on_other_matches(crenel, tmp_path):
    (tmp_path / "plan.toml").write_text(PLAN)
    report = crenel("odds -n 10 -j 1 --json", tmp_path / "plan.toml", "-o", tmp_path / "mod.toml").json
    assert load_rules([tmp_path / "mod.toml"]).viewer.story.odds.model_dump() == report["odds"]
    assert report["odds"]["early"]["host"] > 0
    assert (report["matches"], report["fresh"]["matches"], report["unseen"]["matches"]) == (10, 5, 5)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("plains", "meadow", "plan.toml:5: scenarios.duel.unseen: 'meadow' is among the maps of the fit"),
        ("fsm", "fms", "plan.toml:2: generals: "),
        ("duel", "dual", "did you mean"),
        ("", "", "is an input of this command"),
    ],
)
def test_a_bad_plan_or_output_is_refused_before_any_match(crenel, tmp_path, old, new, cause):
    (plan := tmp_path / "plan.toml").write_text(PLAN.replace(old, new))
    reply = crenel("odds", plan, "-o", tmp_path / "mod.toml" if old else plan)
    assert reply.code == 2
    assert cause in reply.err
