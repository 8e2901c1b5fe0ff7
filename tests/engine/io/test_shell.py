import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.io.shell import command_line


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell's quoting")
@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text()))
def test_a_posix_shell_reads_the_words_back(words):
    assert shlex.split(command_line(words)) == words


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\mods\a.toml", r"C:\mods\a.toml"),
        (Path("my mod.toml"), '"my mod.toml"'),
        ("fsm,fuzzy", '"fsm,fuzzy"'),
        ("a&b", '"a&b"'),
        ('rules.name="x"', r'"rules.name=\"x\""'),
        ("my mods\\", '"my mods\\\\"'),
        ("", '""'),
    ],
)
def test_windows_gets_double_quotes(monkeypatch, word, quoted):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = command_line(["crenel", word])
    assert line == f"crenel {quoted}"
