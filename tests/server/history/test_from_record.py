from pathlib import Path
from random import Random

import pytest

from patternhall.server.history.archive import read_finished
from patternhall.server.history.from_record import store_record
from patternhall.tools.verify import verify
from tests.support.fakes import NOON_MS, memory_database

FILES = sorted((Path(__file__).parents[2] / "verify" / "format-1").glob("*.json"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_record_that_is_stored_is_read_back_the_same(file):
    record, database = verify(file.read_bytes()), memory_database()
    code = store_record(database, record, NOON_MS, Random(0))
    assert read_finished(database, code, None, "9999").record() == record
