import pickle
from pathlib import Path

import pytest

from crenel.engine.io.files import UnreadableError
from crenel.engine.record.blocks import DamagedError
from crenel.engine.rules import Problem, RulesError


@pytest.mark.parametrize(
    "error",
    [
        UnreadableError(Path("a.csv"), "is empty"),
        DamagedError(Path("a.crenel"), "it is cut"),
        RulesError([Problem("a.toml", 3, ("units",), "is wrong")], ["maps"]),
    ],
)
def test_an_error_comes_back_whole_from_another_process(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
