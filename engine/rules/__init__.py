"""Reading, layering and checking TOML rules: files -> `Layer`s -> one `Tree` -> a validated `Rule`."""

from .layers import Layer, read_layer, setting_layer, values_layer
from .merging import merge
from .problems import Problem, RulesError, Source, distinct, dotted
from .reading import read_rules
from .salvaging import Repairs, salvage
from .schema import Doubts, Faults, Key, Rule
from .syntax import parse_key
from .tree import Tree
from .validation import validate
from .writing import write_mod

__all__ = [
    "Doubts",
    "Faults",
    "Key",
    "Layer",
    "Problem",
    "Repairs",
    "Rule",
    "RulesError",
    "Source",
    "Tree",
    "distinct",
    "dotted",
    "merge",
    "parse_key",
    "read_layer",
    "read_rules",
    "salvage",
    "setting_layer",
    "validate",
    "values_layer",
    "write_mod",
]
