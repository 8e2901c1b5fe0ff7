import pytest

from crenel.engine.errors import InputError
from crenel.engine.space.movingai import read_movingai

MAP = "type octile\nheight 2\nwidth 3\nmap\n.@T\nGSW\n"


def read(tmp_path, text):
    (tmp_path / "a.map").write_bytes(text.encode())
    return read_movingai(tmp_path / "a.map", longest_side=9)


@pytest.mark.parametrize("text", [MAP, "\ufeff" + MAP.replace("\n", " \r\n\r\n"), MAP.replace("height ", "Height\t")])
def test_rows_are_read_however_the_file_was_saved(tmp_path, text):
    assert read(tmp_path, text) == [".@T", "GSW"]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("GSW", "GS", "a.map:6: this row has 2 cells, but the width is 3"),
        ("GSW", "GxW", r"a.map:6: unknown symbol 'x' at \[1, 1\]"),
        ("GSW\n", "", "ends after 1 rows"),
        ("GSW", "GSW\n...", "a.map:7: has more rows"),
        ("width 3", "width 10", "a.map:3: width must be from 1 to the limit of 9"),
        ("width 3\n", "", "needs the lines"),
        ("map\n", "", "a.map:4: expected"),
    ],
)
def test_a_mistake_is_placed(tmp_path, old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        read(tmp_path, MAP.replace(old, new))
