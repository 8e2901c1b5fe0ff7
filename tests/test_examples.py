"""The examples in docstrings and in the manual run."""

import doctest
import importlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MODULES = [
    ".".join(("crenel", *path.relative_to(ROOT).with_suffix("").parts))
    for folder in ("engine", "game", "tools")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>>" in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_docstring_examples(name):
    results = doctest.testmod(importlib.import_module(name))
    assert results.attempted
    assert not results.failed


def test_the_python_page(capsys):
    namespace = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.S):
        exec(example, namespace)
    assert "castle" in capsys.readouterr().out
