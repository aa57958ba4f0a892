"""Blocks, in both databases."""

import pytest

from patternhall.protocol.errors import Refusal
from patternhall.server.store import blocks, players
from tests.store.samples import ANN, BOB, add_players


def test_a_block_holds_both_ways_until_it_is_lifted(store):
    add_players(store)
    for _ in range(2):
        store.write(blocks.add, ANN.id, BOB.id, 1)
    store.write(blocks.add, ANN.id, "not queued", 2)
    assert store.read(blocks.between, BOB.id, ANN.id)
    assert store.read(blocks.among, [ANN.id, BOB.id, "cy"]) == {frozenset({ANN.id, BOB.id})}
    assert store.read(blocks.of_player, BOB.id) == []
    store.write(blocks.remove, BOB.id, ANN.id)
    assert store.read(blocks.of_player, ANN.id) == [BOB]
    store.write(blocks.remove, ANN.id, BOB.id)
    assert not store.read(blocks.between, ANN.id, BOB.id)


def test_blocks_are_bounded_and_go_with_either_player(store, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_BLOCKS", 1)
    add_players(store)
    store.write(blocks.add, ANN.id, BOB.id, 1)
    store.write(blocks.add, BOB.id, ANN.id, 1)
    with pytest.raises(Refusal, match="unblock one first"):
        store.write(blocks.add, ANN.id, "cy", 2)
    store.write(players.delete, BOB.id)
    assert not store.read(blocks.between, ANN.id, BOB.id)
