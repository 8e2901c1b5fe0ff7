"""The game: castles, mines, armies and their generals."""

from .frame import Frame, Outcome, Stage
from .generals.command import General
from .loading import load_rules, shipped_mods
from .match import Match
from .result import Result, TeamResult
from .rulebook import Rulebook
from .spec import MatchSpec
from .systems.basics import Identity, Position, Team
from .systems.health import Health
from .systems.movement import Motion
from .systems.projectiles import Flight
from .systems.weapons import Weapon

__all__ = [
    "Flight",
    "Frame",
    "General",
    "Health",
    "Identity",
    "Match",
    "MatchSpec",
    "Motion",
    "Outcome",
    "Position",
    "Result",
    "Rulebook",
    "Stage",
    "Team",
    "TeamResult",
    "Weapon",
    "load_rules",
    "shipped_mods",
]
