import time

import pytest

from crenel.game import load_rules
from crenel.game.rules.file_watcher import RulesWatch

OBJECTS = "".join(
    f'<object type="castle" x="{x}" y="1"><properties><property name="team" value="{team}"/></properties></object>'
    for team, x in ((1, 1), (2, 10))
)


def tmx(tileset):
    return f"""<map width="12" height="3" tilewidth="1" tileheight="1"><tileset firstgid="1" source="{tileset}"/>
    <layer><data encoding="csv">{",".join("1" * 36)}</data></layer><objectgroup>{OBJECTS}
    <object template="parts/site.tx" x="5" y="1"/><object type="mine" x="6" y="0"/></objectgroup></map>"""


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def news(watch):
    deadline = time.monotonic() + 30
    while not (latest := watch.take_latest()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return latest


@pytest.fixture(params=["path", "mod"])
def rules_with(request, base, tmp_path):
    """Rules that hold a map file of the folder `maps`, and its name in them."""

    def load(file):
        if request.param == "path":
            return base.with_map(tmp_path / "maps" / file)
        save(tmp_path / "mod.toml", f'maps.a.file = "maps/{file}"')
        return load_rules([tmp_path / "mod.toml"]), "a"

    return load


def test_saving_a_tiled_map_or_a_file_that_it_names_reloads_it(rules_with, tmp_path):
    folder, tileset = tmp_path / "maps", '<tileset name="land"><tile id="0" type="{}"/></tileset>'.format
    save(folder / "a.tmx", tmx("sets/land.tsx"))
    save(folder / "sets/land.tsx", tileset("grass"))
    save(folder / "parts/site.tx", '<template><object type="mine"/></template>')
    rules, name = rules_with("a.tmx")
    with RulesWatch(rules) as watch:
        save(folder / "sets/land.tsx", tileset("road"))
        assert news(watch).maps[name].rows[0] == "=" * 12
        save(folder / "parts/site.tx", "<template>")
        assert "site.tx:1: not valid XML" in str(news(watch))
        save(folder / "parts/site.tx", '<template><object type="tower"/></template>')
        assert news(watch).maps[name].objects[2].kind == "tower"
        save(folder / "a.tmx", tmx("not/yet/there.xml"))
        assert "no such file" in str(news(watch))
        save(folder / "not/yet/there.xml", tileset("forest"))
        assert news(watch).maps[name].rows[0] == "T" * 12


def test_saving_a_movingai_map_reloads_it(rules_with, tmp_path):
    path, text = tmp_path / "maps/a.map", "type octile\nheight 12\nwidth 30\nmap\n" + ("." * 30 + "\n") * 12
    save(path, text)
    rules, name = rules_with("a.map")
    with RulesWatch(rules) as watch:
        save(path, text.replace(".", "W", 1))
        assert news(watch).maps[name].rows[0][:2] == "~."
        path.unlink()
        assert "there is no file" in str(news(watch))
        save(path, text)
        assert news(watch).maps[name].rows[0][:2] == ".."


def test_a_map_that_is_half_saved_as_the_watch_begins_is_still_watched(rules_with, tmp_path):
    path, text = tmp_path / "maps/a.map", "type octile\nheight 12\nwidth 30\nmap\n" + ("." * 30 + "\n") * 12
    save(path, text)
    rules, name = rules_with("a.map")
    save(path, "")
    with RulesWatch(rules) as watch:
        assert "a.map" in str(news(watch))
        save(path, text.replace(".", "W", 1))
        assert news(watch).maps[name].rows[0][:2] == "~."
