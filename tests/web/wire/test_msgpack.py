import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.skipif(
    not shutil.which("node") or not (HERE.parents[2] / "node_modules/@msgpack").exists(),
    reason="needs node and @msgpack/msgpack",
)
def test_the_codec_agrees_with_the_reference_byte_for_byte():
    done = subprocess.run(["node", HERE / "msgpack_check.js"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 1000
