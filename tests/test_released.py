"""Released migrations, and the fixtures that stand for hosts' data, never change."""

import hashlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LINES = (ROOT / "tests/released.sha256").read_text().splitlines()
CHECKSUMS = {path: checksum for checksum, path in map(str.split, LINES)}


@pytest.mark.parametrize("path", CHECKSUMS)
def test_a_released_file_is_never_edited(path):
    checksum = hashlib.sha256((ROOT / path).read_bytes()).hexdigest()
    assert checksum == CHECKSUMS[path], "undo the edit, and add a new migration or fixture"


def test_every_fixture_of_a_stored_format_has_its_checksum():
    fixtures = {str(file.relative_to(ROOT)) for file in ROOT.glob("tests/*/*format-[0-9]*/*")}
    assert fixtures == {path for path in CHECKSUMS if path.startswith("tests/")}
