import base64
import csv
import html
import re
import shlex
from xml.etree import ElementTree

import pytest

BRIEF = "duel archer infantry -n 4 --budget 400"


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def replayed(crenel, command):
    _, _, *words = shlex.split(command)
    return crenel("run --json", *words).json


def test_the_csv_has_a_row_for_each_match_whatever_the_jobs(crenel, tmp_path):
    duel = crenel(f"{BRIEF} -j 1 --json --csv", tmp_path / "one.csv").json
    crenel(f"{BRIEF} -j 2 --fresh --csv", tmp_path / "two.csv")
    rows = rows_of(tmp_path / "one.csv")
    assert rows == rows_of(tmp_path / "two.csv")
    assert [(row["seed"], row["team_1"]) for row in rows] == [(s, t) for s in "12" for t in ("2 archer", "2 infantry")]
    assert sum(row["victor"] == "2 archer" for row in rows) == duel["wins"][0]


@pytest.mark.parametrize(
    "words",
    [
        "duel archer cavalry --budget 400 --set units.archer.speed={multiply=1.5} --map field.map",
        "duel --ban cavalry --set rules.time_limit=40 --set rules.starting_gold=2000",
        "batch skirmish --generals turtle,rusher --difficulty easy,hard --units 8 --mod brief.toml --map lakeside",
        "tournament skirmish --generals turtle,rusher --units 8 --mod brief.toml --map maps/yard.toml",
    ],
)
def test_a_replay_command_plays_the_same_match(crenel, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "brief.toml").write_text("rules.time_limit = 20")
    (tmp_path / "field.map").write_text("type octile\nheight 20\nwidth 30\nmap\n" + ("." * 30 + "\n") * 20)
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/yard.toml").write_text('maps.yard.file = "yard.map"')
    (tmp_path / "maps/yard.map").write_text((tmp_path / "field.map").read_text())
    assert crenel(f"{words} -n 2 -j 1 --csv rows.csv").code == 0
    row = rows_of(tmp_path / "rows.csv")[1]
    assert replayed(crenel, row["replay"])["state_hash"] == row["state_hash"]


def test_the_page_leads_with_the_answer_and_fetches_nothing(crenel, tmp_path):
    answer = crenel(f"{BRIEF} -j 1 --report", tmp_path / "page.html").out.splitlines()[1]
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert f"<h1>{answer}</h1>" in page
    assert set(re.findall(r'(?:src|href)="([^,"#][^,"]*)', page)) == {"data:image/svg+xml;base64"}
    assert re.search(r"\d+ deaths in 4 matches", page)
    minutes, seconds, command = re.search(r"(?i)the longest.*? at (\d+):(\d+).*\n.*?>(.*)</pre>", page).groups()
    assert int(replayed(crenel, html.unescape(command))["seconds"]) == 60 * int(minutes) + int(seconds)


def test_names_from_a_mod_stay_text(crenel, tmp_path):
    name = "=1+<script>$x^{$'\x07"
    mod = tmp_path / "odd.toml"
    mod.write_text('mod.description = "</pre>"\n[generals."=1+<script>$x^{$\'\\u0007"]\nextends = "fsm"')
    files = "--csv", tmp_path / "rows.csv", "--report", tmp_path / "page.html"
    assert crenel("batch duel -n 2 -j 1 --mod", mod, "--generals", f"{name},fsm", *files).code == 0
    row = rows_of(tmp_path / "rows.csv")[0]
    assert row["general_1"] == row["team_1"] == f"'{name}"
    assert replayed(crenel, row["replay"])["teams"][0]["general"] == name
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;/pre&gt;" in page
    pictures = [ElementTree.fromstring(base64.b64decode(code)) for code in re.findall(r'base64,([^"]*)', page)]
    assert name[:-1] in "".join(pictures[0].itertext())


@pytest.mark.parametrize("option", ["--csv", "--report"])
@pytest.mark.parametrize(
    ("name", "cause"), [("none/out", "No such file"), ("", "directory"), ("mine.txt", "did not write that file")]
)
def test_a_file_that_cannot_be_written_is_refused_before_any_match(crenel, tmp_path, option, name, cause):
    (tmp_path / "mine.txt").write_text("notes")
    reply = crenel(BRIEF, option, tmp_path / name)
    assert (reply.code, cause in reply.err, "Playing" in reply.err) == (2, True, False)


def test_a_failed_command_leaves_the_last_files_alone(crenel, tmp_path):
    (folder := tmp_path / "out").mkdir()
    for _ in range(2):
        assert crenel(f"{BRIEF} -j 1 --csv", folder / "rows.csv").code == 0
    assert crenel("duel archer nobody --csv", folder / "rows.csv", "--report", folder / "page.html").code == 2
    assert [len(rows_of(path)) for path in folder.iterdir()] == [4]


def test_the_output_says_how_many_results_came_from_the_store(crenel):
    batch = "batch duel --units 4 -j 1"
    assert crenel(f"{batch} -n 2").out.endswith("\n0 of 2 results came from the store.\n")
    assert crenel(f"{batch} -n 4").out.endswith("\n2 of 4 results came from the store.\n")
    assert [crenel(f"{batch} -n 6 --json {more}").json["stored"] for more in ("", "", "--fresh")] == [4, 6, 0]


def test_a_closed_pipe_does_not_cost_the_files(crenel, tmp_path, monkeypatch):
    def hang_up(findings):
        raise SystemExit(1)

    monkeypatch.setattr("crenel.tools.cli.lab.print_findings", hang_up)
    assert crenel(f"{BRIEF} -j 1 --csv", tmp_path / "rows.csv").code == 1
    assert len(rows_of(tmp_path / "rows.csv")) == 4
