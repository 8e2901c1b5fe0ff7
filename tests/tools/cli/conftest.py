import json
import sys
from typing import NamedTuple

import pytest

from crenel.tools.cli import main


class Reply(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def crenel(monkeypatch, capsys):
    """Run a command line in this process. Arguments that hold spaces go after the first."""
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setenv("TTY_COMPATIBLE", "0")

    def call(words, *more):
        monkeypatch.setattr(sys, "argv", ["crenel", *words.split(), *map(str, more)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Reply(ended.value.code, *capsys.readouterr())

    return call
