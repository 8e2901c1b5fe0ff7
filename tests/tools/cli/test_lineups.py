"""Factions and alliances, from the command line."""

import csv
import shlex
from contextlib import nullcontext

import pytest

from crenel.game import MatchSpec, load_rules
from crenel.game.model.result import Result, TeamResult
from crenel.game.rules.lineup import sides_of
from crenel.tools.lab.run.runner import Runner

MOD = """
[factions.north]
description = "Cold."
units = ["infantry", "archer"]
upgrades = ["drill"]

[resources.stone]
start = 500
worth = 2

[units.archer]
cost = { gold = 100, stone = 50 }

[statuses.drilled]
scale = { weapon.damage = 3 }

[upgrades.drill]
cost = { stone = 5 }
apply = "drilled"

[factions.south]
units = ["cavalry"]

[scenarios.pairs]
extends = "four-kings"
alliances = [[1, 3], [2, 4]]

[scenarios.feud]
extends = "classic"
factions = ["north", "south"]

[scenarios.brawl]
extends = "duel"
generals = ["fsm", "fsm", "fsm", "fsm"]
"""


@pytest.fixture(autouse=True)
def mod(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.toml").write_text(MOD)


@pytest.fixture
def rigged(monkeypatch):
    """Plays nothing: the side of the team that `pick(lineup, seed)` gives wins. It returns the line-ups so far."""

    def rig(pick):
        def answers(self, tasks, total, stored):
            return nullcontext(result_of(task.spec, task.spec.lineup(task.rules.open())) for task in tasks)

        def result_of(spec, lineup):
            seen.append(lineup)
            team = pick(lineup, spec.seed)
            (side,) = (side for side in sides_of(lineup.alliances, lineup.teams) if team in side)
            members = zip(lineup.generals, lineup.factions, strict=True)
            teams = [TeamResult(name, 0, 0, 0, 0, 0, {}, {"archer": 1}, faction=own) for name, own in members]
            return Result(spec.seed, team, "castle", 1, 1, "", 0, 0, teams, winners=side)

        seen = []
        monkeypatch.setattr(Runner, "_run", answers)
        return seen

    return rig


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_run_gives_every_winner_and_each_faction(crenel, tmp_path):
    armies = " --army infantry=1 --army cavalry=6" * 2
    words = f"run brawl --mod m.toml --factions north,south,none,north --alliances 1+3,2+4{armies}"
    result = crenel(f"{words} --json --log log.csv").json
    assert (result["winners"], [team["faction"] for team in result["teams"]]) == (
        [2, 4],
        ["north", "south", None, "north"],
    )
    text = crenel(words).out
    assert "fsm (north) + fsm against fsm (south) + fsm (north)" in text
    assert "Teams 2 (fsm) and 4 (fsm) win at" in text
    second = rows_of(tmp_path / "log.csv")[1]
    assert (second["faction"], second["alliance"]) == ("south", "2+4")
    assert float(second["army_value"]) == 6 * load_rules().units["cavalry"].cost


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run --factions north", "these rules have no factions"),
        ("run --mod m.toml --factions nrth", "north"),
        ("run --mod m.toml --factions north,", "unknown faction ''"),
        ("run --mod m.toml --factions north,south,none", "one for each of the 2 teams"),
        ("run four-kings --alliances 1,3", "joined by +"),
        ("run four-kings --alliances 1+,2", "joined by +"),
        ("run four-kings --alliances blue+red", "joined by +"),
        ("trace four-kings --alliances 1+5", "teams 1 to 4"),
        ("batch four-kings --alliances 1+2,2+3", "named twice"),
        ("examples record x.trn fsm --against fsm --alliances 1+3", "teams 1 to 2"),
        ("run --alliances 1+2", "nobody is left to fight"),
        ("compare pikemen --duel archer,infantry --alliances none", "drop --factions and --alliances"),
        ("compare scenarios.pairs.alliances=[] --scenario pairs --mod m.toml", "changes who is allied"),
        ("tournament four-kings --alliances 1+3", "name two of one size"),
        ("tournament --mod m.toml --factions north,north", "named twice"),
        ("duel --ban archer --mod m.toml --factions south", "south cannot buy archer"),
        ("duel --ban archer --mod m.toml --factions north,south", "name only one in --factions"),
        ("run x.crenel --factions north", "--factions cannot go with one"),
    ],
)
def test_a_mistake_names_its_cause(crenel, words, cause):
    reply = crenel(words)
    assert reply.code == 2
    assert cause in " ".join(reply.err.split())


