"""The games need the engine and nothing else of Crenel, and no OpenGL until they open a window."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from crenel.engine.rules import Rule
from tetris import rules as tetris_rules
from tictactoe import rules as tictactoe_rules

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
LIBRARIES = {"numpy", "pydantic", "typer", *sys.stdlib_module_names}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level != 1:
            yield from (f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("game", ["tetris", "tictactoe"])
def test_a_game_imports_nothing_of_crenel_but_the_engine(game):
    names = {name for path in (EXAMPLES / game).rglob("*.py") for name in imports(path)}
    ours = {name for name in names if name.split(".")[0] not in LIBRARIES}
    assert ours
    assert not {name for name in ours if not name.startswith("crenel.engine.")}


def test_with_no_display_a_game_says_so_and_has_loaded_neither_opengl_nor_the_rts():
    script = """
import runpy, sys, tictactoe.__main__
sys.argv[1:] = ["watch"]
try:
    runpy.run_module("tetris", run_name="__main__")
finally:
    print({"arcade", "pyglet", "crenel.game", "crenel.tools", "crenel.data"} & sys.modules.keys())
"""
    if sys.platform != "linux":
        pytest.skip("only on Linux can the display be taken away")
    environment = os.environ | {"DISPLAY": ""}
    done = subprocess.run([sys.executable, "-c", script], cwd=EXAMPLES, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "set()\n")
    assert done.stderr == "there is no display to open a window on (DISPLAY is not set)\n"


@pytest.mark.parametrize("module", [tetris_rules, tictactoe_rules])
def test_every_key_is_described(module):
    tables = [value for value in vars(module).values() if isinstance(value, type) and issubclass(value, Rule)]
    described = [field.description for table in tables for field in table.model_fields.values()]
    assert described
    assert all(described)


def test_the_tutorials_python_runs(monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    (example,) = re.findall(r"```python\n(.*?)```", (EXAMPLES / "README.md").read_text(encoding="utf-8"), re.S)
    exec(example, namespace := {})
    assert namespace["rules"].well.width == 12
