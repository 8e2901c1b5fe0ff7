"""Each mod in data/mods does what it teaches."""

from collections import Counter

import esper
import numpy as np
import pytest

from crenel.game import Match, Position, load_rules, shipped_mods

SEEDS = range(3)


def survivors(rules, first, second):
    """Each side's, summed over a few duels."""
    left = np.zeros(2)
    for seed in SEEDS:
        with Match(rules, "duel", seed, armies=[first, second]) as match:
            left += [team.units for team in match.run().teams]
    return left


def frames(match, seconds):
    for _ in range(seconds * 2):
        match.step(5)
        yield match.frame()


def of_kind(match, frame, kind, team):
    figures = frame.figures
    return figures[(figures["kind"] == match.stage.kinds.index(kind)) & (figures["team"] == team)]


@pytest.mark.parametrize(("mod", "unit"), [("pikemen", "pikeman"), ("siegecraft", "catapult"), ("healers", "healer")])
def test_generals_buy_the_new_unit_but_not_it_alone(mod, unit):
    rules, bought = load_rules([mod]), Counter()
    for seed in SEEDS:
        with Match(rules, "classic", seed) as match:
            for team in match.run(4000).teams:
                bought.update(team.fielded)
    assert 0 < bought[unit] < bought.total() / 2


def test_they_all_play_together():
    rules = load_rules(
        shipped_mods(), ["rules.appraisal={ fights = 10, band = 3, seconds = 10, rest = 5, service = 5 }"]
    )
    for scenario in ("league", "kingdoms"):
        with Match(rules, scenario, units=60) as match:
            assert match.run(50).ticks == 50


def test_pikemen_beat_cavalry_by_their_bonus():
    armies = {"pikeman": 8}, {"cavalry": 12}
    won, lost = (load_rules(["pikemen"], settings) for settings in ([], ["units.pikeman.weapon.bonus.cavalry=1"]))
    assert survivors(won, *armies)[1] == 0
    assert survivors(lost, *armies)[0] == 0


def test_watchtowers_stand_at_each_castle():
    with Match(load_rules(["siegecraft"]), "classic") as match:
        assert [len(of_kind(match, match.frame(), "watchtower", team)) for team in (1, 2)] == [2, 2]


def test_catapults_break_a_siege_sooner(base):
    def length(rules):
        with Match(rules, "siege") as match:
            return match.run(2000).seconds

    assert length(load_rules(["siegecraft"])) < length(base)


def test_healers_keep_behind_the_line_and_heal_it():
    with Match(load_rules(["healers"]), "duel", armies=[{"infantry": 10, "healer": 2}, {"infantry": 10}]) as match:
        healed, behind, before = 0, [], {}
        for frame in frames(match, 15):
            line, healers = (of_kind(match, frame, kind, 1) for kind in ("infantry", "healer"))
            healed += sum(unit["health"] > before.get(unit["id"], 1) for unit in line)
            before = dict(zip(line["id"], line["health"], strict=True))
            if min(before.values()) < 1 and len(enemies := of_kind(match, frame, "infantry", 2)):
                gaps = [np.hypot(*(side[a][:, None] - enemies[a] for a in "xy")).min() for side in (healers, line)]
                behind.append(gaps[0] > gaps[1] + 30)
    assert healed > 10
    assert np.mean(behind) > 0.9


def test_hit_and_run_changes_only_tables(base):
    assert load_rules(["hit-and-run"]).units == base.units


def test_archers_that_kite_beat_a_force_that_would_overrun_them(base):
    armies = {"archer": 10}, {"infantry": 16}
    assert survivors(base, *armies)[0] == 0
    assert survivors(load_rules(["hit-and-run"]), *armies)[1] == 0


def test_the_wounded_flee_and_the_fight_still_ends():
    with Match(load_rules(["hit-and-run"]), "duel", armies=[{"infantry": 10}, {"cavalry": 10}]) as match:
        limping = [number for number, (_, state) in enumerate(match.stage.states) if state == "limp"]
        fled = np.concatenate([frame.figures[np.isin(frame.figures["state"], limping)] for frame in frames(match, 20)])
        assert match.run().reason == "army"
    assert len(set(fled["id"])) >= 5
    assert fled["health"].max() < 0.4


