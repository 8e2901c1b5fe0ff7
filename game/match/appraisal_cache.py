"""Appraisals are kept in memory and on disk, under a digest of all that a trial depends on."""

import hashlib
from contextlib import suppress
from typing import Any

from platformdirs import user_cache_path
from pydantic import TypeAdapter, ValidationError

from ...engine.errors import InputError
from ...engine.io.files import write_text
from ..generals.appraisal import Appraisal
from ..model.rules import once_per_rulebook
from ..rules.packed_rules import is_edited_since_import, simulation_code
from ..rules.rulebook import Rulebook
from ..rules.tables import DRAWING_TABLES
from .appraising import appraise

_NOT_IN_TRIALS: dict[str, Any] = {
    **dict.fromkeys((*DRAWING_TABLES, "generals", "scenarios", "maps", "difficulties", "factions", "squads"), True),
    "rules": {"time_limit", "starting_gold", "salt", "fog", "army_limit"},
}
_MOST_IN_MEMORY = 256
_FEWEST_GOODS_ON_DISK = 6  # with fewer, the trials take no longer than finding the digest of the code

_FILE = TypeAdapter(Appraisal)
_known: dict[str, Appraisal] = {}


@once_per_rulebook
def appraisal_for(rules: Rulebook) -> Appraisal:
    """Plug-ins can change in ways that no digest shows, so with any the trials are held for each rulebook."""
    if rules.plugins.names:
        return appraise(rules)
    text = rules.model_dump_json(exclude=_NOT_IN_TRIALS) + repr(list(map(rules.lineage, rules.kinds)))
    if (key := hashlib.sha256(text.encode()).hexdigest()) not in _known:
        if len(_known) >= _MOST_IN_MEMORY:
            _known.clear()
        is_slow = len(rules.units) + len(rules.upgrades) >= _FEWEST_GOODS_ON_DISK and not is_edited_since_import()
        _known[key] = _from_disk(rules, key) if is_slow else appraise(rules)
    return _known[key]


def _from_disk(rules: Rulebook, key: str) -> Appraisal:
    """A cache that cannot be read or written only costs time."""
    path = user_cache_path("crenel") / "appraisals" / f"{simulation_code()[:16]}-{key[:32]}.json"
    with suppress(OSError, ValidationError):
        return _FILE.validate_json(path.read_bytes())
    found = appraise(rules)
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, _FILE.dump_json(found).decode())
    return found
