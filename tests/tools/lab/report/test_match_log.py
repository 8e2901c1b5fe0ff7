import csv

import pytest
import tomli_w

from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.tools.lab.report.log_plots import save_plot
from crenel.tools.lab.report.match_log import read_log, run_logged


@pytest.fixture
def log(tmp_path):
    with Match(load_rules(), generals=["fsm", "rusher"]) as match:
        run_logged(match, tmp_path / "log.csv", 45)
    return tmp_path / "log.csv"


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_logging_does_not_change_the_match_and_ends_on_its_result(tmp_path):
    with Match(load_rules(), "skirmish") as match:
        logged = run_logged(match, tmp_path / "log.csv", 305)
    with Match(load_rules(), "skirmish") as match:
        assert match.run(305).state_hash == logged.state_hash
    rows = rows_of(tmp_path / "log.csv")
    assert [float(row["seconds"]) for row in rows[::2]] == [*range(1, 31), 30.5]
    assert [(int(row["army"]), int(row["losses"])) for row in rows[-2:]] == [(t.units, t.losses) for t in logged.teams]


def test_names_from_mods_stay_text(tmp_path):
    rules = load_rules(settings=['generals.-fsm.extends="fsm"'])
    with Match(rules, generals=["-fsm", "fsm"]) as match:
        run_logged(match, tmp_path / "log.csv", 10)
    assert rows_of(tmp_path / "log.csv")[0]["general"] == "'-fsm"
    assert read_log(tmp_path / "log.csv").teams[0].general == "-fsm"


def test_a_log_survives_a_spreadsheet(log):
    def contents():
        return [(t.general, t.color, {k: v.tolist() for k, v in t.curves.items()}) for t in read_log(log).teams]

    before = contents()
    header, *rows = csv.reader(log.read_text().splitlines())
    table = [[name.replace("_", " ").title() for name in header], *reversed(rows)]
    log.write_text("\n".join(";".join(row[::-1]).replace(".", ",") for row in table), encoding="utf-8-sig")
    assert contents() == before
    assert before[1][2]["seconds"] == [1, 2, 3, 4, 4.5]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("\n1,1,1,", "\n2,1,1,", ":2: format: this release reads format 1, not 2"),
        ("\n1,1,1,", "\n1,1,9,", ":2: team: teams are 1 to 8, not 9"),
        ("\n1,1,1,", "\n1,1e300,1,", ":2: seconds: 1e.300 is too large"),
        ("\n1,2,1,", "\n1,1,1,", ":4: seconds: line 2 has the same team and time"),
        (",army,", ",host,", "no column named 'army'"),
        (",#", ",", ":2: color: .* is not a color"),
    ],
)
def test_a_damaged_log_is_explained(log, old, new, complaint):
    log.write_text(log.read_text().replace(old, new))
    with pytest.raises(InputError, match=complaint):
        read_log(log)


PLUGIN = """
from typing import Literal
from pydantic import Field
from crenel.game import Brain, GeneralRule, Plugin, Reason

plugin = Plugin()

@plugin.sense
def luck(match, team):
    "Seven."
    return 7

@plugin.brain
class Wild(GeneralRule):
    brain: Literal["wild"] = Field(description="Gives what no activation should be.")

    def build(self):
        return WildBrain()

class WildBrain(Brain):
    graded, state = True, "take_mine"

    def think(self, senses, activations):
        activations[:] = float("nan"), float("inf"), -1e300, 0.5

    def reason(self, senses):
        return Reason("", "", {})
"""


def test_the_senses_and_brains_of_plug_ins_are_logged_and_plotted(tmp_path):
    (tmp_path / "wild.py").write_text(PLUGIN)
    rules = load_rules(settings=['generals.wild.brain="wild"'], plugins=[tmp_path / "wild.py"])
    with Match(rules, generals=["wild", "fsm"]) as match:
        run_logged(match, tmp_path / "log.csv", 20)
    assert {row["sense_luck"] for row in rows_of(tmp_path / "log.csv")} == {"7"}
    log = read_log(tmp_path / "log.csv")
    assert log.teams[0].curves["defend_castle"].tolist() == [0.5, 0.5]
    save_plot(log, tmp_path / "log.png")


def test_the_first_release_s_log_of_a_plug_in_is_read(log):
    log.write_text(log.read_text().replace(",#", ",7,0.5,#"))
    read = read_log(log)
    assert (read.match[:7], read.teams[1].curves["seconds"].tolist()) == ("classic", [1, 2, 3, 4, 4.5])


@pytest.mark.parametrize("name", ["0,5", "1;2;3|4|5", 'a"b\r\nc', "\N{DRAGON}", "x" * 140_000], ids=range(5))
@pytest.mark.parametrize("ticks", [0, 1, 15])
def test_any_name_and_any_length_of_match_reads_back(tmp_path, name, ticks):
    (tmp_path / "mod.toml").write_text(tomli_w.dumps({"generals": {name: {"extends": "fsm"}}}), encoding="utf-8")
    with Match(load_rules([tmp_path / "mod.toml"]), generals=[name, "neural"]) as match:
        run_logged(match, tmp_path / "log.csv", ticks)
    team = read_log(tmp_path / "log.csv").teams[0]
    assert (team.general, team.curves["seconds"][-1]) == (name[:100], ticks / 10)
