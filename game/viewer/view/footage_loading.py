"""Starting a match or opening a replay, with its kernels compiled beforehand so that the window does not freeze."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...match.stage import Stage
from ...replay import Footage
from ...replay.frame_packing import pack_frames
from ...rules.rulebook import Rulebook
from ..insight.paths import PathPredictor
from ..insight.regions import stamp
from ..state.match_setup import MatchSetup


def start_live(setup: MatchSetup, rules: Rulebook) -> Footage:
    with replace(setup, units=None).start(rules) as match:  # one tick of a throwaway match compiles the simulation
        match.step(1)
        pack_frames([match.frame()])
        _compile_overlays(match.stage)
    return Footage.live(setup.start(rules))


def open_replay(path: Path) -> Footage:
    footage = Footage.open(path)
    _compile_overlays(footage.tape.segments[0].stage)
    return footage


def _compile_overlays(stage: Stage) -> None:
    PathPredictor(stage).compile()
    stamp.entry((np.zeros((2, 2)), np.zeros((2, 3))))
