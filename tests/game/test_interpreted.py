"""NUMBA_DISABLE_JIT=1 is read at import, so each side runs in a process of its own."""

import os
import subprocess
import sys

PROGRAM = """
from crenel.engine.ecs import state_hash
from crenel.engine.jit.compiling import INTERPRETED
from crenel.engine.space.strategies import Strategy
from crenel.game import Match, load_rules
from crenel.tools.lab.paths import Query, solve
import numpy as np

print(INTERPRETED)
small = ["maps.random.generate.size=[25, 25]", "maps.random.generate.mines=3"]
small.append("rules.appraisal={ fights = 10, band = 3, seconds = 10, rest = 5, service = 5 }")
rules = load_rules(["healers", "hit-and-run", "miser", "pikemen", "siegecraft"], small)
fog = rules.amended("fog", {"rules": {"fog": True}})
generals, army = list(rules.generals), dict.fromkeys(rules.units, 1)
for seed, pair in enumerate(zip(generals[::2], (generals * 2)[1::2])):
    with Match(fog if seed % 2 else rules, "skirmish", seed, map="random", generals=pair, armies=[army, army]) as match:
        match.step(60 if seed else 400)
        print(pair, state_hash(match.world), match.frame().figures.tobytes().hex())
        assert seed or match.frame().teams[0].losses

for strategy in Strategy:
    found = solve(np.random.default_rng(1).integers(0, 6, (9, 9)), [Query((0, 0), (8, 8))], strategy)
    print(found.lengths, found.expanded)
"""


def test_kernels_that_run_as_python_play_the_same_matches_and_find_the_same_paths():
    compiled, interpreted = (
        subprocess.check_output(
            [sys.executable, "-W", "error::RuntimeWarning", "-c", PROGRAM], env=os.environ | {"NUMBA_DISABLE_JIT": off}
        ).splitlines()
        for off in "01"
    )
    assert (compiled[0], interpreted[0]) == (b"False", b"True")
    assert compiled[1:] == interpreted[1:]
