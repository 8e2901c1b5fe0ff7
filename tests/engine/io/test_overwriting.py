import os
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.errors import InputError
from crenel.engine.io import receipts
from crenel.engine.io.files import check_replaceable, growing, read_text, replacing
from crenel.engine.io.overwriting import as_command
from crenel.game.replay import Tape
from crenel.tools.lab.report.csv_rows import MatchCsv


def write(path, text):
    with replacing(path) as scratch:
        scratch.write_text(text)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["user", "a", "b"]), st.booleans(), st.booleans()), max_size=8))
def test_only_force_or_its_own_command_replaces_a_file(tmp_path_factory, steps):
    path, owner, held = tmp_path_factory.mktemp("files") / "file", None, None
    for number, (writer, force, reads) in enumerate(steps):
        if writer == "user":
            path.write_text(str(number))
        else:
            with as_command(writer, force), suppress(InputError):
                if reads and owner:
                    read_text(path, 100)
                write(path, str(number))
        if writer == "user" or force or owner is None or (owner == writer and not reads):
            owner, held = writer, str(number)
        assert (path.read_text(), list(path.parent.iterdir())) == (held, [path])


@pytest.mark.parametrize("writer", [replacing, growing])
def test_an_edit_during_the_work_is_kept_and_so_is_the_work(tmp_path, writer):
    write(path := tmp_path / "a.csv", "old")
    (tmp_path / "a.new.csv").write_text("older")
    with pytest.raises(InputError, match=r"kept as .*a\.new2\.csv"), writer(path) as scratch:
        scratch.write_text("work")
        path.write_text("mine")
    found = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert found == {"a.csv": "mine", "a.new.csv": "older", "a.new2.csv": "work"}


def test_a_failure_leaves_the_file_as_it_was(tmp_path):
    write(path := tmp_path / "a.csv", "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_one_process_knows_its_output_with_no_state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv(receipts.FOLDER_VARIABLE, f"{__file__}/state")
    for text in ("first", "second"):
        write(tmp_path / "a", text)
    assert (tmp_path / "a").read_text() == "second"


def test_a_file_that_is_open_in_excel_is_refused(tmp_path, monkeypatch):
    def share_only_reading(path, mode="r", real=Path.open):
        if mode != "rb":
            raise PermissionError(13, "Permission denied")
        return real(path, mode)

    write(path := tmp_path / "a.csv", "old")
    monkeypatch.setattr(Path, "open", share_only_reading)
    with pytest.raises(InputError, match="another program has it open"):
        check_replaceable(path)


@pytest.mark.parametrize("start", [check_replaceable, MatchCsv, lambda _: Tape.blank()])
def test_an_unwritable_folder_is_tried_once_and_not_by_tempfile(tmp_path, monkeypatch, start):
    def deny(path, *_):
        tried.append(Path(path).name)
        raise PermissionError(13, "Permission denied")

    tried = []
    with monkeypatch.context() as patch, pytest.raises(InputError, match="Permission denied"):
        patch.setattr(os, "open", deny)
        start(tmp_path / "a.csv")
    assert [name.startswith(".crenel-") for name in tried] == [True]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_or_a_loop_of_links_is_never_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    for name in ("pipe", "loop"):
        with as_command("a", force=True), pytest.raises(InputError, match="cannot be written"):
            write(tmp_path / name, "text")
