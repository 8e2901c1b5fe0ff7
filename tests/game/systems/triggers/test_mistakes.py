"""What `check` and `trace` say of statuses and triggers."""

import pytest

from crenel.engine.rules import RulesError
from crenel.game import MatchSpec, load_rules
from crenel.game.match.tracing import MatchTracer


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("units.archer.triggers.a = { damage = 1 }", "needs either `on` or `every`"),
        ("units.archer.triggers.a = { on = 'hit', every = 1, damage = 1 }", "needs either `on` or `every`"),
        ("units.archer.triggers.a = { on = 'hit', apply = 'slw' }", "unknown status 'slw'; did you mean 'slow'"),
        ("units.archer.triggers.a = { on = 'hit', spawn = 'castle' }", "unknown unit 'castle'"),
        ("units.archer.triggers.a = { on = 'hit', heal = '2 * blw' }", "did you mean 'blow'"),
        ("units.archer.triggers.a = { on = 'hit', heal = 1, when = 'at_goal' }", "unknown sense"),
        ("units.archer.triggers.a = { on = 'hit', heal = 1, to = 'friends' }", "add radius"),
        ("units.archer.triggers.a = { on = 'hit', heal = 1, most = 2 }", "does nothing unless"),
        ("units.archer.triggers.a = { on = 'hit', heal = 1, only = ['archr'] }", "did you mean 'archer'"),
        ("statuses.x.scale.weapon.damge = 2", "did you mean 'weapon.damage'"),
        ("statuses.x.scale.cost = 2", "number that a status can change"),
        ("statuses.x.scale.weapon.bonus.archr = 2", "did you mean 'archer'"),
        ("statuses.gold.stun = true", "name of a sense"),
        ("units.archer.triggers.a = { on = 'hit', heal = 1, when = 'enemy_archr' }", "did you mean 'enemy_archer'"),
        (
            "behaviors.errand.transitions.a = { from = '*', to = 'march', priority = 1, when = 'other_archer' }",
            "unknown sense",
        ),
        ("statuses.health.stun = true", "name of a sense"),
    ],
)
def test_a_mistake_is_named_at_its_line(tmp_path, line, message):
    (tmp_path / "mod.toml").write_text(f"statuses.slow.scale.speed = 0.5\n{line}")
    with pytest.raises(RulesError, match=f"mod.toml:2: .*{message}"):
        load_rules([tmp_path / "mod.toml"])


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ("on = 'hit'", "does nothing"),
        ("on = 'death', heal = 5", "dead by then"),
        ("on = 'death', spawn = 'archer'", None),
        ("on = 'kill', to = 'other', damage = 5", "dead by then"),
        ("on = 'kill', to = 'other', spawn = 'archer'", None),
        ("every = 1, to = 'other', damage = 5", "no other party"),
        ("every = 1, heal = 5, when = 'health < 50'", "always true"),
        ("every = 1, heal = 5, when = 'health < 0.5'", None),
        ("every = 1, heal = 5, when = 'enemy_archer > 1'", "always false"),
        ("every = 1, damage = 'blow'", "`blow` is always 0"),
        ("on = 'hurt', damage = 'blow', when = 'other_health > 0.5'", None),
        ("on = 'tick', heal = 1, when = 'other_health > 0.5'", "`other_health` is always 0"),
        ("every = 1, heal = 1, when = 'stacks > 1'", "always false"),
        ("every = 1, spawn = 'archer', count = 2001", "2,000 units"),
    ],
)
def test_a_row_that_cannot_work_gets_a_warning(tmp_path, row, warning):
    (tmp_path / "mod.toml").write_text(f"units.archer.triggers.a = {{ {row} }}")
    found = [problem.message for problem in load_rules([tmp_path / "mod.toml"]).warnings]
    assert [warning in message for message in found] == [True] * bool(warning)


@pytest.mark.parametrize(
    ("row", "status", "warning"),
    [
        ("apply = 's'", "stacks = 2, triggers.b = { every = 1, when = 'stacks > 2', damage = 1 }", "always false"),
        ("apply = 's'", "stacks = 2, triggers.b = { every = 1, when = 'stacks > 1', damage = 1 }", None),
        ("apply = 's'", "seconds = 1, triggers.b = { every = 2, damage = 1 }", "only if the status is renewed"),
        ("apply = 's'", "seconds = 2, triggers.b = { every = 2, damage = 'other_health' }", None),
        ("apply = 's'", "boost.regeneration.rate = 1", "changes nothing"),
        ("apply = 's'", "boost.regeneration.rate = 1, scale.weapon.damage = 2", None),
        ("apply = 's'", "scale.income.gold = 2", "changes nothing"),
        ("apply = 's', to = 'other'", "scale.income.gold = 2", None),
        ("apply = 's'", "scale.resist.fire = 2", None),
        ("cure = 's'", "stun = true", "no trigger or upgrade applies it"),
    ],
)
def test_a_status_that_cannot_work_gets_a_warning(tmp_path, row, status, warning):
    (tmp_path / "mod.toml").write_text(
        f"units.archer.triggers.a = {{ on = 'hit', {row} }}\nstatuses.s = {{ {status} }}"
    )
    found = [problem.message for problem in load_rules([tmp_path / "mod.toml"]).warnings]
    assert [warning in message for message in found] == [True] * bool(warning)


def test_a_trace_counts_each_row_and_says_why_one_never_fired(tmp_path):
    (tmp_path / "mod.toml").write_text("""
        [units.infantry.triggers]
        born = { on = "spawn", heal = 1 }
        gone = { on = "death", pay.gold = 1 }
        taken = { on = "capture", heal = 1 }
        huge = { on = "hit", when = "blow > 1000", heal = 1 }
        lone = { on = "hit", to = "other", only = ["archer"], damage = 1 }
        rich = { on = "hit", when = "enemy_cavalry and gold < 0", heal = 1 }
        rare = { on = "hit", chance = 0, heal = 1 }
    """)
    rules, spec = load_rules([tmp_path / "mod.toml"]), MatchSpec("duel", 1, armies=[{"infantry": 5}, {"cavalry": 30}])
    tracer = MatchTracer(rules, spec)
    with spec.start(rules) as match:
        assert tracer.play(1).state_hash == match.run().state_hash
    rows = {key[-1]: (row.fired, row.cause) for key, row in tracer.rows() if key[:2] == ("units", "infantry")}
    never = {"taken": (0, "not_tried"), "huge": (0, "never_held"), "rare": (0, "unlucky"), "lone": (0, "no_recipient")}
    assert rows == {"born": (5, None), "gone": (5, None), "rich": (0, "never_held"), **never}