def test_factions_are_listed(crenel):
    assert crenel("list factions --mod m.toml --json").json["factions"]["north"]["units"] == "infantry, archer"
    assert "Cold." in crenel("list --mod m.toml").out
    assert "Factions" not in crenel("list").out


@pytest.mark.parametrize("match", ["classic --factions north,south", "feud"])
def test_a_batch_tells_a_faction_from_its_side(crenel, rigged, match):
    rigged(lambda lineup, seed: 1)
    found = crenel(f"batch {match} --mod m.toml -n 40 --json").json
    assert (found["strongest"], found["favored_side"]) == (None, 1)
    rigged(lambda lineup, seed: lineup.factions.index("south") + 1)
    found = crenel(f"batch {match} --mod m.toml -n 40 --json").json
    assert (found["strongest"], found["favored_side"]) == ("fsm (south)", None)


def test_a_batch_credits_both_allies_and_its_rows_replay_them(crenel, rigged, tmp_path):
    seen = rigged(lambda lineup, seed: lineup.generals.index("turtle") + 1)
    words = "batch pairs --mod m.toml --generals fsm,rusher,turtle,rusher --factions north,none,south,none -n 40"
    found = crenel(f"{words} --json --csv rows.csv").json
    assert [each["wins"] for each in found["generals"]] == [40, 0, 40, 0]
    assert (found["strongest"], found["wins_by_side"]) == ("fsm (north) + turtle (south)", [20] * 4)
    for row, lineup in zip(rows_of(tmp_path / "rows.csv")[:4], seen, strict=False):
        assert (row["victor"], row["alliances"]) == (found["strongest"], "1+3,2+4")
        assert {row[f"faction_{team}"] for team in row["winners"].split("+")} == {"north", "south"}
        _, _, *match = shlex.split(row["replay"])
        again = crenel("run --ticks 0 --json", *match).json["teams"]
        assert [(one["general"], one["faction"]) for one in again] == [
            *zip(lineup.generals, lineup.factions, strict=True)
        ]
        assert "--alliances 1+3,2+4" in row["replay"].replace("'", "")


def test_no_alliances_replace_the_scenarios_and_stay_in_the_replay(crenel, rigged, tmp_path):
    seen = rigged(lambda lineup, seed: 1)
    crenel("batch pairs --mod m.toml --alliances none -n 1 --csv rows.csv")
    assert seen[0].alliances == []
    assert "--alliances none" in rows_of(tmp_path / "rows.csv")[0]["replay"]


def test_an_uneven_batch_claims_only_what_it_can_show(crenel, rigged):
    rigged(lambda lineup, seed: [2, 4, *[3] * 8][seed % 10])
    text = " ".join(crenel("batch four-kings --generals fsm,fsm,fsm,fsm --alliances 1+3").out.split())
    assert "fsm + fsm wins most, though it has not had every side: 80.0%" in text
    assert "favored" not in text
    assert "strongest" not in text


def test_a_tournament_rates_each_general_with_each_faction(crenel, rigged):
    seen = rigged(lambda lineup, seed: lineup.factions.index("south") + 1)
    found = crenel("tournament pairs --mod m.toml --generals fsm --factions north,south -n 20 --json").json
    assert [(one["name"], one["losses"] > 0) for one in found["generals"]] == [
        ("fsm (south)", False),
        ("fsm (north)", True),
    ]
    assert all(one.alliances == [[1, 3], [2, 4]] and one.factions[:2] == one.factions[2:] for one in seen)


