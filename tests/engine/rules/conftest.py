from itertools import count
from textwrap import dedent

import pytest

from crenel.engine.rules import merge, read_layer


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in an empty working folder, so that messages hold short paths."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(dedent(text).encode() if isinstance(text, str) else text)
        return name

    return write


@pytest.fixture
def stack(write):
    """Merge texts as the layers 1.toml, 2.toml and so on."""

    def stack(*texts):
        layers = [read_layer(write(f"{number}.toml", text)) for number, text in zip(count(1), texts)]
        return merge(layers, families=("cars", "drivers"), opaque=[("races", "*", "overrides")])

    return stack
