import math

import pytest

from crenel.engine.render.colors import mixed


@pytest.mark.parametrize(("share", "red"), [(0.5, 100), (-3, 0), (math.inf, 200), (math.nan, 0)])
def test_a_mix_lies_between_its_two_colors_whatever_the_share(share, red):
    assert mixed(0, 200, share) == red
