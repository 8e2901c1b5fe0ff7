import numpy as np

from crenel.game.generals.brain import BEHAVIORS, SENSES


def settled(brain, **senses):
    activations = np.zeros(4)
    for _ in range(12):
        brain.think(np.array([senses.get(name, 0.0) for name in SENSES], float), activations)
    return dict(zip(BEHAVIORS, activations.tolist(), strict=True))


def test_its_defense_grows_with_the_danger(base):
    levels = [settled(base.generals["fuzzy"].build(), castle_danger=n / 10)["defend_castle"] for n in range(4)]
    assert levels[0] == 0
    assert levels == sorted(set(levels))


def test_it_can_attack_and_defend_at_once(base):
    levels = settled(base.generals["fuzzy"].build(), castle_danger=0.1, attack_ready=1, assault_advantage=2)
    assert levels["attack_castle"] > levels["defend_castle"] > 0.1


def test_an_attack_goes_on_at_odds_that_would_not_start_one(base):
    brain, activations = base.generals["fuzzy"].build(), np.zeros(4)
    odds = {"attack_ready": 1, "attackers": 12, "assault_advantage": -0.3, "enemy_castle_health": 1}
    assert settled(brain, **odds)["attack_castle"] == 0
    activations[list(BEHAVIORS).index("attack_castle")] = 1
    brain.think(np.array([odds.get(name, 0.0) for name in SENSES], float), activations)
    assert activations[list(BEHAVIORS).index("attack_castle")] == 1


def test_its_reason_is_the_strongest_rules(base):
    brain, senses = base.generals["fuzzy"].build(), dict.fromkeys(SENSES, 0.0) | {"party": 3, "party_advantage": 3}
    settled(brain, **senses)
    reason = brain.reason(senses)
    assert (brain.state, reason.rule, reason.values) == ("take_mine", "raid", {"party": 3, "party_advantage": 3})
    assert reason.words == (
        "Its party has 3 units and is 300% stronger than the foes near the mine, so its raid rule is 100% true"
    )
