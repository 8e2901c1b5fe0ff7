import shutil
import subprocess
import sys
import time
from pathlib import Path
from zipfile import ZipFile

import pytest

from crenel.engine.errors import InputError
from crenel.game import load_rules
from crenel.game.replay import Footage
from crenel.game.rules.file_watcher import RulesWatch
from crenel.tools.fuzz.art import art_mod
from crenel.tools.fuzz.maps import SEEDS


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A mod `m` with a sheet, a sound, and a Tiled map that has a tileset and a template."""
    monkeypatch.chdir(tmp_path)
    Path("m/maps").mkdir(parents=True)
    for name in ("chunked.tmx", "land.tsx", "keep.tx"):
        shutil.copy(SEEDS / name, "m/maps")
    with art_mod(Path("m")).open("a") as file:
        file.write('maps.own.file = "maps/chunked.tmx"\nunits.archer.weapon.damage = 99\n')
    Path("m/notes.txt").write_text("Thanks.")
    Path("m/.private").write_text("")


def by_hand(name, files):
    with ZipFile(name, "w") as archive:
        for inner, text in files.items():
            archive.writestr(inner, text)


NEEDED = ["art.toml", "maps/chunked.tmx", "maps/keep.tx", "maps/land.tsx", "own.png", "own.wav"]


@pytest.mark.parametrize(("mod", "more"), [("m", ["notes.txt"]), ("m/art.toml", [])])
def test_a_zip_gives_the_same_rules_and_files_as_its_mod(crenel, mod, more):
    assert crenel(f"pack {mod} -o p.zip --json").json["contents"] == sorted(NEEDED + more)
    before = load_rules([mod])
    sheet = before.file("sprites", "arrow", "file").read_bytes()
    shutil.rmtree("m")
    after = load_rules(["p.zip"])
    assert (after.tree.values, after.maps["own"].rows) == (before.tree.values, before.maps["own"].rows)
    assert after.file("sprites", "arrow", "file").read_bytes() == sheet
    assert after.mod_names == ["p"]


def test_packing_again_gives_the_same_bytes_even_into_the_mods_folder(crenel):
    crenel("pack m -o m/p.zip")
    first = Path("m/p.zip").read_bytes()
    assert crenel("pack m -o m/p.zip").code == crenel("pack m/p.zip -o q.zip").code == 0
    assert Path("m/p.zip").read_bytes() == Path("q.zip").read_bytes() == first
    assert ZipFile("q.zip").comment == b"crenel mod, format 1"


def test_workers_play_a_zip_as_they_do_its_folder(crenel):
    crenel("pack m -o p.zip")
    duel = "duel archer cavalry --budget 400 -n 4 --json --fresh"
    packed, plain = crenel(f"{duel} -j 2 --mod p.zip").json, crenel(f"{duel} -j 1 --mod m").json
    assert packed["survivors"] == plain["survivors"] != crenel(f"{duel} -j 1").json["survivors"]


def test_a_replay_outlives_the_zip_and_a_branch_takes_one(crenel):
    crenel("pack m -o p.zip")
    assert crenel("run --ticks 3 --mod p.zip --record a.crenel").code == 0
    Path("p.zip").unlink()
    by_hand("q.zip", {"a.toml": "units.archer.cost = 7"})
    assert crenel("run a.crenel --at 0 --ticks 3 --mod q.zip --record b.crenel").code == 0
    with Footage.open(Path("b.crenel")) as footage:
        assert footage.tape.segments[-1].record.rules.mods == ["p", "q"]


def test_the_unpacked_files_go_when_the_program_ends(crenel, monkeypatch, tmp_path):
    crenel("pack m -o p.zip")
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    code = "from crenel.game import load_rules; print(load_rules(['p.zip']).file('sprites', 'arrow', 'file'))"
    assert "scratch" in subprocess.check_output([sys.executable, "-c", code], text=True)
    assert not list(Path("scratch").iterdir())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\nunits.archer.speed = 0", "h.zip/top/a.toml:2: units.archer.speed: must be at least"),
        ("\nunits = ", "h.zip/top/a.toml:2: not valid TOML"),
        ("sprites.arrow.file = 'no.png'", "there is no file 'no.png' in h.zip/top\n"),
        ("sprites.arrow.file = '../../own.png'", "outside this mod's folder, h.zip;"),
        ("maps.x.file = 'bad.tmx'", "maps.x.file: h.zip/top/bad.tmx"),
    ],
)
def test_errors_name_the_place_in_the_zip(crenel, text, words):
    by_hand("h.zip", {"top/": "", "top/a.toml": text, "top/bad.tmx": "<", "__MACOSX/top/._a.toml": b"\0\xff"})
    reply = crenel("check h.zip")
    assert reply.code == 2 and words in reply.err and "crenel-mod-" not in reply.err


def test_a_zip_meets_a_requirement(crenel):
    by_hand("core.zip", {"a.toml": "rules.starting_gold = 7"})
    Path("top.toml").write_text("mod.requires = ['core']\nrules.starting_gold.add = 1")
    assert load_rules(["top"]).rules.starting_gold == 8
    reply = crenel("pack top -o top.zip --json")
    assert reply.json["contents"] == ["top.toml"] and "requires core" in reply.err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("units.archer.speed = 0", "m/more.toml:1: units.archer.speed"),
        ("sprites.boulder.file = '{sheet}'", "p.zip: is not written, since it would not load:\np.zip/more.toml:1"),
    ],
)
def test_a_mod_that_would_not_load_is_not_packed(crenel, text, words):
    shutil.copy(load_rules().file("sprites", "boulder", "file"), "m/rock.png")
    Path("m/more.toml").write_text(text.format(sheet=Path("m/rock.png").resolve()))
    reply = crenel("pack m -o p.zip")
    assert reply.code == 2 and words in reply.err
    assert [path.name for path in Path().iterdir()] == ["m"]


def test_a_link_out_of_the_mod_is_not_packed(crenel):
    Path("secret").write_text("x")
    Path("m/link").symlink_to("../secret")
    assert "link: is a link that leads out" in crenel("pack m -o p.zip").err


def test_a_plugin_is_packed_and_never_run(crenel):
    Path("m/extra.py").write_text("open('ran', 'w').close()")
    Path("m/more.toml").write_text("mod.plugins = ['extra.py']")
    fields = crenel("pack m/more.toml -o p.zip --json").json
    assert (fields["contents"], fields["checked"]) == (["extra.py", "more.toml"], False)
    assert "add --plugin extra.py once you have taken it out of p.zip" in crenel("run --mod p.zip").err
    assert not Path("ran").exists()


def test_a_zip_that_is_packed_again_is_reloaded():
    by_hand("h.zip", {"a.toml": "units.archer.cost = 7"})
    with RulesWatch(load_rules(["h.zip"])) as watch:
        time.sleep(0.5)  # past the reload with which a watch begins
        by_hand("h.zip", {"a.toml": "units.archer.cost = 8"})
        deadline = time.monotonic() + 30
        while (rules := watch.take_latest()) is None or isinstance(rules, InputError):
            assert time.monotonic() < deadline
            time.sleep(0.02)
    assert rules.units["archer"].cost == 8
