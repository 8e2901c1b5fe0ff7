import numpy as np
import pytest

from crenel.engine.space.heap import new_heap, pop, push
from crenel.engine.space.neighbors import clear, count_groups, insert, new_neighbors, sort


@pytest.mark.parametrize("points", [0, 1, 20, 200])
def test_counts_agree_with_checking_every_point(points):
    random = np.random.default_rng(points)
    places, groups = random.random((points, 2)) * (900, 500), random.integers(3, size=points)
    index, counts = new_neighbors((900, 500), points, 32), np.zeros(3, int)
    for _ in range(2):
        clear(index)
        for row, (x, y) in enumerate(places):
            insert(index, 0, x, y, 8, row, groups[row])
        sort(index)
    for x, y, radius in random.random((15, 3)) * (1100, 700, 300) - (100, 100, 0):
        count_groups(index, x, y, radius, counts)
        near = np.linalg.norm(places - (x, y), axis=1) <= radius
        assert counts.tolist() == np.bincount(groups[near], minlength=3).tolist()


def test_the_heap_gives_back_the_lowest_first():
    priorities = np.random.default_rng(0).random(200)
    heap = new_heap(200)
    for payload, priority in enumerate(priorities):
        push(heap, priority, payload)
    assert [pop(heap) for _ in priorities] == np.argsort(priorities).tolist()
