"""`admin link --moderator`."""

import pytest

from patternhall.protocol.errors import Refusal
from tests.server.play import admin


def invite(stage):
    return admin(stage, "link", moderator=True)[0]["link"]


def moderator_ids(stage):
    return {row["id"] for row in admin(stage, "moderators")}


def test_a_link_makes_one_moderator_and_a_moderator_does_not_use_it_up(stage):
    first, second = invite(stage), invite(stage)
    ada, bo = stage.player(), stage.player()
    ada.ok("become_moderator", link=first.lower())
    assert bo.error("become_moderator", link=first) == "forbidden"
    ada.ok("become_moderator", link=second)
    assert moderator_ids(stage) == {ada.id}
    bo.ok("become_moderator", link=second)
    assert [entry["operation"] for entry in bo.ok("moderation_log")["entries"]] == ["grant"] * 2


def test_in_a_hello_it_makes_a_new_player_even_while_guests_are_paused(stage):
    watcher, link = stage.player(), invite(stage)
    admin(stage, "pause-guests")
    newcomer = stage.player(link=link)
    stage.clock.advance(0.1)
    assert [m for m in watcher.heard if m["type"] == "bulletin"][-1]["moderators"] == [newcomer.id]
    assert stage.connect().error("hello", link=link) == "bad_token"


def test_it_lasts_a_day_and_no_other_link_gives_the_role(stage):
    link = invite(stage)
    stage.clock.advance(86_401)
    player = stage.player()
    for code in (link, player.ok("link")["link"]):
        assert player.error("become_moderator", link=code) == "forbidden"
    assert moderator_ids(stage) == set()


@pytest.mark.parametrize("fields", [{}, {"player": "someone", "moderator": True}])
def test_the_command_takes_a_player_or_the_flag(stage, fields):
    with pytest.raises(Refusal, match="either"):
        admin(stage, "link", **fields)
