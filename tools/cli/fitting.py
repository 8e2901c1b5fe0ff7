"""Fitting a table to a terminal without breaking a word or a number."""

from collections.abc import Iterable, Iterator, Sequence

from rich.measure import Measurement

_ROOMY, _TIGHT = 3, 2  # characters between two columns


def gap_for(needs: Sequence[Measurement], room: int) -> int:
    return _ROOMY if _span([need.maximum for need in needs], _ROOMY) <= room else _TIGHT


def fit(needs: Sequence[Measurement], room: int, gap: int) -> Iterator[dict[int, int]]:
    """The width of each column, in as many tables as it takes. Each table begins with the first column.

    A column's minimum is its longest word. Only a word that would take over half the room is broken.

    >>> list(fit([Measurement(4, 9), Measurement(5, 5)], room=15, gap=3))
    [{0: 7, 1: 5}]
    >>> list(fit([Measurement(4, 4), Measurement(5, 5), Measurement(5, 5)], room=15, gap=3))
    [{0: 4, 1: 5}, {0: 4, 2: 5}]
    """
    least = [need.minimum for need in needs]
    if _span(least, gap) > room:
        least = [min(width, max((room - gap) // 2, 1)) for width in least]
    groups = [[0]]
    for column in range(1, len(needs)):
        if len(groups[-1]) > 1 and _span([least[one] for one in (*groups[-1], column)], gap) > room:
            groups.append([0])
        groups[-1].append(column)
    for group in groups:
        widths = {column: min(needs[column].maximum, room) for column in group}
        while _span(widths.values(), gap) > room and (loose := [one for one in group if widths[one] > least[one]]):
            widths[max(loose, key=widths.__getitem__)] -= 1
        yield widths


def _span(widths: Iterable[int], gap: int) -> int:
    return sum(width + gap for width in widths) - gap
