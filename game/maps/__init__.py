"""Maps in each of their forms, which all resolve to rows of terrain symbols and a list of buildings."""

from .by_path import AskedMap, map_layer
from .resolving import resolve_maps
from .rules import LONGEST_SIDE, MOST_FIELD_CELLS, MapRule, ObjectRule, TerrainRule
