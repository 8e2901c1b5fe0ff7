"""Statuses on the field and on a card."""

from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from crenel.engine.errors import InputError
from crenel.engine.render.box import Box
from crenel.game import Match
from crenel.game.story.match_story import MatchStory
from crenel.game.systems.components import Identity
from crenel.game.systems.status_rules import changeable_stats
from crenel.game.viewer.panels.card_stats import CardStats

SIZE = 100, 100


def with_status(rules, status, **triggers):
    triggers = {"arrive": {"on": "spawn", "apply": "ill"}, **triggers}
    return rules.amended("test", {"statuses": {"ill": status}, "units": {"archer": {"triggers": triggers}}})


def duel(rules):
    return Match(rules, "duel", armies=[{"archer": 1}, {"infantry": 1}])


def test_each_part_of_a_look_is_drawn_on_the_bearer_alone(window, rules):
    from crenel.engine.render.render_target import Offscreen
    from crenel.game.viewer.assets.resources import Resources
    from crenel.game.viewer.field.field_renderer import FieldRenderer

    resources = Resources(window.ctx, rules)

    def pictures(look):
        """Of the bearer, and of its enemy."""
        with duel(with_status(rules, {"look": look})) as match:
            match.step(2)
            stage, frame = match.stage, match.frame()
        still = SimpleNamespace(
            stage=stage, sight=None, before=frame, after=frame, seconds=0, blend=1, story=MatchStory(stage)
        )
        field = FieldRenderer(resources, still)
        for figure in np.sort(frame.figures, order="team")[-2:]:

            def draw(target, center=(float(figure["x"]), float(figure["y"]))):
                resources.ui.start_frame(target)
                field.draw(target.viewport(Box.around(center, *SIZE)), zoom=1)

            yield np.array(Offscreen(resources.ctx, SIZE).capture(draw)).astype(int)

    plain, enemy = pictures({})
    for look in ({"tint": "#ff00ff"}, {"particles": "#ff00ff"}, {"icon": "castle"}, {"sprite": "reeds"}):
        bearer, other = pictures(look)
        changed = (bearer != plain).any(axis=2)
        assert changed.any()
        assert (other == enemy).all()
        if "icon" in look:
            assert not changed[30:].any()
        elif "sprite" in look:
            assert changed[SIZE[1] // 2].any()
        else:
            assert (bearer - plain)[changed][:, 1].mean() < 0 < (bearer - plain)[changed][:, 2].mean()


def test_an_icon_must_be_a_sprite(rules):
    with pytest.raises(InputError, match=r"statuses\.ill\.look\.icon.*arow"):
        with_status(rules, {"look": {"icon": "arow"}})


@pytest.mark.parametrize("is_live", [True, False])
def test_a_card_lists_statuses_and_while_it_is_live_cooldowns(window, rules, is_live):
    from crenel.game.viewer.panels.status_rows import status_rows

    ill = {"seconds": 5, "stacks": 2, "triggers": {"cough": {"every": 0.5, "damage": 1, "cooldown": 3}}}
    again, rest = {"every": 0.1, "apply": "ill", "times": 1}, {"on": "kill", "heal": 5, "cooldown": 9}
    with duel(with_status(rules, ill, again=again, rest=rest)) as match:
        match.step(11)
        playback = SimpleNamespace(footage=SimpleNamespace(match=match), is_live=is_live)
        view = SimpleNamespace(readout=(frame := match.frame()), stage=match.stage, playback=playback)
        archer, enemy = (int(frame.figures["id"][frame.figures["team"] == team][0]) for team in (1, 2))
        cooldowns = [("Trigger", "Again: used up"), ("", "Rest: ready"), ("", "Cough: ready in 2.4 s")]
        assert status_rows(view, archer) == [
            ("Status", "Ill \N{MULTIPLICATION SIGN}2, 4.0 s left"),
            *cooldowns * is_live,
        ]
        assert status_rows(view, enemy) == []


@pytest.mark.parametrize("seed", range(4))
def test_a_cards_numbers_are_those_that_the_match_plays_with(rules, seed):
    random = Random(seed)

    def changes(*amounts):
        own = {key: random.choice(amounts) for key in ("health", "speed", "defense")}
        return own | {"weapon": {key: random.choice(amounts) for key in ("damage", "reload")}}

    ill = {"stacks": 3, "scale": changes(0, 0.5, 1.5), "boost": changes(-60, 2, 7)}
    rules = with_status(rules, ill, again={"every": 0.1, "apply": "ill"})
    with Match(rules, "duel", armies=[{"archer": 1}, {"infantry": 1}], difficulty=["hard", "normal"]) as match:
        match.step(2 + seed)
        frame, world = match.frame(), match.world
        for figure in frame.figures:
            who = world[Identity]
            row = who["rule"][who["present"] & (who["id"] == figure["id"])].item()
            keys = ("health",), ("speed",), ("defense",), ("weapon", "damage"), ("weapon", "reload")
            played = {field: world[table][field][row] for table, field in map(changeable_stats(rules).get, keys)}
            card = CardStats(match.stage, frame, figure)
            shown = {stat.label.lower(): stat for stat in card.listed()}
            assert card.full_health() == played["health"]
            assert all(shown[name].value == played[name] for name in ("speed", "defense", "damage", "reload"))
            assert (shown["speed"].value != shown["speed"].usual) == (figure["team"] == 1)
            assert shown["range"].value == shown["range"].usual


def test_a_card_has_each_resource_of_a_price_an_income_and_an_upkeep(rules):
    archer = {"cost": {"gold": 90, "stone": 5}, "income": {"stone": 2}, "upkeep": 3}
    rules = rules.amended("test", {"resources": {"stone": {"start": 9}}, "units": {"archer": archer}})
    with duel(with_status(rules, {"scale": {"upkeep": 2}, "boost": {"income": {"stone": -5}}})) as match:
        match.step(2)
        frame = match.frame()
        card = CardStats(match.stage, frame, frame.figures[frame.figures["team"] == 1][0])
    assert [stat[:2] for stat in card.listed()[-4:]] == [("Cost", 90), ("Stone", 5), ("Stone/s", 0), ("Upkeep", 6)]
