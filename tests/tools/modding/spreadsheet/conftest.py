import csv
from itertools import count

import pytest

from crenel.game import load_rules
from crenel.tools.modding.spreadsheet import export_sheet, import_sheet

# Its own numbers, so that the tests hold however the base game is tuned.
MOD = """
resources.stone.worth = 2

[units.foot]
health = 100
defense = 4
speed = 30
cost = 200
weapon = { damage = 40, range = 10, reload = 1.6 }

[units.guard]
extends = "foot"
weapon.reload = 1.125
weapons.knife = { damage = 6, range = 5, reload = 0.5, bonus.foot = 10 }

[units.royal]
extends = "guard"
health.multiply = 2
cost.stone = 25
triggers.rage = { on = "hit", chance = 0.3333333333333333, heal = "health * 2", apply = "angry" }

[buildings.bank]
health = 1500
cost = { gold = 100, stone = 50 }
income.gold = 5
upkeep = 1

[upgrades.zeal]
cost = 300
apply = "angry"

[statuses.angry]
scale.weapon.damage = 1.15

[scenarios.hard]
extends = "duel"
overrides.units.foot = { health.multiply = 3, speed = 7 }
"""


@pytest.fixture(scope="package")
def mod(tmp_path_factory):
    (path := tmp_path_factory.mktemp("mod") / "army.toml").write_text(MOD)
    return path


@pytest.fixture(scope="package")
def rules(mod):
    return load_rules([mod])


@pytest.fixture(scope="package")
def exported(rules, tmp_path_factory):
    export_sheet(rules, path := tmp_path_factory.mktemp("sheet") / "stats.csv")
    return path


@pytest.fixture
def rows(exported):
    """The exported CSV's rows by name, to edit."""
    with exported.open(encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


@pytest.fixture
def save(tmp_path):
    def saved(rows, **dialect):
        titles = list(dict.fromkeys(title for row in rows.values() for title in row))
        with (path := tmp_path / "edited.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, titles, **dialect)
            writer.writeheader()
            writer.writerows(rows.values())
        return path

    return saved


@pytest.fixture
def imported(rules, tmp_path, save):
    """Import rows, text or a file. The result has the changes as a dictionary, the notes and the mod's path."""
    numbers = count()

    def result(sheet, over=rules, **options):
        if isinstance(sheet, str | bytes):
            (path := tmp_path / "typed.csv").write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
        else:
            path = save(sheet) if isinstance(sheet, dict) else sheet
        found = import_sheet(over, path, output := tmp_path / f"out{next(numbers)}.toml", **options)
        return {".".join(one.key[1:]): one.after for one in found.changes}, "\n".join(found.notes), output

    return result
