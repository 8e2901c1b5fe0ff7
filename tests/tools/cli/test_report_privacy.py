"""A report can be mailed. Each folder and comment here has the word "secret" in it."""

import base64
import html
import re
import shlex
import shutil
from pathlib import Path

import pytest

from crenel.tools.lab.report.findings import Findings, Plot
from crenel.tools.lab.report.html_page import save_report
from crenel.tools.lab.report.match_summary import MatchSummary

FIELD = "type octile\nheight 40\nwidth 40\nmap\n" + ("." * 40 + "\n") * 40
GOALS = """# secret goal
vary = { "units.archer.cost" = [150, 250] }
goals = [{ duel = ["infantry", "cavalry"], budget = 400, win_rate = [0.01, 1] }]
"""
FILES = {
    "brief.toml": "# secret plan\nrules.time_limit = 20  # secret reason\n",
    "secret-old/brief.toml": "units.archer.speed = 31  # secret\n",
    "pack/mod.toml": '# secret\n[maps.pen]\nfile = "secret-maps/pen.map"\n',
    "pack/units/fast.toml": "units.cavalry.speed = 77  # secret\n",
    "pack/secret-maps/pen.map": FIELD,
    "field.map": FIELD,
    "yard.toml": '# secret\n[maps.yard]\nfile = "pack/secret-maps/pen.map"  # secret\n',
    "extra.py": "# secret\nfrom crenel.game import Plugin\nplugin = Plugin()\n",
    "goals.toml": GOALS,
}
COMMANDS = [
    "batch skirmish -n 2 --units 4 --map @/field.map --plugin @/extra.py --mod=@/pack/",
    "batch skirmish -n 2 --units 4 --map @/yard.toml --mod @/secret-old/brief",
    "duel archer cavalry -n 2 --budget 400 --map set --set maps.set.file=secret-link/field.map",
    "compare @/secret-old/brief.toml --duel archer,cavalry --budget 400 -n 4",
    "compare @/pack --duel archer,cavalry --budget 400 -n 4",
    "sweep units.archer.speed=30:40:10 --duel archer,cavalry --budget 400 -n 4 --mod @/pack",
    "tournament skirmish --generals fsm,rusher --units 4 --map @/field.map,@/yard.toml",
    "verify @/goals.toml -n 20",
    "tune @/goals.toml -n 20 --trials 1 -o@/tuned.toml",
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "secret-home" / "Al's secret & co"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shutil.copytree(folder, folder.parent / "secret-link")
    monkeypatch.chdir(folder.parent)
    return folder


def all_text(path):
    page = path.read_text(encoding="utf-8")
    return html.unescape(re.sub(r'base64,([^"]*)', lambda found: base64.b64decode(found[1]).decode(), page))


@pytest.mark.parametrize(("number", "command"), list(enumerate(COMMANDS)))
def test_no_folder_and_no_comment_is_on_the_page(crenel, folder, tmp_path, number, command):
    typed = str(folder) if number % 2 else f"./{folder.name}"
    words = f"{command} -j 1 --mod @/brief.toml --csv @/rows.csv --report @/page.html".split()
    reply = crenel("", *(word.replace("@", typed) for word in words))
    assert reply.code in (0, 1), reply.err
    text = all_text(folder / "page.html")
    assert (
        re.findall(rf".*(?:secret|{re.escape(tmp_path.name)}|{re.escape(str(Path(__file__).parents[3]))}).*", text)
        == []
    )
    assert "time_limit = 20" in text


def test_a_reader_with_the_files_in_one_folder_can_replay_a_match(crenel, folder, tmp_path, monkeypatch):
    files = {"brief.toml": "brief.toml", "brief-2.toml": "secret-old/brief.toml", "field.map": "field.map"}
    mods = [f"--mod={folder / name}" for name in ("brief.toml", "secret-old/brief", "pack")]
    crenel("batch skirmish -n 1 --units 4 --csv rows.csv --report page.html --map", folder / "field.map", *mods)
    text, rows = all_text(Path("page.html")), Path("rows.csv").read_text()
    assert re.findall("<summary>(.*toml)<", text) == [
        *list(files)[:2],
        *map(str, map(Path, ["pack/mod.toml", "pack/units/fast.toml"])),
    ]
    assert "--mod=brief.toml --mod=brief-2 --mod=pack<" in text
    shutil.copytree(folder / "pack", tmp_path / "reader" / "pack")
    for name, source in files.items():
        shutil.copy(folder / source, tmp_path / "reader" / name)
    monkeypatch.chdir(tmp_path / "reader")
    words = shlex.split(re.search("crenel watch (.*)</pre>", text)[1])
    assert crenel("run --json", *words).json["state_hash"] in rows


def test_nor_is_a_path_in_a_picture_or_an_error_nor_a_clusters_address(folder):
    goals = str(folder / "goals.toml")
    plot = Plot("A plot", lambda chart: chart.bar([goals], [1]))
    findings = Findings(goals, "Yes.", {}, notes=[f"{folder / 'other' / 'bad.toml'}:3: wrong"], plots=[plot])
    save_report(
        findings, MatchSummary(), ["verify", goals, "--cluster", "secret:1", "--cluster=secret:2"], Path("page.html")
    )
    text = all_text(Path("page.html"))
    assert "secret" not in text
    assert all(part in text for part in (">goals.toml</text>", "<li>bad.toml:3: wrong", ">crenel verify goals.toml<"))
