"""Names, times, counts, lists and values, written out for people."""

import json
from collections.abc import Sequence

_MOST_NAMES = 16  # in one message
_LONGEST_QUOTE = 40  # characters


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


def listed(items: Sequence[str], most: int | None = None, last: str = " and ") -> str:
    """Join items with commas, and `last` before the last one. Those past the first `most` are only counted.

    >>> listed(["Blue"]), listed(["Blue", "Red", "Pink"]), listed(["Blue", "Red", "Pink", "Teal"], most=2)
    ('Blue', 'Blue, Red and Pink', 'Blue, Red and 2 more')
    """
    if most is not None and len(items) > most:
        return listed([*items[:most], f"{len(items) - most:,} more"])
    return last.join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def name_list(names: Sequence[str]) -> str:
    """Names for an error message, with only commas between them."""
    return listed(names, _MOST_NAMES, ", ")


def shown(value: object) -> str:
    """A value as a message names it: briefly, and in the words of TOML."""
    match value:
        case dict():
            return "a table"
        case list():
            return "a list"
        case bool():
            return str(value).lower()
        case str():
            return quoted(value if len(value) <= _LONGEST_QUOTE else f"{value[:_LONGEST_QUOTE]}...")
        case _:
            return str(value)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
