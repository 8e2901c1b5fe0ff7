from pathlib import Path

import pytest


@pytest.fixture
def gate(crenel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    crenel("examples new gate.trn --inputs a,[b] --outputs 1")
    crenel("examples add gate.trn 0 1 1")
    crenel("examples add gate.trn a=1 output_1=0.5")
    return Path("gate.trn")


def rows(crenel, file):
    shown = crenel("examples show --json", file).json
    return [inputs + outputs for inputs, outputs in zip(shown["inputs"], shown["outputs"], strict=True)]


def test_rows_are_added_changed_and_removed(crenel, gate):
    crenel("examples set gate.trn 2 [b]=0.25")
    assert rows(crenel, gate) == [[0, 1, 1], [1, 0.25, 0.5]]
    assert "Removed row 2: 1 0.25 0.5" in crenel("examples remove gate.trn 2").out
    assert rows(crenel, gate) == [[0, 1, 1]]
    assert "i2 [b]" in crenel("examples show gate.trn").out


def test_contradictions_and_stray_values_are_kept_and_pointed_out(crenel, gate):
    reply = crenel("examples add gate.trn 0 1 -0.5")
    assert reply.code == 0
    assert "Rows 1 and 3 contradict each other" in reply.err
    assert "Row 3: output_1 is -0.5, outside 0..1" in reply.err
    assert crenel("examples show gate.trn --json").json["contradictions"] == [[1, 3]]


def test_an_import_adds_only_what_is_new(crenel, gate):
    Path("more.csv").write_text("[b];a;output_1\n1;0;1\n0,5;1;0\n")
    assert "Imported 1 row, and left out 1" in crenel("examples import gate.trn more.csv").out
    assert rows(crenel, gate) == [[0, 1, 1], [1, 0, 0.5], [1, 0.5, 0]]
    crenel("examples import fresh.trn more.csv --outputs 1")
    assert rows(crenel, "fresh.trn") == [[1, 0, 1], [0.5, 1, 0]]


def test_a_recording_never_overrules_a_row(crenel, tmp_path):
    file = tmp_path / "fsm.trn"
    crenel("examples new", file)
    crenel("examples add", file, "build_army=1", "next_attack_castle=1")
    typed = rows(crenel, file)
    assert "decisions in" in crenel("examples record -n 1 --set rules.time_limit=100", file, "fsm").out
    shown = crenel("examples show --json", file).json
    assert shown["examples"] > 1
    assert (rows(crenel, file)[:1], shown["contradictions"]) == (typed, [])


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("new gate.trn", "--force"),
        ("new other.csv", "must end in .trn"),
        ("new other.trn --inputs 0", "from 1 to 1,024 inputs"),
        ("new other.trn --inputs a,a", "a name of its own"),
        ("add other.trn 1", "crenel examples new"),
        ("add gate.trn 1 0", "needs 3 numbers"),
        ("add gate.trn 1 0 nan", "'nan' is not a number"),
        ("add gate.trn a=1 0", "has no name"),
        ("add gate.trn output=1", "did you mean 'output_1'"),
        ("set gate.trn 0 a=1", "no row 0"),
        ("remove gate.trn 1-999999999", "no row 3"),
        ("remove gate.trn 2-1", "names no rows"),
        ("import gate.trn nothing.csv", "cannot be read"),
        ("record gate.trn fsm", "cannot fill the columns"),
        ("record other.trn fms", "did you mean 'fsm'"),
    ],
)
def test_a_refused_edit_changes_nothing(crenel, gate, command, complaint):
    before = gate.read_bytes()
    reply = crenel(f"examples {command}")
    assert (reply.code, reply.out) == (2, "")
    assert complaint in reply.err
    assert (gate.read_bytes(), list(Path().iterdir())) == (before, [gate])
