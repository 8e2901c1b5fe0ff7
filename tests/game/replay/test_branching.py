import pytest

from crenel.engine.errors import InputError
from crenel.game import Match
from crenel.game.replay import Change, Footage, UnbranchableError, branch
from crenel.game.systems.income import Pay

END = 260


@pytest.fixture(scope="module")
def saved(rules, tmp_path_factory):
    """A match that was reloaded twice, and its hash at the end."""
    path = tmp_path_factory.mktemp("replays") / "reloaded.crenel"
    with Footage.live(Match(rules, "skirmish", 5)) as footage:
        for tick, units in ((83, {"cavalry": {"remove": True}}), (171, {"archer": {"speed": 90}})):
            footage.extend(tick)
            footage.match.reload(rules.amended("test", {"units": units}))
        footage.extend(END)
        footage.save(path)
        return path, footage.match.run(0).state_hash


@pytest.fixture(scope="module")
def original(saved):
    with Footage.open(saved[0]) as footage:
        yield footage


@pytest.mark.parametrize("tick", [0, 83, 200])
def test_with_no_change_it_repeats_the_original_through_its_reloads(saved, original, essence, tick):
    with branch(original, tick) as again:
        assert again.end == tick
        again.extend(END)
        assert again.match.run(0).state_hash == saved[1]
        assert [essence(frame) for _, frame in again.tape] == [essence(frame) for _, frame in original.tape]
        assert again.story.remarks() == original.story.remarks()


def test_a_rewind_finds_the_rules_of_its_moment(original):
    assert ["cavalry" in original.around(tick)[0].kinds for tick in (200, 83, 84, 10)] == [True, True, False, True]


def test_a_change_takes_effect_at_its_moment_and_outlasts_later_reloads(original, essence):
    change = Change({2: "turtle"}, ["pikemen"], ["units.archer.speed={ multiply = 2 }"])
    with branch(original, 120, change) as other:
        assert essence(other.around(119)[2]) == essence(original.around(119)[2])
        other.extend(END)
        stage, _, frame = other.around(END)
        assert (stage.rules.units["archer"].speed, "pikeman" in stage.kinds) == (180, True)
        assert [other.around(tick)[2].teams[1].general for tick in (119, 121)] == [
            original.around(0)[0].generals[1],
            "turtle",
        ]
        with pytest.raises(InputError, match="has pikemen already"):
            branch(other, 250, Change(mods=["pikemen"]))
        with branch(other, 250) as third:
            third.extend(END)
            assert essence(third.around(END)[2]) == essence(frame)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (Change({3: "fsm"}), "teams 1 to 2"),
        (Change({1: "nobody"}), "unknown general"),
        (Change(settings=["units.archer.sped=1"]), "did you mean"),
        (Change(settings=["rules.tick_rate=5"]), "tick rate"),
    ],
)
def test_a_bad_change_is_named(original, change, cause):
    with pytest.raises(InputError, match=cause):
        branch(original, 10, change)


def test_after_the_simulation_has_changed_it_can_be_watched_but_not_branched(saved, monkeypatch):
    monkeypatch.setattr(Pay, "is_needed", lambda _: False)
    with Footage.open(saved[0]) as footage:
        assert footage.around(END)[2].tick == END
        with pytest.raises(UnbranchableError, match="can be watched but not branched"):
            branch(footage, 0)


def test_a_unit_that_a_later_reload_removes_can_be_changed_before_that(original):
    with branch(original, 10, Change(settings=["units.cavalry.speed=99"])) as other:
        other.extend(100)
        assert other.match.rules.units["cavalry"].speed == 99


@pytest.mark.parametrize("setting", ["rules.starting_gold=5000", "scenarios.skirmish.armies.host.units=7"])
def test_what_counts_only_at_the_start_is_refused_later(original, setting):
    with pytest.raises(InputError, match="branch from 0:00"):
        branch(original, 10, Change(settings=[setting]))


def test_a_branch_from_the_start_has_other_starting_gold_and_can_be_branched_again(original):
    with branch(original, 0, Change(settings=["rules.starting_gold=5000"])) as rich:
        assert [team.gold for team in rich.around(0)[2].teams] == [5000, 5000]
        rich.extend(100)
        with branch(rich, 100) as again:
            assert again.match.run(0).state_hash == rich.match.run(0).state_hash


def test_a_branch_cannot_have_another_map(original):
    with pytest.raises(InputError, match="has the map"):
        branch(original, 0, Change(settings=["scenarios.skirmish.map=lakeside"]))


def test_a_replay_may_have_as_many_changes_of_rules_as_the_limit_says(saved, original, monkeypatch):
    changes = len(original.tape.segments) - 1
    monkeypatch.setattr("crenel.game.replay.block_index.MOST_RELOADS", changes)
    with Footage.open(saved[0]) as footage:
        assert footage.end == original.end
    monkeypatch.setattr("crenel.game.replay.block_index.MOST_RELOADS", changes - 1)
    with pytest.raises(InputError, match=f"limit of {changes - 1} changes"):
        Footage.open(saved[0])


def test_a_starting_stock_cannot_change_in_mid_match():
    change = Change(settings=["resources.stone.start=5"])
    change.check_has_effect("classic", [], tick=9)  # a new resource does begin with it
    with pytest.raises(InputError, match="only as a match starts"):
        change.check_has_effect("classic", ["stone"], tick=9)
