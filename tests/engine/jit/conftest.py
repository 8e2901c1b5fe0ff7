import sys
from types import ModuleType

import pytest

HEADER = """
import numpy as np
from enum import IntEnum
from typing import NamedTuple
from crenel.engine.ecs import Array, Record, Rows, blank, helper, kernel
"""


@pytest.fixture
def load(monkeypatch, tmp_path):
    """Run source as a new module, as a plug-in's is run. The cache of machine code starts empty."""
    monkeypatch.setattr("crenel.engine.jit.caching.user_cache_path", lambda _: tmp_path)

    def load(source, name="plugin"):
        module = ModuleType(name)
        monkeypatch.setitem(sys.modules, name, module)
        exec(compile(HEADER + source, f"{name}.py", "exec"), vars(module))
        return module

    return load
