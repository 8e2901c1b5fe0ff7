import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.errors import InputError
from crenel.engine.io.spreadsheets import read_sheet


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheets") / "sheet.csv"

    def names_and_numbers(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        sheet = read_sheet(path, 10_000)
        number = sheet.number_reader(sheet.columns)
        numbers = [[number(row, column) for column in sheet.columns] for row in sheet.rows()]
        return sheet.header and list(map(sheet.name, sheet.columns)), numbers

    return names_and_numbers


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c\n0.5,1,-0.25\n1.125,0,1\n",
        "\ufeffa;b;c\r\n0,5;1;-0,25\r\n1,125;0;1\r\n",
        'a,b,c\n"0,5",1,"-0,25"\n"1,125",0,1',
        "IN\t\tOUT\na\tb\tc\n0.5\t1\t-.25\n1.125\t0\t1\n",
        "sep=;\nYear;2008\n\n;a; b ;c;\n;50%;1,000;\N{MINUS SIGN}2,5E-1;\n;;;;\n;1,125;0,000;1;\n",
    ],
)
def test_spreadsheets_of_any_country_give_the_same_table(read, text):
    assert read(text) == (["a", "b", "c"], [[0.5, 1, -0.25], [1.125, 0, 1]])


def test_a_header_is_optional(read):
    assert read("My rows\n0,5;1\n1;0\n") == (None, [[0.5, 1], [1, 0]])


@pytest.mark.parametrize(
    "names", ["d,c,b,a,e", "d\tc\tb\ta\te", "d|c|b", '"d;c;b;a;e"', "# d c b a e", ";;;b;a", "Title\nd, c, b, a, e"]
)
def test_names_of_columns_are_never_skipped_as_a_title(read, names):
    line = names.count("\n") + 1
    with pytest.raises(InputError, match=f':{line}: this line seems to name the 5 columns; .* with ";" between'):
        read(f"{names}\n1;0;0;1;0\n0;1;1;0;1\n")


@pytest.mark.parametrize("title", ["Trial 3, March", "sep=;", "Year;2008", "My rows;;;;"])
def test_a_title_above_rows_with_no_header_is_skipped(read, title):
    assert read(f"{title}\n1;0;0;1;0\n") == (None, [[1, 0, 0, 1, 0]])


def test_thousands_are_read_once_the_decimal_mark_is_known(read):
    assert read("a;b\n1.250;0,5\n")[1] == [[1250, 0.5]]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a;b\n1,250;1\n", r':2: a: "1,250" can be read in two ways; write 1250 for thousands, or 1,2500'),
        ("a;b\n0,5;1\n0.5;1\n", r':3: a: "0.5" is not a number; write it like 0,5'),
        ("a,b\n\n1,x\n0,1\n", r':3: b: "x" is not a number'),
        ("a,b\nx,1\n0,1\n", r':2: a: "x" is not a number'),
        ("x,1\n0,1\n", r':1: column 1: "x" is not a number'),
        ("a,b\n1,nan\n", "not a number"),
        ("a,b\n1,1e999\n", "too large"),
        ("a,b,c\n1,,0\n", ":2: b: this cell is empty"),
        ("a,b\n1,0\n1\n", ":3: line 1 has 2 cells, and this one has 1"),
        ("a,b\n0,5,1\n", "put any decimal commas in quotes"),
        (",a,b\n0,1,1\n", ":2: column 1 has a value and no name"),
        ('a,b\n1,"0\n1,0\n', ":2: not valid CSV: .* check the quotes"),
        (" \n,,\n", "empty"),
        ("1," * 2_000, "limit of 1,024 columns"),
        ("1\n" * 6_000, "limit of 10,000 bytes"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_place(read, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["saída", "Größe", "é", "prix €", "°C", "½", "£", "œuf", "“a”", "coding: latin_1"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_short_file_with_one_accented_name_reads_in_each_of_excels_encodings(read, name, encoding, separator):
    assert read(f"{name},b\r\n1,0\r\n".replace(",", separator), encoding) == ([name, "b"], [[1, 0]])


def test_what_is_not_text_is_refused_with_the_fix(read):
    with pytest.raises(InputError, match="save it as CSV UTF-8"):
        read("PK\x03\x04\x81\x8d", "latin-1")


@pytest.mark.parametrize("separator", ";\t|")
@pytest.mark.parametrize("header", ["", "wind, m/s;rain, mm\n"])
def test_decimal_commas_do_not_pass_for_separators(read, header, separator):
    assert read(f"{header}0,5;1,5\n0,25;2,5\n".replace(";", separator))[1] == [[0.5, 1.5], [0.25, 2.5]]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text('01,,;\t\n\n."-e%a ', max_size=30))
def test_any_text_is_a_rectangle_or_is_refused(read, text):
    try:
        names, rows = read(text)
    except InputError as error:
        assert "sheet.csv" in str(error)
    else:
        assert len({len(row) for row in [*rows, *[names] * bool(names)]}) == 1
