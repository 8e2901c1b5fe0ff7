import importlib
import sys

import numpy as np

from crenel.engine.ecs import Array, kernel, random_signed

HELPER = "from crenel.engine.ecs import helper\n@helper\ndef bump(x):\n    return x + {}\n"
KERNEL = "from crenel.engine.ecs import kernel\nfrom far import bump\n@kernel\ndef run(x):\n    return bump(x)\n"


def test_the_cache_notices_a_change_to_a_helper_in_another_file(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "near.py").write_text(KERNEL)
    for amount in (1, 200):
        (tmp_path / "far.py").write_text(HELPER.format(amount))
        importlib.invalidate_caches()
        assert importlib.import_module("near").run(1) == 1 + amount
        del sys.modules["near"], sys.modules["far"]


@kernel
def fill(out: Array, seed: int, purpose: int) -> None:
    for i in range(len(out)):
        out[i] = random_signed(seed, i // 100, i % 100, purpose)


def test_draws_are_even_repeatable_and_unrelated():
    first, again, other_seed, other_purpose = rows = np.zeros((4, 20_000))
    for row, arguments in zip(rows, [(1, 1), (1, 1), (2, 1), (1, 2)], strict=True):
        fill(row, *arguments)
    assert (first == again).all()
    assert np.histogram(first, 10, (-1, 1))[0].min() > 1850
    for other in (other_seed, other_purpose, np.roll(first, 1), np.roll(first, 100)):
        assert abs(np.corrcoef(first, other)[0, 1]) < 0.03
