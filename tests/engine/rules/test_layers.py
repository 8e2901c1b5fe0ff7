from pathlib import Path

import pytest

from crenel.engine.errors import InputError
from crenel.engine.rules import RulesError, layers, read_layer, setting_layer


def refusal(path):
    with pytest.raises(RulesError) as caught:
        read_layer(path)
    return str(caught.value).replace("\\", "/")


def test_the_files_of_a_folder_make_one_layer(write):
    write("mod/a.toml", "cars.van.speed = 1")
    write("mod/deep/b.toml", "\ncars.van.seats = 2")
    for left_out in ("mod/extras/c.toml", "mod/.git/d.toml", "mod/.draft.toml", "mod/notes.txt"):
        write(left_out, "not TOML")
    layer = read_layer("mod", skip=["extras"])
    assert layer.values == {"cars": {"van": {"speed": 1, "seats": 2}}}
    assert layer.source(("cars", "van", "seats")) == (str(Path("mod/deep/b.toml")), 2)


@pytest.mark.parametrize("first", ["cars.van = 1", "cars.van.speed = 1"])
@pytest.mark.parametrize("second", ["cars.van = 2", "cars.van.speed = 2"])
def test_two_files_may_not_set_one_key(write, first, second):
    write("mod/a.toml", first)
    write("mod/b.toml", f"\n{second}")
    message = refusal("mod")
    assert message.startswith("mod/b.toml:2: cars.van")
    assert "also set at mod/a.toml:1" in message


def test_every_broken_file_is_named(write):
    write("mod/a.toml", "a = 1\nb =\n")
    write("mod/b.toml", "a = 'é'".encode("utf-16"))
    first, second = refusal("mod").splitlines()
    assert first.startswith("mod/a.toml:2: not valid TOML")
    assert second == "mod/b.toml: is not UTF-8 text; save it as UTF-8"


def test_a_file_from_windows_reads_the_same(write):
    text = "a = '''\nx\ny\n'''\nb = \"\"\"\nx\ny\"\"\"\nc = 1\n"
    windows = read_layer(write("windows.toml", text.replace("\n", "\r\n").encode("utf-8-sig")))
    assert windows.values == read_layer(write("unix.toml", text)).values
    assert windows.source(("c",)).line == 8


def test_the_format_version_is_checked_and_stripped(write):
    write("mod/a.toml", "format = 1\na = 1")
    write("mod/b.toml", "format = 1")
    assert read_layer("mod").values == {"a": 1}
    assert refusal(write("new.toml", "format = 2")).startswith("new.toml:1: format: this release reads format 1, not 2")
    assert "write format = 1" in refusal(write("odd.toml", "format = true"))


def test_a_path_with_nothing_to_read_is_refused(write):
    write("empty/notes.txt", "")
    assert refusal("empty") == "empty: has no .toml file"
    assert refusal("gone.toml").startswith("gone.toml: cannot be read")


@pytest.mark.parametrize("limit", ["LARGEST_FILE", "LARGEST_LAYER", "MOST_FILES", "MOST_FOLDER_ITEMS"])
def test_limits_are_named(write, monkeypatch, limit):
    for name in "abcd":
        write(f"mod/{name}.toml", f"{name} = 1")
    monkeypatch.setattr(layers, limit, 3)
    assert " 3 " in refusal("mod")


@pytest.mark.parametrize(("link", "target"), [("mod/link.toml", "other/b.toml"), ("mod/link", "other")])
def test_a_link_may_not_lead_out_of_the_mod(write, link, target):
    write("mod/a.toml", "a = 1")
    write("other/b.toml", "b = 1")
    Path(link).symlink_to(Path(target).resolve())
    assert refusal("mod") == f"{link}: is a link that leads out of the mod's folder"


def test_a_link_back_to_the_mod_is_not_followed_forever(write):
    write("mod/a.toml", "a = 1")
    Path("mod/again").symlink_to(Path("mod").resolve())
    assert read_layer("mod").values == {"a": 1}


def test_a_table_inside_a_layer_is_a_layer(write):
    layer = read_layer(write("a.toml", "[races.rally.overrides]\n\ncars.van.speed = 3"))
    inner = layer.under(("races", "rally", "overrides"))
    assert inner.values == {"cars": {"van": {"speed": 3}}}
    assert inner.source(("cars", "van", "speed")) == ("a.toml", 3)
    assert layer.under(("races", "sprint", "overrides")) is None


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1", 1),
        (" -2.5 ", -2.5),
        ("true", True),
        ("[1, 2]", [1, 2]),
        ("{ add = 1 }", {"add": 1}),
        ('"1"', "1"),
        ("red", "red"),
        ("fuel >= 2", "fuel >= 2"),
        ("1\nother = 2", "1\nother = 2"),
    ],
)
def test_a_setting_is_toml_or_else_text(text, value):
    layer = setting_layer(f"a.*.b={text}")
    assert layer.values == {"a": {"*": {"b": value}}}
    assert str(layer.source(("a", "*", "b"))) == "--set"


@pytest.mark.parametrize("setting", ["a.b", "=1", "a..b=1"])
def test_a_malformed_setting_is_refused(setting):
    with pytest.raises(InputError, match="--set"):
        setting_layer(setting)