@pytest.mark.parametrize(
    ("goal", "pick", "code"),
    [
        ("alliances = [[1, 3], [2, 4]]\nside_share = [0.3, 0.7]", lambda seed: 1 + seed % 4, 0),
        ("alliances = [[1, 3], [2, 4]]\nside_share = [0.3, 0.7]", lambda seed: 1 + 2 * (seed % 2), 1),
        ("alliances = [[1, 3]]\nwin_rate = [0.8, 0.98]", lambda seed: 2 if seed % 10 == 0 else 3, 0),
        (
            'alliances = [[1, 3], [2, 4]]\nfactions = ["north", "south", "north", "south"]\nwin_rate = [0.3, 0.7]',
            lambda seed: 3,
            1,
        ),
    ],
    ids=["fair pairs", "one pair's teams share the wins", "a larger alliance", "a side hides the factions"],
)
def test_goals_count_alliances(crenel, rigged, tmp_path, goal, pick, code):
    rigged(lambda lineup, seed: pick(seed))
    (tmp_path / "goals.toml").write_text(f'[[goals]]\nscenario = "four-kings"\ngenerals = {["fsm"] * 4}\n{goal}')
    assert crenel("verify goals.toml --mod m.toml -n 400").code == code


def test_a_candidate_is_coached_with_its_faction_at_the_head_of_an_alliance(crenel, rigged, tmp_path):
    seen = rigged(lambda lineup, seed: 4 - lineup.factions[::-1].index("north"))
    own_map = MatchSpec("four-kings", 1).lineup(load_rules()).map
    (tmp_path / "plan.toml").write_text(
        f'name = "new"\nparent = "fsm"\nscenario = "four-kings"\nmaps = ["{own_map}"]\nopponents = ["rusher"]\n'
        'factions = ["north", "south"]\nalliances = [[1, 2], [3, 4]]\n'
        "generations = 1\npopulation = 4\nmatches = 2\nseed = 1\nvary.think_interval = [0.5, 2.0]"
    )
    assert crenel("coach plan.toml -o new.toml --mod m.toml --json").json["win_rates"] == [1]
    assert {tuple(name == "rusher" for name in one.generals) for one in seen} == {(0, 0, 1, 1), (1, 1, 0, 0)}


def test_a_price_in_several_resources_is_listed_and_counts_by_their_worth(crenel, tmp_path):
    listed = crenel("list --mod m.toml --json").json
    assert (listed["units"]["archer"]["cost"], listed["upgrades"]["drill"]["cost"]) == (
        "100 gold and 50 stone",
        "5 stone",
    )
    assert all(name in crenel("list --mod m.toml").out for name in ("stone", "drilled"))
    band = crenel("duel archer infantry --mod m.toml -n 2 -j 1 --json").json["bands"][0]
    assert (band["cost"], band["count"]) == (200, 10)
    crenel("run duel --mod m.toml --army archer=3 --army infantry=1 --ticks 1 --log log.csv")
    assert rows_of(tmp_path / "log.csv")[0]["army_value"] == "600"


@pytest.mark.parametrize(("good", "faction"), [("drill", "north"), ("cavalry", "south")])
def test_a_ban_is_played_by_a_faction_that_could_buy_it(crenel, rigged, good, faction):
    seen = rigged(lambda lineup, seed: lineup.difficulty.index("normal") + 1)
    (ban,) = crenel(f"duel --ban {good} --scenario feud --mod m.toml -n 20 --json").json["bans"]
    assert (ban["score"], ban["faction"], seen[0].factions) == (0, faction, [faction] * 2)


def test_a_branch_keeps_factions_and_alliances(crenel):
    crenel("run four-kings --mod m.toml --factions north --alliances 1+2 --ticks 20 --record a.crenel")
    text = crenel("run a.crenel --at 1 --generals turtle --ticks 5").out
    assert "turtle (north) + " in text
