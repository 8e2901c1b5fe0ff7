import math

import pytest

from crenel.game import Match
from crenel.game.replay import Footage


@pytest.fixture(scope="session")
def siege(rules):
    """A whole match, played to its end, in few frames."""
    rules = rules.amended("test", {"viewer": {"recording": {"frames": 1}}})
    with Footage.live(Match(rules, "siege", seed=1)) as footage:
        footage.extend(math.inf)
        yield footage
