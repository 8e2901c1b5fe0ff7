import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from crenel.engine.ai.examples import read_training_set
from crenel.engine.io import receipts
from crenel.tools.cli.app import app

GOALS = """
vary."units.cavalry.weapon.damage" = [18, 20]
[[goals]]
duel = ["infantry", "cavalry"]
budget = 400
win_rate = [0.1, 1]
matches = 20
"""
TUNE = "tune goals.toml -j 1"
TRAIN = "train or.csv --outputs 1 --error 0.1"
DUEL = "duel archer infantry --budget 400 -n 2 -j 1"

# The last word of each is its output.
QUICK = [
    "run --ticks 5 --log out.csv",
    "run --ticks 5 --record out.crenel",
    "run match.crenel --ticks 5 --record out.crenel",
    "plot match.csv -o out.svg",
    "diagram fsm -o out.pdf",
    "schema -o out.json",
    "path meadow -o out.png",
    "new out.toml",
    "pack pikemen -o out.zip",
    "examples new out.trn",
    f"{TRAIN} -o out.toml",
    f"{TRAIN} --plot out.svg",
    f"{DUEL} --csv out.csv",
]
SLOW = [
    "sheet export -o out.xlsx",
    "sheet import or.csv -o out.toml",
    "render -o out.png",
    "render -o out.mp4",
    "coach goals.toml -o out.toml",
    "odds -o out.toml",
    f"{TUNE} -o out.toml",
    "meta -o out.toml",
    *(f"{command} --report out.html" for command in ("audit", "meta", "army", "price archer")),
    *(
        f"{command} {option}"
        for command in ("batch", "duel", "tournament", "compare x", "sweep x=1:2:1", "verify x", f"{TUNE} -o a.toml")
        for option in ("--csv out.csv", "--report out.html")
    ),
]


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("goals.toml").write_text(GOALS)
    Path("or.csv").write_text("a,b,c\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n")


@pytest.fixture
def match(crenel):
    assert crenel("run --ticks 20 --log match.csv --record match.crenel").code == 0


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(crenel, command, cause):
    before, reply = contents(), crenel(command)
    assert (reply.code, reply.out, contents()) == (2, "", before)
    assert cause in reply.err


def test_the_tables_hold_every_command_that_takes_force():
    commands = get_command(app).commands
    groups = {group: commands[group].commands for group in ("examples", "sheet")}
    commands = commands | {f"{group} {name}": one for group, own in groups.items() for name, one in own.items()}
    writers = {name for name, one in commands.items() if any("--force" in each.opts for each in one.params)}
    assert {name for name in writers if not any(line.startswith(f"{name} ") for line in QUICK + SLOW)} == {"workshop"}


@pytest.mark.parametrize("command", QUICK + SLOW)
def test_the_users_file_is_refused_and_a_read_only_one_even_with_force(crenel, command):
    (path := Path(command.split()[-1])).write_text("mine")
    assert_refused(crenel, command, f"{path}: already exists")
    path.chmod(0o444)
    assert_refused(crenel, f"{command} --force", "read-only")


@pytest.mark.parametrize("command", QUICK)
def test_a_rerun_replaces_its_output_until_that_is_edited(crenel, match, command):
    path, target, others = Path(command.split()[-1]), Path("target"), set(contents())
    path.symlink_to(target)
    assert crenel(command).code == 0
    target.chmod(0o640)
    first = target.stat().st_ino
    assert crenel(command).code == 0
    assert target.stat().st_ino != first
    target.write_bytes(edited := target.read_bytes() + b"\n# mine")
    assert_refused(crenel, command, "--force")
    assert crenel(f"{command} --force").code == 0
    assert target.read_bytes() != edited
    assert (path.is_symlink(), stat.S_IMODE(target.stat().st_mode)) == (True, 0o640)
    assert set(contents()) - others - {Path("crenel.schema.json")} == {path, target}


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_replay_is_not_replaced_by_its_branch(crenel, match, link):
    link("match.crenel", "link.crenel")
    for output in ("match.crenel", Path("match.crenel").absolute(), "link.crenel"):
        assert_refused(crenel, f"run match.crenel --record {output}", "is an input")


def test_its_own_output_is_not_replaced_when_it_is_read_as_a_mod(crenel):
    Path("mod").mkdir()
    assert crenel(f"{TUNE} -o mod/fix.toml").code == 0
    for mod in ("mod/fix.toml", "./mod"):
        assert_refused(crenel, f"{TUNE} --mod {mod} -o mod/fix.toml", "is an input")


def test_a_copy_or_another_commands_output_is_not_its_own(crenel):
    crenel("schema -o a.json")
    shutil.copy("a.json", "b.json")
    assert_refused(crenel, "schema -o b.json", "did not write that file")
    assert_refused(crenel, "run --log a.json", "another command, `schema`")


@pytest.mark.parametrize("options", ["--log a.crenel --record ./A.crenel", "--log link --record a.crenel --force"])
def test_two_outputs_need_a_file_each(crenel, options):
    Path("link").symlink_to("a.crenel")
    assert_refused(crenel, f"run {options}", "two outputs")


def test_a_default_name_replaces_only_the_plot_of_that_log(crenel, match):
    Path("match.png").write_text("mine")
    assert_refused(crenel, "plot match.csv", "match.png: already exists")
    assert [crenel(f"plot match.csv {force}").code for force in ("--force", "")] == [0, 0]
    shutil.copy("match.csv", "match.txt")
    assert_refused(crenel, "plot match.txt", "was made from")


