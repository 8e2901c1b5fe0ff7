import pytest

from crenel.game import Match
from crenel.game.model.prices import value_of
from crenel.game.systems.team_history import MOST_SAMPLES


def test_samples_are_what_a_spectator_sees_at_their_times(base):
    seen = []
    with Match(base, "classic") as match:
        for _ in range(40):
            armies = [team.army_by_kind for team in match.frame().teams]
            match.step()  # mines and income are settled early in the sample's tick
            seen.append(list(zip(armies, match.frame().teams, strict=True)))
            match.step(24)
        result = match.run(0)
    assert result.period == 2.5
    for number, team in enumerate(result.teams):
        own = [teams[number] for teams in seen]
        assert team.history == {
            "income": [standing.income for _, standing in own],
            "mines": [standing.mines for _, standing in own],
            "army_value": [sum(value_of(base, kind) * count for kind, count in army.items()) for army, _ in own],
        }
        assert all(len(set(samples)) > 1 for samples in team.history.values())


def test_a_reload_keeps_the_samples_so_far_and_prices_the_later_ones_anew(base):
    with Match(base, "duel", armies=[{"archer": 1}] * 2) as match:
        match.step(10)
        match.reload(base.amended("test", {"units": {"archer": {"cost": 7}}}))
        assert match.run(20).teams[0].history["army_value"] == [value_of(base, "archer"), 7]


@pytest.mark.parametrize("tick_rate", [1, 7])
def test_a_long_match_keeps_every_other_sample(arena, tick_rate):
    field = arena(rules={"tick_rate": tick_rate, "time_limit": 5000})
    for _ in range(15):
        field.spawn("archer", 1, (20, 20))
        field.run(seconds=100)
    result = field.match.run(0)
    values, price = result.teams[0].history["army_value"], value_of(field.match.rules, "archer")
    assert MOST_SAMPLES / 2 < len(values) <= MOST_SAMPLES
    assert (len(values) - 1) * result.period < result.seconds <= len(values) * result.period
    assert values == [price * (round(number * result.period, 6) // 100 + 1) for number in range(len(values))]
