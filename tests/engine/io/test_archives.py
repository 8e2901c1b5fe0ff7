import stat
import struct
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from crenel.engine.errors import InputError
from crenel.engine.io import archives


def zip_of(*names, content=b"a = 1", method=ZIP_DEFLATED, mode=0, comment=b""):
    with ZipFile(buffer := BytesIO(), "w") as archive:
        archive.comment = comment
        for name in names:
            member = ZipInfo(name)
            member.external_attr = mode << 16
            archive.writestr(member, content, method)
    return buffer.getvalue()


def with_field(data, offset, layout, value):
    """Change one field of the first member, in the list at the zip's end."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


@pytest.fixture
def unpack(tmp_path):
    def call(data):
        (folder := tmp_path / "inner").mkdir()
        archives.unpack(Path("m.zip"), data, folder)
        return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())

    return call


@pytest.mark.parametrize("name", ["../x", "a/../../x", "..\\x", "{outer}/x", "C:/x", "C:x", ".. /x", "a/NUL.png", "."])
def test_a_path_that_could_lead_out_is_refused_before_anything_is_written(unpack, tmp_path, name):
    with pytest.raises(InputError, match=r"m.zip: .* could lead out"):
        unpack(zip_of("good.toml", name.format(outer=tmp_path)))
    assert list(tmp_path.rglob("*")) == [tmp_path / "inner"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (zip_of("a", mode=stat.S_IFLNK), "'a' is a link"),
        (zip_of("a.toml", "./A.toml"), "is in it twice"),
        (zip_of("a", "a/b"), "cannot be unpacked"),
        (zip_of("a/" * 17 + "b"), "limit of 16 folders deep"),
        (zip_of("a", method=ZIP_BZIP2), "unusual way"),
        (zip_of("a", comment=b"crenel mod, format 2"), "format 1, not 2; upgrade"),
        (with_field(zip_of("a"), 8, "<H", 1), "has a password"),
        (with_field(zip_of("a"), 24, "<I", 64_000_001), "limit of 64,000,000 bytes"),
        (with_field(zip_of("a"), 24, "<I", 256_000_001), "limit of 256,000,000 bytes"),
        (zip_of("a")[:-9], "is not a zip, or is damaged"),
        (b"", "is not a zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_with_the_cause(unpack, data, words):
    with pytest.raises(InputError, match=f"^m.zip: .*{words}"):
        unpack(data)


def test_too_many_members_are_refused(unpack):
    with pytest.raises(InputError, match="limit of 5,000 files"):
        unpack(zip_of(*map(str, range(5_001)), content=b""))


def test_a_member_that_understates_its_size_is_cut_off_there(unpack, tmp_path):
    with pytest.raises(InputError, match="damaged"):
        unpack(with_field(zip_of("a", content=bytes(5_000_000)), 24, "<I", 10))
    assert (tmp_path / "inner" / "a").stat().st_size <= 10


def test_names_are_read_as_finder_explorer_and_powershell_write_them(unpack):
    data = zip_of("m/", "m\\art\\a.png", "m/1111.png", "m/2222.png", "__MACOSX/m/._a.toml")
    data = data.replace(b"1111", "ne\u0301".encode()).replace(b"2222", "süss".encode("cp437"))
    assert unpack(data) == ["m/art/a.png", "m/né.png", "m/süss.png"]
