import pickle

import esper
import numpy as np
import pytest

from crenel.engine.errors import InputError
from crenel.game import Flight, Health, Match, Position, Team, load_rules
from crenel.game.match.match import UnwatchedMatch


def play(rules, scenario, seed, ticks=600, **options):
    with Match(rules, scenario, seed, **options) as match:
        return match.run(ticks)


def test_matches_a_b_a_give_the_same_a(base):
    first, other, again = (play(base, *spec).state_hash for spec in [("skirmish", 1), ("siege", 2), ("skirmish", 1)])
    assert first == again != other


@pytest.mark.parametrize("scenario", ["classic", "duel"])
def test_an_unwatched_match_is_the_same_match_with_no_units_in_esper(base, scenario):
    with UnwatchedMatch(base, scenario, 4) as match:
        assert not esper.get_component(Position)
        unwatched = match.run()
        assert not esper.get_component(Position)
    assert unwatched.state_hash == play(base, scenario, 4, None).state_hash


def test_a_frame_owes_nothing_to_the_frames_before_it(base):
    def last_of(steps):
        with Match(base, "skirmish") as match:
            frames = [match.step(ticks) or match.frame() for ticks in steps]
        return frames[-1].figures.tobytes(), frames[-1].projectiles.tobytes()

    assert last_of([20] * 15) == last_of([300])


def test_seeds_give_different_matches(base):
    assert len({play(base, "classic", seed, None).ticks for seed in range(4)}) == 4


def test_a_salt_gives_a_seed_other_luck_and_keeps_its_number(base):
    plain, unsalted, salted = (
        play(rules, "duel", 7) for rules in (base, *(base.amended("test", {"rules": {"salt": n}}) for n in (0, 1)))
    )
    assert plain.state_hash == unsalted.state_hash
    assert plain.unit_ticks != salted.unit_ticks
    assert salted.seed == 7


def test_two_matches_can_take_turns_and_frames_change_nothing(base):
    with Match(base, "skirmish", 1) as one, Match(base, "skirmish", 2) as two:
        for _ in range(100):
            one.step(6)
            two.step(3)
            one.frame()
        assert one.run(0).state_hash == play(base, "skirmish", 1).state_hash


def test_rules_sent_to_another_process_give_the_same_match(base):
    assert play(base, "skirmish", 5).state_hash == play(pickle.loads(pickle.dumps(base)), "skirmish", 5).state_hash


@pytest.mark.parametrize(("scenario", "tick"), [("classic", 1203), ("skirmish", 77), ("four-kings", 901), ("duel", 45)])
def test_a_restored_snapshot_plays_on_identically(base, scenario, tick):
    with Match(base, scenario, 3) as match:
        match.step(tick)
        snapshot = match.snapshot()
        end = match.run()
        match.restore(snapshot)
        assert match.outcome is None
        assert match.run().state_hash == end.state_hash
    with Match(base, scenario, 3) as fresh:
        fresh.restore(snapshot)
        assert fresh.run().teams == end.teams


def test_esper_sees_the_match_and_can_change_it(base):
    with Match(base, "duel", 7) as match:
        match.step(5)
        bodies = esper.get_components(Position, Health)
        assert len(bodies) == 20
        middle = np.median([position.x for _, (position, _) in bodies])
        for _, (position, health) in bodies:
            health.current *= position.x < middle
        result = match.run()
    assert (result.winner, result.ticks) == (1, 6)


def test_an_ordinary_processor_runs_with_the_tick(base):
    class Counter(esper.Processor):
        ticks = 0

        def process(self):
            self.ticks += 1

    with Match(base) as match:
        esper.add_processor(counter := Counter())
        match.step(7)
    assert counter.ticks == 7


def test_finished_matches_leave_no_world_behind(base):
    before = esper.list_worlds()
    play(base, "classic", 1, 5)
    assert esper.list_worlds() == before


