"""From a trained network to a mod that defines a general, and back from a saved file to its network."""

import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from ..data import FOLDER
from ..engine.ai.example_editing import aligned
from ..engine.ai.examples import NEXT, Numbers, TrainingSet, numbered, read_training_set
from ..engine.ai.network import NetworkRule
from ..engine.ai.training import Training
from ..engine.errors import InputError, unknown
from ..engine.io.files import write_text
from ..engine.io.spreadsheets import plain_name
from ..engine.rules import RulesError, merge, read_layer, validate
from ..engine.rules.families import DEFAULT
from ..engine.rules.layers import FORMAT
from ..engine.words import name_list
from .generals.brain import BEHAVIORS
from .generals.neural import SIGNALS, NeuralRule
from .rules.rulebook import load_rules

PARENT = "neural"
"""The shipped general that trained ones extend, for its commitment and tactics."""
THESIS_EXAMPLES = FOLDER / "training" / "thesis.trn"

_THESIS_EPOCHS = 143
_THESIS_INPUTS = [*BEHAVIORS, "castle_danger", "mine_attack_advantage", "army_advantage", "mine_hold_advantage"]
_THESIS_HEADINGS = [  # of the same columns, as its table prints them
    *("evoluir_exercito", "atacar_mina", "atacar_castelo_inimigo", "defender_castelo"),
    *("vulnerabilidade_e_castelo", "vantagem_ataque_mina", "vantagem_sobre_inimigo", "vantagem_dominio_mina"),
]


class NotAGeneralError(InputError):
    """A network whose inputs or outputs are not a general's."""


def general_columns(inputs: Sequence[str], outputs: Sequence[str]) -> tuple[list[str], list[str]]:
    """The senses and behaviors that these columns stand for, or a `NotAGeneralError` that says why not.

    Columns go by name, which may be the thesis's own. Numbered ones, as in a CSV with no header, are in its order.
    """
    behaviors = _resolve("output", outputs, BEHAVIORS, list(BEHAVIORS))
    if sorted(behaviors) != sorted(BEHAVIORS):
        found = f"its outputs are {name_list(outputs)}"
        raise NotAGeneralError(f"{found}, and must be these, once each: {', '.join(BEHAVIORS)}")
    return _resolve("input", inputs, SIGNALS, _THESIS_INPUTS), behaviors


def makes_general(examples: TrainingSet) -> bool:
    try:
        return bool(general_columns(examples.input_names, examples.output_names))
    except NotAGeneralError:
        return False


def column_notes(examples: TrainingSet) -> list[str]:
    """Notes for the user on a set's columns. Those that are meant for a general but do not match one are refused."""
    try:
        matched = general_columns(examples.input_names, examples.output_names)
    except NotAGeneralError as error:
        names = [_english(name).removeprefix(NEXT) for name in examples.names]
        inputs, outputs = names[: len(examples.input_names)], names[len(examples.input_names) :]
        is_like_thesis = len(inputs) == len(_THESIS_INPUTS) and set(outputs) <= set(inputs)
        is_meant = is_like_thesis or set(names) & set(BEHAVIORS) or 2 * len(set(names) & set(SIGNALS)) >= len(names)
        if is_meant and len(outputs) == len(BEHAVIORS):
            raise
        return [f"This network can be saved and tried, but cannot be a general: {error}"]
    sides = zip(("input", "output"), (examples.input_names, examples.output_names), matched, strict=True)
    return [
        f"The {side}s have no names, and are taken to be, in order: {', '.join(meant)}."
        for side, names, meant in sides
        if _is_numbered(side, names)
    ]


def matched_rows(examples: TrainingSet, other: TrainingSet) -> Numbers:
    """The rows of `other` in the columns of `examples`, by whichever of their names a general's columns go."""
    is_named = not (_is_numbered("input", other.input_names) or _is_numbered("output", other.output_names))
    if is_named and makes_general(examples) and makes_general(other):
        examples, other = _in_english(examples), _in_english(other)
    return aligned(examples, other)


def _in_english(examples: TrainingSet) -> TrainingSet:
    inputs, outputs = general_columns(examples.input_names, examples.output_names)
    return replace(examples, input_names=tuple(inputs), output_names=tuple(NEXT + name for name in outputs))


def _english(name: str) -> str:
    plain = plain_name(name)
    return dict(zip(_THESIS_HEADINGS, _THESIS_INPUTS, strict=True)).get(plain.removeprefix(NEXT), plain)


def _is_numbered(side: str, names: Sequence[str]) -> bool:
    return list(names) == numbered(side, len(names))


def _resolve(side: str, names: Sequence[str], known: Collection[str], usual: Sequence[str]) -> list[str]:
    if _is_numbered(side, names) and len(names) == len(usual):
        return list(usual)
    meant = [_english(name).removeprefix(NEXT if side == "output" else "") for name in names]
    if unmatched := [name for name, english in zip(names, meant, strict=True) if english not in known]:
        rename = f"columns are matched by name, so rename {name_list(unmatched)}"
        raise NotAGeneralError(f"{rename}: {unknown(side, unmatched[0], known)}")
    return meant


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
    write_text(path, heading + tables)


def general_table(training: Training, name: str, parent: str = PARENT) -> dict[str, Any]:
    """What goes under `generals.NAME` for a trained network."""
    inputs, outputs = general_columns(training.examples.input_names, training.examples.output_names)
    network = training.network.model_copy(update={"inputs": inputs, "outputs": outputs})
    description = f"A recurrent network, {network.shape}, that learned from {len(training.examples):,} examples."
    extends = {} if name == parent else {"extends": parent}
    return extends | {"description": description, "network": network.model_dump()}


def _as_general(training: Training, name: str) -> str:
    general = general_table(training, name)
    return tomli_w.dumps({"generals": {name: general | {"network": {}}}}) + NetworkRule(**general["network"]).as_toml()


def saved_generals(path: Path) -> list[str]:
    """The names of the generals in a file that `save` wrote, if there is one."""
    return list(tomllib.loads(path.read_text(encoding="utf-8")).get("generals", ())) if path.exists() else []


def load_network(path: Path) -> NetworkRule:
    """Read the network in a file of either kind."""
    layer = read_layer(path)
    generals = layer.values.get("generals")
    keys = [("network",), *(("generals", name, "network") for name in (generals if isinstance(generals, dict) else ()))]
    found = [table for key in keys if (table := layer.under(key))]
    if len(found) != 1:
        raise InputError(f"{path}: holds {len(found)} networks, not one; give a file that `crenel train -o` wrote")
    network = validate(merge(found), NetworkRule)
    if problems := [found[0].problem(*fault) for fault in network.faults()]:
        raise RulesError(problems)
    return network
