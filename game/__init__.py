"""The game: castles, mines, armies and their generals."""

from .frame import Frame, Outcome, Stage
from .generals.brain import Brain, GeneralRule, Reason
from .generals.command import General
from .loading import load_rules, shipped_mods
from .match import Match
from .plugins import Plugin
from .reloading import RestartNeededError
from .result import Result, TeamResult
from .rulebook import Rulebook
from .spec import MatchSpec
from .systems.basics import Identity, Position, Team
from .systems.health import Health
from .systems.movement import Motion
from .systems.projectiles import Flight
from .systems.weapons import Weapon

__all__ = [
    "Brain",
    "Flight",
    "Frame",
    "General",
    "GeneralRule",
    "Health",
    "Identity",
    "Match",
    "MatchSpec",
    "Motion",
    "Outcome",
    "Plugin",
    "Position",
    "Reason",
    "RestartNeededError",
    "Result",
    "Rulebook",
    "Stage",
    "Team",
    "TeamResult",
    "Weapon",
    "load_rules",
    "shipped_mods",
]
