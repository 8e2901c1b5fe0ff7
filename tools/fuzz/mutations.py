"""Small, seeded changes to bytes, text and JSON. Those that keep the syntax valid get deepest into a reader."""

import json
import math
import re
from collections.abc import Iterator
from copy import deepcopy
from random import Random
from typing import Any

NUMBERS = (0, 1, -1, 2, 3, 9, 100, 127, 2**15 - 1, 2**31 - 1, 2**31, 2**63, 10**15, -(10**15), 10**400)
FRACTIONS = (0.5, -0.5, 1e-320, 1e6, -1e6, 1e15, 1e39, 1e308, -1e308, math.inf, -math.inf, math.nan)
TEXTS = ("", " ", ".", "\n", "\0", "{0}", "%", "[/]", "\N{SUPERSCRIPT TWO}", "\N{CROWN}", "\ud800", "w" * 300)

_TOKEN = re.compile(rb"-?\d+(?:\.\d+)?|\w+|\s+|.", re.DOTALL)
_ODD_NUMBERS = [str(number).encode() for number in NUMBERS + FRACTIONS]
_ODD_TOKENS = [text.encode(errors="replace") for text in (*TEXTS, *"\"',;()[]{}<>=-*/\\\t\r")]
_ODD_VALUES = (None, True, [], {}, [[]], {"": {}}, *NUMBERS, *FRACTIONS, *TEXTS)


def mutate_bytes(data: bytes, random: Random) -> bytes:
    start = random.randint(0, len(data))
    end = start + random.choice((0, 1, 1, 4, 50, len(data)))
    new = random.choice((b"", random.randbytes(1), random.randbytes(4), b"\xff" * 4, data[start:end] * 2))
    return data[:start] + new + data[end:]


def mutate_text(data: bytes, random: Random) -> bytes:
    """Replace, drop or repeat a number, a word, or a few tokens in a row."""
    tokens: list[bytes] = _TOKEN.findall(data)
    if not tokens or random.random() < 0.1:
        return mutate_bytes(data, random)
    numbers = [at for at, token in enumerate(tokens) if token[-1:].isdigit()]
    words = [at for at, token in enumerate(tokens) if token[:1].isalpha()]
    match random.randrange(5):
        case 0 | 1 if numbers:
            tokens[random.choice(numbers)] = random.choice(_ODD_NUMBERS)
        case 2 if words:
            tokens[random.choice(words)] = tokens[random.choice(words)]
        case 3:
            tokens[random.randrange(len(tokens))] = random.choice(_ODD_TOKENS)
        case _:
            start = random.randrange(len(tokens))
            span = slice(start, start + random.choice((1, 2, 5, 20)))
            tokens[span] *= random.choice((0, 0, 2, 60, 400))
    return b"".join(tokens)


def mutate_json(data: bytes, random: Random) -> bytes:
    """Replace, drop or rename one value, or replace all of one name. What is not JSON is changed as text."""
    try:
        root = [json.loads(data)]
        places = list(_places(root))
    except (ValueError, RecursionError):
        return mutate_text(data, random)
    # By name first, or the few values near the top would be lost among the many below.
    name = random.choice(list(dict.fromkeys(key for _, key in places)))
    same_name = [(holder, key) for holder, key in places if key == name]
    holder, key = random.choice(same_name)
    old = holder[key]
    match random.randrange(8):
        case 0 if holder is not root:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[random.choice(TEXTS)] = holder.pop(key)
        case 2:
            holder[key] = random.choice(_ODD_VALUES)
        case 3:
            holder[key] = deepcopy(random.choice([one[at] for one, at in places if type(one[at]) is type(old)]))
        case 4:
            holder[key] = _of_its_type(old, random)
        case _:
            new = _of_its_type(old, random)
            for one, at in same_name if isinstance(name, str) else [(holder, key)]:
                if type(one[at]) is type(old):
                    one[at] = new
    return json.dumps(root[0]).encode()


def _of_its_type(old: object, random: Random) -> object:
    match old:
        case bool():
            return not old
        case int():
            return random.choice(NUMBERS)
        case float() | None:
            return random.choice(NUMBERS + FRACTIONS)
        case str():
            return random.choice(TEXTS)
        case list():
            return old * random.choice((0, 2))
        case _:
            return {}


def _keys(value: Any) -> list[Any]:
    return list(value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ())


def _places(holder: Any) -> Iterator[tuple[Any, Any]]:
    for key in _keys(holder):
        yield holder, key
        yield from _places(holder[key])
