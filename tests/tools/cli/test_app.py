import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


@pytest.fixture
def launch(tmp_path):
    """Start the real program, with no display and in a process group of its own."""
    started = []

    def start(*arguments, python=(), **environment):
        command = [sys.executable, *python, "-c", "from crenel.tools.cli import main; main()", *arguments]
        environment = os.environ | {"DISPLAY": ""} | environment
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        started.append(subprocess.Popen(command, cwd=tmp_path, env=environment, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        if process.returncode is None:
            with process, suppress(ProcessLookupError):
                process.kill()


def test_version(crenel):
    assert crenel("--version") == (0, f"crenel {version('crenel')}\n", "")


def test_help_imports_nothing_heavy(launch):
    out, imports = launch("--help", python=["-X", "importtime"]).communicate()
    assert all(command in out for command in ("run", "batch", "duel", "list"))
    assert not {line.split()[-1] for line in imports.splitlines()} & {"numpy", "numba", "pydantic", "arcade"}


def test_a_plain_run_leaves_the_replay_package_unimported(launch):
    out, imports = launch("run", "duel", "--ticks", "0", python=["-X", "importtime"]).communicate()
    assert "Stopped at 0:00" in out
    assert "crenel.game.replay" not in {line.split()[-1] for line in imports.splitlines()}


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("run clasic", "did you mean 'classic'"),
        ("run --map crosing", "did you mean 'crossing'"),
        ("batch --generals fsm,rushr", "did you mean 'rusher'"),
        ("duel archr infantry", "did you mean 'archer'"),
        ("list unit", "did you mean 'units'"),
        ("bach", "Did you mean 'batch'"),
        ("run --mod nowhere", "no file or folder 'nowhere'"),
        ("run --set units.archer.helth=1", "health"),
        ("run --generals fsm", "needs 2 to 8 generals"),
        ("run --ticks -1", "--ticks"),
        ("batch -n 0", "-n"),
        ("batch --jobs 0", "--jobs"),
        ("duel --seed -1", "a seed must be a whole number from 0"),
        ("duel archer", "needs two units"),
        ("duel archer infantry --budget 1", "buys no archer"),
        ("duel --budget 1", "needs two kinds of unit"),
        ("duel --budget nan", "must be more than 0"),
        ("duel --budget inf", "the limit of"),
    ],
)
def test_bad_input_is_explained_on_stderr(crenel, command, complaint):
    reply = crenel(command)
    assert (reply.code, reply.out) == (2, "")
    assert complaint in reply.err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be left without a display")
def test_without_a_display_a_match_of_kingdoms_is_told_with_the_command_that_shows_it_again(launch):
    process = launch()
    out, err = process.communicate()
    assert process.returncode == 0
    again, why = [line for line in err.splitlines() if "Compiling" not in line]
    assert "no display" in why
    place, seed, *teams = re.match(
        r"kingdoms on (\S+), seed (\d+): (\S+) \((\w+)\) against (\S+) \((\w+)", out
    ).groups()
    sides = f"--factions {','.join(teams[1::2])} --generals {','.join(teams[::2])}"
    assert again.endswith(f"crenel watch kingdoms --seed {seed} --map {place} {sides}")
    assert all(words in out for words in ("draws first blood", "takes the", "Left standing"))


def test_an_ascii_terminal_gets_what_it_can_show(launch):
    process = launch("list", "--set", "generals.fsm.description=Caçador", PYTHONIOENCODING="ascii")
    assert "Ca?ador" in process.communicate()[0]


@posix_only
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(launch, options):
    with launch("list", *options) as process:
        process.stdout.close()
        assert process.stderr.read() == ""


@posix_only
@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_no_worker_outlives_a_batch(launch, ending):
    process = launch("batch", "battle", "-n", "100000", "--jobs", "2", TTY_COMPATIBLE="1", TERM="xterm")
    next(word for word in iter(lambda: process.stderr.read(1), "") if word == "/")  # as in the bar's 0/100000
    if ending == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
    else:
        process.kill()
    out, err = process.communicate(timeout=60)  # the pipes stay open for as long as any worker lives
    assert (process.returncode, out) == (130 if ending == "ctrl-c" else -signal.SIGKILL, "")
    assert "Traceback" not in err
