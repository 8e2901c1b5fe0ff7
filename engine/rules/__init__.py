"""Reading, layering and checking TOML rules: files -> `Layer`s -> one `RuleTree` -> a validated `Rule`."""

from .error_recovery import Repairs, recover
from .layers import Layer, read_layer, setting_layer, values_layer, write_mod
from .merging import merge
from .problems import Problem, RulesError, Source, distinct, dotted
from .schema import Faults, Key, Rule, Warnings, faults_under
from .syntax import parse_key
from .tree import RuleTree
from .validation import read_rules, validate
