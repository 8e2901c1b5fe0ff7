"""A sheet as people save it."""

import datetime
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from xlsxwriter import Workbook

from crenel.engine.errors import InputError
from crenel.engine.io import grids
from crenel.tools.modding.spreadsheet.edits import read_edits
from crenel.tools.modding.spreadsheet.remarks import Remarks
from crenel.tools.modding.spreadsheet.stats import stats_of

WANTED = {"foot": [1250, 2.5]}


@pytest.fixture
def read(rules, tmp_path):
    def edited_numbers(sheet):
        if isinstance(sheet, str | bytes):
            (tmp_path / "a.csv").write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
            sheet = tmp_path / "a.csv"
        edits = read_edits(rules, stats_of(rules), sheet, False, Remarks())
        return {entry.name: [cell.value for cell in cells.values()] for entry, cells in edits.numbers.items()}

    return edited_numbers


@pytest.fixture
def workbook(tmp_path):
    def saved(write):
        with Workbook(path := tmp_path / "a.xlsx", {"default_date_format": "d-mmm"}) as book:
            page = book.add_worksheet("Units")
            page.write("A1", "My changes")
            page.write_row("B3", ["Name", "Health", "Speed"])
            page.write_row("B5", ["foot", 1250, 2.5])
            write(page)
            book.add_worksheet("Scratch").write_row("A1", ["name", "health"])
            book.worksheets()[1].write_row("A2", ["foot", 1])
        return path

    return saved


@pytest.mark.parametrize(
    "text",
    [
        'name,health,speed\nfoot,"1,250",2.5\n',
        "sep=;\r\nMy, title\r\n\r\n;NAME;;Health;Speed\r\n;;;;\r\n;Foot;;1.250;2,5\r\n",
        "name\thealth\tspeed\nfoot\t1\N{NO-BREAK SPACE}250 €\t250%\n".encode("utf-16"),
        "name;health;speed;Größe\nfoot;1'250;2,50;é\n".encode("cp1252"),
        "バランス表\nname,メモ,health,speed\nfoot,ポイント、表,1250,2.5\n".encode("shift_jis"),
        "name;health;speed\nfoot;1250;2,5\nSumme;1250;2,5\nMédia;1250;2,5\n",
        '\ufeffName,Health,Weapon Reload\nfoot,"$1,250.00",2.5\nName,Health,Weapon Reload\n(mean),1,1\n',
        "name;health;weapon.reload\nguard;100;1,125\nfoot;1250;2.5\n",
        'name,health,weapon.reload\nguard,100.0,1.125\nfoot,1.25E+03,"2,5"\n',
    ],
)
def test_any_locale_gives_the_same_numbers(read, text):
    assert read(text) == WANTED


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("name;health\nfoot;1.250\n", 'a.csv:2: B2: units.foot.health: "1.250" can be read in two ways'),
        ("name\thealth\nfoot\t1.250\n", "two ways"),
        ('name,population\nfoot,"1,000"\n', "two ways"),
        ("name;health;weapon.reload\nfoot;1,250;1.6\n", "two ways"),
        ('name,health,speed,defense\nfoot,1.250,2.5,"2,5"\n', "two ways"),
        ("name,health\nfoot,2,5\n", "put any decimal commas in quotes"),
        ("name,health,speed,stamp\nfoot,10", "may be cut off"),
        ("name;speed\nfoot;01. Mai\n", "is a date"),
        ("name,speed\nfoot,#REF!\n", "a formula's error"),
        ("name,speed\nfoot,1e999\n", "too large"),
        ('name,(note),speed\n\nguard,"a\nb\n",30\nfoot,,x\n', "a.csv:6: C4: units.foot.speed"),
        ("name,speed\nfoot,12、\n".encode("shift_jis"), "B2: .*not a number"),
        ("name,extends\nメモ、,foot\n".encode("shift_jis"), "A2: .*save the file as CSV UTF-8"),
        (b"\x81\0\x8d", "is not text"),
        ("name,speed\nfoot,nan\n", "not a number"),
        ("name,speed\nfoot,1\nFOOT,2\n", "B3: units.foot.speed: is 2 here and 1 at B2"),
        ("name,helth\nfoot,1\n", "B1: .* did you mean 'health'"),
        ("name,Health (HP)\nfoot,1\n", "did you mean 'health'"),
        ("name,reload\nfoot,1\n", "did you mean 'weapon.reload'"),
        ("name,speed\nfot,1\n", "did you mean 'foot'. For a new entry"),
        ("name,speed\nsoldier,1\n", "is abstract"),
        ("name,extends\n2001-03-01,foot\n", "format the cell as text"),
        ("name,table,speed\nfoot,maps,1\n", "unknown table"),
        ("unit,speed\nfoot,1\n", "has no header"),
        ("name,speed\n" + "foot,x\n" * 25, "And 5 more errors"),
        ("PK\x03\x04", "is not a workbook, or is damaged"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused(read, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(text)


def test_a_workbook_gives_the_values_of_formulas_and_of_text(read, workbook):
    def write(page):
        page.write_formula("C5", "=1000+250", None, 1250)
        page.write_string("D5", "2,5")

    assert read(workbook(write)) == WANTED


def test_errors_dates_and_truth_values_are_named_by_their_cells(read, workbook):
    def write(page):
        page.write_formula("C5", "=1/0", None, "#DIV/0!")
        page.write_datetime("D5", datetime.date(2030, 5, 2))
        page.write_row("B6", ["guard", True])

    with pytest.raises(InputError, match=r"(?s)Units!C5: .*#DIV/0!.*Units!D5: .*is a date.*Units!C6: .*not a number"):
        read(workbook(write))


def test_sizes_past_the_limits_are_refused(read, workbook, monkeypatch):
    with pytest.raises(InputError, match="limit of 5,000,000 cells"):
        read(workbook(lambda page: page.write("Z200000", 1)))
    with pytest.raises(InputError, match="limit of 100,000 rows"):
        read("name,speed\n" + "\n" * grids.MOST_ROWS)
    monkeypatch.setattr(grids, "LARGEST_UNPACKED", 100_000)
    with ZipFile(path := workbook(lambda page: None).with_name("bomb.xlsx"), "w", ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 100_001)
    with pytest.raises(InputError, match="limit of 100,000 bytes once unpacked"):
        read(path)


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the reader's memory limited")
@pytest.mark.parametrize("cell", ["XFD1048576", "CL1048576"])  # past the library's own limit, and 3 GB within it
def test_a_cell_far_from_the_table_does_not_end_the_program(read, workbook, cell):
    with pytest.raises(InputError, match="far from the table"):
        read(workbook(lambda page: page.write(cell, 1)))
