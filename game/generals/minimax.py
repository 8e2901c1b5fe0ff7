"""The minimax general: it models the match as a small war game, searches that, and plays the best first move."""

import math
from collections.abc import Mapping
from typing import Literal

import numpy as np
from pydantic import Field

from ...engine.ai.minimax import NO_MOVE, Tree, best_line, deepen, new_tree
from ...engine.ecs import Array, Rows, dtype_of, helper, kernel
from ...engine.rules import Faults
from ..model.quantities import Factor
from .brain import GeneralRule, MinePickingBrain, Reason, ignored_tactics
from .plans import NO_SITE
from .senses import GeneralSenses
from .site_senses import SiteReadings, new_site_readings, rivals_near
from .wargame import CASTLES, THEM, US, WAIT, Wargame, WargameRule, army_of, evaluate, new_wargame, our_turn, play
from .wording import fact, sentence

_SENSE_RECORD = dtype_of(GeneralSenses)
_LEAST_GARRISON = 0.1  # the garrison of a mine that pays with nobody there, since a garrison of 0 is no one's
_REFLEXES = {
    "alarm": ("it defends without stopping to think", ["castle_attackers"]),
    "regroup": ("it calls the party back to join them", ["party", "idle"]),
    "raid": ("it lets the raid run its course", ["party"]),
    "all_in": ("it attacks without a search", ["all_in"]),
    "no_castle": ("with no way to a castle it attacks without a search", ["attack_ready"]),
}
"""What it does without a search, and the senses that say why."""
_SENSES_READ = (
    *("strength", "army", "income", "enemy_income", "castle_health", "enemy_castle_health", "castle_danger"),
    *("attack_ready", "idle", "attackers", "party", "party_marching", "gold", "enemy_towers", "all_in"),
)


class MinimaxRule(GeneralRule):
    brain: Literal["minimax"] = Field(description="Alpha-beta search of a coarse model.")
    nodes: int = Field(ge=50, le=1_000_000, description="The most positions that it looks at for one decision.")
    depth: int = Field(ge=1, le=32, description="The most moves that it looks ahead, counting both sides'.")
    alarm: Factor = Field(description="While `castle_danger` is above this, it defends without stopping to think.")
    regroup: Factor = Field(description="It calls off a march on a mine once this many stand idle for each marcher.")
    model: WargameRule = Field(description="What it believes about the game.")

    def build(self) -> MinePickingBrain:
        return MinimaxBrain(self)

    def ignored_keys(self) -> Faults:
        return ignored_tactics(MinimaxBrain)

    def senses_read(self) -> list[str]:
        return list(_SENSES_READ)


@kernel
def look_ahead(tree: Tree, game: Wargame, readings: SiteReadings, all_senses: Rows[GeneralSenses]) -> None:
    """Set up the war game from what the general senses, and search it within the tree's budget."""
    _choose_places(game, readings, all_senses[0])
    _place_armies(game, readings, all_senses[0])
    deepen(tree, game, play, evaluate, our_turn)


@kernel
def _replay_best_line(tree: Tree, game: Wargame) -> None:
    """Play the best line again, so that the game says whose move each is."""
    ply = 0
    while tree.line[ply] != NO_MOVE:
        play(game, ply, tree.line[ply] - 1)
        ply += 1


