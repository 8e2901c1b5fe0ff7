import pytest

from crenel.tools.lab.balance.goal_file import read_goals


@pytest.fixture
def goals_of(tmp_path, base_rules):
    def read(text, rules=base_rules):
        (tmp_path / "g.toml").write_text(f"[[goals]]\n{text}")
        return read_goals(tmp_path / "g.toml", rules).goals

    return read
