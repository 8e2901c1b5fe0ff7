import struct
import zlib

import numpy as np
import pytest

from crenel.engine.render.atlas import read_mask, read_png

GRAY, RGB, PALETTE, GRAY_ALPHA, RGBA = 0, 2, 3, 4, 6


def png(path, kind, depth, width, pixels, **chunks):
    """One row of pixels, written by hand, since Pillow cannot write every form."""
    parts = {
        "IHDR": struct.pack(">IIBBBBB", width, 1, depth, kind, 0, 0, 0),
        **{name: bytes.fromhex(content) for name, content in chunks.items()},
        "IDAT": zlib.compress(bytes.fromhex(f"00{pixels}")),
        "IEND": b"",
    }
    bodies = [name.encode() + content for name, content in parts.items()]
    packed = (struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body)) for body in bodies)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(packed))
    return path


@pytest.mark.parametrize(
    ("kind", "depth", "pixels", "chunks", "grays", "alphas"),
    [
        (GRAY, 1, "80", {}, [255, 0], [255, 255]),
        (GRAY, 1, "80", {"tRNS": "0001"}, [255, 0], [0, 255]),
        (GRAY, 1, "80", {"tRNS": "0000"}, [255, 0], [255, 0]),
        (GRAY, 2, "d0", {"tRNS": "0003"}, [255, 85], [0, 255]),
        (GRAY, 4, "f5", {"tRNS": "0005"}, [255, 85], [255, 0]),
        (GRAY, 8, "ff 80", {"tRNS": "00ff"}, [255, 128], [0, 255]),
        (GRAY, 16, "ffff 8000 0100", {}, [255, 128, 1], [255, 255, 255]),
        (GRAY, 16, "ffff fffe", {"tRNS": "ffff"}, [255, 255], [0, 255]),
        (GRAY_ALPHA, 8, "ff00 ff80 80ff", {}, [255, 255, 128], [0, 128, 255]),
        (GRAY_ALPHA, 16, "ffff0000 8000ffff", {}, [255, 128], [0, 255]),
        (PALETTE, 8, "00 01", {"PLTE": "ffffff ffffff", "tRNS": "00"}, [255, 255], [0, 255]),
        (PALETTE, 1, "40", {"PLTE": "ffffff 808080", "tRNS": "40ff"}, [255, 128], [64, 255]),
        (RGB, 8, "ffffff 808080", {"tRNS": "00ff00ff00ff"}, [255, 128], [0, 255]),
        (RGB, 16, "ffffffffffff 800080008000", {"tRNS": "800080008000"}, [255, 128], [255, 0]),
        (RGBA, 8, "ffffff00 ffffff80", {}, [255, 255], [0, 128]),
        (RGBA, 16, "ffffffffffff0000 800080008000ffff", {}, [255, 128], [0, 255]),
    ],
)
def test_a_sheet_and_a_mask_mean_the_same_in_every_form_of_png(tmp_path, kind, depth, pixels, chunks, grays, alphas):
    path = png(tmp_path / "a.png", kind, depth, len(grays), pixels, **chunks)
    sheet, mask = np.asarray(read_png(path))[0].tolist(), np.asarray(read_mask(path))[0].tolist()
    assert sheet == [[gray, gray, gray, alpha] for gray, alpha in zip(grays, alphas, strict=True)]
    assert mask == [gray * alpha // 255 for gray, alpha in zip(grays, alphas, strict=True)]
