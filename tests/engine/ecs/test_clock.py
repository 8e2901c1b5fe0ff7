import numpy as np

from crenel.engine.ecs import Array, kernel, random_signed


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
