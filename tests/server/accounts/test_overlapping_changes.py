"""Changes to an account that overlap, or are sent again, never lock its owner out."""

import pytest

from tests.server.mishaps import doubt_next_commit
from tests.server.play import come_back


@pytest.mark.parametrize(
    ("theft", "fields"), [("replace_token", {}), ("delete_player", {}), ("rename", {"name": "Ha"})]
)
def test_a_token_that_is_being_replaced_can_change_nothing_more(stage, theft, fields):
    owner = stage.player(name="Owner")
    thief = come_back(stage, owner)
    asked = owner.send("replace_token")
    thief.send(theft, **fields)
    stage.clock.advance(1)
    assert (owner.closed, thief.closed[0]) == (None, 4001)
    again = stage.player(token=owner.reply(asked)["token"])
    assert again.welcome["player"] == owner.welcome["player"]


def test_a_replacement_that_landed_though_it_seemed_to_fail_can_be_sent_again(stage):
    owner = stage.player()
    doubt_next_commit(stage)
    assert owner.error("replace_token") == "unavailable"
    first, second = (owner.ok("replace_token")["token"] for _ in range(2))
    assert stage.connect().error("hello", token=first) == "bad_token"
    assert stage.player(token=second).id == owner.id


def test_a_deletion_that_landed_though_it_seemed_to_fail_can_be_sent_again(stage):
    owner = stage.player()
    doubt_next_commit(stage)
    assert owner.error("delete_player") == "unavailable"
    owner.ok("delete_player")
    assert owner.closed[0] == 4001