@helper
def _choose_places(game: Wargame, readings: SiteReadings, senses: GeneralSenses) -> None:
    """Put the castles on the board, and then mines, nearest first: pruning works best when good moves come first."""
    rule, setup, plans, places = game.rule[0], game.setup[0], readings.plans[0], game.places
    places[US].site, places[US].health = plans.home, senses.castle_health
    has_castle = plans.enemy_castle != NO_SITE
    places[THEM].site = plans.enemy_castle if has_castle else plans.home
    places[THEM].health = senses.enemy_castle_health
    places[US].towers, places[THEM].towers = 0.0, senses.enemy_towers
    places[THEM].open = senses.attack_ready > 0
    setup.places, setup.attacking = CASTLES, senses.attackers > 0
    for number in range(CASTLES, len(places)):
        place, site = places[number], _next_nearest_mine(game, readings)
        if site == NO_SITE:
            break
        place.site, place.income = site, readings.sites[site].gold / rule.unit_cost
        place.open = readings.open[site] and senses.idle + senses.attackers > 0
        setup.places += 1
    for start in range(setup.places):
        # The model may think that a force which has beaten it will move off, or is cheap to wear down.
        is_too_few = senses.idle + senses.attackers < rule.caution * readings.sites[places[start].site].beaten_by
        places[start].open &= not is_too_few
        for end in range(setup.places):
            game.marches[start, end] = readings.travel[places[start].site, places[end].site] / rule.speed
        if not has_castle:
            game.marches[start, THEM] = math.inf


@helper
def _next_nearest_mine(game: Wargame, readings: SiteReadings) -> int:
    """Where not all mines fit on the board, its own take at most half, so that there is room for one to capture."""
    own = 0
    for place in range(CASTLES, game.setup[0].places):
        own += not readings.open[game.places[place].site]
    crowded = len(readings.sites) > len(game.places) and own >= game.rule[0].mines // 2
    least, nearest = math.inf, NO_SITE
    for site in range(len(readings.sites)):
        senses = readings.sites[site]
        distance = senses.distance + senses.whim  # or the order of a map's objects would break ties
        if distance < least and (readings.open[site] or (senses.owned and senses.gold > 0 and not crowded)):
            is_chosen = False
            for place in range(game.setup[0].places):
                is_chosen = is_chosen or game.places[place].site == site
            if not is_chosen:
                least, nearest = distance, site
    return nearest


@helper
def _place_armies(game: Wargame, readings: SiteReadings, senses: GeneralSenses) -> None:
    """Our army is the units that are free to go. Theirs is their largest group, and the rest stay where they are."""
    rule, setup, turn = game.rule[0], game.setup[0], game.turns[0]
    ours, theirs = army_of(game, 0, US), army_of(game, 0, THEM)
    turn.time, turn.side, turn.bonus, turn.over = 0.0, US, 0.0, False
    ours.goal, theirs.goal, garrisons = US, THEM, 0.0
    for place in range(setup.places):
        site = readings.sites[game.places[place].site]
        if rivals_near(site) > rivals_near(readings.sites[game.places[theirs.goal].site]):
            theirs.goal = place
        if setup.attacking:
            ours.goal = place if site.friends > readings.sites[game.places[ours.goal].site].friends else ours.goal
        elif game.places[place].site == readings.plans[0].idle_site:
            ours.goal = place
        if place < CASTLES:
            game.garrisons_at[0, place] = 0.0
        elif readings.open[game.places[place].site]:
            game.garrisons_at[0, place] = -max(site.enemies, _LEAST_GARRISON * site.enemy_owned)
        else:
            game.garrisons_at[0, place] = max(site.garrison, _LEAST_GARRISON)
            garrisons += site.garrison
    mean_health = senses.strength / max(senses.army, 1.0)
    ours.strength = (senses.idle + senses.attackers) * mean_health
    ours.reserve = max(senses.strength - ours.strength - garrisons, 0.0) + senses.gold / rule.unit_cost
    camp = readings.sites[game.places[theirs.goal].site]
    theirs.strength = rivals_near(camp)
    theirs.reserve = 0.0 if theirs.goal == THEM else readings.sites[game.places[THEM].site].enemies
    if game.garrisons_at[0, theirs.goal] < 0:
        staying = max(min(theirs.strength, setup.garrison), _LEAST_GARRISON)
        game.garrisons_at[0, theirs.goal], theirs.strength = (
            -staying - camp.neutrals - camp.obstacles,
            max(theirs.strength - staying, 0.0),
        )
    ours.income, theirs.income = senses.income / rule.unit_cost, senses.enemy_income / rule.unit_cost
    ours.origin, ours.arrival, theirs.origin, theirs.arrival = ours.goal, 0.0, theirs.goal, 0.0


