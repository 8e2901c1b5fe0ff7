"""Each limit that a message names is the real one: the limit itself passes, and one more is refused."""

from itertools import pairwise

import pytest
from PIL import Image
from pydantic import Field

from crenel.engine.ai.examples import TrainingSet
from crenel.engine.ai.regimen import Regimen
from crenel.engine.ai.training import Training
from crenel.engine.errors import InputError
from crenel.engine.io.png import open_png
from crenel.engine.io.spreadsheets import read_sheet
from crenel.engine.render import atlas
from crenel.engine.render.box import Box
from crenel.engine.rules import Rule, layers, merge, read_layer, syntax, validate
from crenel.engine.rules.conditions import read_syntax
from crenel.game import load_rules


def written(path, text):
    path.write_bytes(text.encode())
    return path


def mod(folder, lines):
    return load_rules([written(folder / "mod.toml", "\n".join(lines))])


class Bounded(Rule):
    table: dict[str, int] = Field(default={}, max_length=64, description="By name.")
    row: list[int] = Field(default=[], max_length=64, description="In order.")


def table_items(count, folder):
    validate(
        merge([read_layer(written(folder / "a.toml", "".join(f"table.k{n} = 1\n" for n in range(count))))]), Bounded
    )


def list_items(count, folder):
    validate(merge([read_layer(written(folder / "a.toml", f"row = {[1] * count}"))]), Bounded)


def nested_lists(count, folder):
    syntax.parse(f"a = {'[' * count}1.5{']' * count}")


def nested_tables(count, folder):
    syntax.parse(f"[{'.'.join('a' * count)}]\nb = 1")


def dotted_key(count, folder):
    syntax.parse(f"{'a.' * count}b = 1.5")


def condition_length(count, folder):
    read_syntax("a" * count)


def condition_depth(count, folder):
    read_syntax("not " * count + "a")


def columns(count, folder):
    list(read_sheet(written(folder / "a.csv", ";".join(["0,5"] * count)), 10_000).rows())


def file_bytes(count, folder):
    read_layer(written(folder / "a.toml", "#" * count))


def files(count, folder):
    for number in range(count):
        written(folder / f"{number}.toml", "")
    read_layer(folder)


def mods(count, folder):
    load_rules([written(folder / f"{number}.toml", "") for number in range(count)])


def generations(count, folder):
    inherited = len(load_rules().tree.lineage("units", "archer"))
    names = ["archer", *(f"u{number}" for number in range(count - inherited))]
    mod(folder, (f'units.{name}.extends = "{parent}"' for parent, name in pairwise(names)))


def terrains(count, folder):
    more = range(count - len(load_rules().terrain))
    mod(folder, (f'terrain.t{n} = {{ extends = "grass", symbol = "{chr(0x410 + n)}" }}' for n in more))


def states(count, folder):
    more = range(count - len(load_rules().generals["fsm"].states))
    mod(folder, (f'generals.fsm.states.s{n}.do = "take_mine"' for n in more))


def scenarios(count, folder):
    more = range(count - sum(bool(each.get("overrides")) for each in load_rules().tree.values["scenarios"].values()))
    mod(folder, (f'scenarios.s{n} = {{ extends = "classic", overrides.rules.time_limit = 9 }}' for n in more))


def hidden_neurons(count, folder):
    Training(TrainingSet.of(["a"], ["b"], [[0, 1]]), Regimen(hidden=count))


def png_side(count, folder):
    Image.new("1", (count, 1)).save(folder / "a.png")
    with open_png(folder / "a.png", atlas.LARGEST_SIDE):
        pass


@pytest.mark.parametrize(
    ("attempt", "limit", "words"),
    [
        (table_items, 64, "at most 64 items, not 65"),
        (list_items, 64, "at most 64 items, not 65"),
        (nested_lists, 32, "limit of 32 levels"),
        (nested_tables, 32, "limit of 32 levels"),
        (dotted_key, 32, "limit of 32 levels"),
        (condition_length, 1_000, "limit of 1,000 characters"),
        (condition_depth, 50, "limit of 50 levels"),
        (columns, 1_024, "limit of 1,024 columns"),
        (file_bytes, 4_000_000, "limit of 4,000,000 bytes"),
        (files, 1_000, "limit of 1,000 TOML files"),
        (mods, 64, "limit of 64 mods"),
        (generations, 32, "limit of 32 generations"),
        (terrains, 64, "at most 64 items, not 65"),
        (states, 64, "at most 64 items, not 65"),
        (hidden_neurons, 1_000, "limit of 1,000 neurons"),
        (scenarios, 64, "limit of 64 scenarios"),
        (png_side, 8_192, "limit of 8,192 a side"),
    ],
)
def test_the_limit_passes_and_one_more_is_refused(tmp_path, attempt, limit, words):
    attempt(limit, tmp_path)
    with pytest.raises(InputError, match=words):
        attempt(limit + 1, tmp_path)


def test_the_size_of_a_mod_is_in_bytes_and_not_characters(tmp_path, monkeypatch):
    monkeypatch.setattr(layers, "LARGEST_LAYER", 10)
    written(tmp_path / "a.toml", "#éé")
    written(tmp_path / "b.toml", "#éé")
    read_layer(tmp_path)
    written(tmp_path / "b.toml", "#éé!")
    with pytest.raises(InputError, match="limit of 10 bytes"):
        read_layer(tmp_path)


def test_sprites_may_fill_the_whole_atlas():
    spots, size = atlas._place_in_rows([Box(0, 0, 4_000, 4_000)] * 3)
    assert max(size) <= 8_192
    assert len(set(spots)) == 3
    atlas._place_in_rows([Box(0, 0, 8_192 - 16, 1)])
    with pytest.raises(InputError, match="8192x8192 pixels, with 8 around each frame"):
        atlas._place_in_rows([Box(0, 0, 8_192 - 15, 1)])
