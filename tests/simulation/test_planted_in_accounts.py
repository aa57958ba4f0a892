"""Faults planted in links, recovery codes, tokens, names, deletions and bans."""

from patternhall.server.accounts import identity
from patternhall.server.moderation import powers
from patternhall.server.players.notices import Banned, NameChanged, SignedOut
from patternhall.server.rooms.registry import Registry
from patternhall.server.sessions.connections import Connections
from patternhall.server.store import bans, credentials, players
from tests.simulation.planted import caught_by, wrap


async def _nothing(*_, **__):
    pass


def _ignore_notices(patch, which):
    def hear(original, connections, notice):
        if not which(notice):
            original(connections, notice)

    wrap(patch, Connections, "hear", hear)


@caught_by("link", only=["link"])
def test_a_link_that_works_twice(patch):
    def trade(original, sql, link, token, now_ms):
        player = original(sql, link, token, now_ms)
        players.add_link(sql, player.id, link, now_ms, now_ms + 60_000)
        return player

    wrap(patch, players, "trade_link", trade)


@caught_by("link", only=["link"])
def test_a_link_that_never_expires(patch):
    patch.setattr(identity, "LINK_MS", 10**9)


@caught_by("link", only=["link"])
def test_a_link_that_expires_at_once(patch):
    patch.setattr(identity, "LINK_MS", 0)


@caught_by("code", only=["recovery code"])
def test_a_recovery_code_that_works_only_once(patch):
    def holder(original, sql, code):
        player_id = original(sql, code)
        credentials.revoke(sql, player_id)
        return player_id

    wrap(patch, credentials, "recovery_code_holder", holder)


@caught_by("code", only=["recovery code", "replace token"])
def test_a_recovery_code_that_outlives_a_replaced_token(patch):
    patch.setattr(credentials, "revoke", lambda sql, player: None)


@caught_by("name", only=["rename", "second device"])
def test_a_new_name_that_other_devices_never_hear(patch):
    _ignore_notices(patch, lambda notice: type(notice) is NameChanged)


@caught_by("token", only=["replace token", "second device"])
def test_a_replaced_token_that_still_works(patch):
    patch.setattr(players, "replace_tokens", players._add_token)


@caught_by("token", only=["replace token", "second device"])
def test_a_replaced_token_whose_other_devices_stay_in(patch):
    _ignore_notices(patch, lambda notice: type(notice) is SignedOut and notice.kept_token_hash)


@caught_by("deletion", only=["delete player"])
def test_a_deleted_player_who_is_still_stored(patch):
    patch.setattr(players, "delete", lambda sql, player: None)


@caught_by("deletion", only=["delete player"])
def test_a_deleted_player_whose_name_stays_on_the_seat(patch):
    patch.setattr(Registry, "hear", lambda registry, notice: None)


@caught_by("deletion", only=["delete player"])
def test_a_deleted_player_whose_games_go_on(patch):
    patch.setattr(identity, "resign_everywhere", _nothing)


@caught_by("ban", only=["ban", "unban"])
def test_a_ban_that_hello_ignores(patch):
    patch.setattr(bans, "refuse_banned", lambda *_: None)


@caught_by("ban", only=["ban", "unban"])
def test_a_ban_that_closes_no_connection(patch):
    _ignore_notices(patch, lambda notice: type(notice) is Banned)


@caught_by("ban", only=["ban", "unban"])
def test_a_banned_player_whose_games_go_on(patch):
    patch.setattr(powers, "resign_everywhere", _nothing)


@caught_by("ban", only=["ban", "unban"])
def test_a_ban_that_cannot_be_lifted(patch):
    patch.setattr(bans, "remove", lambda *_: True)
