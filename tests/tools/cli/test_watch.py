"""What `crenel watch` refuses before it looks for a display."""

import pytest
from typer.testing import CliRunner

from crenel.engine.errors import InputError
from crenel.tools.cli.app import app


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("gone.crenel", "there is no such file"),
        ("junk.crenel", "junk.crenel: "),
        ("junk.crenel --seed 1 --mod pikemen", "--seed and --mod cannot go with one"),
        ("junk.crenel --at nan", "0 or more seconds"),
        ("skirmish --at 5", "--at is for a replay"),
    ],
)
def test_a_replay_that_cannot_be_watched_is_refused(arguments, complaint, tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "junk.crenel").write_text("junk" * 20)
    with pytest.raises(InputError, match=complaint):
        CliRunner().invoke(app, ["watch", *arguments.split()], catch_exceptions=False)
