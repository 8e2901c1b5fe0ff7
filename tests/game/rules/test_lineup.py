from crenel.game.rules.lineup import apportion, line_up


def test_shares_do_not_depend_on_how_python_rounds_a_sum():
    """Added from the left, as before Python 3.12, these weights fall short of 1 and the shares are 1, 6 and 1."""
    assert apportion(8, (0.2, 0.7, 0.1)) == [2, 5, 1]


def test_a_large_map_is_stretched_only_once_its_own_room_runs_out(base, tmp_path):
    (path := tmp_path / "wide.map").write_text("type octile\nheight 164\nwidth 256\nmap\n" + ("." * 256 + "\n") * 164)
    rules, name = base.with_map(path)
    room = 16 * rules.scenarios["battle"].room_for  # it is four times as wide and as high as `plains`
    stretches = [line_up(rules, "battle", name, units=units).stretch for units in (room, 4 * room)]
    assert stretches == [1, 2]
