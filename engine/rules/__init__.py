"""Reading, layering and checking TOML rules: files -> `Layer`s -> one `RuleTree` -> a validated `Rule`."""

from .error_recovery import Repairs, recover
from .layers import Layer, read_layer, setting_layer, values_layer
from .merging import merge
from .problems import Problem, RulesError, Source, distinct, dotted
from .reading import read_rules
from .schema import Faults, Key, Rule, Warnings
from .syntax import parse_key
from .tree import RuleTree
from .validation import validate
from .writing import write_mod

__all__ = [
    "Faults",
    "Key",
    "Layer",
    "Problem",
    "Repairs",
    "Rule",
    "RuleTree",
    "RulesError",
    "Source",
    "Warnings",
    "distinct",
    "dotted",
    "merge",
    "parse_key",
    "read_layer",
    "read_rules",
    "recover",
    "setting_layer",
    "validate",
    "values_layer",
    "write_mod",
]
