from contextlib import nullcontext
from random import Random

from crenel.tools.fuzz import viewer
from crenel.tools.fuzz.target import TargetName, open_target


def test_a_changed_replay_that_opens_can_be_drawn(window, monkeypatch):
    monkeypatch.setattr(viewer, "hidden_window", lambda *_, **__: nullcontext(window))
    with open_target(TargetName.VIEWER) as target:
        seeds, random = target.seeds(), Random(1)
        assert sum(target.accepts(target.mutate(seed, random)) for seed in seeds * 2) > 0
