"""Numbers and results, in words."""

from collections.abc import Mapping

from ...engine.words import counted

ENDINGS = {
    "castle": "a fallen castle",
    "army": "a destroyed army",
    "trigger": "a trigger",
    "resigned": "a resignation",
    "time_limit": "the time limit",
    "stalemate": "a stalemate",
}


def number(value: float | None) -> str:
    """
    >>> number(2000.0), number(1.2000000000000002), number(None)
    ('2,000', '1.2', '-')
    """
    return "-" if value is None else f"{value:,.10g}"


def span(interval: tuple[float, float]) -> str:
    return "{:.1%} to {:.1%}".format(*interval)


def matches_on(matches: int, seeds: tuple[int, int]) -> str:
    first, last = seeds
    return counted(matches, "match", "matches") + (f", seed {first}" if first == last else f", seeds {first} to {last}")


def roster(counts: Mapping[str, int], form: str = "{count:,} {kind}") -> str:
    return ", ".join(form.format(count=count, kind=kind) for kind, count in counts.items() if count) or "none"


def amount(value: float, is_percent: bool) -> str:
    """
    >>> amount(0.256, True), amount(1234.56, False)
    ('25.6%', '1,234.6')
    """
    return f"{value:.1%}" if is_percent else f"{value:,.1f}"


def shift(value: float, is_percent: bool) -> str:
    """A change in a percentage is in points."""
    return f"{value * (100 if is_percent else 1):+z,.1f}"


def shifts(interval: tuple[float, float], is_percent: bool) -> str:
    return " to ".join(shift(end, is_percent) for end in interval)


def points(is_percent: bool) -> str:
    return " points" if is_percent else ""
