import numpy as np
import pytest

from crenel.engine.ai.examples import read_training_set
from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.game.generals.brain import BEHAVIORS, SENSES
from crenel.game.schooling import THESIS_EXAMPLES

OPEN_GATES = {"attack_ready": 1, "mine_chosen": 1}


def senses_of(**values):
    return {name: float((OPEN_GATES | values).get(name, 0)) for name in SENSES}


def think(brain, **values):
    activations = np.zeros(len(BEHAVIORS))
    brain.think(np.array(list(senses_of(**values).values())), activations)
    return dict(zip(BEHAVIORS, activations.tolist(), strict=True))


def test_it_is_the_network_of_the_thesis_and_knows_its_examples(base):
    network, examples = base.generals["neural"].network, read_training_set(THESIS_EXAMPLES)
    assert network.shape == "8-26-4"
    assert np.mean(([network.fire(row).output for row in examples.inputs] - examples.outputs) ** 2) <= 0.0005


def test_its_outputs_are_its_next_inputs(base):
    rule = base.generals["neural"]
    brain = rule.build()
    last = think(brain, castle_danger=0.5)
    inputs = rule.inputs_from(senses_of(army_advantage=3, mine_attack_advantage=-1), last)
    assert inputs.tolist() == [*last.values(), 0, 0, 1, 0]
    after = think(brain, army_advantage=3, mine_attack_advantage=-1)
    assert list(after.values()) == rule.network.fire(inputs).output.tolist()


def test_defense_grows_smoothly_with_danger(base):
    defense = [think(base.generals["neural"].build(), castle_danger=n / 10)["defend_castle"] for n in range(11)]
    assert defense[0] < 0.05 < 0.95 < defense[-1]
    assert 0 < min(np.diff(defense)) < max(np.diff(defense)) < 0.35


def test_an_attack_that_may_not_start_does_not_keep_it_from_mines(base):
    brain = base.generals["neural"].build()
    think(brain, army_advantage=1, attack_ready=0, mine_attack_advantage=1)
    assert brain.state == "take_mine"


def test_it_beats_a_rival_that_it_outnumbers_from_its_first_purchase():
    rules = load_rules(settings=['generals.idle={ brain = "fsm", start = "build_army" }'])
    with Match(rules, generals=["neural", "idle"]) as match:
        assert match.run().winner == 1


def test_a_decision_names_the_input_that_swung_it(base):
    brain = base.generals["neural"].build()
    think(brain, mine_attack_advantage=0.1)
    think(brain, mine_attack_advantage=0.3, castle_danger=0.9)
    reason = brain.reason(senses_of(castle_danger=0.9))
    assert (brain.state, reason.rule, reason.values["castle_danger"]) == ("defend_castle", "castle_danger", 0.9)
    assert reason.words.startswith("The foes at its castle number 90% of its army. That input went from 0% to 90%")


def test_a_snapshot_keeps_what_it_remembers(base):
    with Match(base, generals=["neural", "neural"]) as match:
        match.step(300)
        snapshot = match.snapshot()
        first = match.run(300).state_hash
        match.restore(snapshot)
        assert match.run(300).state_hash == first


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ('network.inputs=["gold"]', "needs 2 numbers"),
        ('network.inputs=["golds"]', "did you mean 'gold'"),
        ('network.outputs=["a", "b", "c", "d"]', "each behavior once"),
        ("gates.gold=luck", "unknown sense 'luck'"),
    ],
)
def test_a_network_that_does_not_fit_is_refused(setting, words):
    with pytest.raises(InputError, match=words):
        load_rules(settings=[f"generals.neural.{setting}"])
