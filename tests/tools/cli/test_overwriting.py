import pytest


@pytest.mark.parametrize("command", ["train -o", "schema -o", "schema --reference -o", "run --ticks 5 --log"])
def test_a_command_replaces_its_own_output_and_nobody_else_s(crenel, tmp_path, command):
    path = tmp_path / "keep.toml"
    assert [crenel(command, path).code for _ in range(2)] == [0, 0]
    path.write_text("units.archer.speed = 50")
    reply = crenel(command, path)
    assert (reply.code, path.read_text()) == (2, "units.archer.speed = 50")
    assert "did not write that file" in reply.err


def test_recording_senses_that_a_network_cannot_see_is_refused(crenel, tmp_path):
    crenel("examples new --inputs gold,time,castle_danger", tmp_path / "a.trn")
    reply = crenel("examples record", tmp_path / "a.trn", "fsm", "-n", 1, "--set", "rules.time_limit=30")
    assert reply.code == 2
    assert "gold, time: mostly above 1" in reply.err
