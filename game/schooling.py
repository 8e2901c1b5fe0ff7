"""From a trained network to a mod that defines a general, and back from a saved file to its network."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from ..data import FOLDER
from ..engine.ai.examples import NEXT, TrainingSet, read_training_set
from ..engine.ai.network import NetworkRule
from ..engine.ai.training import Training
from ..engine.errors import InputError, unknown
from ..engine.files import replacing
from ..engine.rules import Problem, RulesError, merge, read_layer, validate
from ..engine.rules.families import DEFAULT
from ..engine.rules.layers import FORMAT
from ..engine.sheets import plain_name
from .generals.brain import BEHAVIORS
from .generals.neural import SIGNALS, NeuralRule
from .loading import load_rules

PARENT = "neural"
"""The shipped general that trained ones extend, for its commitment and tactics."""
THESIS_EXAMPLES = FOLDER / "training" / "thesis.trn"

_THESIS_EPOCHS = 143
_THESIS_INPUTS = [*BEHAVIORS, "castle_danger", "mine_attack_advantage", "army_advantage", "mine_hold_advantage"]


class UnfitError(InputError):
    """A network whose inputs or outputs are not a general's."""


def general_columns(inputs: Sequence[str], outputs: Sequence[str]) -> tuple[list[str], list[str]]:
    """The senses and behaviors that these columns stand for, or an `UnfitError` that says why they are not a general's.

    Columns go by name. Where the names are another language's or missing, those of the thesis are taken in order.
    """
    inputs, outputs = [plain_name(name) for name in inputs], [plain_name(name).removeprefix(NEXT) for name in outputs]
    behaviors = _resolve("output", outputs, BEHAVIORS, list(BEHAVIORS))
    if sorted(behaviors) != sorted(BEHAVIORS):
        raise UnfitError(f"its outputs must be the four behaviors, once each: {', '.join(BEHAVIORS)}")
    return _resolve("input", inputs, SIGNALS, _THESIS_INPUTS), behaviors


def makes_general(examples: TrainingSet) -> bool:
    try:
        return bool(general_columns(examples.input_names, examples.output_names))
    except UnfitError:
        return False


def _resolve(side: str, names: Sequence[str], known: Collection[str], usual: Sequence[str]) -> list[str]:
    strange = [name for name in names if name not in known]
    if not strange:
        return list(names)
    if len(names) == len(usual) and all(name in (own, *strange) for name, own in zip(names, usual, strict=True)):
        return list(usual)
    raise UnfitError(unknown(side, strange[0], known))


def thesis_epochs(examples: TrainingSet) -> int | None:
    """How long the thesis took, if these are its examples."""
    return _THESIS_EPOCHS if np.array_equal(examples.rows, read_training_set(THESIS_EXAMPLES).rows) else None


def name_general(path: Path, name: str | None = None) -> str:
    """The name for a general that is saved at `path`: by default the file's, in letters that `--generals` can take."""
    chosen = re.sub(r"[^\w-]+", "_", path.stem) if name is None else name
    if not re.fullmatch(r"[\w-]+", chosen):
        raise InputError(f"a general's name is made of letters, digits, _ and -, and {chosen!r} is not")
    if chosen in _taken_names():
        raise InputError(f"the name {chosen!r} is taken by another kind of general; choose another (--name)")
    return chosen


@cache
def _taken_names() -> set[str]:
    return {DEFAULT, *(name for name, rule in load_rules().generals.items() if not isinstance(rule, NeuralRule))}


def save(training: Training, path: Path, general: str | None) -> None:
    """Write a mod that defines a general of that name, or with no name the bare network."""
    settings = ", ".join(f"{name} {value}" for name, value in vars(training.regimen).items())
    heading = (
        f"# Written by `crenel train`, which had error {training.error:.3g} after {training.epochs:,} epochs.\n"
        f"# {settings}\nformat = {FORMAT}\n\n"
    )
    tables = _as_general(training, general) if general else f"[network]\n{training.network.as_toml()}"
    with replacing(path) as scratch:
        scratch.write_bytes((heading + tables).encode())


def general_table(training: Training, name: str, parent: str = PARENT) -> dict[str, Any]:
    """What goes under `generals.NAME` for a trained network."""
    inputs, outputs = general_columns(training.examples.input_names, training.examples.output_names)
    network = training.network.model_copy(update={"inputs": inputs, "outputs": outputs})
    description = f"A recurrent network, {network.shape}, that learned from {len(training.examples):,} examples."
    heritage = {} if name == parent else {"extends": parent}
    return heritage | {"description": description, "network": network.model_dump()}


def _as_general(training: Training, name: str) -> str:
    general = general_table(training, name)
    return tomli_w.dumps({"generals": {name: general | {"network": {}}}}) + NetworkRule(**general["network"]).as_toml()


def load_network(path: Path) -> NetworkRule:
    """Read the network in a file of either kind."""
    layer = read_layer(path)
    generals = layer.values.get("generals")
    keys = [("network",), *(("generals", name, "network") for name in (generals if isinstance(generals, dict) else ()))]
    found = [table for key in keys if (table := layer.under(key))]
    if len(found) != 1:
        raise InputError(f"{path}: holds {len(found)} networks, not one; give a file that `crenel train -o` wrote")
    network = validate(merge(found), NetworkRule)
    if problems := [Problem(*found[0].source(key), key, message) for key, message in network.faults()]:
        raise RulesError(problems)
    return network
