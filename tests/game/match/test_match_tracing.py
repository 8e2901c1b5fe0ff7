from collections import Counter

import pytest

from crenel.game import MatchSpec, load_rules
from crenel.game.match.tracing import MatchTracer
from crenel.game.systems.behavior import Behavior


@pytest.mark.parametrize(
    ("mods", "spec"),
    [
        ([], MatchSpec("classic", 3, generals=["fsm", "fuzzy"])),
        (["hit-and-run", "healers"], MatchSpec("skirmish", 3)),
        ([], MatchSpec("duel", 3, map="random")),
    ],
)
def test_a_traced_match_is_the_untraced_one(mods, spec):
    rules = load_rules(mods)
    with spec.start(rules) as match:
        usual = match.run(1500)
    assert MatchTracer(rules, spec).play(3, 1500).state_hash == usual.state_hash


def test_a_match_after_a_traced_one_counts_nothing(base):
    spec = MatchSpec("classic", 1)
    tracer = MatchTracer(base, spec)
    tracer.play(1, 300)
    before = list(tracer.rows())
    spec.play(base)
    assert list(tracer.rows()) == before


def test_the_counts_are_those_of_watching_every_tick(base):
    spec, seen = MatchSpec("classic", 1, generals=["fsm", "rusher"]), Counter()
    with spec.start(base) as match:
        stage = match.stage
        match.frame()
        for tick in range(1500):
            match.step()
            units = match.world[Behavior]
            for row in units["transition"][units["present"] & (units["since"] == tick) & (units["order"] > 0)]:
                seen.update([("behaviors", *stage.transitions[row])] if row >= 0 else [])
        seen.update(("generals", stage.generals[one.team - 1], one.rule) for one in match.frame().decisions)
    tracer = MatchTracer(base, spec)
    tracer.play(1, 1500)
    counted = {(family, machine, row): trace.fired for (family, machine, _, row), trace in tracer.rows()}
    assert {key: fired for key, fired in counted.items() if fired and key[0] != "squads"} == seen
    assert {key[0] for key in seen} == {"behaviors", "generals"}
    assert counted["squads", "column", "set_out"] > 0
