"""What a general keeps track of: the castles and mines, its plans, and the parameters of its tactics."""

from typing import Annotated, NamedTuple, NewType

from pydantic import Field

from ...engine.ecs import Array, Packed, Record, Rows, helper
from ...engine.rules import Rule
from ..model.quantities import Count, Distance, Factor, Interval, PositiveDistance, Seconds, Share
from ..systems.components import NOBODY, Bodies, are_allied
from ..systems.health import Harm
from ..systems.orders import Squad, SquadColumns
from ..systems.picture import Picture
from ..systems.setbacks import Opposition

NO_SITE = -1

Presence = NewType("Presence", Array)
"""[site, team]: soldiers within a mine's radius or a castle's alarm radius. At a castle, no camping neutrals."""
Travel = NewType("Travel", Array)
"""[site, site]: the cost of the way from one to the other, or infinity."""


class CastlesRule(Rule):
    """What counts as being at a castle."""

    alarm_radius: PositiveDistance = Field(description="An enemy within this many pixels is attacking the castle.")
    guard_radius: PositiveDistance = Field(description="A unit within this many pixels has arrived at the castle.")
    alarm_seconds: Seconds = Field(description="An enemy that hurts it from any range is attacking it for this long.")


class TacticsRule(Rule):
    garrison: Count = Field(description="Units that stay at a mine once it is held.")
    least_attack: Count = Field(description="The fewest units with which it sets out for the enemy castle.")
    least_wave: Count = Field(description="The fewest units that it sends after an attack to reinforce it.")
    attack_ratio: Factor = Field(
        description="A state machine attacks with this many units for each that the enemy has."
    )
    tower_ratio: Factor = Field(
        description="An attack needs this many units for each that the enemy's towers are worth."
    )
    escalation: Factor = Field(
        description="The share by which it rates towers higher for each attack that they repulse."
    )
    give_up: Factor = Field(
        description="It calls an attack off below this many for each, times the enemy castle's share of health."
    )
    all_in_after: Interval = Field(
        description="Seconds for which it has made no unit, piled up gold or been winning, before it senses `all_in`."
    )
    stalled_odds: Factor = Field(description="For that, if it makes no units, it needs this many for each defender.")
    rich_odds: Factor = Field(description="If its gold piles up, it needs this many.")
    won_odds: Factor = Field(description="With over this many for each defender and no attack out, it is winning.")
    rush_after: Interval = Field(
        description="After so many seconds with gold to spare and no harm to the enemy castle, an `all_in` attack runs "
        "past the enemy's units. It stops after as many with no harm done and no recruit."
    )
    largest_rush: Count = Field(description="An army of more units never does that, since it could not slip past.")
    disband: bool = Field(
        description="Whether it disbands units of a full army, to make room for ones that can strike the enemy castle."
    )
    sally_odds: Factor = Field(
        description="Its defenders wait at the castle for this many for each attacker, while more are coming."
    )
    last_stand: Share = Field(description="They do not wait once the castle's share of health is below this.")
    defense_ratio: Factor = Field(description="A state machine calls back this many units for each attacker.")
    least_defense: Factor = Field(
        description="A graded general calls back at least this many units for each attacker, whatever its activation."
    )
    defender_weight: Distance = Field(description="When it picks a mine or a rival, each defender is this many pixels.")
    home_weight: Factor = Field(description="How much a mine's distance from home counts, beside that from the party.")
    persistence: Distance = Field(description="Pixels by which another mine must be easier before it changes its pick.")
    whim: Distance = Field(description="Up to this many pixels of like or dislike for each site, drawn from the seed.")
    help_ratio: Factor = Field(description="It sends this many free units for each attacker at an ally's castle.")
    teamwork: Distance = Field(
        description="Pixels that it will go farther to attack a castle that an ally is attacking."
    )
    scouting_army: Count = Field(description="Under fog, it spares a unit to scout once it has this many.")
    scouting_age: Seconds = Field(description="Its scout visits each site that has been out of sight for this long.")
    scouting_pause: Seconds = Field(description="Seconds for which it goes without, after its scout dies or is done.")
    variety: Factor = Field(description="How much it shies from buying what it already has, beside buying counters.")
    scouts: Count = Field(
        description="While its army is smaller than this, it buys the fastest unit, to race for mines."
    )
    haste: Factor = Field(description="How much it prefers fast units, beside buying counters.")
    caprice: Factor = Field(description="How much chance counts in a purchase, beside buying counters.")
    patience: Seconds = Field(description="It saves for no unit that takes longer than this to afford.")


class Site(Record):
    """A castle or a mine. Each team has a squad for each site, of the units that are there or on their way.

    Under fog, `standing` and the five fields after it, like `Presence`, are as the last general to sense knows them.
    `towers` and `blockers` are always that general's.
    """

    row: int
    id: int
    x: float
    y: float
    is_mine: bool
    radius: float
    kept: bool  # whether it stays owned with nobody there
    standing: bool
    owner: int
    health: float  # share
    kind: int
    rule: int  # its row of the stat tables
    is_shelled: bool  # a castle that is being hurt by an enemy whom its alarm radius would miss
    towers: float  # what those on the way there and round it are worth, in soldiers
    blockers: int  # the largest force on that way that has beaten one of the general's squads
    first_squad: int  # the row of team 1's squad