@pytest.mark.parametrize("scenario", ["classic", "four-kings"])
def test_gold_is_conserved(base, scenario):
    with Match(base, scenario, 11) as match:
        rules, earned, start = match.rules, 0, match.run(0)
        for _ in range(1500):
            match.step()
            earned += match.frame().teams[0].mines * rules.buildings["mine"].income.gold / rules.rules.tick_rate
        now, books = match.run(0).teams[0], match.world.view(Team, 1)
        bought = sum(now.fielded.values()) - start.teams[0].units
        assert books.earned == pytest.approx(earned)
        assert now.gold + books.spent == pytest.approx(rules.rules.starting_gold + earned)
        assert books.spent in (200 * bought, 200 * (bought + 1))  # one may be in the making
        assert bought > 5


def test_frames_account_for_every_figure(base):
    with Match(base, "skirmish", 2) as match:
        present, ever = (set(match.frame().figures["id"].tolist()) for _ in range(2))
        for _ in range(60):
            match.step(10)
            frame = match.frame()
            born = {event.id for event in frame.events if event.what == "trained"}
            assert not born & ever
            ever |= born
            present = (present | born) - {event.id for event in frame.events if event.what == "died"}
            assert frame.figures["id"].tolist() == sorted(present)
        assert len(ever) > len(present) + 20


def test_eight_teams_play(base):
    result = play(base, "classic", 1, 1200, map="crown")
    assert len(result.teams) == 8
    assert sum(team.captures > 0 for team in result.teams) > 4


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scenario": "clasic"}, "did you mean 'classic'"),
        ({"map": "riverland"}, "did you mean 'riverlands'"),
        ({"generals": ["fsm", "turtel"]}, "did you mean 'turtle'"),
        ({"generals": ["fsm"]}, "2 to 8 generals"),
        ({"generals": ["fsm"] * 3}, "no castle for team 3"),
        ({"map": "plains"}, "no castle for team 1"),
        ({"scenario": "battle", "units": 10**7}, "limit of 200,000"),
        ({"generals": "fsm,rusher"}, "must be a list"),
        ({"seed": 1.5}, "whole number"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_a_bad_set_up_names_its_cause(base, options, cause):
    with pytest.raises(InputError, match=cause):
        Match(base, **options)


def test_settings_apply_over_a_scenario_s_overrides():
    rules = load_rules(settings=["rules.starting_gold=7", "buildings.mine.income.gold={ add = 1 }"])
    skirmish = rules.for_scenario("skirmish")
    assert skirmish.rules.starting_gold == 7
    assert (
        skirmish.buildings["mine"].income.gold
        == load_rules().for_scenario("skirmish").buildings["mine"].income.gold + 1
    )


def test_bad_calls_name_their_cause(base):
    with Match(base) as match:
        units = match.spawn("archer", 1, (500, 500), 2)
        for call, cause in [
            (lambda: match.spawn("archer", 1, (-500, 500)), "off the map"),
            (lambda: match.order(units, "take_mine", (900, 900)), "not the esper entity"),
            (lambda: match.order(units, "take_mine", units[0]), "a mine or a castle"),
            (lambda: match.order(units[0], "hold"), "must be a list"),
            (lambda: load_rules("my-mod.toml"), "must be a list"),
        ]:
            with pytest.raises(InputError, match=cause):
                call()


def test_the_compiled_loop_plays_as_esper_does_however_it_is_stepped():
    class Onlooker(esper.Processor):
        def process(self):
            assert len(esper.get_component(Flight)) == match.world[Flight]["present"].sum()
            arrows.update(flight.id for _, flight in esper.get_component(Flight))

    rules, arrows, hashes = load_rules(), set(), set()
    for stride, watched in ((400, False), (1, False), (400, True)):
        with Match(rules, "skirmish", 2) as match:
            if watched:
                esper.add_processor(Onlooker())
            for _ in range(400 // stride):
                match.step(stride)
                assert len(esper.get_component(Flight)) == match.world[Flight]["present"].sum()
            hashes.add(match.run(0).state_hash)
    assert len(hashes) == 1
    assert len(arrows) > 100


def test_deleting_a_team_is_refused_by_name():
    with Match(load_rules()) as match:
        esper.delete_entity(esper.get_component(Team)[0][0])
        with pytest.raises(InputError, match="is a Team, which may be changed, but not deleted"):
            match.step()
