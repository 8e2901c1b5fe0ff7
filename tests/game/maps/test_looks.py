import pytest

from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.game.replay import Footage
from crenel.game.rules.packed_rules import PackedRules

AUTUMN = {"haze": "#806040", "terrain": {"forest": {"color": "#b06020", "scenery": {"reeds": 2}}}}


def with_look(look, name="autumn"):
    return load_rules().amended("test", {"looks": {"autumn": look}, "maps": {"random": {"look": name}}})


def test_a_look_replaces_only_the_keys_that_it_sets_and_only_on_its_maps():
    rules = with_look(AUTUMN)
    usual = {name: terrain.look for name, terrain in rules.terrain.items()}
    autumn = rules.look_of("random").terrain
    assert list(autumn) == list(usual)
    assert (autumn["forest"].color, autumn["forest"].scenery) == ("#b06020", {"reeds": 2})
    assert (autumn["forest"].rim, autumn["forest"].layer) == (usual["forest"].rim, usual["forest"].layer)
    assert autumn["water"] == usual["water"]
    assert rules.look_of("crossing").terrain == usual


@pytest.mark.parametrize(
    ("look", "name", "message"),
    [
        (AUTUMN, "autum", r"maps\.random\.look.*'autumn'"),
        ({"terrain": {"forrest": {"color": "#b06020"}}}, "autumn", "did you mean 'forest'"),
        ({"terrain": {"forest": {"color": "#b06020", "scenery": {"treez": 1}}}}, "autumn", "did you mean 'trees'"),
        ({"terrain": {"bridge": {"color": "#b06020", "over": "watr"}}}, "autumn", "did you mean 'water'"),
    ],
)
def test_a_wrong_name_is_an_error(look, name, message):
    with pytest.raises(InputError, match=message):
        with_look(look, name)


def test_stored_results_hold_for_another_look():
    plain, autumn = (PackedRules.of(rules, "duel", "random") for rules in (load_rules(), with_look(AUTUMN)))
    assert plain.fingerprint == autumn.fingerprint


def test_a_replay_keeps_the_look_of_a_generated_map(tmp_path):
    rules = with_look(AUTUMN)
    with Footage.live(Match(rules, "skirmish", map="random")) as live:
        live.save(tmp_path / "autumn.crenel")
    with Footage.open(tmp_path / "autumn.crenel") as footage:
        assert footage.around(0)[0].rules.look_of("random") == rules.look_of("random")
