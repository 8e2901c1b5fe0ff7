import pytest

from crenel.game import Match, load_rules
from crenel.game.story.place_names import Places

RULES = load_rules()


@pytest.mark.parametrize("name", [name for name in RULES.maps if RULES.castle_teams(name)])
def test_each_mine_of_a_shipped_map_has_a_name_of_its_own(name):
    with Match(RULES, map=name) as match:
        places = Places(match.stage, match.frame())
    assert len(set(map(places.name, places.mines))) == len(places.mines) > 1
