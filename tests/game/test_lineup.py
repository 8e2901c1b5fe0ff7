from crenel.game.lineup import apportion


def test_shares_do_not_depend_on_how_python_rounds_a_sum():
    """Added from the left, as before Python 3.12, these weights fall short of 1 and the shares are 1, 6 and 1."""
    assert apportion(8, (0.2, 0.7, 0.1)) == [2, 5, 1]
