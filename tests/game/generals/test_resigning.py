"""A general resigns by a condition in TOML."""

import pytest
import tomli_w

from crenel.engine.rules.problems import RulesError
from crenel.game import Match, load_rules
from crenel.game.match.spec import MatchSpec
from crenel.game.match.tracing import MatchTracer
from crenel.game.model.frame import Outcome
from crenel.game.story.news import NewsWriter

OUTNUMBERED = "enemy_army > 3 * army"


def quitter(**keys):
    return {"quitter": {"extends": "idle", "resign": OUTNUMBERED, "resign_after": 5, **keys}}


def rules_with(tmp_path, **tables):
    (mod := tmp_path / "mod.toml").write_text(tomli_w.dumps(tables))
    return load_rules([mod])


def test_it_resigns_once_the_condition_has_held_without_a_break(arena):
    field = arena(generals=["quitter", "idle"], mod={"generals": quitter()})
    field.spawn("infantry", 2, (50, 30), 4)
    field.run(4)
    field.spawn("infantry", 1, (5, 5), 2)
    field.run(6)
    assert not field.match.outcome
    field.spawn("infantry", 2, (50, 30), 3)
    result = field.match.run(200)
    assert (result.winner, result.reason, [team.resigned for team in result.teams]) == (2, "resigned", [True, False])
    assert result.seconds == pytest.approx(15, abs=1.2)


def test_a_scenarios_condition_is_for_the_generals_that_have_none(arena):
    mod = {"generals": quitter(resign="false"), "scenarios": {"arena": {"resign": "time > 1"}}}
    field = arena(generals=["quitter", "idle"], mod=mod)
    field.spawn("infantry", 2, (50, 30), 4)
    field.run(30)
    assert field.match.outcome == Outcome(1, "resigned")


def test_two_that_resign_together_draw(arena):
    field = arena(mod={"scenarios": {"arena": {"resign": "time > 1"}}})
    field.spawn("infantry", 2, (50, 30))
    field.run(30)
    assert field.match.outcome == Outcome(None, "resigned")


def test_its_ally_fights_on(arena):
    scenario = {"generals": ["fsm"] * 3, "alliances": [[1, 3]]}
    field = arena(generals=["quitter", "idle", "idle"], mod={"generals": quitter(), "scenarios": {"arena": scenario}})
    field.spawn("infantry", 2, (50, 30), 4)
    field.run(10)
    frame = field.match.frame()
    assert ([team.alive for team in frame.teams], frame.outcome) == ([False, True, True], None)
    assert [event.text for event in frame.events if event.what == "defeated"] == ["resigned"]
    assert " resigns, but " in NewsWriter(field.match.stage, frame).resignation(1).text


def test_nobody_resigns_in_classic(base):
    assert not base.scenarios["classic"].resign
    assert not any(general.resign for general in base.generals.values())


@pytest.mark.parametrize(("family", "name"), [("generals", "fsm"), ("scenarios", "classic")])
def test_check_knows_the_condition(tmp_path, family, name):
    with pytest.raises(RulesError, match=rf"mod.toml:2: {family}.{name}.resign: .*'army'"):
        rules_with(tmp_path, **{family: {name: {"resign": "armyy == 0"}}})
    rules = rules_with(tmp_path, **{family: {name: {"resign": "castle_health < 30"}}})
    assert any("resign" in str(warning) and "always" in str(warning) for warning in rules.warnings)


def test_a_trace_counts_the_decisions_at_which_it_held(tmp_path):
    rules = rules_with(
        tmp_path, scenarios={"classic": {"resign": "time > 4.5"}}, generals={"turtle": {"resign": "mines > 6"}}
    )
    tracer = MatchTracer(rules, MatchSpec("classic", 1, generals=("fsm", "turtle")))
    result, rows = tracer.play(1), dict(tracer.rows())
    assert (rows["scenarios", "classic", "resign"].fired, rows["generals", "turtle", "resign"].fired) == (21, 0)
    assert "mines" in rows["generals", "turtle", "resign"].why
    with Match(rules, "classic", 1, generals=["fsm", "turtle"]) as match:
        assert match.run().state_hash == result.state_hash


def test_heirs_inherit_the_condition_unless_they_opt_out(tmp_path):
    rules = rules_with(tmp_path, generals={"fsm": {"resign": "time > 1"}, "turtle": {"resign": "false"}})
    found = {name: general.resign for name, general in rules.generals.items() if general.resign}
    assert found == {"fsm": "time > 1", "rusher": "time > 1", "turtle": "false"}
