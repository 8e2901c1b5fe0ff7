"""An input is the text of a condition. It is tried in a state machine and as a fuzzy rule."""

from itertools import cycle

import numpy as np

from ...engine.ai.fuzzy import FuzzyMachineRule, InferenceRule, SetRule, compile_fuzzy, infer
from ...engine.ai.machine import compile_machines
from ...engine.ai.machine_rules import MachineRule
from ...engine.ai.machine_warnings import machine_warnings
from ...engine.errors import InputError
from ...engine.rules.conditions import names_in
from ...engine.rules.logic import SenseRange
from .target import Target

_SENSES, _STATES = ["heat", "wind", "wet"], ["calm", "alert"]
_SETS = {"heat": {"high": SetRule(least=2, fade=1), "low": SetRule(most=0, fade=0)}}

_RANGES = [SenseRange(0, 1), SenseRange(), SenseRange(0, whole=True)]


class Conditions(Target):
    watched = ("crenel.engine.rules.conditions", "crenel.engine.rules.logic", "crenel.engine.ai")

    def seeds(self) -> list[bytes]:
        return [
            b"heat > 1.2 * wind and not wet",
            b"0 <= (heat - 3) / 2 < limit or (wind != -limit and wet == true)",
            b"heat is very(high) and not calm",
            b"heat is not (low or somewhat(high)) or wet",
        ]

    def read(self, data: bytes) -> None:
        text = data.decode(errors="replace")
        faults = _as_transition(text), _as_fuzzy_rule(text)
        if all(faults):
            raise InputError(faults[0][0])


def _as_transition(text: str) -> list[str]:
    rows = {to: {"from": "*", "to": to, "when": text, "priority": 1} for to in _STATES}
    states = {name: {"do": "wait"} for name in _STATES}
    machine = MachineRule.model_validate(
        {"start": "calm", "params": {"limit": 20}, "states": states, "transitions": rows}
    )
    faults = [message for _, message in machine.machine_faults(_SENSES, ["wait"])]
    if not faults:
        assert {*names_in(text)} <= {*_SENSES, "limit"}
        compile_machines({"watch": machine}, _SENSES, ["wait"])
        list(machine_warnings(machine, dict(zip(_SENSES, cycle(_RANGES)))))
    return faults


def _as_fuzzy_rule(text: str) -> list[str]:
    machine = FuzzyMachineRule(sets=_SETS, rules={"rise": InferenceRule(when=text, then={"alert": 1})})
    faults = [message for _, message in machine.machine_faults(_SENSES, _STATES)]
    if not faults:
        program, activations = compile_fuzzy(machine, _SENSES, _STATES), np.array([0.3, 0.7])
        infer(program, np.array([1.5, -4, 1e9]), activations, np.zeros(len(program.steps)))
        assert ((activations >= 0) & (activations <= 1)).all()
    return faults