class Activations(Record):
    build_army: Annotated[float, "Pick the mine that is easiest to take, and gather a party for it."]
    take_mine: Annotated[float, "Send the gathered party to that mine."]
    attack_castle: Annotated[float, "Send an attack force to the enemy castle."]
    defend_castle: Annotated[float, "Call back units to defend the castle."]


class Plans(Packed):
    graded: Annotated[bool, "Whether activations are shares of the army, or only one is on and takes what it needs."]
    picks_mines: Annotated[bool, "Whether its brain picks the mine, in place of its tactics."]
    commitment: Annotated[float, "Seconds for which its squads hold to an order."]
    # Sites: positions among the castles and mines of `stage.landscape.sites`, or -1.
    home: Annotated[int, "The site of its castle that is in most danger, or -1."]
    idle_site: Annotated[int, "The site where most of its idle units stand, or else `home`."]
    mine: Annotated[int, "The site of the mine that it has chosen, or -1."]
    enemy_castle: Annotated[int, "The site of the castle that it means to attack, or -1."]
    helped_castle: Annotated[int, "The site of the ally's castle that it is helping to defend, or -1."]
    # Rows of squads.
    defense: Annotated[int, "The squad that defends its castle."]
    advance: Annotated[int, "The squad that advances on the nearest enemy, where there is no castle to go to."]
    assault: Annotated[int, "The squad for the enemy castle, or else `advance`."]
    scouts: Annotated[int, "The squad of its scout under fog, or 0."]
    scouted: Annotated[int, "The last tick at which it had a scout out."]
    rival: Annotated[int, "The team that it has chosen to attack."]
    raiding: Annotated[bool, "Whether a party is out for the chosen mine."]
    defending: Annotated[bool, "Whether it called for defenders at its last decision."]
    sallying: Annotated[bool, "Whether those have gone out against the attackers."]
    stormed_castle: Annotated[int, "The id of the castle with towers that its attack has reached, or 0."]
    repulses: Annotated[int, "How many such attacks have failed."]
    all_in: Annotated[bool, "Whether waiting can gain it nothing more."]
    trained: Annotated[int, "The units that its team had made at its last decision."]
    recruited: Annotated[int, "The tick at which that number last changed."]
    hoard: Annotated[float, "The gold below which it has not been since `hoarding_since`."]
    hoarding_since: Annotated[int, "A tick."]
    winning_since: Annotated[int, "The tick since which it has had `won_odds`, and no attack out."]
    deadlocked_since: Annotated[int, "The tick since which it has had gold to spare, and the enemy castle no harm."]
    castle_left: Annotated[float, "That castle's share of health at its last decision."]
    rushing: Annotated[bool, "Whether its attack runs past the enemy's units."]
    rush_advanced: Annotated[int, "The tick at which that began, or last harmed the castle."]


class GeneralColumns(NamedTuple):
    armies: SquadColumns
    bodies: Bodies
    picture: Picture
    plans: Rows[Plans]
    activations: Rows[Activations]  # by team
    tactics: Rows[TacticsRule]  # by team
    sites: Rows[Site]
    presence: Presence
    travel: Travel
    oppositions: Rows[Opposition]
    harms: Rows[Harm]
    castles: CastlesRule


@helper
def site_squad_row(columns: GeneralColumns, site: int, team: int) -> int:
    return columns.sites[site].first_squad + team - 1


@helper
def site_squad(columns: GeneralColumns, site: int, team: int) -> Squad:
    return columns.armies.squads[site_squad_row(columns, site, team)]


@helper
def enemies_at(columns: GeneralColumns, site: int, team: int) -> int:
    count = 0
    for other in range(len(columns.bodies.alliances)):
        count += columns.presence[site, other] * (not are_allied(columns.bodies, team, other))
    return count


@helper
def is_allys(columns: GeneralColumns, site: int, team: int) -> bool:
    """Whether a site belongs to another team of its alliance."""
    return columns.sites[site].owner != team and are_allied(columns.bodies, team, columns.sites[site].owner)


@helper
def is_rivals(columns: GeneralColumns, site: int, team: int) -> bool:
    return columns.sites[site].owner != NOBODY and not are_allied(columns.bodies, team, columns.sites[site].owner)


@helper
def has_foothold(columns: GeneralColumns, site: int, team: int) -> bool:
    """Whether a site is the team's own castle, or a mine where its squad has arrived or that stays its own."""
    place = columns.sites[site]
    if not place.is_mine or is_allys(columns, site, team):
        return place.owner == team
    return place.standing and (site_squad(columns, site, team).arrived > 0 or (place.kept and place.owner == team))


@helper
def is_secure(columns: GeneralColumns, site: int, team: int) -> bool:
    return has_foothold(columns, site, team) and enemies_at(columns, site, team) == 0