def _has_way_to_castle(readings: SiteReadings) -> bool:
    plans = readings.plans[0]
    return plans.enemy_castle != NO_SITE and readings.travel[plans.home, plans.enemy_castle] < math.inf


class MinimaxBrain(MinePickingBrain):
    def __init__(self, rule: MinimaxRule) -> None:
        self._rule = rule
        self._tree = new_tree(rule.depth, rule.nodes)
        self._game = new_wargame(rule.model, rule.depth)
        setup = self._game.setup[0]
        setup.garrison = max(rule.tactics.garrison, _LEAST_GARRISON)
        setup.least_attack = max(rule.tactics.least_attack, 1)
        self._plan = self.state = "build_army"
        self._reflex = ""  # what it did in place of a search, if anything
        look_ahead.entry((self._tree, self._game, new_site_readings(np.zeros((0, 0))), np.zeros(1, _SENSE_RECORD)))
        _replay_best_line.entry((self._tree, self._game))

    def pick_mine(self, senses: Array, readings: SiteReadings) -> int:
        all_senses = senses.view(_SENSE_RECORD)
        plans, now, rule = readings.plans[0], all_senses[0], self._rule
        if now.castle_danger > rule.alarm:
            self._plan, self._reflex = "defend_castle", "alarm"
        elif now.all_in and now.attack_ready:
            self._plan, self._reflex = "attack_castle", "all_in"
        elif plans.raiding and now.party_marching and now.idle > rule.regroup * now.party:
            self._plan, self._reflex = "build_army", "regroup"
        elif plans.raiding:
            self._plan, self._reflex = "take_mine", "raid"
        elif now.attack_ready and not _has_way_to_castle(readings):
            self._plan, self._reflex = "attack_castle", "no_castle"
        else:
            look_ahead.unchecked(self._tree, self._game, readings, all_senses)
            first, self._reflex = self._tree.line[0], ""
            self._plan = "build_army" if first <= WAIT else "attack_castle" if first - 1 == THEM else "take_mine"
            return self._planned_mine(readings)
        return plans.mine

    def _planned_mine(self, readings: SiteReadings) -> int:
        """The one that it is to march on, or else the nearest that is left to take, so that recruits gather near it."""
        places = self._game.places
        if self._plan == "take_mine":
            return places[self._tree.line[0] - 1].site
        sites = (places[place].site for place in range(CASTLES, self._game.setup[0].places))
        return next((site for site in sites if readings.open[site]), NO_SITE)

    def think(self, senses: Array, activations: Array) -> None:
        self.switch_to(self._plan, activations)

    def reason(self, senses: Mapping[str, float]) -> Reason:
        if self._reflex:
            action, names = _REFLEXES[self._reflex]
            words = f"{sentence(fact(name, senses[name]) for name in names)}, so {action}"
            return Reason(self._reflex, words, {name: senses[name] for name in names})
        counts = self._tree.tally[0]
        lead = f"{abs(counts.value):.1f} units {'ahead' if counts.value >= 0 else 'behind'}"
        words = f"Of {counts.nodes:,} positions, {counts.depth} moves deep, the best line ends {lead}"
        return Reason("search", f"{words}: {', '.join(self.plan())}", self.workings())

    def workings(self) -> dict[str, float]:
        """Its search, or nothing while it acts on a reflex."""
        counts = self._tree.tally[0]
        return {} if self._reflex else {name: float(getattr(counts, name)) for name in ("value", "depth", "nodes")}

    def plan(self) -> list[str]:
        """The best line of its last search."""
        game, moves = self._game, []
        _replay_best_line.unchecked(self._tree, game)
        for ply, move in enumerate(best_line(self._tree)):
            if move == WAIT:
                action = "wait"
            elif move - 1 < CASTLES:
                action = "storm the castle"
            else:
                action = f"march on mine {game.places[move - 1].site + 1}"
            moves.append(f"{'we' if our_turn(game, ply) else 'they'} {action}")
        return moves
