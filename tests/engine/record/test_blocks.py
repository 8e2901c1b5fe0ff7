from io import BytesIO
from pathlib import Path

import pytest

from crenel.engine.errors import InputError
from crenel.engine.record import blocks
from crenel.engine.record.blocks import BlockFile, Signature

KIND = Signature("Test file", 2)
CONTENTS = [b"one", b"", b"three" * 100]


@pytest.fixture
def written():
    file = BlockFile(BytesIO(), Path("f"))
    file.begin(KIND)
    for key, content in enumerate(CONTENTS):
        file.append(b"TEXT", key, content)
    return file.file.getvalue()


def read(content, signature=KIND):
    file = BlockFile(BytesIO(content), Path("f"))
    return [file.read(block) for block in file.scan(signature)]


def test_a_file_cut_anywhere_gives_the_blocks_before_the_cut(written):
    found = [read(written[:end]) for end in range(len(KIND.start), len(written) + 1)]
    assert all(some == CONTENTS[: len(some)] for some in found)
    assert (found[-2], found[-1]) == (CONTENTS[:2], CONTENTS)


def test_a_flipped_bit_anywhere_is_an_error_and_never_passes_for_a_cut(written):
    for place in range(len(written)):
        with pytest.raises(InputError, match=r"^f: "):
            read(written[:place] + bytes([written[place] ^ 16]) + written[place + 1 :])


def test_a_newer_file_asks_for_an_upgrade(written):
    with pytest.raises(InputError, match="reads formats up to 1, not 2; upgrade"):
        read(written, Signature(KIND.title, 1))


def test_a_small_block_that_would_swell_past_the_limit_is_refused(written, monkeypatch):
    monkeypatch.setattr(blocks, "LARGEST_BLOCK", 400)
    with pytest.raises(InputError, match="past the limit of 400 bytes"):
        read(written)


def test_a_file_may_have_as_many_blocks_as_the_limit_says(written, monkeypatch):
    monkeypatch.setattr(blocks, "MOST_BLOCKS", 3)
    assert read(written) == CONTENTS
    monkeypatch.setattr(blocks, "MOST_BLOCKS", 2)
    with pytest.raises(InputError, match="limit of 2 blocks"):
        read(written)
