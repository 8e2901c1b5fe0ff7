"""The game: castles, mines, armies and their generals. These are the names for programs and plug-ins."""

from .generals.battles.plan_state import Post
from .generals.brain import Brain, GeneralRule, Reason
from .generals.command import General
from .generals.plans import Plans
from .match.match import Match
from .match.reloading import RestartNeededError
from .match.spec import MatchSpec
from .match.stage import Stage
from .model.frame import Frame, Outcome, WorkerJob
from .model.result import Result, TeamResult
from .rules.mods import shipped_mods
from .rules.rulebook import Rulebook, load_rules
from .systems.behavior import Behavior
from .systems.components import Bodies, Construction, Identity, Position, Team, Worker, exists, gap
from .systems.deposits import Deposit
from .systems.domination import Domination
from .systems.events import Happened, TickEvents
from .systems.facing import Facing
from .systems.healing import Aura, Regeneration
from .systems.health import Harm, Health, HealthRule
from .systems.income import Income, Upkeep
from .systems.market import Housing, Production
from .systems.movement import Motion, MotionRule
from .systems.navigation import Mode, Route
from .systems.orders import Member, Order, Squad
from .systems.plugin import Plugin
from .systems.projectiles import Flight
from .systems.setbacks import Opposition
from .systems.sight import Sight
from .systems.squads import Formation
from .systems.victory import Vital
from .systems.weapon_rules import WeaponRule
from .systems.weapons import Weapon
from .systems.worker_errands import Gatherer

__all__ = [
    "Aura",
    "Behavior",
    "Bodies",
    "Brain",
    "Construction",
    "Deposit",
    "Domination",
    "Facing",
    "Flight",
    "Formation",
    "Frame",
    "Gatherer",
    "General",
    "GeneralRule",
    "Happened",
    "Harm",
    "Health",
    "HealthRule",
    "Housing",
    "Identity",
    "Income",
    "Match",
    "MatchSpec",
    "Member",
    "Mode",
    "Motion",
    "MotionRule",
    "Opposition",
    "Order",
    "Outcome",
    "Plans",
    "Plugin",
    "Position",
    "Post",
    "Production",
    "Reason",
    "Regeneration",
    "RestartNeededError",
    "Result",
    "Route",
    "Rulebook",
    "Sight",
    "Squad",
    "Stage",
    "Team",
    "TeamResult",
    "TickEvents",
    "Upkeep",
    "Vital",
    "Weapon",
    "WeaponRule",
    "Worker",
    "WorkerJob",
    "exists",
    "gap",
    "load_rules",
    "shipped_mods",
]
