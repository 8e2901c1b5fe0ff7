"""From a file to a checked `Rule`, in one call."""

from collections.abc import Iterable
from pathlib import Path

from .layers import read_layer, setting_layer
from .merging import merge
from .schema_errors import Model
from .validation import validate


def read_rules(model: type[Model], *paths: Path | str, settings: Iterable[str] = ()) -> Model:
    """Lay each file or folder over those before it, then each `KEY=VALUE`, and check the outcome against `model`.

    One `RulesError` lists every mistake, with its file and line.
    """
    return validate(merge([*map(read_layer, paths), *map(setting_layer, settings)]), model)
