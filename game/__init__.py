"""The game: castles, mines, armies and their generals."""

from .generals.brain import Brain, GeneralRule, Reason
from .generals.command import General
from .match.match import Match
from .match.reloading import RestartNeededError
from .match.spec import MatchSpec
from .match.stage import Stage
from .model.frame import Frame, Outcome
from .model.result import Result, TeamResult
from .rules.loading import load_rules, shipped_mods
from .rules.plugin_loading import Plugin
from .rules.rulebook import Rulebook
from .systems.components import Identity, Position, Team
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
