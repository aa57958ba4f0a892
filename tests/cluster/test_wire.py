"""A rolling upgrade mixes nodes. The fixtures have every kind of message, as released."""

from pathlib import Path

import msgpack
import pytest

from patternhall.protocol.codec import encode
from patternhall.server.cluster import messages as say

FILES = sorted(Path(__file__).parent.glob("wire-format-*/messages.txt"))
LINES = [line for file in FILES for line in file.read_text().splitlines()]
DECODE = {"node": say.decode_for_node, "worker": say.decode_for_worker}


class Newer(say.Message, tag="Newer"):
    pass


def extends(new, old):
    """Version 1 ignores fields that come after its own, and keys that it does not know."""
    if isinstance(old, list):
        return len(new) >= len(old) and all(map(extends, new, old))
    if isinstance(old, dict):
        return all(key in new and extends(new[key], value) for key, value in old.items())
    return new == old


@pytest.mark.parametrize("line", LINES, ids=range(len(LINES)))
def test_a_released_message_is_read_and_is_written_the_same(line):
    reader, written = line.split()
    again = encode(DECODE[reader](bytes.fromhex(written)))
    assert extends(msgpack.unpackb(again), msgpack.unpackb(bytes.fromhex(written)))


def test_a_released_node_is_sent_only_what_it_can_read():
    batch = say.decode_for_node(bytes.fromhex(LINES[0].split()[1]))
    assert batch.version == 1
    assert all(say.readable(message, 1) for message in batch.messages)
    for message in (Newer(), say.Told(1, 0.0, Newer()), say.Redirected(1, 2, Newer())):
        assert not say.readable(message, 1)
        assert say.readable(message, say.VERSION)
