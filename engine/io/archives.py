"""Writing a mod's files as a zip, and unpacking one within limits."""

import atexit
import hashlib
import re
import shutil
import stat
import unicodedata
import zlib
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import mkdtemp
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from .files import UnreadableError, read_bytes

FORMAT = 1
MOST_MEMBERS = 5_000
LARGEST_MEMBER = 64_000_000  # bytes
LARGEST_ARCHIVE = 256_000_000  # bytes, packed or unpacked
DEEPEST_MEMBER = 16  # folders

_COMMENT = b"crenel mod, format "
_MEMBER_SIGNATURE = b"PK\x01\x02"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flags of a member
_FINDER_FOLDER = "__MACOSX"
# Windows reads these as a drive, a device or a folder above.
_UNSAFE_PART = re.compile(r".*:.*|[. ]+|(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE | re.DOTALL)
ZIP_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)

_folders: dict[tuple[Path, bytes], Path] = {}  # by the zip's path and digest


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


def write_zip(path: Path, files: Mapping[str, Path]) -> None:
    """Store files under the given names. The same files always give the same bytes."""
    with ZipFile(path, "w") as archive:
        archive.comment = _COMMENT + str(FORMAT).encode()
        for name, file in sorted(files.items()):
            member = ZipInfo(name)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, read_bytes(file, LARGEST_MEMBER), ZIP_DEFLATED)


def unpacked(path: Path) -> Path:
    """A private folder with the zip's files, which lasts until this process ends."""
    data = read_bytes(path, LARGEST_ARCHIVE)
    key = path, hashlib.sha256(data).digest()
    if key not in _folders:
        folder = Path(mkdtemp(prefix="crenel-mod-")).resolve()
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        unpack(path, data, folder)
        _folders[key] = folder
    return _folders[key]


def as_named(text: str) -> str:
    """A path or a message, with each folder from `unpacked` replaced by the path of its zip."""
    for (path, _), folder in _folders.copy().items():  # another thread may be reloading
        text = text.replace(str(folder), str(path))
    return text


def unpack(path: Path, data: bytes, folder: Path) -> None:
    """Write the files in `data`, which was read from `path`, into an empty folder."""
    if data.count(_MEMBER_SIGNATURE) > MOST_MEMBERS:  # `ZipFile` would first read the whole list, however long
        raise UnreadableError(path, f"is past the limit of {MOST_MEMBERS:,} files and folders")
    try:
        with ZipFile(BytesIO(data)) as archive:
            _check_format(path, archive.comment)
            for parts, member in _checked_members(path, archive.infolist()):
                (target := folder.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, target.open("xb") as copy:
                    shutil.copyfileobj(source, copy)  # `ZipFile` stops at the size that the member declares
    except ZIP_DAMAGE as error:
        raise UnreadableError(path, f"is not a zip, or is damaged ({error}); get it again, or pack it again") from error
    except OSError as error:
        raise UnreadableError(path, f"cannot be unpacked: {error.strerror}") from error


def _check_format(path: Path, comment: bytes) -> None:
    """A zip that was made by hand states no format."""
    if (stated := re.match(_COMMENT + rb"(\d{1,9})", comment)) and int(stated[1]) != FORMAT:
        raise UnreadableError(path, f"this release reads format {FORMAT}, not {int(stated[1])}; upgrade to read it")


def _checked_members(path: Path, members: list[ZipInfo]) -> list[tuple[list[str], ZipInfo]]:
    """Each file, after the parts of its path."""
    if sum(member.file_size for member in members) > LARGEST_ARCHIVE:
        raise UnreadableError(path, f"its files together are past the limit of {LARGEST_ARCHIVE:,} bytes")
    files: dict[str, tuple[list[str], ZipInfo]] = {}
    for member in members:
        name = _name_of(member)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if name.endswith("/") or _FINDER_FOLDER in parts:
            continue
        spelling = "/".join(parts).casefold()
        if fault := _fault(member, name, parts) or (spelling in files and "is in it twice, if letter case is ignored"):
            raise UnreadableError(path, f"{name!r} {fault}")
        files[spelling] = parts, member
    return list(files.values())


def _name_of(member: ZipInfo) -> str:
    """Finder writes decomposed UTF-8 without saying so, and Windows PowerShell writes backslashes."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = unicodedata.normalize("NFC", name.encode("cp437").decode())
    return name.replace("\\", "/")


def _fault(member: ZipInfo, name: str, parts: list[str]) -> str | None:
    if name.startswith("/") or not parts or any(map(_UNSAFE_PART.fullmatch, parts)):
        return "could lead out of the mod's folder; give it a plain, relative name"
    if stat.S_ISLNK(member.external_attr >> 16):
        return "is a link; put the file itself in its place"
    if len(parts) > DEEPEST_MEMBER + 1:
        return f"is past the limit of {DEEPEST_MEMBER} folders deep"
    if member.file_size > LARGEST_MEMBER:
        return f"is past the limit of {LARGEST_MEMBER:,} bytes for one file"
    if member.flag_bits & _ENCRYPTED:
        return "has a password; zip it without one"
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # `ZipFile` does not bound the others' memory
        return "is compressed in an unusual way; zip it with Deflate, as `crenel pack` does"
    return None
