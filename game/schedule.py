"""The whole tick, in order. A built-in mechanic is part of the game because one of its systems is listed here."""

from ..engine.ecs import System
from .generals.battles.ranks import KeepRanks
from .generals.battles.roles import RunPlans
from .generals.buying import Recruit
from .generals.command import Command
from .generals.new_sites import FollowSites
from .generals.scenario_triggers import RunScenario
from .generals.scouting import Scout
from .systems.behavior import Behave
from .systems.breaching import Breach
from .systems.casualties import CountCasualties
from .systems.construction import Construct
from .systems.deposits import RemoveDeposits, SurveyDeposits
from .systems.domination import Dominate
from .systems.events import Notify
from .systems.facing import Turn
from .systems.fog import Reveal
from .systems.fronts import ChartFronts
from .systems.ground import FollowBuildings
from .systems.healing import Heal
from .systems.health import LandBlows, RemoveDead
from .systems.income import Pay
from .systems.movement import Walk
from .systems.navigation import Steer
from .systems.other_weapons import AttackWithOthers
from .systems.production import Produce, StartQueued
from .systems.projectiles import ExpectHits, Fly
from .systems.provocation import Provoke
from .systems.pursuit import Pursue
from .systems.resources import KeepResources
from .systems.shared_trips import ShareTrips
from .systems.sidestepping import StepAside
from .systems.sight import Look
from .systems.squads import LeadSquads
from .systems.targeting import PickTargets
from .systems.team_history import SampleTeams
from .systems.triggers import FireDeathTriggers, FireTriggers, Restrain
from .systems.unit_index import IndexUnits
from .systems.upgrade_statuses import ApplyUpgrades
from .systems.upgrades import Research
from .systems.victory import Judge
from .systems.weapons import Attack
from .systems.workers import DirectWorkers, Work

SCHEDULE: tuple[type[System], ...] = (
    # The ground comes first, so that a building whose fall ends the match costs nothing.
    FollowBuildings,
    FollowSites,
    # Sense. Nobody moves or dies until the end of the tick, so all that follows sees one and the same field.
    IndexUnits,
    Provoke,
    Look,
    PickTargets,
    Reveal,
    Dominate,
    Pay,
    KeepResources,
    SurveyDeposits,
    SampleTeams,
    # Decide, from the top down. Squads come after units because they need each unit's distance to its new goal.
    DirectWorkers,
    Command,
    RunPlans,
    Scout,
    Pursue,
    Behave,
    Work,
    LeadSquads,
    KeepRanks,
    ChartFronts,
    Restrain,
    Steer,
    ShareTrips,
    Breach,
    StepAside,
    # Act.
    Heal,
    ExpectHits,
    Attack,
    AttackWithOthers,
    Fly,
    Walk,
    Turn,
    ApplyUpgrades,
    FireTriggers,
    # Settle. A castle that falls makes nothing more, and a unit that it has just made counts.
    LandBlows,
    CountCasualties,
    FireDeathTriggers,
    RemoveDead,
    RemoveDeposits,
    Construct,
    StartQueued,
    Recruit,
    Produce,
    Research,
    RunScenario,
    Notify,
    Judge,
)

NOT_IN_TRIALS: tuple[type[System], ...] = (
    *(FollowBuildings, FollowSites, Dominate, Pay, Command, RunPlans, LeadSquads, KeepRanks),
    *(StartQueued, Recruit, Produce, RunScenario, Judge, SampleTeams, CountCasualties),
)
"""What is left out of the fights by which generals appraise units."""