def test_the_miser_takes_mines_and_attacks_only_when_richer():
    rules, attacks, captures = load_rules(["miser"]), [], 0
    for seed in range(12):  # it gets ahead in only some matches
        with Match(rules, "classic", seed, generals=["miser", "turtle"]) as match:
            match.frame()
            captures += match.run().teams[0].captures
            attacks += [decision.values for decision in match.frame().decisions if decision.after == "foreclose"]
    assert captures > 0
    assert attacks
    assert all(senses["income"] > senses["enemy_income"] for senses in attacks)


def test_the_hill_is_won_by_holding_it_for_a_hundred_seconds():
    for seed in SEEDS:
        with Match(load_rules(["king-of-the-hill"]), "hill", seed) as match:
            held = np.zeros(2)
            while not match.outcome:
                match.step(10)
                held += [team.mines for team in match.frame().teams]
            result = match.run()
        assert result.reason == "trigger"
        assert [team.resources["points"] for team in result.teams] == held.tolist()
        assert held[result.winner - 1] >= 100 > held[2 - result.winner]


def test_towers_outlast_the_waves_and_without_them_the_castle_falls():
    def play(*settings):
        with Match(load_rules(["tower-defense"], settings), "waves") as match:
            return match.run()

    held, fallen = play(), play("scenarios.waves.works.towers.count=0")
    assert (held.winner, held.reason, held.seconds) == (1, "trigger", 180)
    assert held.teams[1].fielded["infantry"] == sum(2 * wave + 5 for wave in range(9))
    assert (fallen.winner, fallen.reason) == (2, "castle")


@pytest.mark.parametrize(
    ("beast", "ability", "enemy"),
    [
        ("viper", "venom", "infantry"),
        ("boar", "charge", "cavalry"),
        ("witch", "summon", "infantry"),
        ("slime", "split", "infantry"),
        ("wolf", "learn", "infantry"),
    ],
)
def test_each_beast_does_better_for_its_ability(beast, ability, enemy):
    def lead(*settings):
        rules, teams = load_rules(["bestiary"], settings), []
        for seed in SEEDS:
            with Match(rules, "duel", seed, armies=[{beast: 10}, {enemy: 10}]) as match:
                teams.append([team.units for team in match.run().teams])
        return np.subtract(*np.sum(teams, axis=0))

    assert lead() > lead(f"units.{beast}.triggers.{ability}.chance=0")


def test_a_griffin_crosses_rock_and_a_boar_does_not(arena):
    field = arena(["." * 20 + "#" * 3 + "." * 37] * 40, mod={"mod": {"requires": ["bestiary"]}})
    beasts = [field.spawn(kind, 1, (15, 20), order="move", target=(900, 656))[0] for kind in ("griffin", "boar")]
    field.run(10)
    assert [esper.component_for_entity(beast, Position).x > 23 * 32 for beast in beasts] == [True, False]


def test_a_team_is_out_as_soon_as_its_king_falls():
    for seed in SEEDS:
        with Match(load_rules(["regicide"]), "regicide", seed) as match:
            match.frame()
            result, events = match.run(), match.frame().events
            king = match.stage.kinds.index("king")
        deaths = [event for event in events if event.what == "died" and event.kind == king]
        fallen = [death.team for death in deaths]  # both, if they kill each other
        assert (result.reason, result.winner) == ("trigger", 3 - fallen[0] if len(fallen) == 1 else None)
        assert result.ticks - deaths[0].tick <= 1
        assert [team.fielded["king"] for team in result.teams] == [1, 1]
        assert [event.team for event in events if event.text == "The king is dead"] == fallen


@pytest.mark.filterwarnings("error")
def test_their_rules_are_dumped_without_a_warning_as_the_file_watcher_does():
    assert load_rules(shipped_mods()).model_dump()["statuses"]["poisoned"]["seconds"] == 5