def test_a_recording_leaves_a_file_named_like_its_part_alone(crenel, match):
    Path("match.part.crenel").write_text("mine")
    assert crenel("run --ticks 5 --record match.crenel").code == 0
    assert Path("match.part.crenel").read_text() == "mine"


def test_a_new_mod_leaves_the_users_schema_and_folder_alone(crenel, caplog):
    Path("crenel.schema.json").write_text("mine")
    assert crenel("new a.toml").code == 0
    assert "The schema is kept as it was. crenel.schema.json: already exists" in caplog.text
    assert Path("crenel.schema.json").read_text() == "mine"
    assert_refused(crenel, "new .", "already exists")


def test_a_bare_network_replaces_a_general_only_by_force(crenel):
    assert crenel("train -o good.toml").code == 0
    general, reply = Path("good.toml").read_text(), crenel(f"{TRAIN} -o good.toml")
    assert (reply.code, Path("good.toml").read_text()) == (2, general)
    assert "holds the general 'good'" in reply.err
    assert crenel(f"{TRAIN} -o good.toml --force").code == crenel(f"{TRAIN} -o good.toml").code == 0
    assert "[network]" in Path("good.toml").read_text()


def test_training_that_falls_short_keeps_the_saved_network(crenel):
    short = "train or.csv --outputs 1 --epochs 1"
    assert (crenel(f"{short} -o first.toml").code, Path("first.toml").exists()) == (1, True)
    assert crenel(f"{TRAIN} -o net.toml").code == 0
    good, reply = Path("net.toml").read_text(), crenel(f"{short} -o net.toml")
    assert (reply.code, Path("net.toml").read_text()) == (1, good)
    assert "net.toml is left as it was" in reply.err
    crenel(f"{short} -o net.toml --force")
    assert Path("net.toml").read_text() == Path("first.toml").read_text()


@pytest.fixture
def locked_meanwhile(monkeypatch):
    def replace(source, target, real=Path.replace):
        if target.name == "a.csv":
            raise PermissionError(13, "Access is denied")
        return real(source, target)

    monkeypatch.setattr(Path, "replace", replace)


def test_a_log_that_is_locked_meanwhile_costs_neither_its_rows_nor_the_replay(crenel, match, locked_meanwhile):
    assert crenel("run match.crenel --ticks 5 --log a.csv --record a.crenel").code == 2
    assert (Path("a.new.csv").exists(), crenel("run a.crenel --at 0.5 --ticks 0").err) == (True, "")


def test_a_csv_that_is_locked_meanwhile_costs_neither_its_rows_nor_the_report(crenel, locked_meanwhile):
    reply = crenel(f"{DUEL} --csv a.csv --report a.html")
    assert (reply.code, "archer" in reply.out, "a.new.csv" in reply.err) == (2, True, True)
    assert (Path("a.new.csv").read_text().count("archer") > 1, Path("a.html").exists()) == (True, True)


def test_commands_work_with_no_state_folder(crenel, monkeypatch):
    monkeypatch.setenv(receipts.FOLDER_VARIABLE, "goals.toml/state")
    assert crenel("schema -o a.json").code == 0
    assert "Crenel mod" in Path("a.json").read_text()


@pytest.mark.parametrize("edit", ["add a.trn 1 0", "set a.trn 1 1 1", "remove a.trn 1", "import a.trn b.csv"])
def test_an_edit_goes_through_a_link_and_respects_a_read_only_set(crenel, edit):
    Path("b.csv").write_text("x,y\n1,0\n")
    (target := Path("target.trn")).write_text(
        mine := 'inputs=["x"]\noutputs=["y"]\nexamples=[{inputs=[0],outputs=[0]}]'
    )
    Path("a.trn").symlink_to(target)
    target.chmod(0o444)
    assert_refused(crenel, f"examples {edit}", "read-only")
    target.chmod(0o644)
    assert crenel(f"examples {edit}").code == 0
    assert (Path("a.trn").is_symlink(), target.read_text() != mine) == (True, True)
    assert_refused(crenel, "examples new a.trn", "--force")


def test_edits_that_are_made_at_once_all_land(crenel):
    crenel("examples new a.trn --inputs 1 --outputs 1")
    Path("b.trn").symlink_to("a.trn")
    script = """
import sys
from crenel.tools.cli.app import app
def add(row): app(["examples", "add", sys.argv[1], sys.argv[2], str(row / 100)], standalone_mode=False)
add(0)
print("ready", file=sys.stderr, flush=True)
input()
for row in range(1, 20): add(row)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    editors = [subprocess.Popen([sys.executable, "-c", script, f"{'ab'[n]}.trn", str(n)], **pipes) for n in (0, 1)]
    for editor in editors:
        assert "ready\n" in editor.stderr
    for editor in editors:
        print(file=editor.stdin, flush=True)
    for editor in editors:
        editor.communicate()
    assert sorted(read_training_set("a.trn").rows.tolist()) == [[n, row / 100] for n in (0, 1) for row in range(20)]
    assert not list(Path().glob(".*"))


def test_recording_senses_that_a_network_cannot_see_is_refused(crenel, tmp_path):
    crenel("examples new --inputs gold,time,castle_danger", tmp_path / "a.trn")
    reply = crenel("examples record", tmp_path / "a.trn", "fsm", "-n", 1, "--set", "rules.time_limit=30")
    assert reply.code == 2
    assert "gold, time: mostly above 1" in reply.err
