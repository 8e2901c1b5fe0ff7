"""Names, times and counts, as they are said."""

from collections.abc import Sequence


def spoken(name: str) -> str:
    """A name from the rules as words.

    >>> spoken("take_mine"), spoken("four-kings")
    ('Take mine', 'Four kings')
    """
    return name.replace("_", " ").replace("-", " ").capitalize()


def clock(seconds: float) -> str:
    """
    >>> clock(65.9)
    '1:05'
    """
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def brief(number: float) -> str:
    """A count in five characters or so.

    >>> brief(1234.6), brief(12_345), brief(3.2e6)
    ('1,234', '12.3k', '3.2M')
    """
    if number < 10_000:
        return f"{int(number):,}"
    unit, suffix = (1e3, "k") if number < 999_500 else (1e6, "M") if number < 999_500_000 else (1e9, "B")
    return f"{number / unit:.3g}{suffix}"


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(items: Sequence[str]) -> str:
    """
    >>> listed(["Blue"]), listed(["Blue", "Red", "Pink"])
    ('Blue', 'Blue, Red and Pink')
    """
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
