import csv
import re
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook

from crenel.engine.errors import InputError
from crenel.tools.modding.spreadsheet import export_sheet

ODD_NAMES = ["=cmd", "'=cmd", "1e3", "007", "MAR1", "true", "Größe", 'a,"b"', "(old)", " edge"]


def table(path, sheet):
    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_name(sheet, load_merged_cells=False).to_python()
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def test_a_csv_has_every_number_under_its_dotted_key(rows):
    royal = {"health": "200", "cost.gold": "200", "cost.stone": "25", "weapons.knife.bonus.foot": "10"}
    assert rows["royal"].items() >= {**royal, "triggers.rage.chance": "0.333333333", "weapon.splash": "0"}.items()
    assert (rows["bank"]["upkeep"], rows["zeal"]["cost.gold"]) == ("1", "300")
    assert (rows["angry"]["table"], rows["angry"]["scale.weapon.damage"]) == ("statuses", "1.15")
    assert "soldier" not in rows


def test_derived_columns(rows):
    assert rows["foot"]["(damage a second)"] == "25"
    assert rows["foot"]["(damage a second for 100 gold)"] == "12.5"
    assert rows["guard"]["(damage a second)"] == "47.56"
    assert (rows["royal"]["(price in gold)"], rows["royal"]["(health for 100 gold)"]) == ("250", "80")
    assert (rows["bank"]["(payback seconds)"], rows["mine"]["(payback seconds)"]) == ("50", "")
    assert (rows["foot"]["(hits to kill foot)"], rows["guard"]["(hits to kill foot)"]) == ("3", "2")


def test_a_workbook_has_the_same_numbers_and_formulas_that_name_their_cells(rules, rows, tmp_path):
    export_sheet(rules, path := tmp_path / "stats.xlsx")
    for name, row in (table(path, "Units") | table(path, "Buildings")).items():
        for title, value in row.items():
            text = rows[name][f"{title}.gold" if title == "cost" else title]
            assert value == (text if isinstance(value, str) else pytest.approx(float(text), abs=0.005))
    with ZipFile(path) as book:
        units = book.read("xl/worksheets/sheet1.xml").decode()
    assert 'state="frozen"' in units
    foot = list(table(path, "Units")["foot"].values())
    damage, reload = re.search(r'IFERROR\(\(([A-Z])\d+/([A-Z])\d+\),""\)</f><v>25', units).groups()
    assert [foot[ord(letter) - ord("A")] for letter in (damage, reload)] == [40, 1.6]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_names_stay_text_and_an_untouched_export_changes_nothing(rules, imported, tmp_path, suffix):
    odd = rules.amended("odd", {"units": {name: {"extends": "royal"} for name in ODD_NAMES}})
    export_sheet(odd, path := tmp_path / f"odd{suffix}")
    assert imported(path, odd)[:2] == ({}, "")
    if suffix == ".xlsx":
        assert set(ODD_NAMES) <= set(table(path, "Units"))
    else:
        text = path.read_bytes().decode("utf-8-sig")
        assert {f"'{name}" for name in ODD_NAMES[:6]} <= {row[0] for row in csv.reader(text.splitlines())}
        edited = imported(text.replace(",0.333333333,", ",0.5,"), odd)[0]
        assert edited == {f"{name}.triggers.rage.chance": 0.5 for name in ["royal", *ODD_NAMES]}


def test_what_cannot_be_exported_is_refused(rules, tmp_path):
    with pytest.raises(InputError, match=r"as \.xlsx or \.csv"):
        export_sheet(rules, tmp_path / "stats.ods")
    wide = {f"u{n}": {"extends": "foot", "triggers": {f"t{n}": {"every": 1, "heal": 1}}} for n in range(451)}
    with pytest.raises(InputError, match="past the limits of 900 keys"):
        export_sheet(rules.amended("wide", {"units": wide}), tmp_path / "stats.csv")
    assert not list(tmp_path.iterdir())
